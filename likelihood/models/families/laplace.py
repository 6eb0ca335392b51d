"""The Laplace, or double exponential, distribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from likelihood.model import Array, Law, Mask, Parameter, Solution, Theta
from likelihood.models.arrays import matrix
from likelihood.models.families.base import Family, Number, Values, need_spread, positive
from likelihood.models.laws import scale_law

_KINKS = 100
"""How many values on each side of the median are worth drawing as corners."""


class Laplace(Family):
    name = "laplace"
    title = "Laplace"
    parameters = (
        Parameter(
            "location",
            "θ",
            r"\theta",
            "the Laplace's centre",
            null=0.0,
            irregular="The Laplace log-likelihood has a corner at every observation, so it has no "
            "curvature at its top: the median, or for even n all between the middle two values.",
        ),
        positive("scale", "b", "b", "the Laplace's scale"),
    )
    latex = r"-n\ln(2b) - \frac{1}{b}\sum_i |x_i - \theta|"

    def log_density(self, theta: Theta, x: Array) -> Array:
        return -np.log(2 * theta["scale"]) - np.abs(x - theta["location"]) / theta["scale"]

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return rng.laplace(theta["location"], theta["scale"], shape)

    def check(self, x: Array, fixed: Theta) -> None:
        if "scale" not in fixed:
            need_spread(x, fixed.get("location"))

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        """The median, the sorted values less it, and their running totals from 0."""
        x, n = np.sort(x, axis=-1), x.shape[-1]
        median = x[..., [(n - 1) // 2]] / 2 + x[..., [n // 2]] / 2
        return np.concatenate([median, x - median, 0 * median, np.cumsum(x - median, -1)], axis=-1)

    def work(self, summary: Array) -> int:
        return 4 if summary.ndim == 1 else summary.shape[-1]

    def total(self, theta: Theta, summary: Array) -> Array:
        n, distance = _mean_distance(summary, theta["location"])
        return -n * (np.log(2 * theta["scale"]) + distance / theta["scale"])

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        location = fixed.get("location", summary[..., 0])
        n, scale = _mean_distance(summary, location)
        height = None if "scale" in fixed else -n * (np.log(2 * scale) + 1)
        return Solution({"location": location, "scale": scale}, height)

    def landmarks(self, name: str, x: Array, fixed: Theta) -> Array:
        if name != "location":
            return np.empty(0)
        middle = len(x) // 2
        return np.unique(np.sort(x)[max(middle - _KINKS, 0) : middle + _KINKS])

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        if "location" not in fixed:
            return None
        return scale_law(f"gamma with shape {n} for the total distance", n, n)

    def information(self, theta: Theta, n: int) -> Array:
        each = n / theta["scale"] ** 2
        return matrix([each, 0], [0, each])

    def working(self, x: Array, number: Number) -> Sequence[str]:
        location, scale = self.estimates(x)
        return (
            rf"\hat\theta = \text{{the median}} = {number(location)}",
            r"\hat b = \frac{1}{n}\sum_i |x_i - \hat\theta|"
            rf" = \frac{{{number(len(x) * scale)}}}{{{len(x)}}} = {number(scale)}",
        )


def _mean_distance(summary: Array, location: Any) -> tuple[int, Array]:
    n = summary.shape[-1] // 2 - 1
    x, totals, shift = summary[..., 1 : n + 1], summary[..., n + 1 :], location - summary[..., 0]
    if summary.ndim > 1:
        return n, np.abs(x - shift[..., None]).sum(axis=-1) / n
    below = np.searchsorted(x, shift)
    return n, (totals[-1] - 2 * totals[below] + shift * (2 * below - n)) / n
