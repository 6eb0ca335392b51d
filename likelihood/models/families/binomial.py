"""The binomial distribution: successes out of known numbers of trials."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from likelihood.model import Array, Law, Mask, Parameter, Solution, Theta
from likelihood.models.arrays import matrix, pack, unpack
from likelihood.models.families.base import Family, Number, Values, is_count
from likelihood.models.laws import count_law
from likelihood.numerics.special import deviance, poisson_peak


def shortfall(successes: Any, trials: Any, p: Any, q: Any = None) -> Any:
    """How far a binomial log-probability lies below its value at p = successes / trials."""
    q = 1 - p if q is None else q
    return deviance(successes, trials * p) + deviance(trials - successes, trials * q)


def binomial_peak(successes: Any, trials: Any) -> Any:
    """The binomial log-probability at p = successes / trials."""
    return poisson_peak(successes) + poisson_peak(trials - successes) - poisson_peak(trials)


class Binomial(Family):
    name = "binomial"
    title = "Binomial"
    parameters = (
        Parameter("p", "p", "p", "the chance of success", 0.0, 1.0, (0.0, 1.0), null=0.5),
    )
    latex = r"\sum_i \ln\binom{n_i}{x_i} + \sum_i x_i\ln p + \sum_i (n_i - x_i)\ln(1 - p)"
    support = "only whole numbers from 0 to the number of trials"
    discrete = True
    column = "trials"
    extent: Array

    @property
    def formula(self) -> str:
        plain = r"\ln\binom{n}{x} + x\ln p + (n - x)\ln(1 - p)"
        return plain if len(self.extent) == 1 else self.latex

    def allows(self, x: Array) -> Mask:
        return is_count(x) & (x <= self.extent)

    def log_density(self, theta: Theta, x: Array) -> Array:
        return binomial_peak(x, self.extent) - shortfall(x, self.extent, theta["p"])

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return rng.binomial(self.extent.astype(np.int64), theta["p"], shape).astype(float)

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        """The successes, the trials, and the maximum of ℓ."""
        successes, trials = x.sum(axis=-1), self.extent.sum()
        top = self.log_density({"p": successes[..., None] / trials}, x).sum(axis=-1)
        return pack(successes, trials, top)

    def total(self, theta: Theta, summary: Array) -> Array:
        successes, trials, top = unpack(summary)
        return top - shortfall(successes, trials, theta["p"])

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        successes, trials, top = unpack(summary)
        return Solution({"p": successes / trials}, top)

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        p, trials = null["p"], float(self.extent.sum())
        return count_law(
            f"binomial with {trials:.0f} trials",
            lambda t: 2 * shortfall(t, trials, p),
            trials * p,
            lambda t: np.where(t >= trials, 1, special.betaincc(t + 1, trials - t, p)),
            lambda t: special.betainc(t, trials - t + 1, p),
            trials,
        )

    def information(self, theta: Theta, n: int) -> Array:
        return matrix([self.extent.sum() / (theta["p"] * (1 - theta["p"]))])

    def working(self, x: Array, number: Number) -> Sequence[str]:
        successes, trials = x.sum(), self.extent.sum()
        return (
            r"\hat p = \frac{\text{successes}}{\text{trials}}"
            rf" = \frac{{{successes:.0f}}}{{{trials:.0f}}} = {number(successes / trials)}",
        )
