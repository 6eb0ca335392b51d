"""Parameter values, summaries and matrices as arrays that broadcast over a batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from likelihood.model import Array, Theta

quiet = np.errstate(all="ignore")
"""Infinities and NaNs are answers here, so NumPy need not warn of them."""


def floats(theta: Theta) -> dict[str, Any]:
    """As NumPy values, which divide by zero without raising."""
    return {name: np.asarray(value, dtype=float)[()] for name, value in theta.items()}


def impossible(heights: Array, theta: Theta) -> Array:
    """Turn the NaN of values outside a parameter's range into −inf. An unknown value stays NaN."""
    lost = np.isnan(heights)
    if not lost.any():
        return heights
    for value in theta.values():
        lost = lost & ~np.isnan(value)
    return np.where(lost, -np.inf, heights)


def columns(theta: Theta) -> dict[str, Array]:
    """Parameter values with one more axis, to broadcast with observations."""
    return {name: np.asarray(value, dtype=float)[..., None] for name, value in theta.items()}


def pack(*statistics: Any) -> Array:
    summary = np.empty((*np.broadcast(*statistics).shape, len(statistics)))
    for i, statistic in enumerate(statistics):
        summary[..., i] = statistic
    return summary


def unpack(summary: Array) -> Sequence[Any]:
    """Undo `pack`. One data set gives NumPy scalars, which are much quicker than 0-d arrays."""
    return list(summary) if summary.ndim == 1 else list(np.moveaxis(summary, -1, 0))


def matrix(*rows: Sequence[Any]) -> Array:
    entries = pack(*(entry for row in rows for entry in row))
    return entries.reshape(*entries.shape[:-1], len(rows), len(rows[0]))
