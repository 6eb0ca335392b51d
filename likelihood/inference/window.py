"""The range over which a parameter's likelihood is worth showing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from likelihood.inference.fit import Fit
from likelihood.inference.profile import span
from likelihood.model import Array, Parameter

_REACH = 2.0
"""How many of its own widths a window grows to take in a value."""


@dataclass(frozen=True)
class Window:
    """The range over which a parameter is shown."""

    parameter: Parameter
    core: tuple[float, float]
    """Where the likelihood is worth seeing in detail."""
    limits: tuple[float, float]

    @property
    def log(self) -> bool:
        p, (low, high) = self.parameter, self.core
        return p.scale == "log" and p.low not in p.boundaries and low > 0 and high > 15 * low

    @property
    def width(self) -> float:
        return self.core[1] - self.core[0]

    def __contains__(self, value: float) -> bool:
        return self.limits[0] <= value <= self.limits[1]

    def clip(self, value: float) -> float:
        return min(max(value, self.limits[0]), self.limits[1])

    def taking_in(self, values: Iterable[float]) -> "Window":
        """Grown, by whole quarters of its width, to hold those values that are not far off."""
        p, (low, high) = self.parameter, self.limits
        there, back = (np.log, np.exp) if self.log else (float, float)
        first, last = there(self.core[0]), there(self.core[1])
        quarter = (last - first) / 4
        for value in values:
            if value in self or not p.allows(value) or (self.log and value <= 0):
                continue
            beyond = max(first - there(value), there(value) - last) / quarter
            if beyond > 4 * _REACH:
                continue
            grown = math.ceil(beyond + 0.2) * quarter
            if value < low:
                low = max(float(back(first - grown)), (value + p.low) / 2)
            else:
                high = min(float(back(last + grown)), (value + p.high) / 2)
        return Window(p, self.core, (min(low, self.limits[0]), max(high, self.limits[1])))

    def grid(self, points: int) -> Array:
        """Values from limit to limit, closest in the core, and in even ratios for a scale."""
        p = self.parameter
        ends = np.array([*self.limits, *self.core])
        natural = p.low not in p.boundaries and bool(np.isfinite(p.unbound(ends)).all())
        low, high, first, last = p.unbound(ends) if natural else ends
        middle, half = (first + last) / 2, last - first
        start, stop = np.arcsinh([(low - middle) / half, (high - middle) / half])
        steps = np.linspace(start, stop, points)
        values = middle + half * np.sinh(steps)
        values = p.bound(values) if natural else values
        values[0], values[-1] = self.limits
        return values


def window(fit: Fit, name: str, drop: float = 6.0, include: Iterable[float] = ()) -> Window:
    """Where the profile is within `drop` of the top, and any of `include` that lie near."""
    core = span(fit, name, drop)
    return Window(fit.parameter(name), core, core).taking_in(include)
