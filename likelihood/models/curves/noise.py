"""How observations scatter around a curve. Each kind's mean is on the scale of its values."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from likelihood.lazy import lazy
from likelihood.model import Array, Mask
from likelihood.models.counts import poisson_counts
from likelihood.models.families.binomial import binomial_peak, shortfall
from likelihood.models.families.normal import LOG_ROOT_2PI
from likelihood.numerics.special import deviance, poisson_peak

_SLOPE = r"\,\frac{\partial f(x_i)}{\partial \theta}"
_SLACK = 1e-8
"""How far past its limit rounding may leave a mean that touches it."""


@dataclass(frozen=True, eq=False)
class Noise:
    """Normal noise, and the pattern for the others.

    A fit minimises the deviance, a weighted sum over values on the mean's scale.
    """

    weights: Array
    """1/error² for known errors, the trials for a binomial, and otherwise 1."""
    sigma: str = ""
    """The name of the standard deviation, where it is a parameter."""

    limits: ClassVar[tuple[float, float]] = (-math.inf, math.inf)
    measure: ClassVar[str] = "a density of the values"
    mean_is: ClassVar[str] = "the mean of y"
    counts: ClassVar[bool] = False
    score: ClassVar[str] = r"\sum_i \frac{y_i - f(x_i)}{\operatorname{var} y_i}" + _SLOPE

    def reweighted(self, weights: Array) -> Self:
        return replace(self, weights=weights)

    def values(self, data: Array) -> Array:
        return data

    def latex(self, sigma: str) -> str:
        """ℓ in terms of the mean f."""
        s = sigma if self.sigma else "s_i"
        return (
            rf"-\sum_i \left[\ln\left({s}\sqrt{{2\pi}}\right)"
            rf" + \frac{{(y_i - f(x_i))^2}}{{2{s}^2}}\right]"
        )

    def variance(self, mean: Array) -> Array:
        """The variance of a value whose weight is 1, and σ too."""
        return np.ones_like(mean)

    def terms(self, mean: Array, sigma: Any, data: Array) -> Array:
        square = self.weights * ((data - mean) / sigma) ** 2
        return np.log(self.weights) / 2 - LOG_ROOT_2PI - np.log(sigma) - square / 2

    def saturated(self, data: Array) -> Array:
        """ℓ for a curve through every point."""
        return self.terms(self.values(data), 1.0, data).sum(axis=-1)

    def invalid(self, mean: Array) -> Mask:
        low, high = self.limits
        return ~(np.isfinite(mean) & (mean >= low - _SLACK) & (mean <= high + _SLACK))

    def deviances(self, mean: Array, values: Array) -> Array:
        """Each point's share of the deviance, before its weight."""
        return (values - mean) ** 2

    def draw(self, mean: Array, sigma: Any, rng: np.random.Generator, count: int) -> Array:
        return mean + sigma / np.sqrt(self.weights) * rng.standard_normal((count, len(mean)))

    def pull(self, mean: Array, values: Array, softness: float) -> tuple[Array, Array, Any]:
        """Each point's deviance, half its derivative and half its curvature, before its weight."""
        miss = mean - values
        return miss * miss, miss, None

    def softened(self, mean: Array, values: Array, softness: float) -> Mask:
        """Where `pull` gave a stand-in for the deviance."""
        return np.zeros(mean.shape, bool)

    @lazy
    def log_constant(self) -> float:
        """The part of a normal ℓ that neither the data nor the parameters change."""
        return float(np.log(self.weights).sum() / 2 - len(self.weights) * LOG_ROOT_2PI)


class Poisson(Noise):
    limits = (0.0, math.inf)
    measure = "a probability of the values"
    mean_is = "the expected count"
    score = r"\sum_i \frac{y_i - f(x_i)}{f(x_i)}" + _SLOPE
    counts = True

    def latex(self, sigma: str) -> str:
        return r"\sum_i \left[y_i \ln f(x_i) - f(x_i) - \ln y_i!\right]"

    def variance(self, mean: Array) -> Array:
        return np.maximum(mean, 0)

    def terms(self, mean: Array, sigma: Any, data: Array) -> Array:
        return poisson_peak(data) - self.deviances(mean, data) / 2

    def deviances(self, mean: Array, values: Array) -> Array:
        return 2 * deviance(values, _touching(mean))

    def draw(self, mean: Array, sigma: Any, rng: np.random.Generator, count: int) -> Array:
        return poisson_counts(np.maximum(mean, 0), rng, (count, len(mean)))

    def pull(self, mean: Array, values: Array, softness: float) -> tuple[Array, Array, Any]:
        return _soft_pull(mean, values, softness)

    def softened(self, mean: Array, values: Array, softness: float) -> Mask:
        return mean < softness * values


class Binomial(Noise):
    """Its deviance is that of two Poisson counts: the successes and the failures."""

    limits = (0.0, 1.0)
    measure = Poisson.measure
    mean_is = "the probability of success"
    score = r"\sum_i \frac{y_i - n_i f(x_i)}{f(x_i)(1 - f(x_i))}" + _SLOPE
    counts = True

    def values(self, data: Array) -> Array:
        return data / self.weights

    def latex(self, sigma: str) -> str:
        return (
            r"\sum_i \left[\ln\binom{n_i}{y_i} + y_i \ln f(x_i)"
            r" + (n_i - y_i)\ln(1 - f(x_i))\right]"
        )

    def variance(self, mean: Array) -> Array:
        return np.maximum(mean * (1 - mean), 0)

    def terms(self, mean: Array, sigma: Any, data: Array) -> Array:
        trials = self.weights
        return binomial_peak(data, trials) - trials * self.deviances(mean, data / trials) / 2

    def deviances(self, mean: Array, values: Array) -> Array:
        return 2 * shortfall(values, 1, _touching(mean), _touching(1 - mean))

    def draw(self, mean: Array, sigma: Any, rng: np.random.Generator, count: int) -> Array:
        trials = self.weights.astype(np.int64)
        return rng.binomial(trials, np.clip(mean, 0, 1), (count, len(mean))).astype(float)

    def pull(self, mean: Array, values: Array, softness: float) -> tuple[Array, Array, Any]:
        successes = _soft_pull(mean, values, softness)
        failures = _soft_pull(1 - mean, 1 - values, softness)
        return successes[0] + failures[0], successes[1] - failures[1], successes[2] + failures[2]

    def softened(self, mean: Array, values: Array, softness: float) -> Mask:
        return (mean < softness * values) | (1 - mean < softness * (1 - values))


def _touching(mean: Array) -> Array:
    """The mean, where it is valid or just short of it, and otherwise NaN."""
    return np.where(mean < -_SLACK, np.nan, np.maximum(mean, 0))


def _soft_pull(mean: Array, count: Array, softness: float) -> tuple[Array, Array, Array]:
    """The Poisson deviance, continued by a steep parabola below softness × count.

    A search can then start from an invalid curve, and reach an optimum that touches 0.
    """
    empty = count == 0
    edge = softness * count
    inside = np.maximum(mean, edge)
    share = count / (inside + empty)
    cost, slope = 2 * deviance(count, inside + 1e-300), 1 - share
    # Fisher's weight keeps a search away from 0, which hinders one that must end there.
    curvature = 1 / np.maximum(inside, empty * (1e-3 if softness > 1e-3 else 1.0))
    below = mean - inside
    if below.any():
        steep = np.where(empty, 1 / softness, share / inside)
        cost += below * (2 * slope + steep * below)
        slope += steep * below
        curvature = np.where(below < 0, steep, curvature)
    return cost, slope, curvature
