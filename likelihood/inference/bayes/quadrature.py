"""Quadrature over one, two or three parameters, in logs, centred and scaled on the peaks."""

import math
from functools import cache

import numpy as np
from numpy.polynomial import hermite_e

from likelihood.inference.bayes.ascent import Summits
from likelihood.inference.bayes.boxes import NODES, Boxes, tensor
from likelihood.inference.bayes.frames import LONG, Frames
from likelihood.inference.bayes.integrand import Integral, Integrand
from likelihood.inference.bayes.peaks import axis_order, landmark_line
from likelihood.model import Array
from likelihood.numerics.special import log_sum

METHOD = "quadrature"

_MOST_MARKS = 40
_FAR_CUTS = np.outer([-1, 1], 1 - np.array([1e-2, 1e-4, 1e-6])).ravel()
_MOST_BOXES = 8000
_MOST_ROUNDS = 400
_CAUTION = 10
"""A ridge that goes into a box unseen may hold this many times its weight in the box before."""


@cache
def _hermite(order: int, k: int) -> tuple[Array, Array]:
    nodes, weights = hermite_e.hermegauss(order)
    return tensor(nodes, k), tensor(np.log(weights) + nodes**2 / 2, k).sum(axis=1)


def near_gaussian(integrand: Integrand, peaks: Summits, tolerance: float) -> Integral | None:
    """A few Gauss–Hermite nodes, where there is one smooth peak clear of the limits."""
    place, basis = peaks.place[0], peaks.basis[0]
    clear = np.abs(integrand.limits - place) > 8 * np.linalg.norm(basis, axis=1)
    if len(peaks.place) > 1 or integrand.kinked or not clear.all():
        return None
    previous = math.inf
    for order in (6, 9, 14, 21):
        nodes, log_weights = _hermite(order, len(place))
        heights = integrand(place + nodes @ basis.T)
        value = float(log_sum(heights + log_weights) + np.linalg.slogdet(basis)[1])
        change, previous = abs(value - previous), value
        if change < tolerance / 10:
            return Integral(value, 10 * change + 1e-14 * abs(value), METHOD)
        if 300 * tolerance < change < math.inf:
            break
    return None


def _first_boxes(integrand: Integrand, frame: Frames, peaks: Summits) -> tuple[Array, Array]:
    """A grid with a corner on every lesser peak, and an edge on each likely spike or kink."""
    k = peaks.place.shape[1]
    even = np.linspace(-1, 1, {1: 9, 2: 5}.get(k, 3))
    corners = frame.to_cube(peaks.place[None, 1:], LONG)[0]
    cuts = [np.unique(np.append(even, corners[:, axis])) for axis in range(k)]
    breadths = np.linalg.norm(peaks.basis[0], axis=1)
    for step, axis in enumerate(frame.order if k < 3 else ()):
        # Where the prior makes the peak, the likelihood may lift its tail decades further out.
        if breadths[axis] > 0.2 * integrand.bulk[1, axis]:
            cuts[step] = np.union1d(cuts[step], _FAR_CUTS)
        if len(line := landmark_line(integrand, peaks.place[0], axis)) <= _MOST_MARKS:
            cuts[step] = np.union1d(cuts[step], frame.to_cube(line[None], LONG)[0, :, step])
    low = np.stack(np.meshgrid(*(cut[:-1] for cut in cuts)), axis=-1).reshape(-1, k)
    high = np.stack(np.meshgrid(*(cut[1:] for cut in cuts)), axis=-1).reshape(-1, k)
    return (low + high) / 2, (high - low) / 2


def adaptive(
    integrand: Integrand, peaks: Summits, tolerance: float, points: int
) -> Integral | None:
    """Halve the worst boxes until the error is within `tolerance` or `points` are spent.

    None if there are too many peaks even to start.
    """
    order = axis_order(integrand, peaks)
    frame = Frames.around(peaks.place[:1], peaks.basis[:1], order, integrand.limits)
    frame = frame.squared(math.inf if integrand.kinked else 0.5)
    middle, half = _first_boxes(integrand, frame, peaks)
    each = NODES[len(order)] ** len(order)
    points, spent = min(points, _MOST_BOXES * each), len(middle) * each
    if spent > points:
        return None

    def function(cube: Array) -> Array:
        places, volume = frame.from_cube(cube[None], LONG)
        return integrand(places[0]) + volume[0]

    boxes, chasing = Boxes.measure(function, middle, half), False
    for _ in range(_MOST_ROUNDS):
        unit = boxes.top.max()
        shares = boxes.sums * np.exp(boxes.top - unit)[:, None]
        total, errors = shares[:, 0].sum(), shares[:, 1:]
        if not total > 0:
            return None
        # While more digits cost next to nothing, they are taken: kinks can flatter the error.
        goal = total * tolerance / (20 if spent < points / 500 else 1)
        affordable = (points - spent) // (2 * each)
        if chasing or errors.sum() <= goal or not affordable:
            unseen = _CAUTION * boxes.unseen(unit, goal / (10 * _CAUTION))
            errors, chasing = errors + unseen, bool(unseen.any())
        result = Integral(unit + math.log(total), errors.sum() / total, METHOD)
        if errors.sum() <= goal or not affordable:
            break
        sizes = errors.sum(axis=1)
        ranks = np.argsort(sizes)
        worst = ranks[np.cumsum(sizes[ranks]) > max(goal / 2, sizes.sum() / 50)][-affordable:]
        boxes = boxes.halved(function, worst, errors[worst].argmax(axis=1))
        spent += 2 * len(worst) * each
    return result
