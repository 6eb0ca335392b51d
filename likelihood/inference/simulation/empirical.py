"""Tail shares and cut-offs read from simulated statistics, in which NaN marks a failure."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from likelihood.model import Array, Mask

Z_95 = 1.959963984540054
"""The standard errors on either side of a 95% interval."""


@dataclass(frozen=True)
class Rate:
    """How often something happened."""

    hits: float
    total: int
    failures: int = 0
    """Replicates with no answer. They stay in `total`, and count against the method."""

    @property
    def value(self) -> float:
        return self.hits / self.total

    @property
    def bounds(self) -> tuple[float, float]:
        """Wilson's 95% interval, which keeps a width at 0 and at 1."""
        n, p = self.total, self.value
        half = Z_95 * math.sqrt(n * p * (1 - p) + Z_95**2 / 4)
        centre = self.hits + Z_95**2 / 2
        return max(0.0, (centre - half) / (n + Z_95**2)), min(1.0, (centre + half) / (n + Z_95**2))

    @property
    def opposite(self) -> "Rate":
        return Rate(self.total - self.hits, self.total, self.failures)


def error_rate(statistics: Array, critical: float) -> Rate:
    """How often a true null is rejected, or gets no answer."""
    return Rate(int(np.sum(~(statistics < critical))), len(statistics), _failures(statistics))


def power(statistics: Array, critical: float) -> Rate:
    """How often a false null is rejected."""
    return Rate(int(np.sum(statistics >= critical)), len(statistics), _failures(statistics))


def power_at_size(statistics: Array, under_null: Array, alpha: float) -> Rate:
    """The power once the cut-off is moved to where the true error rate is `alpha`.

    A statistic with ties can only reach `alpha` by tossing a coin at the cut-off.
    """
    null = np.where(np.isnan(under_null), -np.inf, under_null)
    cutoff = last_kept(under_null, alpha)
    low, high = cutoff - slack(cutoff), cutoff + slack(cutoff)
    coin = max(alpha * len(null) - np.sum(null > high), 0) / np.sum(_within(null, low, high))
    hits = np.sum(statistics > high) + coin * np.sum(_within(statistics, low, high))
    return Rate(float(hits), len(statistics), _failures(statistics))


def most_rejections(alpha: float, count: int) -> int:
    """How many of `count` make a share of at most `alpha`, which may be rounded as 1 − 0.9 is."""
    return math.floor(alpha * count + 1e-9)


def from_top(statistics: Array, rank: int, failure: float) -> float:
    """The `rank`th largest, or the least if there are fewer. A NaN counts as `failure`."""
    ordered = np.sort(np.where(np.isnan(statistics), failure, statistics))
    return float(ordered[-min(rank, len(ordered))])


def last_kept(under_null: Array, alpha: float) -> float:
    """The least statistic that at most a share `alpha` exceed. A failure exceeds none."""
    return from_top(under_null, most_rejections(alpha, len(under_null)) + 1, -math.inf)


def slack(statistic: Any) -> Any:
    """How far apart two fits can leave statistics that are really equal."""
    return 1e-7 * (1 + np.minimum(np.abs(statistic), 1e300))


def _within(values: Array, low: float, high: float) -> Mask:
    return (values >= low) & (values <= high)


def _failures(statistics: Array) -> int:
    return int(np.isnan(statistics).sum())
