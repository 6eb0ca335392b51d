"""The negative binomial distribution, with variance mean + mean² / size."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from scipy import special

from likelihood.model import Array, Mask, Solution, Theta
from likelihood.models.arrays import matrix
from likelihood.models.counts import poisson_counts
from likelihood.models.families.base import (
    MAX_COUNT,
    Number,
    TableFamily,
    Values,
    is_whole,
    positive,
)
from likelihood.models.table import Results, Table, on_table, weighted
from likelihood.numerics.roots import falling_root
from likelihood.numerics.special import (
    deviance,
    digamma_gap,
    excess,
    fine_excess,
    gamma_peak,
    poisson_peak,
    trigamma_gap,
)

_POISSON = 1e100
"""A size at which the formulas give the Poisson to the last digit."""


class NegativeBinomial(TableFamily):
    name = "negative_binomial"
    title = "Negative binomial"
    parameters = (
        positive("mean", "μ", r"\mu", "the mean count", boundaries=(0.0,)),
        positive("size", "k", "k", "the negative binomial's size", boundaries=(math.inf,)),
    )
    latex = (
        r"\sum_i \Big(\ln\frac{\Gamma(x_i + k)}{\Gamma(k)\,x_i!}"
        r" + k\ln\frac{k}{k + \mu} + x_i\ln\frac{\mu}{k + \mu}\Big)"
    )
    support = "only counts: 0, 1, 2, …"
    discrete = True
    largest_count = MAX_COUNT
    special_cases: ClassVar[Mapping[str, Values]] = {
        "Poisson": {"size": math.inf},
        "Geometric": {"size": 1.0},
    }
    table_scale = "log"

    def allows(self, x: Array) -> Mask:
        return is_whole(x)

    def log_density(self, theta: Theta, x: Array) -> Array:
        return poisson_peak(x) + _kernel(theta["mean"], theta["size"], x)

    def widest_bin(self, theta: Theta) -> Any:
        return 1.0

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        size = min(theta["size"], _POISSON)
        rates = theta["mean"] * rng.standard_gamma(size, shape) / size
        return poisson_counts(rates, rng, shape)

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        return Solution(on_table(_best, fixed, summary, self.widest_bin))

    def unidentified(self, held: Values) -> tuple[str, ...]:
        return ("size",) if held.get("mean") == 0 else ()

    def information(self, theta: Theta, n: int) -> Array:
        mean, size = theta["mean"], theta["size"]
        return n * matrix([1 / (mean + mean * mean / size), 0], [0, _size_information(mean, size)])

    def working(self, x: Array, number: Number) -> Sequence[str]:
        mean, size = self.estimates(x)
        first = rf"\hat\mu = \bar x = \frac{{{x.sum():.0f}}}{{{len(x)}}} = {number(mean)}"
        if math.isinf(size):
            return (
                first,
                rf"\frac{{1}}{{n}}\sum_i (x_i - \bar x)^2 = {number(float(x.var()))} \le \bar x"
                r" \quad\Rightarrow\quad \hat k = \infty \text{ (the Poisson)}",
            )
        return (
            first,
            r"\sum_i \big(\psi(x_i + \hat k) - \psi(\hat k)\big) = n\ln(1 + \bar x/\hat k)"
            rf" \quad\Rightarrow\quad \hat k = {number(size)} \text{{ (solved numerically)}}",
        )


def _kernel(mean: Any, size: Any, x: Array) -> Array:
    """The log-probability less `poisson_peak`, as a binomial with size + x trials."""
    k = np.clip(size, 1e-300, _POISSON)
    bent, ratio = fine_excess(k + x, k + mean, x - mean), (k + x) / (k + mean)
    return gamma_peak(k) - gamma_peak(k + x) - k * bent - deviance(x, mean * ratio)


def _best(theta: Theta, table: Table) -> Results:
    x, weights = table.points, table.events
    n = weights.sum(axis=-1)
    average = np.vecdot(x, weights) / n
    if "size" in theta:
        return {"mean": average}
    mean = theta.get("mean", average)
    m = mean[..., None]

    def height(size: Any) -> Array:
        return weighted(_kernel(m, np.asarray(size)[..., None], x), weights)

    def equation(t: Array) -> tuple[Array, Array]:
        k = np.exp(t)[..., None]
        shift = (x - m) / (k + m)
        slope = np.vecdot(digamma_gap(k) - digamma_gap(k + x) - excess(k + x, k + m), weights)
        fall = np.vecdot(trigamma_gap(k) - trigamma_gap(k + x) - shift**2 / (k + x), weights)
        return np.where(hopeless, 0, slope), np.where(hopeless, 1, k[..., 0] * fall - slope)

    # This is ℓ's slope in 1/size at the Poisson. At the sample mean its sign decides the matter.
    surplus = np.vecdot((x - m) ** 2, weights) / n - average
    hopeless = ~(surplus > 1e-13 * average)
    start = np.log(np.where(hopeless, 1, mean * mean / surplus))
    if "mean" in theta:
        # At any other mean there may be a second maximum, so look along the whole range first.
        tries = [np.log(mean) + t for t in (3.0, 1.0, -0.5, -2.0, -4.0, -7.0)] + [0.0, -2.0, start]
        ladder = np.stack(np.broadcast_arrays(*tries))
        heights = height(np.exp(ladder))
        best = heights.argmax(axis=0)
        start = np.take_along_axis(ladder, best[None], 0)[0]
        hopeless = hopeless & (best == 0)
    hopeless = hopeless | (mean == 0) | (average == 0)
    t = falling_root(equation, np.where(hopeless, 0, start), -600.0, np.log(1e13 * (1 + mean)))
    if "mean" in theta:
        hopeless = hopeless | ((surplus <= 0) & (height(np.exp(t)) <= height(np.inf)))
    size = np.where(hopeless, np.inf, np.exp(t))
    # Zeros alone fit any mean as the size tends to 0.
    return {"mean": mean, "size": np.where((average == 0) & (mean > 0), 0.0, size)}


def _size_information(mean: Any, size: Any) -> Array:
    """ψ′(k) − E ψ′(k + X) − μ/(k(k + μ)), as an integral of the generating function."""
    mean, size = (np.asarray(value, dtype=float)[..., None] for value in (mean, size))
    step = 0.25
    t = np.exp(np.arange(-40, 4.5, step)) / size
    rise = -np.expm1(-t)
    # ψ′(z) = ∫ t e^(−zt)/(1 − e^(−t)) dt and 1/z = ∫ e^(−zt) dt; E e^(−tX) = (1 + μ·rise/k)^(−k).
    reached = -np.expm1(-special.xlog1py(size, mean * rise / size))
    integrand = np.exp(-size * t) * (t / rise * reached + np.expm1(-mean * t))
    return (integrand * t).sum(axis=-1) * step
