"""The gamma distribution."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from likelihood.model import Array, Law, Mask, Solution, Theta
from likelihood.models.arrays import matrix, pack, unpack
from likelihood.models.families.base import TINY, Family, Number, Values, need_spread, positive
from likelihood.models.families.gamma_censored import best_censored
from likelihood.models.laws import scale_law
from likelihood.models.table import on_table
from likelihood.numerics.special import (
    digamma_gap,
    excess,
    fine_excess,
    gamma_peak,
    inverse_digamma,
    inverse_digamma_gap,
    log_gamma_tail,
    trigamma_gap,
)


class Gamma(Family):
    name = "gamma"
    title = "Gamma"
    parameters = (
        positive("shape", "α", r"\alpha", "the gamma's shape", null=1.0),
        positive("rate", "β", r"\beta", "the gamma's rate"),
    )
    latex = r"n\alpha\ln\beta - n\ln\Gamma(\alpha) + (\alpha - 1)\sum_i \ln x_i - \beta\sum_i x_i"
    support = "only values above 0"
    censoring = "general"
    endless: ClassVar[Values] = {"rate": 0.0, "shape": np.inf}
    special_cases: ClassVar[Mapping[str, Values]] = {"Exponential": {"shape": 1.0}}
    table_scale = "log"

    def allows(self, x: Array) -> Mask:
        return x > 0

    def log_density(self, theta: Theta, x: Array) -> Array:
        shape = theta["shape"]
        return gamma_peak(shape) - shape * excess(x, shape / theta["rate"]) - np.log(x)

    def log_survival(self, theta: Theta, x: Array) -> Array:
        return log_gamma_tail(theta["shape"], theta["rate"] * x, np.log(theta["rate"]) + np.log(x))

    def widest_bin(self, theta: Theta) -> Any:
        return 1 / np.sqrt(np.maximum(theta.get("shape", 1), 1))

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return np.maximum(rng.standard_gamma(theta["shape"], shape) / theta["rate"], TINY)

    def check(self, x: Array, fixed: Theta) -> None:
        if not fixed:
            need_spread(x)

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        """n, the mean, and ln(mean) − mean(ln x), found without that subtraction."""
        n = x.shape[-1]
        mean = x.sum(axis=-1, keepdims=True) / n
        return pack(n, mean[..., 0], fine_excess(x, mean, x - mean).sum(axis=-1) / n)

    def total(self, theta: Theta, summary: Array) -> Array:
        n, mean, gap = unpack(summary)
        shape = theta["shape"]
        misfit = excess(mean, shape / theta["rate"])
        return n * (gamma_peak(shape) - shape * (gap + misfit) - (np.log(mean) - gap))

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        n, mean, gap = unpack(summary)
        if "rate" in fixed:
            return Solution(
                {"shape": inverse_digamma(np.log(fixed["rate"]) + (np.log(mean) - gap))}
            )
        shape = fixed["shape"] if fixed else inverse_digamma_gap(gap)
        height = n * (gamma_peak(shape) - shape * gap - (np.log(mean) - gap))
        return Solution({"shape": shape, "rate": shape / mean}, height)

    def solve_censored(self, summary: Array, fixed: Theta) -> Solution:
        found = on_table(best_censored, fixed, summary, self.widest_bin)
        return Solution(found, found.pop("total"))

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        if "shape" not in fixed:
            return None
        shape = n * fixed["shape"]
        return scale_law(f"gamma with shape {shape:g} for the total", shape, shape)

    def information(self, theta: Theta, n: int) -> Array:
        shape, rate = theta["shape"], theta["rate"]
        return n * matrix(
            [trigamma_gap(shape) + 1 / shape, -1 / rate], [-1 / rate, shape / rate**2]
        )

    def working(self, x: Array, number: Number) -> Sequence[str]:
        shape, rate = self.estimates(x)
        return (
            rf"\ln\hat\alpha - \psi(\hat\alpha) = \ln\bar x - \overline{{\ln x}}"
            rf" = {number(float(digamma_gap(shape)))}"
            rf" \quad\Rightarrow\quad \hat\alpha = {number(shape)} \text{{ (solved numerically)}}",
            rf"\hat\beta = \frac{{\hat\alpha}}{{\bar x}}"
            rf" = \frac{{{number(shape)}}}{{{number(shape / rate)}}} = {number(rate)}",
        )
