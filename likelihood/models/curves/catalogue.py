"""A formula's stand-in for a scan: many guessed shapes, each tried on every data set of a batch.

Without it a replicate would only be searched near the truth, while the data were searched
everywhere, and a bootstrap would miss the look-elsewhere effect.
"""

import threading
import weakref
from collections.abc import Hashable
from dataclasses import replace

import cachetools
import numpy as np

from likelihood.model import Array
from likelihood.models.curves.guesses import guesses
from likelihood.models.curves.points import Points
from likelihood.models.curves.problem import Problem
from likelihood.numerics.least_squares import Descent, Rows

_KEPT = 3
_CELLS = 2**19


class Catalogue:
    """For one design and one set of held values, whatever the data."""

    def __init__(self, problem: Problem) -> None:
        x, noise, unknown = problem.points.x, problem.points.noise, int((~problem.linear).sum())
        alone = replace(problem, points=Points(x, np.ones((1, len(x))), noise), count=1)
        count = min(600 * unknown**2, 4000, _CELLS // (len(x) * (1 + problem.linear.sum())))
        rng, rows = np.random.default_rng(0), np.zeros(count, np.intp)
        draws = guesses(problem.mean, problem.free, alone.points, rng, count, any_rhythm=True)
        draws[:, problem.linear] = 0.0
        names = np.array(problem.free)[problem.linear].tolist()
        self.root = np.sqrt(noise.weights)
        offset, columns = (part * self.root for part in alone.curves(draws, rows, names))
        sizes = np.linalg.norm(columns, axis=-1, keepdims=True)
        usable = np.isfinite(np.vecdot(offset, offset)) & ((sizes > 0) & (sizes < np.inf)).all(
            (1, 2)
        )
        basis, triangle = np.linalg.qr((columns / sizes)[usable].mT)
        usable[usable] = apart = (np.abs(np.diagonal(triangle, 0, 1, 2)) > 1e-7).all(axis=-1)
        self.draws, self.basis, offset = draws[usable], basis[apart].mT, offset[usable]
        self.offset = offset - np.einsum(
            "gk,gkn->gn", np.vecdot(self.basis, offset[:, None]), self.basis
        )
        self.dense = unknown <= 2 and len(self.draws) >= 100
        """Whether the best guess can be trusted to lie near the best fit."""

    @property
    def size(self) -> int:
        return 2000 + self.draws.nbytes + self.basis.nbytes + self.offset.nbytes

    def best(self, y: Array) -> Rows:
        """For each data set, the draws that least squares fits best."""
        chosen = np.empty((len(y), min(_KEPT, len(self.draws))), np.intp)
        size = max(1, _CELLS // max(len(self.draws), 1))
        for first in range(0, len(y) if chosen.size else 0, size):
            target = y[first : first + size] * self.root
            cost = np.vecdot(self.offset, self.offset) - target @ (2 * self.offset.T)
            for direction in self.basis.transpose(1, 2, 0):
                cost -= (target @ direction) ** 2
            for place in range(chosen.shape[1]):
                chosen[first : first + size, place] = lowest = cost.argmin(axis=1)
                cost[np.arange(len(cost)), lowest] = np.inf
        return chosen

    def rivals(self, coarse: Problem, found: Descent) -> tuple[Array, Rows]:
        """Starts that lead somewhere other than where each row has already got to."""
        chosen, noise = self.best(coarse.points.y), coarse.points.noise
        rows = np.repeat(np.arange(len(chosen)), chosen.shape[1])
        starts = coarse.project(self.draws[chosen.ravel()], rows)
        curve, other = (coarse.curves(p, rows)[0] for p in (found.point[rows], starts))
        weights = noise.weights / (noise.variance((curve + other) / 2) + 1e-9)
        extra = coarse.cost(starts, rows) - coarse.cost(found.point, np.arange(len(chosen)))[rows]
        # On the side of the same minimum, a curve's squared distance from it is its extra cost.
        elsewhere = ~(extra > 0.4 * np.vecdot((other - curve) ** 2, weights))
        return starts[elsewhere], rows[elsewhere]


def catalogue(design: Hashable, coarse: Problem) -> Catalogue | None:
    """Only for many data sets that hold the same values, and leave something to search for."""
    if len(coarse.points.y) == 1 or coarse.linear.all() or any(map(np.ndim, coarse.held.values())):
        return None
    return _kept(design, coarse)


@cachetools.cached(
    cachetools.LRUCache(16 * 2**20, getsizeof=lambda made: made.size),
    key=lambda design, coarse: (weakref.ref(design), *coarse.held.items()),
    lock=threading.Lock(),
)
def _kept(design: Hashable, coarse: Problem) -> Catalogue:
    return Catalogue(coarse)
