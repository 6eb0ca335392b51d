"""The log-likelihood tabulated over a window of two parameters, and its contours."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from likelihood.inference.fit import Fit, maxima
from likelihood.inference.intervals import interval_to
from likelihood.inference.profile import held
from likelihood.inference.window import Window
from likelihood.model import Array
from likelihood.numerics.contours import cubic_weights, loops
from likelihood.numerics.crossings import ROUGH

FINE, FINEST = 45, 121
"""Points along each side of a table where that is cheap, and where the surface is rough."""
WORK = 1.2e7
"""About how many terms of the log-likelihood one table may cost."""
_EVALUATIONS_IN_A_FIT = 60


@dataclass(frozen=True, eq=False)
class Sheet:
    """ℓ less its maximum, at `x[i]` and `y[i, j]`, with any further parameters at their best.

    A plain grid steps over a thin, slanting ridge, so there each column is centred on the ridge:
    `y[i, j]` is `centre[i]` plus `offsets[j]`, or times it if `ratios`.
    """

    fit: Fit
    across: Window
    up: Window
    x: Array
    centre: Array
    offsets: Array
    ratios: bool
    y: Array
    heights: Array
    estimate: Mapping[str, Array]
    exact: bool = True
    """False where the entries were interpolated from a coarser table."""

    @property
    def slants(self) -> bool:
        return bool(np.ptp(self.centre))

    def interpolated(self, x: Array, y: Array) -> Array:
        """Cheaply, at flat arrays of places inside the table."""
        along = cubic_weights(self.x, x)
        offsets = y / (along @ self.centre) if self.ratios else y - along @ self.centre
        return np.sum(along @ self.heights * cubic_weights(self.offsets, offsets), axis=1)

    def column(self, x: float) -> Array:
        """The y that a column at any `x` would have."""
        if not self.slants:
            return self.y[0]
        centre = cubic_weights(self.x, np.array([x])) @ self.centre
        return _columns(centre, self.offsets, self.ratios, self.up)[0]

    def cut(self, x: float) -> Array:
        """The heights down that column."""
        y = self.column(x)
        return (self.height if self.exact else self.interpolated)(np.full(len(y), x), y)

    def height(self, x: Array, y: Array) -> Array:
        """Exactly, anywhere."""
        at = {self.across.parameter.name: x, self.up.parameter.name: y}
        return np.minimum(maxima(self.fit, at) - self.fit.log_likelihood, 0)


def affordable(fit: Fit, held_count: int, share: float = 1.0) -> int:
    """How many fits with `held_count` more parameters fixed one picture may use."""
    cost = fit.summary.size * (_EVALUATIONS_IN_A_FIT if fit.k > held_count else 1)
    return int(share * WORK / cost)


def sheet(fit: Fit, across: Window, up: Window, most: int | None = None) -> Sheet:
    """To hold the further parameters instead of profiling them, pass a fit that fixes them."""
    limit = max(math.isqrt(affordable(fit, 2)), 7)
    table = _sheet(fit, across, up, min(limit, most or FINE) | 1)
    if not most and fit.k == 2 and limit > 1.5 * FINE and _is_rough(table):
        return _sheet(fit, across, up, min(limit, FINEST) | 1)
    return table


def _is_rough(table: Sheet) -> bool:
    """Whether kinks or narrow peaks keep every second column from predicting the others."""
    known, missed = table.heights[::2], table.heights[1::2]
    with np.errstate(invalid="ignore"):
        errors = cubic_weights(table.x[::2], table.x[1::2]) @ known - missed
    return bool((np.abs(errors[missed > -5]) > 0.05).any())


def _sheet(fit: Fit, across: Window, up: Window, points: int) -> Sheet:
    first, second = across.parameter, up.parameter
    x = _through(across.grid(points), fit.estimate[first.name])
    ratios = second.low == 0 and second.scale == "log" and up.limits[0] > 0
    centre = np.full(points, 1.0 if ratios else 0.0)
    offsets = _through(up.grid(points), fit.estimate[second.name])
    if width := _thin_ridge(fit, first.name, up, ratios):
        crest = fit.refit({first.name: x}).estimate[second.name]
        if ((crest > second.low) & (crest < second.high)).all():
            centre = crest
            there = np.log if ratios else np.asarray
            reach = np.abs(np.subtract.outer(there(np.array(up.limits)), there(crest))).max()
            offsets = width * np.sinh(np.linspace(-1, 1, points) * np.arcsinh(reach / width))
            offsets = np.exp(offsets) if ratios else offsets
    y = _columns(centre, offsets, ratios, up)
    fits = fit.refit({first.name: x[:, None], second.name: y})
    heights = np.minimum(fits.log_likelihood - fit.log_likelihood, 0)
    table = Sheet(fit, across, up, x, centre, offsets, ratios, y, heights, fits.estimate)
    return table if points > FINE // 2 else _refined(table)


def _columns(centre: Array, offsets: Array, ratios: bool, up: Window) -> Array:
    y = np.outer(centre, offsets) if ratios else np.add.outer(centre, offsets)
    p, (low, high) = up.parameter, up.limits
    return np.where(y <= p.low, low, np.where(y >= p.high, high, y))


def _through(grid: Array, value: float) -> Array:
    """The grid with its nearest inner point moved to `value`, so that a table holds its peak."""
    nearest = int(np.abs(grid - value).argmin())
    if 0 < nearest < len(grid) - 1:
        grid[nearest] = value
    return grid


def _thin_ridge(fit: Fit, across: str, up: Window, ratios: bool) -> float | None:
    """Half the ridge's width at the peak, if it is a small part of the window."""
    if not math.isfinite(fit.estimate[across]):
        return None
    found = interval_to(held(fit, {across: fit.estimate[across]}), up.parameter, 2.0, ROUGH)
    if not up.core[0] < found.low < found.high < up.core[1]:
        return None
    ends = np.array([(found.low, found.high), up.core])
    thin, whole = np.diff(np.log(ends) if ratios else ends).ravel()
    return float(thin) / 2 if thin < 0.2 * whole else None


