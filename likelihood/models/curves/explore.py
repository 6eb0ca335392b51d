"""The search for the best fit of one data set, where nothing says where to look."""

import itertools
from dataclasses import replace

import numpy as np

from likelihood.model import Array, Theta
from likelihood.models.curves.guesses import guesses
from likelihood.models.curves.problem import Problem, joined, taken
from likelihood.models.curves.search import CELLS
from likelihood.numerics.least_squares import Descent, Rows

_BUDGET = 6e7
"""Array operations for one round of guesses, so that a long formula is given fewer."""


def first_row(points: Array) -> Rows:
    return np.zeros(len(points), np.intp)


def explore(problem: Problem, start: Theta) -> Descent:
    """The different minima found, the best first. Among equals, the one most like `start`."""
    coarse = problem.pooled(CELLS)
    hint = _hint(problem, start)
    found = _scattered(coarse, hint)
    if not np.isnan(hint[~problem.linear]).any():
        found = joined(_guided(coarse, hint), found)
    found = _distinct(coarse, found, hint, 6)
    point = np.array([_relabelled(coarse, point, hint) for point in found.point])
    point = _unwound(coarse, point, hint) if problem.mean.periodic else point
    work = len(problem.points.x) * problem.mean.work * len(problem.free)
    steps = int(np.clip(20 * _BUDGET / work, 8, 500))
    if coarse is not problem:
        costs = problem.cost(point, first_row(point), soft=True)
        point = point[np.unique([0, costs.argmin()])]
    return _distinct(problem, problem.descend(point, first_row(point), steps), hint, 4)


def from_seeds(problem: Problem, seeds: Array, start: Theta) -> Descent:
    """The best minimum that a few good guesses lead to, labelled as `explore` would."""
    hint, rows = _hint(problem, start), first_row(seeds)
    found = problem.descend(problem.project(seeds, rows, afresh=True), rows, 40)
    found = _distinct(problem, found, hint, 1)
    return found._replace(point=_relabelled(problem, found.point[0], hint)[None])


def _hint(problem: Problem, start: Theta) -> Array:
    return problem.place(dict.fromkeys(problem.free, np.nan) | dict(start), 1)[0]


def _guided(problem: Problem, hint: Array) -> Descent:
    """Where the user's start leads, both as it stands and with its linear parameters solved for."""
    rows = first_row(hint[None])
    solved = problem.project(hint[None], rows, afresh=True)
    plain = replace(problem, projects=False).descend(
        np.where(np.isnan(hint), solved, hint), rows, 150
    )
    starts = np.concatenate([plain.point, solved])
    return problem.descend(starts, first_row(starts), 150)


