"""The data as a search for a curve's parameters sees them, and the places where it starts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from likelihood.model import Array, Theta
from likelihood.models.curves.noise import Noise
from likelihood.numerics.least_squares import Rows


@dataclass(frozen=True, eq=False)
class Points:
    x: Array
    y: Array
    """On the mean's scale, with a row for each data set."""
    noise: Noise
    offset: float = 0.0
    """What to add to the deviance, where these points stand for others."""

    def of(self, rows: Any) -> Array:
        """The data of these rows of a batch, all of which may share one data set."""
        return self.y if len(self.y) == 1 else self.y[rows]

    def pooled(self, cells: int) -> "Points":
        """Neighbours averaged into at most `cells` points, which is enough to find a start."""
        if len(self.x) <= cells:
            return self
        order = np.argsort(self.x, kind="stable")
        firsts = np.linspace(0, len(order), cells, endpoint=False).astype(int)
        weights = self.noise.weights[order]
        total = np.add.reduceat(weights, firsts)
        x = np.add.reduceat(weights * self.x[order], firsts) / total
        y = np.add.reduceat(weights * self.y[:, order], firsts, axis=-1) / total
        return Points(x, y, self.noise.reweighted(total))


class Starts(NamedTuple):
    """Places to climb from, any number for each row of a batch."""

    rows: Rows
    values: Theta
