"""The geometric distribution: the failures before the first success."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from likelihood.model import Array, Law, Mask, Parameter, Solution, Theta
from likelihood.models.arrays import matrix, pack, unpack
from likelihood.models.families.base import Family, Number, Values, is_whole
from likelihood.models.families.binomial import shortfall
from likelihood.models.laws import count_law


class Geometric(Family):
    name = "geometric"
    title = "Geometric"
    parameters = (Parameter("p", "p", "p", "the chance of success at each try", 0.0, 1.0, (1.0,)),)
    latex = r"n\ln p + \sum_i x_i \ln(1 - p)"
    support = "only counts of failures: 0, 1, 2, …"
    discrete = True

    def allows(self, x: Array) -> Mask:
        return is_whole(x)

    def log_density(self, theta: Theta, x: Array) -> Array:
        return np.log(theta["p"]) + special.xlog1py(x, -theta["p"])

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        if theta["p"] < 1e-15:
            # NumPy's own draws stop at the largest 64-bit integer.
            return np.floor(rng.standard_exponential(shape) / -np.log1p(-theta["p"]))
        return rng.geometric(theta["p"], shape).astype(float) - 1

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        return pack(x.shape[-1], x.sum(axis=-1))

    def total(self, theta: Theta, summary: Array) -> Array:
        n, failures = unpack(summary)
        return n * np.log(theta["p"]) + special.xlog1py(failures, -theta["p"])

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        n, failures = unpack(summary)
        return Solution({"p": n / (n + failures)})

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        p = null["p"]
        return count_law(
            "negative binomial for the total count",
            lambda t: 2 * shortfall(n, n + t, p),
            n * (1 - p) / p,
            lambda t: special.betainc(n, t + 1, p),
            lambda t: special.betaincc(n, t, p),
        )

    def information(self, theta: Theta, n: int) -> Array:
        return matrix([n / (theta["p"] ** 2 * (1 - theta["p"]))])

    def working(self, x: Array, number: Number) -> Sequence[str]:
        n, failures = len(x), x.sum()
        return (
            rf"\hat p = \frac{{n}}{{n + \sum_i x_i}} = \frac{{{n}}}{{{n} + {failures:.0f}}}"
            rf" = {number(n / (n + failures))}",
        )
