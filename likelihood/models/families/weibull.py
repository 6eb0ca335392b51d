"""The Weibull distribution."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from likelihood.model import Array, Law, Mask, Solution, Theta
from likelihood.models.arrays import matrix
from likelihood.models.families.base import TINY, Number, TableFamily, Values, need_spread, positive
from likelihood.models.laws import scale_law
from likelihood.models.table import Results, Table, on_table
from likelihood.numerics.roots import falling_root
from likelihood.numerics.special import log_ratio


class Weibull(TableFamily):
    name = "weibull"
    title = "Weibull"
    parameters = (
        positive("shape", "k", "k", "the Weibull's shape", null=1.0),
        positive("scale", "λ", r"\lambda", "the Weibull's scale"),
    )
    latex = r"n\ln k - nk\ln\lambda + (k - 1)\sum_i \ln x_i - \sum_i (x_i/\lambda)^k"
    support = "only values above 0"
    censoring = "own"
    special_cases: ClassVar[Mapping[str, Values]] = {"Exponential": {"shape": 1.0}}
    table_scale = "log"

    def allows(self, x: Array) -> Mask:
        return x > 0

    def log_density(self, theta: Theta, x: Array) -> Array:
        power = theta["shape"] * log_ratio(x, theta["scale"])
        return np.log(theta["shape"]) - np.log(x) + power - np.exp(power)

    def log_survival(self, theta: Theta, x: Array) -> Array:
        return -np.exp(theta["shape"] * log_ratio(x, theta["scale"]))

    def widest_bin(self, theta: Theta) -> Any:
        return 2 / theta["shape"] if "shape" in theta else math.inf

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return np.maximum(theta["scale"] * rng.weibull(theta["shape"], shape), TINY)

    def check(self, x: Array, fixed: Theta) -> None:
        if "shape" not in fixed:
            need_spread(x, fixed.get("scale"))

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        method = _with_scale_fixed if "scale" in fixed else _with_scale_free
        guess = {"guess": near["shape"]} if near and "shape" not in fixed else {}
        found = on_table(method, {**fixed, **guess}, summary, self.widest_bin)
        return Solution(found, found.pop("total"))

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        if "shape" not in fixed:
            return None
        return scale_law(f"gamma with shape {n} for the total of the powers", n, n)

    def information(self, theta: Theta, n: int) -> Array:
        shape, scale, shift = theta["shape"], theta["scale"], 1 - np.euler_gamma
        return n * matrix(
            [(shift**2 + math.pi**2 / 6) / shape**2, -shift / scale],
            [-shift / scale, (shape / scale) ** 2],
        )

    def working(self, x: Array, number: Number) -> Sequence[str]:
        shape, scale = self.estimates(x)
        return (
            r"\frac{\sum_i x_i^{\hat k}\ln x_i}{\sum_i x_i^{\hat k}} - \frac{1}{\hat k}"
            rf" = \overline{{\ln x}} = {number(float(np.log(x).mean()))}"
            rf" \quad\Rightarrow\quad \hat k = {number(shape)} \text{{ (solved numerically)}}",
            r"\hat\lambda = \Big(\frac{1}{n}\sum_i x_i^{\hat k}\Big)^{1/\hat k}"
            rf" = {number(scale)}",
        )


def _log_guess(theta: Theta, table: Table) -> Any:
    guess = theta["guess"] if "guess" in theta else 0.8 / table.spread
    return np.log(np.where((guess > 0) & (guess < np.inf), guess, 1.0))


def _with_scale_free(theta: Theta, table: Table) -> Results:
    """The best scale has a formula, which leaves one equation in the shape."""
    largest = table.points[..., -1]
    z, weights = log_ratio(table.points, largest[..., None]), table.events + table.censored
    events = table.events.sum(axis=-1)
    typical = np.vecdot(z, table.events) / events
    if "shape" in theta:
        shape = theta["shape"]
    else:
        once = weights * z
        twice = once * z

        def equation(t: Array) -> tuple[Array, Array]:
            k = np.exp(t)
            powers = np.exp(k[..., None] * z)
            total = np.vecdot(powers, weights)
            mean = np.vecdot(powers, once) / total
            variance = np.vecdot(powers, twice) / total - mean * mean
            return 1 - k * (mean - typical), 1 + k * k * variance

        shape = np.exp(falling_root(equation, _log_guess(theta, table)))
    level = np.log(np.vecdot(np.exp(shape[..., None] * z), weights) / events)
    total = events * (np.log(shape) - np.log(largest) + (shape - 1) * typical - level - 1)
    found = {"shape": shape, "scale": largest * np.exp(level / shape), "total": total}
    if not np.all(typical < 0):
        # With no failures ℓ tends to 0; with all of them at the largest value, to infinity.
        none, spike = (events == 0) & (largest > 0), (typical == 0) & ("shape" not in theta)
        found["shape"] = np.where(spike, np.inf, np.where(none, theta.get("shape", 1.0), shape))
        found["scale"] = np.where(none, np.inf, found["scale"])
        found["total"] = np.where(none, 0.0, np.where(spike, np.inf, total))
    return found


def _with_scale_fixed(theta: Theta, table: Table) -> Results:
    z = log_ratio(table.points, theta["scale"][..., None])
    events, logs = table.events.sum(axis=-1), np.vecdot(z, table.events)
    weights = table.events + table.censored
    once = weights * z
    twice = once * z

    def equation(t: Array) -> tuple[Array, Array]:
        k = np.exp(t)
        powers = np.exp(k[..., None] * z)
        slope = events + k * (logs - np.vecdot(powers, once))
        return slope, events + k * k * np.vecdot(powers, twice)

    # The start keeps every power below e³, and the failures' log-powers near 1 on average.
    ceiling = 3 / np.fmax(z[..., -1], np.abs(logs) / events)
    t = falling_root(equation, np.fmin(_log_guess(theta, table), np.log(ceiling)), -100.0, 100.0)
    shape = np.exp(t)
    total = events * (t - np.log(theta["scale"])) + (shape - 1) * logs
    total = total - np.vecdot(np.exp(shape[..., None] * z), weights)
    shape = np.where(np.abs(t) > 99, np.exp(t * np.inf), shape)
    # With no failure and no survivor beyond the scale, ℓ rises for ever, ever more slowly.
    endless = (events == 0) & (z[..., -1] <= 0) & (z[..., 0] < 0)
    limit = -np.vecdot(z == 0, weights)
    return {"shape": np.where(endless, np.inf, shape), "total": np.where(endless, limit, total)}
