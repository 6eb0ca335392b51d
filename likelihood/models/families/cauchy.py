"""The Cauchy distribution. With its scale fixed, the likelihood may have many maxima."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Parameter, Solution, Theta
from likelihood.models.arrays import matrix
from likelihood.models.families.base import Number, TableFamily, need_spread, positive
from likelihood.models.families.cauchy_peaks import (
    best_location,
    best_location_under_narrow,
    penalty,
)
from likelihood.models.table import Results, Table, exact_table, on_table
from likelihood.numerics.roots import falling_root

_LANDMARKS = 200
"""The most values of the data at which lesser peaks are looked for."""
_LONG = 3000
"""From this many distinct values, narrow scales are worth a table of their own."""


class Cauchy(TableFamily):
    name = "cauchy"
    title = "Cauchy"
    parameters = (
        Parameter("location", "θ", r"\theta", "the Cauchy's centre", null=0.0),
        positive("scale", "γ", r"\gamma", "the Cauchy's scale"),
    )
    latex = r"-n\ln(\pi\gamma) - \sum_i \ln\Big(1 + \frac{(x_i - \theta)^2}{\gamma^2}\Big)"

    def log_density(self, theta: Theta, x: Array) -> Array:
        scale = theta["scale"]
        return -np.log(math.pi * scale) - penalty(x - theta["location"], scale)

    def widest_bin(self, theta: Theta) -> Any:
        return theta.get("scale", math.inf) / 2

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return theta["location"] + theta["scale"] * rng.standard_cauchy(shape)

    def check(self, x: Array, fixed: Theta) -> None:
        if "scale" in fixed:
            return
        need_spread(x, fixed.get("location"))
        values, counts = np.unique(x, return_counts=True)
        value = fixed.get("location", values[counts.argmax()])
        tied = int(counts[values == value].sum())
        if 2 * tied > len(x) or (2 * tied == len(x) and (fixed or len(values) > 2)):
            raise InputError(
                f"Half or more of the values are {value:.12g}, so the Cauchy likelihood has no "
                "maximum: it keeps rising as the scale shrinks. Fix the scale, or add values."
            )

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        if "scale" not in fixed:
            method = _best_scale if fixed else _best_of_both
            return Solution(on_table(method, fixed, summary, self.widest_bin))
        scale, table = fixed["scale"], exact_table(summary)
        long = summary.ndim == 1 and len(table.points) >= _LONG
        if not long or not np.any(narrow := (scale > 0) & (scale < table.spread / 2)):
            return Solution(on_table(_best_location, fixed, summary, self.widest_bin))
        location = np.empty(scale.shape)
        location[narrow] = best_location_under_narrow(scale[narrow], table)
        if not narrow.all():
            rest = self.solve(summary, {"scale": scale[~narrow]}, near)
            location[~narrow] = rest.estimate["location"]
        return Solution({"location": location})

    def landmarks(self, name: str, x: Array, fixed: Theta) -> Array:
        """With the scale free, both profiles have one peak (Copas 1975)."""
        if name != "location" or "scale" not in fixed:
            return np.empty(0)
        values = np.sort(x)[np.linspace(0, len(x) - 1, min(len(x), _LANDMARKS)).astype(int)]
        return np.union1d(values, values[1:] / 2 + values[:-1] / 2)

    def information(self, theta: Theta, n: int) -> Array:
        each = n / (2 * theta["scale"] ** 2)
        return matrix([each, 0], [0, each])

    def working(self, x: Array, number: Number) -> Sequence[str]:
        location, scale = self.estimates(x)
        share = r"{\hat\gamma^2 + (x_i - \hat\theta)^2}"
        return (
            rf"\sum_i \frac{{x_i - \hat\theta}}{share} = 0, \qquad"
            rf" \sum_i \frac{{\hat\gamma^2}}{share} = \frac{{n}}{{2}} = {number(len(x) / 2)}",
            rf"\hat\theta = {number(location)}, \quad \hat\gamma = {number(scale)}"
            r" \text{ (solved numerically)}",
        )


def _log_scale(distance: Array, weights: Array, start: Any) -> Array:
    """The best scale for given distances: the one root of Σ 1/(1 + z²) = n/2."""
    half = weights.sum(axis=-1) / 2

    def equation(t: Array) -> tuple[Array, Array]:
        share = 1 / (1 + (distance * np.exp(-t)[..., None]) ** 2)
        total = np.vecdot(share, weights)
        return half - total, 2 * (total - np.vecdot(share * share, weights)) + 1e-300

    return falling_root(equation, start)


def _unit(table: Table) -> Array:
    reach = table.points[..., -1] - table.points[..., 0]
    return np.where(table.spread > 0, table.spread, np.where(reach > 0, reach, 1.0))


def _best_scale(theta: Theta, table: Table) -> Results:
    location = theta["location"]
    start = np.log(np.hypot(_unit(table), table.centre - location))
    return {"scale": np.exp(_log_scale(table.points - location[..., None], table.events, start))}


def _best_of_both(theta: Theta, table: Table) -> Results:
    """The profile over the location has one peak, so its slope has one root."""
    unit, weights = _unit(table), table.events
    x = (table.points - table.centre[..., None]) / unit[..., None]
    n, log_scale = weights.sum(axis=-1), np.zeros(unit.shape)

    def equation(t: Array) -> tuple[Array, Array]:
        nonlocal log_scale
        log_scale = _log_scale(x - t[..., None], weights, np.maximum(log_scale, -20))
        scale = np.exp(log_scale)
        z = (x - t[..., None]) / scale[..., None]
        share = 1 / (1 + z * z)
        pull = z * share
        slope, tilt = np.vecdot(pull, weights), np.vecdot(pull * (2 * share - 1), weights)
        stiff = 2 * np.vecdot(pull * pull, weights)
        bend = n / 2 - stiff - (slope + tilt) ** 2 / stiff
        # Two values, or two equal heaps, make a level ridge: stay at its middle.
        return np.where(np.abs(slope) < 1e-13 * n, 0, slope), np.fmax(bend, 1e-12) / scale

    t = falling_root(equation, np.zeros(unit.shape), x[..., 0], x[..., -1])
    scale = np.exp(_log_scale(x - t[..., None], weights, log_scale))
    return {"location": table.centre + unit * t, "scale": unit * scale}


def _best_location(theta: Theta, table: Table) -> Results:
    return {"location": best_location(theta["scale"], table)}
