"""One parameter with its prior, on the scale where it is integrated."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from likelihood.errors import InputError
from likelihood.inference.bayes.priors import Prior
from likelihood.lazy import lazy
from likelihood.model import Array, Parameter

LEAST_WEIGHT = 1e-9
"""A prior must put this much of its weight on values that its parameter can take."""

FINEST = 1e-11
"""A prior must be this wide, relative to its place, for floats to resolve it."""

_FAR = 230.0
"""On a log or logit scale, the likelihood is held level beyond this: e²³⁰ is about 1e100."""

ONE_SIGMA = np.array([0.16, 0.5, 0.84])


@dataclass(frozen=True)
class Axis:
    """A prior that reaches outside the parameter's range is cut there and rescaled to area 1.

    The working scale w (linear, log or logit) sends to infinity each end at which the integrand
    may be singular or jump. The ends of a flat prior stay finite, as `limits`: to send them away
    too would bend the straight ridge of two correlated parameters.
    """

    parameter: Parameter
    prior: Prior
    floor: float = -math.inf
    """A value below which the data are impossible. The prior's weight there is lost, not moved."""

    def __post_init__(self) -> None:
        parameter, (low, high) = self.parameter, self.support
        if low >= high or not self.weight >= LEAST_WEIGHT:
            raise InputError(
                f"The {self.prior.title} prior puts little or no weight on values that "
                f"{parameter.symbol} can take, which run from {parameter.low:g} to "
                f"{parameter.high:g}."
            )
        first, middle, last = self.quantile(ONE_SIGMA)
        if low < middle < high and last - first < FINEST * min(abs(middle), high - middle):
            raise InputError(
                f"The prior for {parameter.symbol} is too narrow to tell from a single value. "
                "Fix the parameter instead."
            )

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def support(self) -> tuple[float, float]:
        low, high = self.prior.support
        return max(low, self.parameter.low), min(high, self.parameter.high)

    @lazy
    def weight(self) -> float:
        """The share of the prior as given that lies within the parameter's range."""
        if self.support == self.prior.support:
            return 1.0
        return float(self.prior.cdf(self.support[1]) - self.prior.cdf(self.support[0]))

    @property
    def empty(self) -> bool:
        """Whether the data rule out every value that the prior allows."""
        return self.floor >= self.support[1]

    def cdf(self, x: Any) -> Any:
        below = self.prior.cdf(self.support[0])
        return (self.prior.cdf(np.clip(x, *self.support)) - below) / self.weight

    def quantile(self, share: Any) -> Any:
        below = self.prior.cdf(self.support[0])
        return np.clip(self.prior.quantile(below + np.asarray(share) * self.weight), *self.support)

    def log_formula(self, x: Any) -> Any:
        """ln of the prior's density at x, continued smoothly past the ends of a flat prior."""
        with np.errstate(all="ignore"):
            return self.prior.log_formula(x, np.log(x), np.log1p(-x)) - math.log(self.weight)

    def log_density(self, x: Any) -> Any:
        low, high = self.support
        x = np.asarray(x, dtype=float)
        inner = np.clip(x, *np.nextafter([low, high], [high, low]))
        return np.where((low <= x) & (x <= high), self.log_formula(inner), -np.inf)

    @lazy
    def working(self) -> Parameter:
        """The parameter with the range that w stretches over."""
        low = max(self.parameter.low, self.prior.domain[0], self.floor)
        high = min(self.parameter.high, self.prior.domain[1])
        return dataclasses.replace(self.parameter, low=low, high=high)

    def place(self, x: Any) -> Any:
        """Values as w, always finite: a value at or past an end lands far out."""
        working = self.working
        w = working.unbound(np.clip(x, working.low, working.high))
        return w if working.scale == "linear" else np.clip(w, -_FAR, _FAR)

    @lazy
    def limits(self) -> tuple[float, float]:
        low, high = self.support
        return (
            float(self.place(low)) if low > self.working.low else -math.inf,
            float(self.place(high)) if high < self.working.high else math.inf,
        )

    @lazy
    def bulk(self) -> tuple[float, float]:
        """The prior's centre and spread in w."""
        lost = self.cdf(self.floor) if self.floor > self.support[0] else 0.0
        first, middle, last = self.place(self.quantile(lost + (1 - lost) * ONE_SIGMA))
        if not (np.isfinite([first, last]).all() and last > first):
            return float(np.clip(0.0, *self.limits)), 1.0
        return float(middle), float(last - first) / 2

    def at(self, w: Array) -> tuple[Array, Array, Array]:
        """The value at w, ln of the prior's density there, and ln dθ/dw."""
        working = self.working
        low, high = working.low, working.high
        if working.scale == "linear":
            constant = math.log(self.weight)
            return w, self.prior.log_formula(w, None, None) - constant, np.zeros_like(w)
        x = np.clip(
            working.bound(np.clip(w, -_FAR, 3 * _FAR)), *np.nextafter([low, high], [high, low])
        )
        if working.scale == "log":
            above, below, stretch = w, None, w
        else:
            length = math.log(high - low)
            above, below = length + special.log_expit(w), length + special.log_expit(-w)
            stretch = above + below - length
        log_x = above if low == 0 else np.log(x)
        log_rest = below if high == 1 else np.log1p(-x)
        density = self.prior.log_formula(x, log_x, log_rest) - math.log(self.weight)
        return np.minimum(x, math.exp(_FAR)), density, stretch
