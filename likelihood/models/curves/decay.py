"""Exponential decay."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from likelihood.lazy import lazy
from likelihood.model import Array, Parameter, Theta
from likelihood.models.curves.expression import Slopes
from likelihood.models.curves.mean import Cases, Mean, limited
from likelihood.models.curves.points import Points, Starts
from likelihood.models.curves.polynomial import title_of
from likelihood.models.curves.scanning import best_cells, column


@dataclass(frozen=True)
class Decay(Mean):
    origin: float = 0.0
    """Where the amplitude is taken: at 0, unless the data lie so far off that it would overflow."""
    least: float = -math.inf

    reciprocal = ("tau",)
    scans = True

    @property
    def title(self) -> str:
        return "Exponential decay"

    @property
    def latex(self) -> str:
        sign = "-" if self.origin > 0 else "+"
        x = f"(x {sign} {abs(self.origin):.15g})" if self.origin else "x"
        return rf"A\,\mathrm{{e}}^{{-{x}/\tau}}"

    @property
    def note(self) -> str:
        return f"x is counted from its first value, {self.origin:.15g}." if self.origin else ""

    @lazy
    def parameters(self) -> tuple[Parameter, ...]:
        meaning = f"the amplitude at x = {self.origin:.15g}"
        return (
            Parameter("tau", "τ", r"\tau", "the decay time", low=0.0, boundaries=(math.inf,)),
            limited("amplitude", "A", "A", meaning, (self.least, math.inf), 0.0),
        )

    def over(self, x: Array, limits: tuple[float, float]) -> "Decay":
        distance, span = abs(x.min()), np.ptp(x)
        # The first few steps in x set the quickest decay that the data could show.
        steps = np.diff(np.unique(x)[:6])
        far = distance > 3 * span or (distance > span / 5 and distance > 80 * steps.mean())
        return replace(self, origin=float(x.min()) if far else 0.0, least=limits[0])

    def is_linear(self, names: Collection[str]) -> bool:
        return "tau" not in names

    def evaluate(self, values: Theta, x: Array, wanted: Collection[str] = ()) -> tuple[Any, Slopes]:
        back = self.origin - x
        shape = np.exp(back * values["tau"])
        curve = values["amplitude"] * shape
        return curve, {name: curve * back if name == "tau" else shape for name in wanted}

    def scan(self, points: Points, held: Theta, count: int, *, wide: bool) -> Starts:
        back, weights = self.origin - points.x, points.noise.weights
        if "tau" in held:
            rates = column(held["tau"])
        else:
            distinct = np.unique(np.append(points.x, self.origin))
            quickest = 4 / np.diff(distinct)[:2].min(initial=1e100)
            slowest = 0.05 / (np.ptp(distinct) or 1.0)
            rates = np.append(0.0, np.geomspace(slowest, max(quickest, slowest), 28))[None]
        shapes = np.exp(rates[..., None] * back)
        square = shapes**2 @ weights
        cross = np.einsum("...gn,...n->...g", shapes, weights * points.y)
        amplitude = column(held["amplitude"]) if "amplitude" in held else cross / square
        gain = amplitude * (2 * cross - amplitude * square)
        gain, amplitude, rates = (
            np.broadcast_to(a, (count, rates.shape[-1])) for a in (gain, amplitude, rates)
        )
        rows, cells, _ = best_cells(gain[..., None], wide=wide)
        return Starts(rows, {"tau": rates[rows, cells], "amplitude": amplitude[rows, cells]})

    def special_cases(self) -> Cases:
        return {title_of(0): {"tau": math.inf}, title_of(-1): {"amplitude": 0.0}}
