"""One data set as it is drawn, whatever is fitted to it. The work grows with n, so cache it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from likelihood.dashboard.figures.build import padded
from likelihood.model import Array, Model, Part, Theta

MOST_DOTS = 200
MOST_CURVE_POINTS = 1500
MOST_BARS = 60
_FEWEST_FOR_BINS = 40
_FEWEST_FOR_BARS = 15
_FEW_COUNTS = 20
_PLACES = 85


@dataclass(frozen=True, eq=False)
class Drawn:
    """A part of the data: a sample, a group, or a curve's points."""

    part: Part
    shown: NDArray[np.intp]
    """Which of its values get a dot: all, or an even choice of them."""
    levels: Array
    """Each dot's place across its strip, from −1 to 1, so that close ones don't hide each other."""
    bins: tuple[Array, Array] | None
    """Edges, and the density between them."""


@dataclass(frozen=True, eq=False)
class Observed:
    model: Model
    parts: tuple[Drawn, ...]
    limits: tuple[float, float]
    at: Array
    """Where a model is evaluated to be drawn."""
    outside: int = 0
    """How many far values the limits leave out."""

    @property
    def is_curve(self) -> bool:
        return self.parts[0].part.x is not None

    @property
    def is_counted(self) -> bool:
        """Whether each whole number is drawn for itself."""
        return self.parts[0].part.discrete and not self.is_curve and len(self.at) <= MOST_BARS


def observe(model: Model, data: Array, theta: Theta) -> Observed:
    """`theta`, usually the estimate, only helps to choose the range."""
    parts = model.parts(data)
    if (x := parts[0].x) is not None:
        shown = evenly(np.argsort(x, kind="stable"), MOST_CURVE_POINTS)
        drawn = Drawn(parts[0], shown, np.zeros(len(shown)), None)
        places = np.linspace(x.min(), x.max(), _PLACES)
        at = np.union1d(places, evenly(np.unique(x[shown]), 40))
        return Observed(model, (drawn,), padded(x, by=0.03), at)
    values = np.sort(np.concatenate([part.values for part in parts]))
    discrete = parts[0].discrete
    low, high = _range(model, theta, len(parts), values, discrete)
    if discrete:
        low, high = _counts(model, len(parts), math.ceil(low), math.floor(high))
        at, limits = np.unique(np.linspace(low, high, _PLACES).round()), (low - 0.7, high + 0.7)
    else:
        # Where the values crowd, so does the density's detail.
        crowd = np.interp(np.linspace(0.03, 0.97, 20), np.linspace(0, 1, len(values)), values)
        at, limits = np.union1d(np.linspace(low, high, _PLACES), crowd), padded(low, high, by=0.025)
    outside = int(np.sum((values < low) | (values > high)))
    return Observed(model, tuple(_drawn(part, limits, at) for part in parts), limits, at, outside)


def evenly(items: NDArray[np.generic], most: int) -> NDArray:  # type: ignore[type-arg]
    """Up to `most` of the items, evenly spaced from the first to the last."""
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]


def _range(
    model: Model, theta: Theta, parts: int, values: Array, discrete: bool
) -> tuple[float, float]:
    """The values, but for far ones among many, and the fitted density's shoulders."""
    low, high = float(values[0]), float(values[-1])
    if len(values) > MOST_DOTS:
        first, last = values[len(values) // 20], values[-1 - len(values) // 20]
        reach = 2.5 * (last - first) or math.inf
        low, high = max(low, first - reach), min(high, last + reach)
    reach = 0.6 * (high - low)
    reach = reach + 5 + 4 * math.sqrt(abs(high)) if discrete else reach or abs(high) or 4.0
    probes = np.linspace(low - reach, high + reach, 200)
    probes = np.unique(probes.round()) if discrete else probes
    for part in range(parts):
        with np.errstate(all="ignore"):
            density = np.nan_to_num(model.predict(theta, part, probes), posinf=0)
        seen = probes[density > (0.002 if discrete else 0.015) * density.max()]
        low, high = seen.min(initial=low), seen.max(initial=high)
    return (low, high) if high > low or discrete else padded(low)


def _counts(model: Model, parts: int, low: int, high: int) -> tuple[int, int]:
    """Small counts are drawn from the least that is possible, and a few trials to the most."""
    if high > _FEW_COUNTS:
        return 0 if 0 < low < high / 2 else low, high
    middling = {p.name: p.bound(0.0) for p in model.parameters}
    counts = np.arange(_FEW_COUNTS + 2.0)
    possible = counts[sum(model.predict(middling, part, counts) for part in range(parts)) > 0]
    most = possible.max(initial=high)
    return int(possible.min(initial=low)), int(most if most <= _FEW_COUNTS else max(high, 3))


def _drawn(part: Part, limits: tuple[float, float], at: Array) -> Drawn:
    count = len(part.values)
    counted = part.discrete and len(at) <= MOST_BARS
    bins = None
    if count >= (_FEWEST_FOR_BARS if counted else _FEWEST_FOR_BINS):
        number = min(round(2.5 * count ** (1 / 3)), MOST_BARS)
        first, last = max(part.values.min(), limits[0]), min(part.values.max(), limits[1])
        if part.discrete:
            step = 1 if counted else math.ceil((at[-1] - at[0]) / number)
            edges = np.arange(at[0] - 0.5, at[-1] + step, step)
        else:
            edges = np.linspace(*((first, last) if last > first else limits), number + 1)
        bins = edges, np.histogram(part.values, edges, weights=_shares(part))[0] / np.diff(edges)
    shown = np.arange(count)
    if counted and bins:
        shown = np.unique(part.values, return_index=True)[1]
    elif count > MOST_DOTS:
        shown = evenly(np.argsort(part.values), MOST_DOTS)
    return Drawn(part, shown, _levels(part.values[shown], (limits[1] - limits[0]) / 70), bins)


def _shares(part: Part) -> Array:
    """Each value's share of the histogram. A censored one passes its own on (Kaplan–Meier)."""
    count = len(part.values)
    if part.censored is None:
        return np.full(count, 1 / count)
    order = np.lexsort((part.censored, part.values))
    surviving = np.cumprod(1 - ~part.censored[order] / np.arange(count, 0, -1))
    shares = np.empty(count)
    shares[order] = -np.diff(surviving, prepend=1)
    return shares


def _levels(values: Array, width: float) -> Array:
    places = (0.0, 1.0, -1.0, 0.5, -0.5)
    last = [-math.inf] * len(places)
    levels = np.zeros(len(values))
    for index in np.argsort(values):
        free = (k for k, end in enumerate(last) if values[index] - end >= width)
        level = next(free, last.index(min(last)))
        last[level], levels[index] = values[index], places[level]
    return levels
