"""Finite differences for a batch of functions, along steps fitted to each one's curvature.

The steps are the columns of a matrix that is refined until the function falls by the same small
amount along each. Results then depend neither on units nor on how strongly coordinates correlate.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp]
Function = Callable[[Array, Rows], Array]
"""Takes points (rows, points, k) and which rows of the batch they belong to: (rows, points)."""

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Local:
    """A quadratic picture of each function. `slope` and `bend` are per step, not per unit."""

    value: Array
    steps: Array
    slope: Array
    bend: Array
    """Minus the second derivatives."""

    @property
    def finite(self) -> NDArray[np.bool_]:
        return np.asarray(np.isfinite(self.bend).all(axis=(-2, -1)))

    @property
    def gradient(self) -> Array:
        return np.einsum("...i,...ij->...j", self.slope, inverse(self.steps))

    @property
    def covariance(self) -> Array:
        """The inverse of minus the Hessian; NaN unless the function curves down every way."""
        return self.steps @ positive_inverse(self.bend) @ np.swapaxes(self.steps, -1, -2)


def inverse(matrices: Array) -> Array:
    """NaN for a singular matrix, where NumPy would raise for the whole batch."""
    with np.errstate(all="ignore"):
        good = np.isfinite(np.linalg.slogdet(matrices).logabsdet)[..., None, None]
    safe = np.where(good, matrices, np.eye(matrices.shape[-1]))
    return np.where(good, np.linalg.inv(safe), np.nan)


def positive_inverse(matrices: Array) -> Array:
    """The inverses of symmetric matrices; NaN unless clearly positive definite."""
    with np.errstate(all="ignore"):
        size = np.sqrt(np.diagonal(matrices, axis1=-2, axis2=-1))
        sizes = size[..., :, None] * size[..., None, :]
        values, vectors = _eigen(matrices / sizes)
        values = np.where(values > 1e-12, values, np.nan)
        return (vectors / values[..., None, :]) @ np.swapaxes(vectors, -1, -2) / sizes


def _eigen(matrices: Array) -> tuple[Array, Array]:
    """Rising values, and their vectors. Matrices that are not finite count as zero."""
    good = np.isfinite(matrices).all(axis=(-2, -1), keepdims=True)
    safe = np.where(good, matrices, 0.0)
    if matrices.shape[-1] == 1:
        return safe[..., 0], np.ones_like(safe)
    if matrices.shape[-1] == 2 and matrices.size > 400:
        return _eigen_of_two(safe[..., 0, 0], safe[..., 1, 0], safe[..., 1, 1])
    return np.linalg.eigh(safe)


def _eigen_of_two(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """By one rotation of [[a, b], [b, c]]: for a large batch, far quicker than LAPACK."""
    with np.errstate(all="ignore"):
        ratio = (c - a) / (2 * b)
        tangent = np.where(b == 0, 0.0, np.copysign(1, ratio) / (abs(ratio) + np.hypot(1, ratio)))
    cos = 1 / np.sqrt(1 + tangent * tangent)
    sin = tangent * cos
    first, second = a - tangent * b, c + tangent * b
    # A quarter turn more puts the lower value first.
    cos, sin = np.where(first > second, (sin, -cos), (cos, sin))
    values = np.stack([np.minimum(first, second), np.maximum(first, second)], axis=-1)
    return values, np.stack([cos, sin, -sin, cos], axis=-1).reshape(*a.shape, 2, 2)


@cache
def _stencil(k: int) -> tuple[Array, Rows, Rows]:
    first, second = np.triu_indices(k, 1)
    axes = np.eye(k)
    forward = np.concatenate([axes, axes[first] + axes[second]])
    return np.concatenate([np.zeros((1, k)), forward, -forward]), first, second


def differences(function: Function, x: Array, steps: Array, rows: Rows) -> Local:
    """Central differences at x (rows, k), from one call."""
    k = x.shape[-1]
    offsets, first, second = _stencil(k)
    # Steps that floats can take exactly, or an offset of 1e9 would spoil the differences.
    steps = (x[..., None] + steps) - x[..., None]
    values = function(x[:, None, :] + offsets @ np.swapaxes(steps, -1, -2), rows)
    half = len(offsets) // 2
    ahead, behind = values[:, 1 : half + 1] - values[:, :1], values[:, half + 1 :] - values[:, :1]
    fall = -(ahead + behind)
    bend = np.empty((len(x), k, k))
    bend[:, range(k), range(k)] = fall[:, :k]
    mixed = (fall[:, k:] - fall[:, first] - fall[:, second]) / 2
    bend[:, first, second] = bend[:, second, first] = mixed
    return Local(values[:, 0], steps, (ahead - behind)[:, :k] / 2, bend)


def stride(value: Array) -> Array:
    """The step, in standard errors, that balances rounding against truncation."""
    return 3 * (EPSILON * np.maximum(np.abs(value), 10)) ** 0.25


def axis_steps(function: Function, x: Array, rows: Rows) -> Array:
    """A first set of steps, one along each coordinate, whatever its units."""
    k = x.shape[-1]
    offsets = np.concatenate([np.zeros((1, k)), np.eye(k), -np.eye(k)])
    size = 1e-4 * np.where(x == 0, 1.0, np.abs(x))
    ceiling = np.full_like(size, np.inf)
    least = 4 * np.spacing(np.abs(x))
    todo = np.arange(len(x))
    for _ in range(40):
        now = size[todo]
        values = function(x[todo, None, :] + offsets * now[:, None, :], rows[todo])
        fall = np.abs(2 * values[:, :1] - values[:, 1 : k + 1] - values[:, k + 1 :])
        factor = np.where(np.isfinite(fall), stride(values[:, :1]) / np.sqrt(fall), 0.0)
        ceiling[todo] = np.where(factor < 0.2, now / 2, ceiling[todo])
        wanted = np.minimum(now * np.clip(factor, 1e-3, 1e3), ceiling[todo])
        size[todo] = wanted = np.maximum(wanted, least[todo])
        moving = (np.abs(np.log(wanted / now)) > 3).any(axis=-1)
        todo = todo[moving & np.isfinite(values[:, 0])]
        if not todo.size:
            break
    return size[:, None, :] * np.eye(k)


def principal(local: Local) -> tuple[Array, Array, Array]:
    """The curvatures, their directions in terms of the present steps, and better steps."""
    values, vectors = _eigen(local.bend)
    factor = np.clip(stride(local.value)[:, None] / np.sqrt(np.abs(values)), 1e-2, 1e2)
    factor = np.where(local.finite[:, None], factor, 0.1)
    return values, vectors, local.steps @ vectors * factor[:, None, :]


def well_scaled(local: Local, curvatures: Array) -> NDArray[np.bool_]:
    """Whether the steps were near enough to their best size for the differences to be trusted."""
    ratio = np.abs(curvatures) / stride(local.value)[:, None] ** 2
    return np.asarray(((ratio > 0.03) & (ratio < 30)).all(axis=-1))


def expand(function: Function, x: Array, steps: Array | None = None) -> Local:
    """The value, gradient and Hessian of each function at its row of x (rows, k).

    `steps` are those to try first, such as the ones that suited a point nearby.
    """
    with np.errstate(all="ignore"):
        rows = np.arange(len(x))
        steps = axis_steps(function, x, rows) if steps is None else steps
        local = differences(function, x, steps, rows)
        part = local
        for _ in range(6):
            curvatures, _, steps = principal(part)
            again = ~well_scaled(part, curvatures) & np.isfinite(part.value)
            rows = rows[again]
            if not rows.size:
                break
            part = differences(function, x[rows], steps[again], rows)
            for name in ("steps", "slope", "bend"):
                getattr(local, name)[rows[part.finite]] = getattr(part, name)[part.finite]
        return local
