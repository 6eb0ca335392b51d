"""A batch of curve fits as the optimiser sees it: a deviance, and its slope and curvature."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from likelihood.lazy import lazy
from likelihood.model import Array, Mask, Theta
from likelihood.models.curves.mean import Mean, stacked
from likelihood.models.curves.points import Points
from likelihood.numerics.derivatives import EPSILON
from likelihood.numerics.least_squares import Descent, Local, Rows, descend, solve_definite

BLOCK = 2**15
"""How many points, over all rows, are worked on at once: few enough to stay in the CPU's cache."""
REMOTE = 3
"""The `remoteness` from which x is like a calendar year, and a search needs more care."""
_SOFTNESS = (1e-2, 1e-5, 1e-8, 1e-11)


@dataclass(frozen=True, eq=False)
class Problem:
    mean: Mean
    points: Points
    held: Theta
    """As `Mean.evaluate` takes them: each one value for all rows, or one for each."""
    count: int = 1
    projects: bool = True
    """Whether linear parameters are solved for at every step, where the noise allows."""
    scores: bool = False
    """Whether that is done for counts too, which takes a few steps of Fisher scoring each time."""

    @lazy
    def free(self) -> tuple[str, ...]:
        return tuple(name for name in self.mean.names if name not in self.held)

    @lazy
    def linear(self) -> Mask:
        return np.isin(self.free, self.mean.linear_among(self.free))

    @lazy
    def box(self) -> tuple[Array, Array]:
        ranges = {p.name: (p.low, p.high) for p in self.mean.parameters}
        low, high = np.array([ranges[name] for name in self.free]).reshape(-1, 2).T
        return low, high

    @lazy
    def _exact(self) -> Mask:
        bounded = np.isfinite(self.box)[:, self.linear].any()
        allowed = self.scores or not self.points.noise.counts
        return self.linear & (self.projects and allowed and not bounded)

    @lazy
    def remoteness(self) -> float:
        """How far x lies from 0, in ranges of x."""
        return float(np.abs(self.points.x).min()) / (float(np.ptp(self.points.x)) or 1.0)

    @lazy
    def _winding(self) -> bool:
        """Whether a factor may have to cross many powers of ten, as in a exp(b x) over years."""
        mixed = self.linear.any() and not self.linear.all()
        return bool(mixed and not self.mean.scans and self.remoteness > REMOTE)

    @lazy
    def floor(self) -> Array:
        """The deviance that rounding alone gives each data set."""
        return EPSILON**2 * (self.points.y**2 @ self.points.noise.weights)

    def unit(self, cost: Array) -> Array:
        """About the change in the deviance that moves ℓ by a half, even where σ is unknown."""
        return np.abs(cost) / len(self.points.x) + self.points.noise.counts

    def part(self, rows: Any) -> "Problem":
        """The problem of some of the rows."""
        held = {name: value[rows] if np.ndim(value) else value for name, value in self.held.items()}
        points = replace(self.points, y=self.points.of(rows))
        return replace(self, points=points, held=held, count=len(np.arange(self.count)[rows]))

    def pooled(self, cells: int) -> "Problem":
        points = self.points.pooled(cells)
        return self if points is self.points else replace(self, points=points)

    def place(self, values: Theta, count: int) -> Array:
        """Named values as points (count, k)."""
        point = np.empty((count, len(self.free)))
        for i, name in enumerate(self.free):
            point[:, i] = values[name]
        return point

    def values(self, point: Array, rows: Rows) -> dict[str, Any]:
        held = {name: v[rows, None] if np.ndim(v) else v for name, v in self.held.items()}
        return held | {name: point[:, i, None] for i, name in enumerate(self.free)}

    def curves(self, point: Array, rows: Rows, wanted: Any = ()) -> tuple[Array, Array]:
        shape = (len(point), len(self.points.x))
        curve, slopes = self.mean.evaluate(self.values(point, rows), self.points.x, wanted)
        return np.broadcast_to(curve, shape), stacked(slopes, wanted, shape)

    def cost(self, point: Array, rows: Rows, *, soft: bool = False) -> Array:
        """The deviance: infinite for an invalid curve, unless it is softened as in the search."""
        noise, costs = self.points.noise, np.empty(len(point))
        for block in self.blocks(len(point)):
            curve, y = self.curves(point[block], rows[block])[0], self.points.of(rows[block])
            each = noise.pull(curve, y, _SOFTNESS[0])[0] if soft else noise.deviances(curve, y)
            costs[block] = each @ noise.weights + self.points.offset
        return np.where(np.isnan(costs), np.inf, costs)

    def project(self, point: Array, rows: Rows, *, afresh: bool = False) -> Array:
        """The same points with their linear parameters moved to the least-squares values."""
        if not self.linear.any():
            return point
        point = np.where(self.linear, 0.0, point) if afresh else point.copy()
        names = [name for name, linear in zip(self.free, self.linear, strict=True) if linear]
        for block in self.blocks(len(point)):
            curve, slopes = self.curves(point[block], rows[block], names)
            # A column such as exp(0.2 x), where x is a year, has a square that no float can hold.
            squares, size = np.vecdot(slopes, slopes), np.ones((1, 1))
            if not ((squares > 1e-200) & (squares < 1e200)).all():
                size = np.abs(slopes).max(axis=-1).clip(min=1e-300)
                slopes = slopes / size[..., None]
            weighted = slopes * self.points.noise.weights
            matrix = weighted @ slopes.transpose(0, 2, 1)
            diagonal = np.einsum("rii->ri", matrix)
            diagonal += 1e-14 * diagonal + 1e-300
            pull = np.vecdot(weighted, (self.points.of(rows[block]) - curve)[:, None, :])
            point[block, self.linear] += solve_definite(matrix, pull)[0] / size
        return point

    def _scored(self, point: Array, rows: Rows) -> Array:
        """The same points with their linear parameters near the best values for counts."""
        noise, point = self.points.noise, self.project(point, rows, afresh=True)
        names = np.array(self.free)[self.linear].tolist()
        for block in self.blocks(len(point)) * 3:
            curve, slopes = self.curves(point[block], rows[block], names)
            _, slope, bend = noise.pull(curve, self.points.of(rows[block]), _SOFTNESS[0])
            matrix = (slopes * (bend * noise.weights)[:, None, :]) @ slopes.mT
            pull = np.vecdot(slopes, (slope * noise.weights)[:, None, :])
            point[block, self.linear] -= solve_definite(matrix, pull)[0]
        return point

    def local(self, point: Array, rows: Rows, softness: float = _SOFTNESS[0]) -> Local:
        if self.scores:
            point = self._scored(point, rows)
        elif self._exact.any():
            point = self.project(point, rows)
        noise, (count, k) = self.points.noise, point.shape
        cost, gradient, curvature = np.empty(count), np.empty((count, k)), np.empty((count, k, k))
        for block in self.blocks(count):
            curve, slopes = self.curves(point[block], rows[block], self.free)
            each, slope, bend = noise.pull(curve, self.points.of(rows[block]), softness)
            cost[block] = each @ noise.weights + self.points.offset
            gradient[block] = np.vecdot(slopes, (slope * noise.weights)[:, None, :])
            weights = noise.weights if bend is None else (bend * noise.weights)[:, None, :]
            curvature[block] = (slopes * weights) @ slopes.transpose(0, 2, 1)
        cost[np.isnan(cost)] = np.inf
        floor = self.floor if len(self.floor) == 1 else self.floor[rows]
        unit = self.unit(cost)
        enough = 1e-11 * unit + 1e-15 * cost
        rounding = 1e4 * enough
        if not noise.counts:
            enough += 16 * floor
            rounding += 256 * floor + 16 * np.sqrt(unit * floor)
        reach = np.full((count, k), np.inf)
        for name, distance in self.mean.strides(self.values(point, rows)).items():
            if name in self.free:
                reach[:, self.free.index(name), None] = distance
        return Local(point, cost, gradient, curvature, enough, rounding, reach)

    def descend(self, start: Array, rows: Rows, steps: int) -> Descent:
        """The minimum that each start leads to, with the true deviance there."""
        if self._exact.any():
            start = self.project(start, rows, afresh=True)
        found = self._descend(start, rows, steps, _SOFTNESS[0])
        if not self.points.noise.counts:
            return found
        if self._winding and (slow := np.flatnonzero(~found.converged)).size:
            scoring = replace(self, scores=True)
            near = scoring._descend(found.point[slow], rows[slow], steps, _SOFTNESS[0]).point
            ended = self._descend(near, rows[slow], steps, _SOFTNESS[0])
            lower = ended.cost < found.cost[slow]
            put(found, slow[lower], taken(ended, lower))
        again = np.arange(len(rows))
        for loose, tight in pairwise(_SOFTNESS):
            again = again[self._softened(found.point[again], rows[again], loose)]
            if not again.size:
                return found
            tighter = self._descend(found.point[again], rows[again], steps, tight)
            put(found, again, tighter)
        found.cost[again] = self.cost(found.point[again], rows[again])
        return found

    def _descend(self, start: Array, rows: Rows, steps: int, softness: float) -> Descent:
        def local(point: Array, among: Rows) -> Local:
            return self.local(point, rows[among], softness)

        return descend(local, start, *self.box, exact=self._exact, steps=steps)

    def _softened(self, point: Array, rows: Rows, softness: float) -> Mask:
        found = np.empty(len(point), bool)
        for block in self.blocks(len(point)):
            curve, y = self.curves(point[block], rows[block])[0], self.points.of(rows[block])
            found[block] = self.points.noise.softened(curve, y, softness).any(axis=-1)
        return found

    def blocks(self, count: int) -> list[slice]:
        size = max(1, BLOCK // len(self.points.x))
        return [slice(first, first + size) for first in range(0, count, size)]


def joined(*parts: Descent) -> Descent:
    return Descent(*(np.concatenate(fields) for fields in zip(*parts, strict=True)))


def taken(found: Descent, index: Any) -> Descent:
    return Descent(*(field[index] for field in found))


def put(found: Descent, rows: Rows, new: Descent) -> None:
    for field, values in zip(found, new, strict=True):
        field[rows] = values


def standing(found: Descent) -> Array:
    """What results are ranked by: the deviance, and among equals, having converged."""
    return found.cost * np.where(found.converged, 1, 1 + 1e-9)


def best_of_rows(found: Descent, rows: Rows) -> Descent:
    order = np.lexsort((standing(found), rows))
    return taken(found, order[np.unique(rows[order], return_index=True)[1]])