def _finer(grid: Array, points: int) -> Array:
    return np.interp(np.linspace(0, len(grid) - 1, points), np.arange(len(grid)), grid)


def _refined(table: Sheet) -> Sheet:
    """Many observations make a table coarse, but they also make it smooth."""
    if not np.isfinite(table.heights).all():
        return table
    x, offsets = _finer(table.x, FINE), _finer(table.offsets, FINE)
    along, over = cubic_weights(table.x, x), cubic_weights(table.offsets, offsets)
    centre = along @ table.centre if table.slants else np.full(FINE, table.centre[0])
    y = _columns(centre, offsets, table.ratios, table.up)
    with np.errstate(invalid="ignore"):
        estimate = {name: along @ values @ over.T for name, values in table.estimate.items()}
    heights = np.minimum(along @ table.heights @ over.T, 0)
    return replace(
        table, x=x, centre=centre, offsets=offsets, y=y, heights=heights, estimate=estimate,
        exact=False,
    )  # fmt: skip


def turned(table: Sheet) -> Sheet:
    """The same surface with its axes exchanged."""
    if table.slants:
        return sheet(table.fit, table.up, table.across)
    x, offsets = table.y[0], table.x
    return replace(
        table, across=table.up, up=table.across, x=x, centre=np.zeros(len(x)), offsets=offsets,
        ratios=False, y=np.tile(offsets, (len(x), 1)), heights=table.heights.T,
        estimate={name: values.T for name, values in table.estimate.items()},
    )  # fmt: skip


@dataclass(frozen=True, eq=False)
class Ridge:
    """A profile less its maximum, and the way that it takes through the other parameters."""

    x: Array
    heights: Array
    estimate: Mapping[str, Array]


def ridge(fit: Fit, across: Window, most: int = 120) -> Ridge:
    name = across.parameter.name
    points = min(max(affordable(fit, 1, share=0.3), 11), most)
    x = _through(across.grid(points), fit.estimate[name])
    if points == most:
        x = np.union1d(x, _landmarks(fit, across, most))
    fits = fit.refit({name: x})
    heights = np.minimum(fits.log_likelihood - fit.log_likelihood, 0)
    if points > most // 3 or not np.isfinite(heights).all():
        return Ridge(x, heights, fits.estimate)
    fine = _finer(x, 5 * len(x) - 4)
    weights = cubic_weights(x, fine)
    with np.errstate(invalid="ignore"):
        estimate = {other: weights @ values for other, values in fits.estimate.items()}
    return Ridge(fine, np.minimum(weights @ heights, 0), estimate)


def _landmarks(fit: Fit, across: Window, most: int) -> Array:
    found = fit.model.landmarks(across.parameter.name, fit.data, fit.fixed)
    found = found[(found > across.limits[0]) & (found < across.limits[1])]
    return found[:: 1 + len(found) // most]


def contour(table: Sheet, drop: float) -> tuple[Array, Array]:
    """Closed lines, parted by NaN, around where ℓ is within `drop` of its maximum."""
    return contours(table, [drop])[0]


def contours(table: Sheet, drops: Sequence[float], exact: bool = True) -> list[tuple[Array, Array]]:
    """A `contour` for each drop. With `exact`, each point is moved onto the contour itself."""
    depth = np.sqrt(-table.heights)
    found = [loops(depth <= math.sqrt(drop)) for drop in drops]
    if not any(found):
        return [(np.empty(0), np.empty(0)) for _ in drops]
    i, j = np.concatenate([path for paths in found for path in paths]).T
    counts = [sum(map(len, paths)) for paths in found]
    level = np.repeat(np.sqrt(drops), counts)
    # Each row pair is the end of a bracket inside the region, and the end outside.
    ends = np.stack([table.x[i], table.y[i, j], depth[i, j] - level])
    height = table.height if table.exact else table.interpolated
    rough = np.arange(len(level))
    for _ in range(3 if exact else 0):
        at = _crossings(ends[..., rough])
        miss = np.sqrt(-np.minimum(height(at[0], at[1]), 0)) - level[rough]
        ends[:, np.where(miss <= 0, 0, 1), rough] = *at, miss
        rough = rough[(np.abs(miss) >= 2e-3) & (ends[2, 1, rough] > 0)]
        if not rough.size:
            break
    lines, parts = [], np.split(_crossings(ends), np.cumsum(counts)[:-1], axis=1)
    for paths, points in zip(found, parts, strict=True):
        breaks = np.cumsum([len(path) for path in paths[:-1]], dtype=int)
        across, up = np.insert(points, breaks, np.nan, axis=1)
        lines.append((across, up))
    return lines


def without_edges(table: Sheet, x: Array, y: Array) -> Array:
    """A contour's y, with gaps where an open region makes it follow the window's edge."""
    (left, right), (low, high) = table.across.limits, table.up.limits
    inner = (x > left) & (x < right) & (y > low) & (y < high)
    return np.where(inner | np.roll(inner, 1) | np.roll(inner, -1), y, np.nan)


def _crossings(ends: Array) -> Array:
    """Where a straight line puts the level, or halfway if the outer end has no height."""
    inner, outer = ends[2]
    with np.errstate(all="ignore"):
        share = np.where(np.isfinite(outer) & (outer > inner), inner / (inner - outer), 0.5)
    return ends[:2, 0] + np.clip(share, 0, 1) * (ends[:2, 1] - ends[:2, 0])
