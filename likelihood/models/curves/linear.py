"""Fits of a mean that is linear in all its parameters."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from likelihood.lazy import lazy
from likelihood.model import Array, Parameter, Theta
from likelihood.models.curves.expression import Slopes
from likelihood.models.curves.mean import Mean, Split
from likelihood.models.curves.noise import Noise
from likelihood.models.curves.problem import Problem
from likelihood.numerics.derivatives import EPSILON
from likelihood.numerics.least_squares import Descent

_LEAST_SINGULAR = 1e-11


@dataclass(frozen=True, eq=False)
class _Plan:
    """What is the same for every fit that holds the same coefficients."""

    free: tuple[str, ...]
    held: tuple[str, ...]
    split: Split
    inverse: Array
    """From a target's coordinates to the unknowns of `split`."""
    beyond: Array
    """The directions that the free coefficients cannot reach."""


class Linear:
    """One QR decomposition of the design, after which a normal fit costs nothing per point."""

    def __init__(self, mean: Mean, x: Array, noise: Noise) -> None:
        self.mean, self.noise = mean, noise
        self.offset, columns = mean.columns(x)
        self.root = np.sqrt(noise.weights)
        self.q, self.r = np.linalg.qr((columns * self.root).T)
        self._plans: dict[tuple[str, ...], _Plan] = {}

    def summarise(self, values: Array) -> Array:
        """The data's coordinates in the basis, the sum of squares outside it, and that of y."""
        target = (values - self.offset) * self.root
        inside = target @ self.q
        rest = target - inside @ self.q.T
        again = rest @ self.q
        outside = np.maximum(np.vecdot(rest, rest) - np.vecdot(again, again), 0)
        sums = np.stack([outside, (values**2 + self.offset**2) @ self.noise.weights], axis=-1)
        return np.concatenate([inside + again, sums], axis=-1)

    def rank(self, held: Collection[str]) -> int:
        """How many of the other coefficients the data can tell apart."""
        return len(self.r) - self._plan(held).beyond.shape[1]

    def least_squares(self, summary: Array, fixed: Theta) -> tuple[dict[str, Any], Array]:
        """The free coefficients, and the residual sum of squares."""
        plan = self._plan(fixed)
        held = _stack(fixed, plan.held)
        target = summary[..., :-2] - held @ (self.r @ plan.split.held).T
        missed = target @ plan.beyond
        squares = summary[..., -2] + np.vecdot(missed, missed)
        values = target @ plan.inverse.T @ plan.split.own.T + held @ plan.split.shift.T
        return {name: values[..., i] for i, name in enumerate(plan.free)}, squares

    def counts(self, problem: Problem) -> Descent:
        """Counts need a search, which is made in an orthogonal basis."""
        plan, x = self._plan(problem.held), problem.points.x
        offset, columns = self.mean.columns(x)
        basis, triangle = np.linalg.qr(columns.T @ plan.split.free)
        pinned = [*plan.split.held.T @ columns, offset]
        mean = _Sum(
            {f"a{i}": row for i, row in enumerate(basis.T)}
            | {f"v{i}": row for i, row in enumerate(pinned)}
        )
        given = {f"v{i}": v for i, v in enumerate([*map(problem.held.get, plan.held), 1.0])}
        inner, rows = replace(problem, mean=mean, held=given), np.arange(problem.count)
        found = inner.descend(inner.project(np.zeros((len(rows), len(basis.T))), rows), rows, 200)
        # What the softened limits leave of a curve that is 0 all over is rounding.
        found.point[np.abs(found.point).max(axis=-1) < 1e-9] = 0.0
        unknowns = found.point @ np.linalg.pinv(triangle, 1e-300).T
        point = unknowns @ plan.split.own.T + _stack(problem.held, plan.held) @ plan.split.shift.T
        for end in problem.box:
            point = np.where(np.abs(point - end) < 1e-10, end, point)
        return found._replace(point=point)

    def rounding(self, summary: Array, fixed: Theta) -> dict[str, Any]:
        """How far from 0 rounding alone can put each free coefficient."""
        plan = self._plan(fixed)
        reach = np.linalg.norm(plan.split.own @ plan.inverse, axis=-1)
        size = 4 * EPSILON * np.sqrt(summary[..., -1])
        return {name: reach[i] * size for i, name in enumerate(plan.free)}

    def _plan(self, fixed: Collection[str]) -> _Plan:
        held = tuple(name for name in self.mean.names if name in fixed)
        if held not in self._plans:
            split = self.mean.split(held)
            design = self.r @ split.free
            sizes = np.linalg.norm(design, axis=0)
            sizes[sizes == 0] = 1.0
            left, singular, right = np.linalg.svd(design / sizes)
            rank = int((singular > _LEAST_SINGULAR).sum())
            inverse = (right[:rank].T / singular[:rank]) @ left[:, :rank].T / sizes[:, None]
            free = tuple(name for name in self.mean.names if name not in held)
            self._plans[held] = _Plan(free, held, split, inverse, left[:, rank:])
        return self._plans[held]


def _stack(fixed: Theta, names: tuple[str, ...]) -> Array:
    if not names:
        return np.empty(0)
    return np.stack(np.broadcast_arrays(*(fixed[name] for name in names)), axis=-1, dtype=float)


@dataclass(frozen=True, eq=False)
class _Sum(Mean):
    """A weighted sum of columns that are already worked out."""

    parts: dict[str, Array]

    @lazy
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(Parameter(name, name, name, name) for name in self.parts)

    def is_linear(self, names: Collection[str]) -> bool:
        return True

    def evaluate(self, values: Theta, x: Array, wanted: Collection[str] = ()) -> tuple[Any, Slopes]:
        return sum(values[name] * part for name, part in self.parts.items()), self.parts
