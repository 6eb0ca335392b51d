"""The likelihood of one parameter with all the others averaged over their priors.

Unless the parameter is `entangled`, the curve does not depend on its own prior, so one curve gives
the evidence under every prior for it. It is for drawing and dragging; `evidence` gives the figures
that are quoted.
"""

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import legendre

from likelihood.inference.bayes.ascent import ascend
from likelihood.inference.bayes.axis import Axis
from likelihood.inference.bayes.boxes import tensor
from likelihood.inference.bayes.frames import STUDENT, Frames
from likelihood.inference.bayes.integrand import Integrand, carry_on
from likelihood.inference.bayes.peaks import broadest, even_points, find_peaks, first_basis
from likelihood.inference.bayes.problem import Fitted, Problem, entangled
from likelihood.model import Array, Parameter
from likelihood.numerics.special import log_sum

_SHARES = np.concatenate([[1e-6, 1e-4, 1e-3], np.linspace(0, 1, 33)[1:-1]])
_SHARES = np.concatenate([_SHARES, 1 - _SHARES[:3], [0, 1]])
_DEEPEST = 1e12
_WORK = 4_000_000
"""Terms after which the curve is not refined further."""


@dataclass(frozen=True)
class Marginal:
    values: Array
    heights: Array
    """ln of the averaged likelihood, finely enough to join with straight lines."""
    floor: float
    span: Sequence[float]
    """A finite range around the peak, even if the curve never falls."""
    entangled: Fitted | None = None
    """The problem, if the curve holds only under its present priors."""

    @property
    def top(self) -> float:
        return float(self.heights.max())

    def at(self, values: Array | float) -> Array:
        return np.where(values < self.floor, -np.inf, np.interp(values, self.values, self.heights))

    def bulk(self, drop: float) -> tuple[float, float]:
        """The range outside which the curve is more than `drop` below its top."""
        inside = np.flatnonzero(self.heights >= self.top - drop)
        return float(self.values[inside[0]]), float(self.values[inside[-1]])

    def cells(self, axis: Axis) -> tuple[Array, Array]:
        """Edges, and ln ∫ likelihood × prior between each pair."""
        low, high = max(axis.support[0], self.floor), axis.support[1]
        edges = np.append(self.values, axis.quantile(_SHARES))
        edges = np.unique(np.clip(edges[np.isfinite(edges)], low, high))
        middles = (edges[1:] + edges[:-1]) / 2
        # Differences of the distribution function suit a singular prior, but cancel in a far tail.
        weights = np.diff(axis.cdf(edges))
        by_density = axis.log_density(middles) + np.log(np.diff(edges))
        log_weights = np.where(weights > 1e-9, np.log(np.maximum(weights, 1e-9)), by_density)
        ends = self.at(edges)
        gap = np.maximum(np.abs(np.diff(ends)), 1e-9)
        means = np.maximum(ends[1:], ends[:-1]) + np.log(-np.expm1(-gap) / gap)
        return edges, log_weights + means

    def average(self, axis: Axis) -> float:
        """ln Z under this prior."""
        return -math.inf if axis.empty else float(log_sum(self.cells(axis)[1]))


@cache
def _rule(k: int) -> tuple[Array, Array]:
    """Nodes in the cube, and ln of weights that add up to 1."""
    if k > 2:
        return even_points(384, k), np.full(384, -math.log(384))
    nodes, weights = legendre.leggauss(24 if k == 1 else 14)
    return tensor(nodes, k), tensor(np.log(weights / 2), k).sum(axis=1)


def _averager(whole: Integrand, name: str) -> tuple[Callable[[Array], Array], int]:
    """A function from values of `name` to the averaged likelihood, and its cost for each."""
    rest = dataclasses.replace(whole, axes=tuple(a for a in whole.axes if a.name != name))
    k = len(rest.axes)
    if not k:
        return lambda values: rest(np.empty((len(values), 0)), {name: values}), rest.cost
    guess = {**whole.guesses[0]}
    starts = rest.place(guess)[None]
    if k > 2 and math.isfinite(guess[name]):
        # The other parameters may have several peaks, as the place of a weak signal does.
        held = dataclasses.replace(
            rest, log_likelihood=lambda theta: whole.log_likelihood({**theta, name: guess[name]})
        )
        starts = np.concatenate([find_peaks(held).place[:3], starts])[:3]
    nodes, log_weights = _rule(k)
    count = len(starts)

    def average(values: Array) -> Array:
        rows = np.repeat(values, count)
        summits = ascend(
            lambda points, which: rest(points, {name: rows[which, None]}),
            np.tile(starts, (len(values), 1)),
            first_basis(rest),
            rest.limits,
            broadest(rest),
            gain=0.1,
            steps=14,
        )
        frames = Frames.around(summits.place, summits.basis, tuple(range(k)), rest.limits)
        points = frames.from_cube(nodes[None], STUDENT)[0].reshape(len(values), -1, k)
        parts = [frames[start::count].log_density(points, STUDENT) for start in range(count)]
        density = log_sum(np.array(parts), 0)
        logs = rest(points, {name: values[:, None]}) + np.tile(log_weights, count)
        return log_sum(logs - np.where(np.isfinite(density), density, np.inf))

    return average, rest.cost * count * (len(nodes) + 6 * (k * k + 12))


