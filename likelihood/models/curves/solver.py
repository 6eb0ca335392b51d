"""The way to the best mean for any batch of data and held values."""

import math
import threading
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import cachetools
import numpy as np

from likelihood.lazy import lazy
from likelihood.model import Array, Mask, Theta
from likelihood.models.curves import condense, search
from likelihood.models.curves.catalogue import catalogue
from likelihood.models.curves.explore import from_seeds
from likelihood.models.curves.linear import Linear
from likelihood.models.curves.mean import Mean
from likelihood.models.curves.noise import Noise
from likelihood.models.curves.points import Points
from likelihood.models.curves.problem import Problem, best_of_rows, put
from likelihood.models.curves.survey import Survey, survey
from likelihood.numerics.derivatives import EPSILON
from likelihood.numerics.least_squares import Descent

T = TypeVar("T")

_PERFECT = (32 * EPSILON) ** 2
"""A sum of squares below this share of the data's own is all rounding."""
_KEPT_BYTES = 32 * 2**20


class Best(NamedTuple):
    estimate: Theta
    deviance: Any
    converged: Mask | bool = True


@dataclass(frozen=True, eq=False)
class Solver:
    mean: Mean
    x: Array
    noise: Noise
    start: Theta
    _recent: deque[tuple[Array, dict[Any, Any]]] = field(default_factory=lambda: deque(maxlen=3))

    @lazy
    def linear(self) -> Linear | None:
        straight = self.mean.is_linear(self.mean.names)
        return Linear(self.mean, self.x, self.noise) if straight else None

    @property
    def squares(self) -> Linear | None:
        """The linear algebra, where it alone gives the fit and so summarises the data."""
        return None if self.noise.counts else self.linear

    def remembered(self, y: Array, key: Any, compute: Callable[[], T]) -> T:
        """Work on one data set that each of its profiles would otherwise repeat."""
        notes = next((n for seen, n in tuple(self._recent) if np.array_equal(seen, y)), None)
        if notes is None or len(notes) > 32:
            notes = {}
            self._recent.appendleft((y.copy(), notes))
        if key not in notes:
            with np.errstate(all="ignore"):
                notes[key] = compute()
        return notes[key]

    def survey(self, y: Array, fixed: Theta) -> Survey:
        held = {name: float(value) for name, value in self.mean.own(fixed).items()}
        problem = Problem(self.mean, Points(self.x, y[None], self.noise), self.mean.searched(held))
        start = self.mean.searched(self.start)
        return self.remembered(y, tuple(held.items()), lambda: survey(problem, start))

    def best(self, summary: Array, fixed: Theta, near: Theta | None = None) -> Best:
        """The least deviance over the mean's free parameters. A perfect fit's is exactly 0."""
        fixed = self.mean.own(fixed)
        if self.squares:
            return _least_squares(self.squares, summary, fixed)
        shape = np.broadcast_shapes(summary.shape[:-1], *map(np.shape, fixed.values()))
        y = self.noise.values(summary)
        y = np.broadcast_to(y, (*(shape if y.ndim > 1 else ()), len(self.x)))
        points = Points(self.x, y.reshape(-1, len(self.x)), self.noise)
        held = self.mean.searched(_flat(fixed, shape))
        problem = Problem(self.mean, points, held, math.prod(shape))
        deviance: Any
        converged: Any
        if problem.free and not self.linear and near is None and shape == ():
            whole = self.survey(y, fixed)
            estimate, deviance, converged = whole.minima[0], whole.deviance, whole.sound
        else:
            found = self._batch(problem, None if near is None else _flat(near, shape))
            estimate = dict(zip(problem.free, found.point.T, strict=True))
            deviance, converged = found.cost, found.settled
        if not self.noise.counts:
            deviance = np.where(deviance <= _PERFECT / EPSILON**2 * problem.floor, 0.0, deviance)
        shaped = {name: np.reshape(v, shape) for name, v in self.mean.searched(estimate).items()}
        return Best(shaped, np.reshape(deviance, shape), np.reshape(converged, shape))

    def _batch(self, problem: Problem, near: Theta | None) -> Descent:
        """On condensed data where that is worthwhile, and on the full data where it then errs."""
        hints: list[Theta] = [self.mean.searched(near)] if near and problem.free else []
        points = problem.points
        long = len(points.y) == 1 and len(self.x) >= condense.WORTHWHILE and problem.count > 0
        if problem.free and not self.linear and (long or not self.mean.scans):
            hints += self._known(problem, near is not None)
        if not long:
            return self._minima(problem, hints)
        short, other = self.remembered(
            points.y[0], "short", lambda: [condense.condensed(points, runs) for runs in (96, 157)]
        )
        found = self._minima(replace(problem, points=short), hints, points)
        rows = np.arange(problem.count)
        check = replace(problem, points=other).cost(found.point, rows)
        unit = problem.unit(found.cost)
        # Far below the maximum, what matters is the fall's own first digits.
        fall = found.cost - np.nanmin(found.cost)
        agree = np.abs(check - found.cost) <= 1e-6 * (unit + fall) + 1e-13 * found.cost
        ends = replace(points, x=np.array([self.x.min(), self.x.max()]))
        valid = ~self.noise.invalid(replace(problem, points=ends).curves(found.point, rows)[0])
        wrong = np.flatnonzero(~(agree & valid.all(axis=-1) & found.settled))
        if wrong.size:
            exact = problem.part(wrong)
            if self.linear or not problem.free:
                again = self._minima(exact, [])
            else:
                again = exact.descend(found.point[wrong], np.arange(len(wrong)), search.STEPS)
            put(found, wrong, again)
        return found

    def _minima(self, problem: Problem, hints: list[Theta], full: Points | None = None) -> Descent:
        """`full` is the data where the problem's own points only stand for them."""
        rows = np.arange(problem.count)
        if not problem.free or not problem.count:
            nowhere = np.empty((problem.count, len(problem.free)))
            return Descent(nowhere, problem.cost(nowhere, rows), rows >= 0, rows >= 0)
        if self.linear:
            return self.linear.counts(problem)
        coarse = (full or problem.points).pooled(search.CELLS)
        if self.mean.scans:
            return best_of_rows(*search.scanned(problem, coarse, hints))
        shapes = catalogue(self, replace(problem, points=coarse))
        return search.followed(problem, coarse, hints, shapes)

    def _known(self, problem: Problem, has_near: bool) -> list[Theta]:
        """More starts for a batch: one data set's lesser minima, or the fit to many sets' mean."""
        y = problem.points.y
        if len(y) == 1:
            return list(self.survey(y[0], {}).minima[has_near:4])
        if has_near:
            return []
        coarse = problem.pooled(search.CELLS)
        average = replace(coarse.points, y=coarse.points.y.mean(axis=0, keepdims=True))
        held = {name: np.median(value) for name, value in problem.held.items()}
        typical, start = Problem(self.mean, average, held), self.mean.searched(self.start)
        shapes = catalogue(self, coarse)
        # A simulation comes in many small chunks, for each of which a full search would be slow.
        if shapes and shapes.dense and not self.mean.periodic:
            found = from_seeds(typical, shapes.draws[shapes.best(average.y)[0]], start)
            if found.converged[0]:
                return [dict(zip(typical.free, found.point[0], strict=True))]
        return list(survey(typical, start).minima[:1])


