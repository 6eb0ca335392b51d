"""Proper priors for one parameter. A new kind is one class and one entry in `KINDS`."""

import dataclasses
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import special

from likelihood.errors import InputError

LARGEST = 1e100
"""No setting may be larger, nor a positive one smaller than its reciprocal: squares must exist."""

IMPROPER = (
    "Such a prior is improper: it has no finite area to divide by, so the evidence, and every "
    "Bayes factor made from it, could be any number at all."
)


@dataclass(frozen=True)
class Prior(ABC):
    kind: ClassVar[str]
    title: ClassVar[str]
    positive: ClassVar[tuple[str, ...]]
    """The settings that must be above 0."""
    width_name: ClassVar[str]
    domain: ClassVar[tuple[float, float]] = (-math.inf, math.inf)
    """Where the density's formula means something. It may be infinite at either end."""

    def __post_init__(self) -> None:
        for name, value in self.settings.items():
            setting = f"The {self.title} prior's {name}"
            if math.isnan(value):
                raise InputError(f"{setting} is not a number.")
            if math.isinf(value) or (value == 0 and name in self.positive):
                raise InputError(f"{setting} cannot be {value:g}. {self._limit(value)}")
            if value < 0 and name in self.positive:
                raise InputError(f"{setting} must be above 0, but it is {value:g}.")
            if abs(value) > LARGEST or (name in self.positive and value < 1 / LARGEST):
                raise InputError(f"{setting}, {value:g}, is too extreme to calculate with.")
        low, high = self.support
        if low >= high:
            raise InputError(f"The {self.title} prior's low end must be below its high end.")

    def _limit(self, value: float) -> str:
        return IMPROPER

    @property
    def settings(self) -> dict[str, float]:
        return dataclasses.asdict(self)

    @property
    def support(self) -> tuple[float, float]:
        """Where the density is above 0."""
        return self.domain

    @abstractmethod
    def log_formula(self, x: Any, log_x: Any, log_rest: Any) -> Any:
        """ln of the density, continued smoothly past `support` to all of `domain`.

        ln x and ln(1 − x) come separately, since a singular prior keeps much of its weight nearer
        to an end than a float can get.
        """

    @abstractmethod
    def cdf(self, x: Any) -> Any:
        """The weight below x, for x within `support`."""

    @abstractmethod
    def quantile(self, share: Any) -> Any: ...

    @property
    @abstractmethod
    def width(self) -> float: ...

    @abstractmethod
    def widened(self, factor: float) -> "Prior":
        """The prior with the same centre and `factor` times the width."""

    @property
    def shoulder(self) -> float | None:
        """A place on the upper side that moves steadily outwards with the width, if one does."""
        return None


@dataclass(frozen=True)
class Uniform(Prior):
    low: float
    high: float
    kind, title, positive = "uniform", "uniform", ()
    width_name = "half-width"

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    def log_formula(self, x: Any, log_x: Any, log_rest: Any) -> Any:
        return np.full(np.shape(x), -math.log(self.high - self.low))

    def cdf(self, x: Any) -> Any:
        return (x - self.low) / (self.high - self.low)

    def quantile(self, share: Any) -> Any:
        return self.low + share * (self.high - self.low)

    @property
    def width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def shoulder(self) -> float:
        return self.high

    def widened(self, factor: float) -> Prior:
        centre, reach = (self.low + self.high) / 2, factor * self.width
        return Uniform(centre - reach, centre + reach)


@dataclass(frozen=True)
class LogUniform(Prior):
    low: float
    high: float
    kind, title, positive = "log_uniform", "log-uniform", ("low", "high")
    width_name = "width in decades"
    domain = (0.0, math.inf)

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def _length(self) -> float:
        return math.log(self.high / self.low)

    def log_formula(self, x: Any, log_x: Any, log_rest: Any) -> Any:
        return -log_x - math.log(self._length)

    def cdf(self, x: Any) -> Any:
        return np.log(x / self.low) / self._length

    def quantile(self, share: Any) -> Any:
        return self.low * np.exp(share * self._length)

    @property
    def width(self) -> float:
        return self._length / math.log(10)

    @property
    def shoulder(self) -> float:
        return self.high

    def widened(self, factor: float) -> Prior:
        centre = math.sqrt(self.low * self.high)
        reach = math.exp(min(factor * self._length / 2, math.log(LARGEST) + 1))
        return LogUniform(centre / reach, centre * reach)


@dataclass(frozen=True)
class _Bell(Prior):
    def _limit(self, value: float) -> str:
        if value == 0:
            return "That would leave one value only: fix the parameter instead."
        return IMPROPER


