"""Two point hypotheses: the likelihood ratio between them, against other statistics."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from likelihood.inference.simulation.empirical import last_kept, slack
from likelihood.inference.simulation.runner import Progress, replicate, stage
from likelihood.inference.testing import lr_batch
from likelihood.model import Array, Model

Statistic = Literal["ratio", "two_sided", "vote", "first"]
Pair = tuple[Array, Array]
"""A statistic's values when the null is true, and when the alternative is."""
Limits = tuple[float, float]
"""The range within which a critical value may be set."""


@dataclass(frozen=True, eq=False)
class Duel:
    statistics: dict[Statistic, Pair]
    """Large values speak for the alternative. The ratio is ℓ₁ − ℓ₀."""
    estimates: Pair
    direction: int
    """1 or −1 if the ratio only rises or only falls with the estimate, which can then stand in
    for it; otherwise 0."""

    @property
    def sign(self) -> int:
        """−1 if it is low values of `deciding` that reject."""
        return self.direction or 1

    @property
    def deciding(self) -> Pair:
        """The estimate if it ranks samples as the ratio does, or else the ratio."""
        return self.estimates if self.direction else self.statistics["ratio"]

    def placed(self, limits: Limits) -> Pair:
        """`deciding`, with any infinite value at one of the `limits`."""
        first, second = (
            np.nan_to_num(side, nan=np.nan, neginf=limits[0], posinf=limits[1])
            for side in self.deciding
        )
        return first, second

    def rates(self, cutoffs: Array, limits: Limits) -> Pair:
        """α and the power at each critical value."""
        size, power = (
            rejected(self.sign * side, self.sign * cutoffs) for side in self.placed(limits)
        )
        return size, power

    def cutoff_for(self, alpha: float, limits: Limits) -> float:
        """The critical value with the greatest size up to `alpha`, clear of any tie."""
        null, width = self.sign * self.placed(limits)[0], limits[1] - limits[0]
        kept = last_kept(null, alpha)
        beyond = null[null > kept + width * slack(0.0)]
        gap = min(beyond.min() - kept, width / 10) if beyond.size else width / 100
        return float(np.clip(self.sign * (kept + gap / 2), *limits))


def duel(
    model: Model,
    null: Mapping[str, float],
    name: str,
    alternative: float,
    replicates: int,
    seed: int = 1,
    *,
    progress: Progress | None = None,
) -> Duel:
    """Simulate under `null`, which gives every parameter, and with `name` moved to `alternative`.

    The rivals are the usual two-sided LR test, the number of observations that favour the
    alternative, and the ratio of the first observation alone.
    """
    other = {**null, name: alternative}
    known = {key: value for key, value in null.items() if key != name}
    several = False

    def measure(data: Array) -> dict[str, Array]:
        nonlocal several
        gains = model.terms(other, data) - model.terms(null, data)
        several = gains.shape[-1] > 1
        two_sided, free, _ = lr_batch(model, data, {name: null[name]}, known)
        return {
            "ratio": gains.sum(axis=-1),
            "two_sided": two_sided,
            "vote": np.sum(gains > 0, axis=-1, dtype=float),
            "first": gains[:, 0],
            "estimate": free.estimate[name],
        }

    first, second = (
        replicate(model, truth, measure, replicates, seed, stream=i, progress=stage(progress, i, 2))
        for i, truth in enumerate((null, other))
    )
    kept: tuple[Statistic, ...] = ("ratio", "two_sided", "vote", "first")
    statistics = {key: (first[key], second[key]) for key in kept[: 4 if several else 2]}
    estimates = first["estimate"], second["estimate"]
    direction = _direction(np.concatenate(estimates), np.concatenate(statistics["ratio"]))
    return Duel(statistics, estimates, direction)


def rejected(values: Array, cutoffs: Array) -> Array:
    """The share of `values` above each cut-off. A failure is never above."""
    ordered = np.sort(values[~np.isnan(values)])
    return (len(ordered) - np.searchsorted(ordered, cutoffs, side="right")) / len(values)


def power_curve(pair: Pair, alphas: Array) -> Array:
    """The power at each size. Sizes that ties skip are reached by a coin, along a straight line."""
    values = np.unique(pair[0][np.isfinite(pair[0])])
    cutoffs = np.unique(np.r_[-1e308, values - slack(values), values + slack(values), 1e308])
    # A cut-off among values that differ only by rounding would split a tie.
    clear = rejected(pair[0], cutoffs - slack(cutoffs) / 2) == rejected(
        pair[0], cutoffs + slack(cutoffs) / 2
    )
    sizes, powers = (np.r_[0.0, rejected(side, cutoffs[clear][::-1]), 1.0] for side in pair)
    return np.interp(alphas, sizes, powers)


def _direction(estimates: Array, ratios: Array) -> int:
    if not np.isfinite(estimates).all() or np.isnan(ratios).any():
        return 0
    order = np.argsort(estimates)
    estimates, ratios = estimates[order], np.clip(ratios[order], -1e300, 1e300)
    steps, tolerance = np.diff(ratios), 10 * slack(ratios[1:])
    tied = np.diff(estimates) <= 1e-9 * np.ptp(estimates)
    if np.any(np.abs(steps[tied]) > tolerance[tied]):
        return 0
    return int(np.all(steps >= -tolerance)) - int(np.all(steps <= tolerance))
