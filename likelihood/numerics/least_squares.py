"""Levenberg–Marquardt for many small problems at once, each within a box.

A problem is anything with a Gauss–Newton curvature: a sum of squares, or a deviance. Where the
residuals are large, a secant estimate of the curvature that Gauss–Newton leaves out is added
whenever it predicted the last step better, as in NL2SOL (Dennis, Gay and Welsch, 1981).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likelihood.numerics.pulse import pulse

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]

_RIDGE = 1e-14
_PATIENCE = 9


class Local(NamedTuple):
    """Near `point`, a step s changes the cost by about 2 gradient·s + s·curvature·s."""

    point: Array
    """Where this was taken, which may differ from the point asked for in its exact coordinates."""
    cost: Array
    gradient: Array
    curvature: Array
    enough: Array
    """A gain that is not worth another step."""
    rounding: Array
    """A gain that rounding may keep any step from achieving."""
    reach: Array
    """The half-axes of the region in which this picture can hold; infinite where unknown."""


class Descent(NamedTuple):
    point: Array
    cost: Array
    converged: Mask
    """The gradient vanishes, but where the box is in the way."""
    settled: Mask
    """No step gains any more: at a minimum, but also at a kink or on the way to infinity."""


def solve_definite(matrix: Array, vector: Array) -> tuple[Array, Mask]:
    """Solve symmetric systems (rows, k, k), and say which were positive definite. Never raises."""
    size = vector.shape[-1]
    table = np.empty((size, size + 1, len(vector)))
    table[:, :size], table[:, size] = matrix.transpose(1, 2, 0), vector.T
    definite = np.ones(len(vector), bool)
    for i in range(size):
        definite &= table[i, i] > 0
        row = table[i, i:] / table[i, i]
        table[:, i:] -= table[:, i, None] * row
        table[i, i:] = row
    return table[:, size].T, definite


def descend(
    local: Callable[[Array, Rows], Local],
    start: Array,
    low: Array,
    high: Array,
    *,
    exact: Mask,
    steps: int,
) -> Descent:
    """Minimise from each row of `start`. `local` is told which rows its points belong to.

    `exact` marks the coordinates that `local` itself optimises, which need no damping.
    """
    with np.errstate(all="ignore"):
        rows = np.arange(len(start))
        here = local(np.clip(start, low, high), rows)
        result = Descent(here.point.copy(), here.cost.copy(), *np.zeros((2, len(rows)), bool))
        eye = np.eye(start.shape[1])
        damping, idle, fall = np.full((3, len(rows)), [[1e-4], [0], [np.inf]])
        stretch, leash = np.ones((2, len(rows)))
        squares = np.zeros_like(start)
        extra = np.zeros_like(here.curvature)
        trusted, stalled = np.zeros((2, len(rows)), bool)
        for remaining in range(steps, -1, -1):
            pulse()
            diagonal = np.einsum("...ii->...i", here.curvature)
            moving = ~np.where(here.gradient > 0, here.point <= low, here.point >= high)
            shrink = np.where(moving & (diagonal > 1e-300), diagonal**-0.5, 0.0)
            outer = shrink[:, :, None] * shrink[:, None, :]
            curvature, pull = here.curvature * outer + _RIDGE * eye, -here.gradient * shrink
            gain = np.abs(np.vecdot(solve_definite(curvature, pull)[0], pull))
            last = stalled | (idle >= _PATIENCE) | (remaining == 0)
            converged = (gain <= np.where(last, here.rounding, here.enough)) & (here.cost < np.inf)
            result.point[rows], result.cost[rows] = here.point, here.cost
            going = ~converged & np.isfinite(here.cost) & (idle < _PATIENCE)
            result.converged[rows], result.settled[rows] = converged, ~going
            if remaining == 0 or not going.any():
                break
            # Remembering a coordinate's largest curvature keeps it from leaping where it goes flat.
            squares = np.maximum(squares / 2, diagonal)
            resistance = damping[:, None] * np.where(exact, 0.0, squares * shrink**2)
            curvature += resistance[:, :, None] * eye
            if not going.all():
                here, leash = Local(*(field[going] for field in here)), leash[going]
                rows, damping, idle, trusted = (a[going] for a in (rows, damping, idle, trusted))
                squares, pull, shrink, stretch = (
                    a[going] for a in (squares, pull, shrink, stretch)
                )
                extra, curvature, outer, fall = (a[going] for a in (extra, curvature, outer, fall))
            step = _step(curvature, extra * outer, pull, trusted) * shrink * stretch[:, None]
            length = np.hypot.reduce(step / here.reach, axis=-1, initial=0)
            asked = np.clip(here.point + step / np.fmax(length / leash, 1)[:, None], low, high)
            there = local(asked, rows)
            before, fall = fall, here.cost - there.cost
            stalled = ~(fall > 0)
            too_far = stalled & (length > 0)
            leash = np.where(too_far, 0.3 * np.fmin(length, leash), np.minimum(2 * leash, 1))
            plain, bend = _forecast(here, extra, asked - here.point)
            ratio = fall / (plain - trusted * bend)
            idle = np.where(fall > here.rounding, 0, idle + ~((before > 0) & (fall > 2 * before)))
            change = np.where(ratio > 0.7, 0.1, np.where(ratio > 0.3, 1, 2))
            damping *= np.where(stretch > 1, 1, np.where(stalled, 3.0**idle, change))
            damping = np.maximum(damping, np.where(stalled, 1e-10, 1e-16))
            # Near a saddle the cost falls as if it were straight, and full steps are far too short.
            straight = fall > -1.7 * np.vecdot(here.gradient, asked - here.point)
            stretch = np.where(straight & ~stalled & (damping < 1e-4), 3 * stretch, 1.0)
            slow = np.abs(fall) < np.where(stalled, 0.01, 0.2) * here.cost
            trusted = slow & (stalled | (np.abs(plain - bend - fall) <= np.abs(plain - fall)))
            extra = _secant(extra, here, there, slow)
            here = Local(*(_where(stalled, *pair) for pair in zip(here, there, strict=True)))
    return result


def _step(curvature: Array, extra: Array, pull: Array, trusted: Mask) -> Array:
    if not trusted.any():
        return solve_definite(curvature, pull)[0]
    step, definite = solve_definite(_where(trusted, curvature + extra, curvature), pull)
    if not definite.all():
        step[~definite] = solve_definite(curvature[~definite], pull[~definite])[0]
    return step


def _forecast(here: Local, extra: Array, step: Array) -> tuple[Array, Array]:
    """The fall that Gauss–Newton expects of `step`, and what `extra` would take off it."""
    slope = 2 * here.gradient + np.einsum("rij,rj->ri", here.curvature, step)
    return -np.vecdot(slope, step), np.vecdot(np.einsum("rij,rj->ri", extra, step), step)


def _secant(extra: Array, here: Local, there: Local, useful: Mask) -> Array:
    """The symmetric rank-one update that explains the change in the gradient."""
    step = there.point - here.point
    known = (here.curvature + there.curvature) / 2 + extra
    miss = there.gradient - here.gradient - np.einsum("rij,rj->ri", known, step)
    along = np.vecdot(miss, step)
    useful = useful & (np.abs(along) > 1e-4 * np.abs(miss * step).sum(axis=-1))
    return _where(useful, extra + miss[:, :, None] * (miss / along[:, None])[:, None, :], 0.0)


def _where(rows: Mask, chosen: Array, other: Any) -> Array:
    return np.where(rows.reshape(-1, *[1] * (chosen.ndim - 1)), chosen, other)