def _bytes_kept(solver: Solver) -> int:
    return min(20_000 + 8 * len(solver.x) * (len(solver.mean.names) + 7), _KEPT_BYTES // 3)


@cachetools.cached(
    cachetools.LRUCache(_KEPT_BYTES, getsizeof=_bytes_kept),
    key=lambda owner, *parts: owner,
    lock=threading.Lock(),
)
def solver_of(owner: Hashable, mean: Mean, x: Array, noise: Noise, start: Theta) -> Solver:
    """Solvers gather decompositions and searches, so only the recent ones are kept."""
    return Solver(mean, x, noise, start)


def _least_squares(linear: Linear, summary: Array, fixed: Theta) -> Best:
    estimate, squares = linear.least_squares(summary, fixed)
    perfect = squares <= _PERFECT * summary[..., -1]
    if perfect.any():
        for name, size in linear.rounding(summary, fixed).items():
            estimate[name] = np.where(perfect & (abs(estimate[name]) < size), 0.0, estimate[name])
    return Best(estimate, np.where(perfect, 0.0, squares))


def _flat(theta: Theta, shape: tuple[int, ...]) -> dict[str, Any]:
    """Scalars as they are, and arrays with one value for each row."""
    return {
        name: np.broadcast_to(v, shape).ravel() if np.ndim(v) and shape else np.float64(v)
        for name, v in theta.items()
    }
