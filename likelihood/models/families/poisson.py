"""The Poisson distribution: counts over known exposures, each 1 unless given."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from likelihood.model import Array, Law, Mask, Theta
from likelihood.models.arrays import matrix, pack
from likelihood.models.counts import poisson_counts
from likelihood.models.families.base import MAX_COUNT, Number, Values, is_whole, positive
from likelihood.models.families.rates import RateFamily
from likelihood.models.laws import count_law
from likelihood.numerics.special import deviance, gamma_below, poisson_peak

_LOG_FACTORIALS = special.gammaln(np.arange(1, 257))


class Poisson(RateFamily):
    name = "poisson"
    title = "Poisson"
    parameters = (positive("rate", "λ", r"\lambda", "the rate of events", boundaries=(0.0,)),)
    latex = r"\sum_i \big(x_i\ln(\lambda t_i) - \lambda t_i - \ln x_i!\big)"
    support = "only counts: 0, 1, 2, …"
    discrete = True
    largest_count = MAX_COUNT
    column = "exposure"
    extent: Array

    @property
    def formula(self) -> str:
        plain = r"\sum_i x_i\ln\lambda - n\lambda - \sum_i \ln x_i!"
        return plain if (self.extent == 1).all() else self.latex

    def allows(self, x: Array) -> Mask:
        return is_whole(x)

    def log_density(self, theta: Theta, x: Array) -> Array:
        return poisson_peak(x) - deviance(x, theta["rate"] * self.extent)

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return poisson_counts(theta["rate"] * self.extent, rng, shape)

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        events, exposure = x.sum(axis=-1), self.extent.sum()
        if x.ndim > 1 and x.size and x.max() < len(_LOG_FACTORIALS):
            # Simulated counts are many, and for small ones the plain formula keeps its digits.
            own = x @ np.log(self.extent) - _LOG_FACTORIALS[x.astype(np.intp)].sum(axis=-1)
            return pack(events, exposure, own + special.xlogy(events, events / exposure) - events)
        top = self.log_density({"rate": events[..., None] / exposure}, x).sum(axis=-1)
        return pack(events, exposure, top)

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        expected = null["rate"] * float(self.extent.sum())
        return count_law(
            "Poisson for the total count",
            lambda t: 2 * deviance(t, expected),
            expected,
            lambda t: special.gammaincc(t + 1, expected),
            lambda t: gamma_below(t, expected),
        )

    def information(self, theta: Theta, n: int) -> Array:
        return matrix([self.extent.sum() / theta["rate"]])

    def working(self, x: Array, number: Number) -> Sequence[str]:
        events, exposure = x.sum(), self.extent.sum()
        plain = (self.extent == 1).all()
        below, figure = ("n", len(x)) if plain else (r"\sum_i t_i", number(exposure))
        return (
            rf"\hat\lambda = \frac{{\sum_i x_i}}{{{below}}} = \frac{{{events:.0f}}}{{{figure}}}"
            rf" = {number(events / exposure)}",
        )
