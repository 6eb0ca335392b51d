"""Searching for a scanned shape's size at the data, in place of its amplitude.

A narrow peak between two points, or a quick decay, shows the data only its tail. Its amplitude
must then change by orders of magnitude as its width does, along a valley too bent to follow.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from likelihood.model import Array, Parameter, Theta
from likelihood.models.curves.expression import Slopes
from likelihood.models.curves.mean import Mean
from likelihood.models.curves.problem import Problem
from likelihood.numerics.least_squares import Descent, Rows


@dataclass(frozen=True)
class _Normalised(Mean):
    """Any background, plus `amplitude` times the shape scaled to length 1."""

    plain: Mean

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.plain.parameters

    def is_linear(self, names: Collection[str]) -> bool:
        return self.plain.is_linear(names)

    def strides(self, values: Theta) -> Theta:
        return self.plain.strides(values)

    def shape(self, values: Theta, x: Array, wanted: Collection[str]) -> tuple[Any, Slopes, Any]:
        """The shape, its derivatives and its length."""
        alone = {**values, "amplitude": 1.0, "background": 0.0}
        shape, slopes = self.plain.evaluate(alone, x, wanted)
        return shape, slopes, np.sqrt(np.vecdot(shape, shape))[..., None]

    def evaluate(self, values: Theta, x: Array, wanted: Collection[str] = ()) -> tuple[Any, Slopes]:
        shape, slopes, length = self.shape(values, x, wanted)
        unit = shape / length
        for name in wanted:
            if not self.is_linear([name]):
                across = slopes[name] - unit * np.vecdot(unit, slopes[name])[..., None]
                slopes[name] = across * (values["amplitude"] / length)
        curve = values.get("background", 0.0) + values["amplitude"] * unit
        return curve, slopes | {"amplitude": unit}


def descend(problem: Problem, start: Array, rows: Rows, steps: int) -> Descent:
    """`Problem.descend`, for a mean that is a background plus an amplitude times a shape."""
    if "amplitude" not in problem.free or problem.linear.all():
        return problem.descend(start, rows, steps)
    mean, column = _Normalised(problem.mean), problem.free.index("amplitude")

    def scaled(point: Array, power: int) -> Array:
        point = np.clip(point, *problem.box)
        for block in problem.blocks(len(point)):
            length = mean.shape(problem.values(point[block], rows[block]), problem.points.x, ())[2]
            point[block, column] *= length[:, 0] ** power
        return point

    found = replace(problem, mean=mean).descend(scaled(start, 1), rows, steps)
    return found._replace(point=scaled(found.point, -1))