@dataclass(frozen=True)
class Normal(_Bell):
    mean: float
    sd: float
    kind, title, positive = "normal", "normal", ("sd",)
    width_name = "sd"

    def log_formula(self, x: Any, log_x: Any, log_rest: Any) -> Any:
        return -0.5 * ((x - self.mean) / self.sd) ** 2 - math.log(self.sd * math.sqrt(math.tau))

    def cdf(self, x: Any) -> Any:
        return special.ndtr((x - self.mean) / self.sd)

    def quantile(self, share: Any) -> Any:
        return self.mean + self.sd * special.ndtri(share)

    @property
    def width(self) -> float:
        return self.sd

    @property
    def shoulder(self) -> float:
        return self.mean + self.sd

    def widened(self, factor: float) -> Prior:
        return Normal(self.mean, self.sd * factor)


@dataclass(frozen=True)
class Cauchy(_Bell):
    location: float
    scale: float
    kind, title, positive = "cauchy", "Cauchy", ("scale",)
    width_name = "scale"

    def log_formula(self, x: Any, log_x: Any, log_rest: Any) -> Any:
        return -np.log1p(((x - self.location) / self.scale) ** 2) - math.log(math.pi * self.scale)

    def cdf(self, x: Any) -> Any:
        return np.arctan2(self.scale, self.location - x) / math.pi

    def quantile(self, share: Any) -> Any:
        return self.location + self.scale * np.tan(math.pi * (share - 0.5))

    @property
    def width(self) -> float:
        return self.scale

    @property
    def shoulder(self) -> float:
        return self.location + self.scale

    def widened(self, factor: float) -> Prior:
        return Cauchy(self.location, self.scale * factor)


@dataclass(frozen=True)
class Beta(Prior):
    a: float
    b: float
    kind, title, positive = "beta", "beta", ("a", "b")
    width_name = "spread"
    domain = (0.0, 1.0)

    def log_formula(self, x: Any, log_x: Any, log_rest: Any) -> Any:
        return (self.a - 1) * log_x + (self.b - 1) * log_rest - special.betaln(self.a, self.b)

    def cdf(self, x: Any) -> Any:
        return special.betainc(self.a, self.b, x)

    def quantile(self, share: Any) -> Any:
        return special.betaincinv(self.a, self.b, share)

    @property
    def width(self) -> float:
        return math.sqrt(self.a * self.b / (self.a + self.b)) / (self.a + self.b)

    def widened(self, factor: float) -> Prior:
        return Beta(self.a / factor**2, self.b / factor**2)


@dataclass(frozen=True)
class Gamma(Prior):
    shape: float
    rate: float
    kind, title, positive = "gamma", "gamma", ("shape", "rate")
    width_name = "sd"
    domain = (0.0, math.inf)

    def log_formula(self, x: Any, log_x: Any, log_rest: Any) -> Any:
        constant = self.shape * math.log(self.rate) - math.lgamma(self.shape)
        return (self.shape - 1) * log_x - self.rate * x + constant

    def cdf(self, x: Any) -> Any:
        return special.gammainc(self.shape, self.rate * x)

    def quantile(self, share: Any) -> Any:
        return special.gammaincinv(self.shape, share) / self.rate

    @property
    def width(self) -> float:
        return math.sqrt(self.shape) / self.rate

    def widened(self, factor: float) -> Prior:
        return Gamma(self.shape / factor**2, self.rate / factor**2)


KINDS: dict[str, type[Prior]] = {
    "uniform": Uniform,
    "log_uniform": LogUniform,
    "normal": Normal,
    "cauchy": Cauchy,
    "beta": Beta,
    "gamma": Gamma,
}


def setting_names(kind: str) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(KINDS[kind]))


def prior(kind: str, **settings: float) -> Prior:
    """A proper prior: `uniform` and `log_uniform` (low, high), `normal` (mean, sd), `cauchy`
    (location, scale), `beta` (a, b) or `gamma` (shape, rate).

    >>> prior("uniform", low=-5, high=5)
    Uniform(low=-5.0, high=5.0)
    """
    if kind not in KINDS:
        raise InputError(f"There is no prior called “{kind}”. Choose from {', '.join(KINDS)}.")
    names = setting_names(kind)
    needs = f"A {KINDS[kind].title} prior needs two numbers, {names[0]} and {names[1]}."
    if set(settings) != set(names):
        unbounded = "high" in names and set(settings) < set(names)
        raise InputError(f"{needs} Without both it has no end. {IMPROPER}" if unbounded else needs)
    try:
        values = [float(settings[name]) for name in names]
    except (TypeError, ValueError, OverflowError):
        raise InputError(needs) from None
    return KINDS[kind](*values)
