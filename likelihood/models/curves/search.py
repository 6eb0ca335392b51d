"""Batches of nonlinear fits: from a mean's own scan, or onward from fits that are known."""

from dataclasses import replace

import numpy as np

from likelihood.model import Array, Mask, Theta
from likelihood.models.curves import normalised, ridge
from likelihood.models.curves.catalogue import Catalogue
from likelihood.models.curves.guesses import guesses
from likelihood.models.curves.points import Points, Starts
from likelihood.models.curves.problem import REMOTE, Problem, best_of_rows, joined, put, taken
from likelihood.numerics.least_squares import Descent, Rows

STEPS = 200
CELLS = 256
"""Starts are sought on data pooled into this many points."""
_BRIEF = 80
_LIMIT = 2e-3
"""A gain in deviance, over many steps, that shows a runaway to be near its limit."""
_FINE = 4096
_GRID = 2**20
"""About how many numbers a scan holds at once in each of its tables."""


def scanned(
    problem: Problem, coarse: Points, hints: list[Theta], *, wide: bool = False
) -> tuple[Descent, Rows]:
    """Every minimum that the mean's scan and the hints lead to, with its row."""
    mean, pooled = problem.mean, replace(problem, points=coarse)
    varied = [name for name, value in problem.held.items() if np.ndim(value)]
    # A row with its own data and its own place or width needs its own table of shapes.
    apart = len(coarse.y) > 1 and not mean.is_linear(varied)
    size = max(1, _GRID // (len(coarse.x) * (2 * len(coarse.x) if apart else 24)))
    found = [Starts(np.arange(problem.count), hint) for hint in hints]
    for first in range(0, problem.count, size):
        part = pooled.part(slice(first, first + size))
        rows, values = mean.scan(part.points, part.held, part.count, wide=wide)
        found.append(Starts(first + rows, values))
    if len(coarse.x) < len(problem.points.x) and not problem.points.offset:
        finer = mean.details(problem.points.pooled(_FINE), problem.held, problem.count)
        found += [finer] if finer else []
    rows = np.concatenate([starts.rows for starts in found])
    points = np.concatenate([problem.place(values, len(rows)) for rows, values in found])
    if len(problem.points.x) > 2 * _FINE:
        points, rows = _contenders(problem.pooled(_FINE), points, rows)
    return normalised.descend(problem, points, rows, STEPS), rows


def _contenders(pooled: Problem, starts: Array, rows: Rows) -> tuple[Array, Rows]:
    """Of the minima for pooled data, those that are worth finishing on all the points."""
    found = normalised.descend(pooled, starts, rows, STEPS)
    order = np.lexsort((found.cost, rows))
    cost, rows = found.cost[order], rows[order]
    first = np.searchsorted(rows, rows)
    unit = pooled.unit(cost[first])
    kept = (cost <= cost[first] + 4 * unit) & (np.diff(cost, prepend=0) > 1e-6 * unit)
    kept[first] = True
    return found.point[order[kept]], rows[kept]


def followed(
    problem: Problem, coarse: Points, hints: list[Theta], catalogue: Catalogue | None
) -> Descent:
    """Each row's best minimum: from the hints, the catalogue, or the rows beside it."""
    everyone = np.arange(problem.count)
    rows = np.tile(everyone, len(hints))
    starts = np.concatenate([problem.place(hint, problem.count) for hint in hints])
    found = best_of_rows(problem.descend(starts, rows, _BRIEF), rows)
    if problem.linear.all() and not problem.points.noise.counts:
        return found
    if len(problem.points.y) == 1 and problem.held and problem.remoteness > 0.25:
        found = _along_ridge(problem, found, hints[0])
    if problem.linear.all():
        return _finished(problem, found)
    lost = np.flatnonzero(~found.converged)
    if lost.size:
        found = _improved(
            problem, found, *_retries(replace(problem, points=coarse), starts[lost], lost)
        )
    if catalogue:
        found = _improved(problem, found, *catalogue.rivals(replace(problem, points=coarse), found))
    for reach in (1, 1, 2, 4, 8, 1) if len(problem.points.y) == 1 and problem.count > 1 else ():
        beside = np.concatenate([everyone[:-reach], everyone[reach:]])
        rows = np.concatenate([everyone[reach:], everyone[:-reach]])
        starts = problem.project(found.point[beside], rows)
        better = _lower(problem, starts, rows, found)
        if not better.any():
            break
        found = _improved(problem, found, starts[better], rows[better])
    return _finished(problem, found)


def _along_ridge(problem: Problem, found: Descent, fit: Theta) -> Descent:
    """The minima, bettered by starts that allow for how far each row's held values have moved."""
    if any(name not in fit or np.ndim(fit[name]) for name in problem.mean.names):
        return found
    ahead, rows = ridge.predicted(problem, fit), np.arange(problem.count)
    better = _lower(problem, ahead, rows, found, soft=True)
    if problem.remoteness <= REMOTE:
        return _improved(problem, found, ahead[better], rows[better])
    better |= ~found.converged
    found = _improved(problem, found, ahead[better], rows[better])
    rows = ridge.stranded(problem, fit, found.point)
    if not rows.size:
        return found
    return _improved(problem, found, ridge.walked(problem.part(rows), fit), rows)


def _lower(
    problem: Problem, starts: Array, rows: Rows, found: Descent, *, soft: bool = False
) -> Mask:
    cost = problem.cost(starts, rows, soft=soft)
    return cost < found.cost[rows] * (1 - 1e-6) - 1e3 * problem.floor


def _finished(problem: Problem, found: Descent) -> Descent:
    """Rows that are still moving go on. One that then gains next to nothing is at its limit."""
    for _ in range(2):
        rows = np.flatnonzero(~found.settled)
        if not rows.size:
            break
        again = problem.descend(found.point[rows], rows, _BRIEF)
        gain = (found.cost[rows] - again.cost) / problem.unit(again.cost)
        again.settled[np.abs(gain) < _LIMIT] = True
        put(found, rows[gain > -_LIMIT], taken(again, gain > -_LIMIT))
    # A curvature that overflows also ends a search, wherever that happens to be.
    rows = np.flatnonzero(~found.converged & (found.cost < np.inf))
    if rows.size:
        curvature = problem.local(found.point[rows], rows).curvature
        found.settled[rows[np.isinf(curvature).any(axis=(1, 2))]] = False
    # So does one that underflows, as a huge factor's does. Least squares needs none for a factor.
    if problem.points.noise.counts:
        found.settled[(np.abs(found.point[:, problem.linear]) > 1e150).any(axis=-1)] = False
    return found


def _retries(coarse: Problem, near: Array, rows: Rows) -> tuple[Array, Rows]:
    """For each row that did not converge, the best two of some guesses."""
    rng = np.random.default_rng(0)
    size = (48, near.shape[1])
    factors = 10 ** rng.normal(0, 0.8, size) * np.where(rng.random(size) < 0.15, -1, 1)
    draws = near[:, None, :] * factors
    draws[:, 32:] = guesses(coarse.mean, coarse.free, coarse.points, rng, 16)
    owners = np.repeat(rows, size[0])
    draws = coarse.project(draws.reshape(-1, size[1]), owners, afresh=True)
    costs = coarse.cost(draws, owners, soft=True).reshape(len(rows), size[0])
    best = (np.argsort(costs, axis=1)[:, :2] + size[0] * np.arange(len(rows))[:, None]).ravel()
    return draws[best], owners[best]


def _improved(problem: Problem, found: Descent, starts: Array, rows: Rows) -> Descent:
    """Only a clear gain replaces a minimum, so that equivalent ones keep the hints' labelling."""
    if not rows.size:
        return found
    again = problem.descend(starts, rows, _BRIEF)
    old = taken(found, rows)
    gain = (old.cost - again.cost) / problem.unit(old.cost)
    kept = ~(gain < np.where(old.converged, 1e-5, -1e-7))
    return best_of_rows(
        joined(found, taken(again, kept)), np.append(np.arange(problem.count), rows[kept])
    )