def _between(knots: Array, heights: Array, at: Array) -> Array:
    """Interpolate by blending the parabolas on either side, unless they disagree wildly."""
    slope = np.diff(heights) / np.diff(knots)
    bend = np.diff(slope) / (knots[2:] - knots[:-2])
    left, right = np.append(bend[0], bend), np.append(bend, bend[-1])
    cell = np.clip(np.searchsorted(knots, at) - 1, 0, len(slope) - 1)
    after, before = at - knots[cell], at - knots[cell + 1]
    share = after / (after - before)
    limit = 3 * np.minimum(np.abs(left), np.abs(right))[cell]
    blend = np.clip(left[cell] * (1 - share) + right[cell] * share, -limit, limit)
    ends = np.sort([heights[cell], heights[cell + 1]], axis=0)
    curve = heights[cell] + after * (slope[cell] + blend * before)
    return np.clip(curve, ends[0] - 0.1, ends[1] + 0.1)


def _first_knots(scale: Parameter, span: Sequence[float], marks: Array, count: int) -> Array:
    """Close together over the peak, and ever further apart out to where no prior will reach."""
    low, high = scale.unbound(np.clip(span, scale.low, scale.high))
    if not (np.isfinite(low) or np.isfinite(high)):
        low, high = -4.0, 4.0
    low, high = (low if np.isfinite(low) else high - 6), (high if np.isfinite(high) else low + 6)
    centre, spread = (low + high) / 2, (high - low) / 6
    reach = 1e6 * spread if scale.scale == "linear" else 25.0
    outer = np.geomspace(4.5 * spread, max(reach, 9 * spread), count // 3)
    knots = np.concatenate([np.linspace(low, high, count), centre - outer, centre + outer])
    with np.errstate(all="ignore"):
        marks = scale.unbound(marks)
    knots = np.sort(np.append(knots, marks[np.isfinite(marks)]))
    values = scale.bound(knots)
    knots = knots[(scale.low < values) & (values < scale.high)]
    return knots[np.append(True, np.diff(knots) > 1e-3 * spread)]


def marginal(
    problem: Problem,
    name: str,
    span: Sequence[float],
    marks: Sequence[float] = (),
    pause: Callable[[], None] = carry_on,
) -> Marginal:
    """`span` is roughly where the peak lies. The curve is also exact at `marks`."""
    whole = problem.integrand(keep=[name], pause=pause)
    axis = next(axis for axis in whole.axes if axis.name == name)
    scale = dataclasses.replace(axis.parameter, low=max(axis.parameter.low, axis.floor))
    average, cost = _averager(whole, name)
    affordable = _WORK // cost
    landmarks = np.unique(whole.landmarks(name, {}))
    landmarks = landmarks[:: 1 + len(landmarks) // min(max(affordable // 4, 1), 60)]
    knots = _first_knots(scale, span, np.append(landmarks, marks), 25 if affordable > 99 else 11)

    def heights_at(knots: Array) -> Array:
        return np.maximum(average(scale.bound(knots)), problem.best - _DEEPEST)

    heights = heights_at(knots)
    tolerance = 0.002 if len(whole.axes) < 4 else 0.05
    doubtful = np.ones(len(knots) - 1, dtype=bool)
    for _ in range(6):
        depth = heights.max() - np.maximum(heights[1:], heights[:-1])
        doubtful &= depth < 40
        if not doubtful.any() or len(knots) > min(affordable, 400):
            break
        middles = ((knots[1:] + knots[:-1]) / 2)[doubtful]
        found = heights_at(middles)
        wrong = np.abs(found - _between(knots, heights, middles))
        wrong = wrong > tolerance * np.exp(np.minimum(depth[doubtful] / 3, 5))
        order = np.argsort(np.append(knots, middles))
        flagged = np.append(np.zeros(len(knots), dtype=bool), wrong)[order]
        knots, heights = np.append(knots, middles)[order], np.append(heights, found)[order]
        doubtful = flagged[1:] | flagged[:-1]

    steps = np.linspace(0, len(knots) - 1, max(600 // len(knots), 2) * (len(knots) - 1) + 1)
    fine = np.interp(steps, np.arange(len(knots)), knots)
    curve = _between(knots, heights, fine)
    values, distinct = np.unique(scale.bound(fine), return_index=True)
    return Marginal(values, curve[distinct], axis.floor, span, entangled(problem, name))
