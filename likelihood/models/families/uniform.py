"""The uniform distribution from 0 to an unknown end."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Law, Mask, Solution, Theta
from likelihood.models.arrays import pack, unpack
from likelihood.models.families.base import Family, Number, Values, positive


class Uniform(Family):
    name = "uniform"
    title = "Uniform"
    parameters = (
        positive(
            "upper",
            "θ",
            r"\theta",
            "the upper end",
            df=2,
            irregular="No θ below the largest value is possible, so the likelihood jumps there "
            "from 0 to its maximum and has no rounded top. The LR follows χ² with 2 df, not 1.",
        ),
    )
    latex = r"-n\ln\theta \quad\text{for } \theta \ge \max_i x_i"
    support = "only values of 0 or more"

    def allows(self, x: Array) -> Mask:
        return x >= 0

    def log_density(self, theta: Theta, x: Array) -> Array:
        return np.where(x > theta["upper"], -np.inf, -np.log(theta["upper"]))

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return rng.uniform(0, theta["upper"], shape)

    def check(self, x: Array, fixed: Theta) -> None:
        if not fixed and not x.any():
            raise InputError(
                "Every value is 0, so the likelihood has no maximum: it keeps growing as the upper "
                "end shrinks."
            )

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        return pack(x.shape[-1], x.max(axis=-1))

    def total(self, theta: Theta, summary: Array) -> Array:
        n, largest = unpack(summary)
        return np.where(np.isnan(largest), np.nan, n * self.log_density(theta, largest))

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        return Solution({"upper": summary[..., 1]})

    def landmarks(self, name: str, x: Array, fixed: Theta) -> Array:
        return np.array([np.nextafter(x.max(), 0), x.max()])

    def law(self, n: int, null: Values, fixed: Values) -> Law:
        return Law("χ² with 2 df", lambda s: np.exp(-np.maximum(s, 0) / 2))

    def corrected(self, estimate: Theta, fixed: Theta, n: int) -> Mapping[str, tuple[str, Any]]:
        return {} if fixed else {"upper": ("largest × (n + 1)/n", estimate["upper"] * (n + 1) / n)}

    def working(self, x: Array, number: Number) -> Sequence[str]:
        return (rf"\hat\theta = \max_i x_i = {number(x.max())}",)
