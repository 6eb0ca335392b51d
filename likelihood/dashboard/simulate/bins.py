"""Histogram bins for simulated values, which may be heavy-tailed, infinite or on a lattice."""

import numpy as np

from likelihood.dashboard.figures import build
from likelihood.model import Array


def bulk(values: Array, *keep: float, tail: float = 0.003) -> tuple[float, float]:
    """A range that holds `keep` and nearly all the values, unless their tails are very long."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return build.padded(keep)
    low, first, third, high = np.quantile(finite, [tail, 0.25, 0.75, 1 - tail])
    if third > first:
        low, high = max(low, first - 5 * (third - first)), min(high, third + 5 * (third - first))
    return build.padded([low, high, *keep], by=0.03)


def edges(values: Array, low: float, high: float, count: int = 48) -> Array:
    """About `count` bins. Counts and their means get whole steps, or the bars would form a comb."""
    size = (high - low) / count
    atoms = np.unique(np.round((values[(values >= low) & (values <= high)] - low) / size, 7))
    if 1 < len(atoms) < len(values) / 4:
        step = np.diff(atoms).min()
        steps = (atoms - atoms[0]) / step
        if step > 0.01 and np.abs(steps - np.round(steps)).max() < 0.01:
            stride = step * max(1, round(1 / step))
            return low + size * np.arange(atoms[0] - step / 2, atoms[-1] + stride, stride)
    return np.linspace(low, high, count + 1)


def shares(values: Array, bins: Array) -> Array:
    """The share of all the values, those out of range included, in each bin."""
    return np.histogram(values, bins)[0] / len(values)


def statistic_edges(statistics: Array, critical: float, observed: float | None) -> Array:
    """Bins from 0, with an edge at the critical value. A far observed value is left outside."""
    finite = statistics[np.isfinite(statistics)]
    top = float(np.quantile(finite, 0.99)) if finite.size else 0.0
    critical = critical if 0 < critical < np.inf else max(top / 2, 1.0)
    top = min(max(top, 2.2 * critical), 40 * critical)
    if observed is not None and observed < 2 * top:
        top = max(top, 1.1 * observed)
    size = critical / max(1, round(32 * critical / top))
    return size * np.arange(np.ceil(top / size) + 1)
