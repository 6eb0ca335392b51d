"""A thousand weighted points that give a smooth curve the same deviance as very many do.

The deviance needs only Σ w·g(x) and Σ w·y·h(x), for two functions g and h of the curve. Within
each run of neighbours these are all but polynomials, for which a Gauss rule built on the run's
own x is exact. Two such rules with different runs check one another.
"""

import numpy as np

from likelihood.model import Array
from likelihood.models.curves.points import Points

WORTHWHILE = 4000
"""The fewest points for which condensing saves time."""
_ORDER = 8


def condensed(points: Points, runs: int) -> Points:
    """For one data set."""
    order = np.argsort(points.x, kind="stable")
    length = -(-len(order) // runs)
    spare = -len(order) % length
    x = np.pad(points.x[order], (0, spare), "edge").reshape(-1, length)
    root = np.pad(np.sqrt(points.noise.weights[order]), (0, spare)).reshape(x.shape)
    target = root * np.pad(points.y[0, order], (0, spare)).reshape(x.shape)
    middle, half = (x[:, -1:] + x[:, :1]) / 2, (x[:, -1:] - x[:, :1]) / 2
    unit = (x - middle) / np.where(half > 0, half, 1)
    basis = np.linalg.qr(root[..., None] * np.polynomial.legendre.legvander(unit, _ORDER - 1))[0]
    nodes, turn = np.linalg.eigh((basis * unit[..., None]).mT @ basis)
    basis = basis @ turn
    size, total = (np.einsum("rnk,rn->rk", basis, column) for column in (root, target))
    # A run with few different x has fewer nodes than it has room for.
    used = np.abs(size) > 1e-7 * np.abs(size).max(axis=1, keepdims=True)
    at, y, weights = (middle + half * nodes)[used], total[used] / size[used], size[used] ** 2
    noise = points.noise
    if not noise.counts:
        rest = target - np.einsum("rnk,rk->rn", basis, total * used)
        return Points(at, y[None], noise.reweighted(weights), float(np.sum(rest * rest)))
    at, y, weights = _within_limits(at, y, weights, noise.limits)
    short = Points(at, y[None], noise.reweighted(weights))
    level = np.clip(np.average(y, weights=weights), 1e-3, noise.limits[1] - 1e-3)
    return Points(at, y[None], short.noise, _flat_cost(points, level) - _flat_cost(short, level))


def _within_limits(
    x: Array, y: Array, weights: Array, limits: tuple[float, float]
) -> tuple[Array, Array, Array]:
    """Rare counts can give a node an impossible y: it becomes a 0 and a 1, with signed weights."""
    wrong = (y < limits[0]) | (y > limits[1])
    ones = weights[wrong] * y[wrong]
    return (
        np.append(x, x[wrong]),
        np.append(np.where(wrong, 0.0, y), np.ones(len(ones))),
        np.append(np.where(wrong, weights * (1 - y), weights), ones),
    )


def _flat_cost(points: Points, level: float) -> float:
    curve = np.full(len(points.x), level)
    return float(points.noise.deviances(curve, points.y[0]) @ points.noise.weights)
