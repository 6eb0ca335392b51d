"""Starts for held values, found by following the ridge of the likelihood away from a fit.

Where x is a year, a small change in b alone makes logistic(a + b x) flat at every point, and no
search leaves a flat place. The fit's own values are then useless as a start.
"""

from dataclasses import replace

import numpy as np

from likelihood.model import Array, Theta
from likelihood.models.curves.problem import Problem
from likelihood.numerics.least_squares import Rows, solve_definite

_STAGES = 12


def predicted(problem: Problem, fit: Theta) -> Array:
    """For each row, `fit` with its free values moved to make up for the change in the held ones."""
    mean = problem.mean
    centre, curvature = _expanded(problem, fit)
    free = np.array([name not in problem.held for name in mean.names])
    pull = np.zeros((problem.count, len(problem.free)))
    for name, value in problem.held.items():
        i = mean.names.index(name)
        change = value - centre[:, i]
        if mean.is_linear([name]) and (name,) not in mean.terms:
            # A factor is made up for in an exponent, so it is its logarithm that counts.
            ratio = value / centre[:, i]
            change = np.where(ratio > 0, centre[:, i] * np.log(ratio), change)
        pull -= change[:, None] * curvature[:, i, free]
    moved = centre[:, free] + solve_definite(curvature[:, free][:, :, free], pull)[0]
    return problem.project(moved, np.arange(problem.count), afresh=True)


def stranded(problem: Problem, fit: Theta, point: Array) -> Rows:
    """The rows at which a parameter has lost its effect, though no held value has changed sign."""
    names, reached = problem.mean.names, _values(problem, point)
    before, after = (np.einsum("rii->ri", _expanded(problem, at)[1]) for at in (fit, reached))
    shapes = [names.index(name) for name in np.array(problem.free)[~problem.linear]]
    flat = ~(after > 1e-6 * before)[:, shapes].all(axis=-1)
    for name, value in problem.held.items():
        flat &= (value / fit[name] > 0) | (value == fit[name])
    return np.flatnonzero(flat)


def walked(problem: Problem, fit: Theta) -> Array:
    """`predicted` for a ridge that bends: the held values are approached in equal ratios."""
    here, rows = fit, np.arange(problem.count)
    for share in np.arange(1, _STAGES + 1) / _STAGES:
        held = {
            name: fit[name] * (value / fit[name]) ** share if fit[name] else value
            for name, value in problem.held.items()
        }
        stage = replace(problem, held=held)
        point = stage.descend(predicted(stage, here), rows, 6).point
        here = _values(stage, point)
    return point


def _values(problem: Problem, point: Array) -> Theta:
    return dict(problem.held) | dict(zip(problem.free, point.T, strict=True))


def _expanded(problem: Problem, values: Theta) -> tuple[Array, Array]:
    """`values` as points with no parameter held, and the curvature at each."""
    whole = Problem(problem.mean, problem.points, {}, projects=False)
    point = whole.place(values, max(map(np.size, values.values())))
    return point, whole.local(point, np.zeros(len(point), np.intp)).curvature
