"""The normal distribution."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from scipy import special

from likelihood.model import Array, Law, LinearForm, Mask, Parameter, Solution, Theta
from likelihood.models.arrays import matrix, pack, unpack
from likelihood.models.families.base import Family, Number, Values, need_spread, positive
from likelihood.models.families.normal_censored import best_censored
from likelihood.models.laws import normal_law
from likelihood.models.table import Results, Table, on_table

LOG_ROOT_2PI = math.log(2 * math.pi) / 2


def moments(offsets: Array) -> tuple[Array, Array]:
    """The mean and the standard deviation (divisor n), with no square large enough to overflow."""
    n = offsets.shape[-1]
    mean = offsets.sum(axis=-1) / n
    deviations = offsets - mean[..., None]
    unit = np.maximum(np.abs(deviations).max(axis=-1), 1e-300)
    deviations /= unit[..., None]
    return mean, unit * np.sqrt(np.vecdot(deviations, deviations) / n)


def normal_total(n: Any, scatter: Any, sigma: Any) -> Any:
    """ℓ of n values whose root-mean-square distance from the mean parameter is `scatter`."""
    ratio = np.where(scatter == sigma, 1.0, scatter / sigma)
    return -n * (LOG_ROOT_2PI + np.log(sigma) + ratio * ratio / 2)


def role(name: str, null: Values, fixed: Values) -> Literal["known", "free", "tested"]:
    return "known" if name in fixed else "tested" if name in null else "free"


def usual_sigma(
    name: str, estimate: Theta, fixed: Theta, n: int, means: Sequence[str]
) -> Mapping[str, tuple[str, Any]]:
    """σ with divisor n − k, where k of the parameters in `means` are estimated."""
    used = sum(mean not in fixed for mean in means)
    if name in fixed or not 0 < used < n:
        return {}
    return {name: (f"divisor n − {used}", estimate[name] * math.sqrt(n / (n - used)))}


class Normal(Family):
    name = "normal"
    title = "Normal"
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Parameter("mu", "μ", r"\mu", "the mean", null=0.0),
        positive("sigma", "σ", r"\sigma", "the standard deviation", null=1.0),
    )
    latex = r"-\frac{n}{2}\ln(2\pi\sigma^2) - \frac{1}{2\sigma^2}\sum_i (x_i - \mu)^2"
    censoring = "general"
    endless: ClassVar[Values] = {"mu": math.inf}
    variable = "x_i"
    """What is normally distributed, in the working."""

    @property
    def mean(self) -> str:
        return self.parameters[0].name

    def log_density(self, theta: Theta, x: Array) -> Array:
        z = (x - theta[self.mean]) / theta["sigma"]
        return -LOG_ROOT_2PI - np.log(theta["sigma"]) - z * z / 2

    def log_survival(self, theta: Theta, x: Array) -> Array:
        return special.log_ndtr((theta[self.mean] - x) / theta["sigma"])

    def widest_bin(self, theta: Theta) -> Any:
        return theta.get("sigma", math.inf)

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return rng.normal(theta[self.mean], theta["sigma"], shape)

    def check(self, x: Array, fixed: Theta) -> None:
        if "sigma" not in fixed:
            need_spread(x, fixed.get(self.mean))

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        """The mean is kept as one of the values plus an offset, which loses no digits to 1e9."""
        return pack(x.shape[-1], x[..., 0], *moments(x - x[..., :1]), 0.0)

    def total(self, theta: Theta, summary: Array) -> Array:
        n, anchor, offset, sd, constant = unpack(summary)
        scatter = np.hypot(sd, anchor - theta[self.mean] + offset)
        return constant + normal_total(n, scatter, theta["sigma"])

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        n, anchor, offset, scatter, constant = unpack(summary)
        if self.mean in fixed:
            scatter = np.hypot(scatter, anchor - fixed[self.mean] + offset)
        sigma = fixed.get("sigma", scatter)
        estimate = {self.mean: anchor + offset, "sigma": sigma}
        return Solution(estimate, constant + normal_total(n, scatter, sigma))

    def solve_censored(self, summary: Array, fixed: Theta) -> Solution:
        def best(theta: Theta, table: Table) -> Results:
            if self.table_scale == "log":
                table = table._replace(points=np.log(table.points))
            mean, sigma = best_censored(theta.get(self.mean), theta.get("sigma"), table)
            return {self.mean: mean, "sigma": sigma}

        found = on_table(best, fixed, summary, self.widest_bin)
        return Solution(found, self.table_total(found, summary))

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        tested, estimated = int(self.mean in null), int(self.mean not in fixed)
        return normal_law(n, tested, estimated, role("sigma", null, fixed))

    def information(self, theta: Theta, n: int) -> Array:
        precision = n / theta["sigma"] ** 2
        return matrix([precision, 0], [0, 2 * precision])

    def corrected(self, estimate: Theta, fixed: Theta, n: int) -> Mapping[str, tuple[str, Any]]:
        return usual_sigma("sigma", estimate, fixed, n, (self.mean,))

    def linear_form(self, x: Array) -> LinearForm | None:
        return LinearForm((self.mean,), np.ones((len(x), 1)), x, "sigma")

    def working(self, x: Array, number: Number) -> Sequence[str]:
        mu, sigma = self.estimates(x)
        n, hat, v = len(x), rf"\hat{{{self.parameters[0].latex}}}", self.variable
        return (
            rf"{hat} = \frac{{1}}{{n}}\sum_i {v} = \frac{{{number(n * mu)}}}{{{n}}} = {number(mu)}",
            rf"\hat\sigma = \sqrt{{\frac{{1}}{{n}}\sum_i ({v} - {hat})^2}}"
            rf" = \sqrt{{\frac{{{number(n * sigma * sigma)}}}{{{n}}}}} = {number(sigma)}",
        )