def _scattered(problem: Problem, hint: Array) -> Descent:
    """Descend from the best of many guesses; then again with parts of the best redrawn."""
    rng = np.random.default_rng(0)
    unknown = int((~problem.linear).sum())
    work = len(problem.points.x) * (problem.mean.work + 4 * problem.linear.sum() ** 2 + 10)
    size = (int(min(max(_BUDGET / work, 50), 300 * unknown**2 + 1)), len(hint))
    width = min(4 * unknown + 1, 24)
    terms = np.array([np.isin(problem.free, term) for term in problem.mean.terms])
    terms = terms[(terms & ~problem.linear).any(axis=1)]
    found = None
    for _ in range(
        min(max(2 * unknown - 2, 1), 6 if np.isnan(hint).all() and problem.mean.work < 70 else 3)
    ):
        draws = guesses(problem.mean, problem.free, problem.points, rng, size[0])
        near = hint * 10 ** (rng.standard_normal(size) * rng.uniform(0, 1.2, (size[0], 1)))
        draws = np.where((rng.random((size[0], 1)) < 0.5) & np.isfinite(near), near, draws)
        if found is not None:
            parents = found.point[rng.integers(min(len(found.point), 4), size=size[0])]
            redrawn = rng.random(size) < 2 / max(unknown, 3)
            redrawn[np.arange(size[0]), rng.choice(np.flatnonzero(~problem.linear), size[0])] = True
            whole_term = terms[rng.integers(len(terms), size=size[0])]
            redrawn = np.where(rng.random((size[0], 1)) < 0.5, whole_term, redrawn)
            draws = np.where(redrawn | (rng.random((size[0], 1)) < 0.2), draws, parents)
        draws = problem.project(draws, first_row(draws), afresh=True)
        order = np.argsort(problem.cost(draws, first_row(draws), soft=True))
        # The very best guesses are often alike, so some further down the list are taken too.
        ranks = np.unique(np.geomspace(1, max(size[0] // 6, 1), width).astype(int)) - 1
        starts = draws[order[np.union1d(ranks, np.arange(min(width // 2, size[0])))]]
        if found is not None:
            starts = np.concatenate([found.point[:3], starts])
        before = found
        found = problem.descend(starts, first_row(starts), 30)
        found = _distinct(problem, found if before is None else joined(before, found), hint, 8)
    assert found is not None
    return found


def _distinct(problem: Problem, found: Descent, hint: Array, most: int) -> Descent:
    """One result for each depth of minimum, the deepest first, but those with poles last."""
    rows = first_row(found.point)
    poles = problem.mean.has_pole(problem.values(found.point, rows), problem.points.x)
    if np.isfinite(hint[~problem.linear]).all():
        given = problem.values(hint[None], rows[:1])
        poles = poles & ~np.asarray(problem.mean.has_pole(given, problem.points.x))
    # A pole can slip between two points to fit one outlier, so it must earn its place.
    count = len(problem.points.x)
    merit = found.cost * np.where(poles, 1 + max(30 / count, 0.5), 1)
    if problem.mean.periodic:
        # A fast alias has rounding errors in its phase, and what it gains by them does not count.
        blur = np.abs(problem.cost(found.point * (1 + 1e-14), rows) - found.cost)
        merit = merit + 30 * np.where(np.isfinite(blur), blur, 0.0)
    order = np.argsort(merit, kind="stable")
    merit = merit[order]
    unit = problem.unit(merit)
    apart = ~(
        np.diff(merit)
        <= 1e-6 * unit[1:] + 1e4 * problem.floor + 64 * np.sqrt(unit[1:] * problem.floor)
    )
    apart = (apart | np.isinf(merit[1:])) & np.isfinite(merit[:-1])
    level = np.append(0, np.cumsum(apart))
    found = taken(found, order)
    keys = (_unlike(problem, found.point, hint), _wiggles(problem, found.point), ~found.converged)
    order = np.lexsort((*keys, level))
    return taken(found, order[np.unique(level[order], return_index=True)[1][:most]])


def _unwound(problem: Problem, point: Array, hint: Array) -> Array:
    """The same curves, with the whole turns taken off any phase that has very many."""
    rows = first_row(point)
    for i in np.flatnonzero(~problem.linear & np.isnan(hint) & (np.abs(point) > 1e3).any(axis=0)):
        other = point.copy()
        other[:, i] = (point[:, i] + np.pi) % (2 * np.pi) - np.pi
        curve = problem.curves(point, rows)[0]
        miss = np.abs(problem.curves(other, rows)[0] - curve).max(axis=-1)
        same = (miss < 1e-3 * np.ptp(curve, axis=-1)) & (np.abs(point[:, i]) > 1e3)
        point = np.where(same[:, None], other, point)
    return point


def _wiggles(problem: Problem, point: Array) -> Array:
    """Roughly how far each curve travels between the points, which shows up aliases."""
    if not problem.mean.periodic:
        return np.zeros(len(point))
    x = np.unique(problem.points.x)[:: 1 + len(problem.points.x) // CELLS]
    fine = np.interp(np.arange(0, len(x) - 1, 0.1237), np.arange(len(x)), x)
    curves = problem.mean.evaluate(problem.values(point, first_row(point)), fine)[0]
    travel = np.abs(np.diff(np.broadcast_to(curves, (len(point), len(fine))))).sum(axis=-1)
    return np.round(np.log(travel + 1e-300), 3)


def _unlike(problem: Problem, point: Array, hint: Array) -> Array:
    """How far each point is from the start, or without one from small, positive, rising values."""
    given = np.isfinite(hint) & (hint != 0)
    like = np.where(given, hint, 1 + 0.01 * np.arange(len(hint)))
    apart = np.log(np.abs(point / like) + 1e-300) ** 2
    weights = np.where(given, 1, 1e-3) * np.where(problem.linear, 1e-2, 1)
    return (apart + 10 * (point * like < 0)) @ weights


def _relabelled(problem: Problem, point: Array, hint: Array) -> Array:
    """The very same curve, with signs flipped and like terms swapped to be most like `hint`."""
    places = np.flatnonzero(~problem.linear).tolist()
    moves = list(itertools.combinations_with_replacement(places, 2))
    plans: list[tuple[tuple[int, int], ...]] = [(move,) for move in moves]
    if len(places) <= 8:
        plans += [pair for pair in itertools.combinations(moves, 2) if not {*pair[0]} & {*pair[1]}]
    index, sign = np.tile(np.arange(len(point)), (len(plans), 1)), np.ones((len(plans), len(point)))
    for row, plan in enumerate(plans):
        for i, j in plan:
            index[row, [i, j]] = j, i
            sign[row, i] = -1 if i == j else 1
    curve = problem.curves(point[None], first_row(point[None]))[0]
    same = replace(problem, points=replace(problem.points, y=curve))
    rows = first_row(sign)
    for _ in places:
        others = same.project(same.project(point[index] * sign, rows, afresh=True), rows)
        miss = np.abs(same.curves(others, rows)[0] - curve).max(axis=-1)
        unlike = np.where(
            miss <= 1e-10 * np.abs(curve).max(), _unlike(problem, others, hint), np.inf
        )
        if not unlike.min() < _unlike(problem, point, hint) - 1e-9:
            break
        point = others[unlike.argmin()]
    return point
