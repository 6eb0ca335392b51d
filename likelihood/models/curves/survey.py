"""The full search of one data set, and the verdict on what it found."""

import math
from typing import NamedTuple

import numpy as np

from likelihood.model import Array, Mask, Theta
from likelihood.models.curves import search
from likelihood.models.curves.explore import explore, first_row
from likelihood.models.curves.problem import Problem, standing, taken
from likelihood.models.curves.structure import redundant
from likelihood.numerics.least_squares import Descent, solve_definite


class Survey(NamedTuple):
    minima: list[dict[str, float]]
    """The best first, as `Mean.evaluate` takes them."""
    deviance: float
    converged: bool
    doubtful: tuple[str, ...] = ()
    """The parameters that trade off against others at the best minimum, or are running away."""

    @property
    def sound(self) -> bool:
        return self.converged and not self.doubtful


def survey(problem: Problem, start: Theta) -> Survey:
    mean, noise = problem.mean, problem.points.noise
    start = {name: value for name, value in start.items() if name in problem.free}
    found = _scan(problem, start) if mean.scans else explore(problem, start)
    minima = [dict(zip(problem.free, point.tolist(), strict=True)) for point in found.point]
    deviance = float(found.cost[0])
    if math.isinf(deviance):
        return Survey(minima[:1], deviance, False)
    converged = bool((found.settled if mean.confined or mean.kinked else found.converged)[0])
    names: tuple[str, ...] = ()
    if not mean.confined and (doubts := _doubtful(problem, found.point[0])).any():
        # What the held values themselves make meaningless is no fault of the fit.
        idle = redundant(mean, problem.points.x, mean.searched(problem.held))
        names = tuple(name for name in np.array(problem.free)[doubts].tolist() if name not in idle)
    # A minimum this much poorer than the best plays no part in any interval.
    unit = deviance / len(problem.points.x) if noise.sigma else 1.0
    apart = np.diff(found.cost, prepend=-np.inf) > 1e-7 * unit
    kept = np.flatnonzero((found.cost <= deviance + 60 * unit) & found.converged & apart)
    return Survey([minima[0], *(minima[i] for i in kept if i)], deviance, converged, names)


def _scan(problem: Problem, start: Theta) -> Descent:
    coarse = problem.points.pooled(search.CELLS)
    hints: list[Theta] = []
    if start:
        first = problem.mean.scan(coarse, problem.held, 1, wide=False)
        hints = [{name: first.values[name][0] for name in problem.free} | dict(start)]
    found = search.scanned(problem, coarse, hints, wide=True)[0]
    return taken(found, np.argsort(standing(found)))


def _doubtful(problem: Problem, point: Array) -> Mask:
    rows = first_row(point[None])
    inside = (point > problem.box[0]) & (point < problem.box[1])
    doubts = np.zeros(len(point), bool)
    if not inside.any():
        return doubts
    root = np.sqrt(problem.points.noise.weights)
    slopes = problem.curves(point[None], rows, problem.free)[1][0, inside] * root
    sizes = np.linalg.norm(slopes, axis=-1)
    if not np.isfinite(sizes).all():
        return inside
    scaled = slopes / np.where(sizes > 0, sizes, 1)[:, None]
    directions, singular, _ = np.linalg.svd(scaled, full_matrices=len(root) < len(sizes))
    flat = np.append(singular, np.zeros(len(sizes) - len(singular))) < 1e-9
    doubts[inside] = (np.abs(directions[:, flat]) > 1e-3).any(axis=-1)
    if doubts.any() or problem.mean.kinked:
        return doubts
    # At a true minimum one more full step changes nothing. On the way to infinity it always does.
    local = problem.local(point[None], rows, 1e-11)
    moved = point.copy()
    moved[inside] -= solve_definite(
        local.curvature[:, inside][:, :, inside], local.gradient[:, inside]
    )[0][0]
    after = problem.curves(moved[None], rows, problem.free)[1][0, inside] * root
    doubts[inside] = ~(np.linalg.norm(after - slopes, axis=-1) < 0.02 * sizes)
    return doubts
