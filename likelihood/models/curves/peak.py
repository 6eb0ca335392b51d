"""A Gaussian or a Lorentzian peak on a flat background."""

import math
import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import cachetools
import numpy as np

from likelihood.errors import InputError
from likelihood.lazy import lazy
from likelihood.model import Array, Parameter, Theta
from likelihood.models.curves.expression import Slopes
from likelihood.models.curves.mean import Cases, Mean, limited
from likelihood.models.curves.points import Points, Starts
from likelihood.models.curves.polynomial import title_of
from likelihood.models.curves.scanning import best_cells, column

_FEW_COUNTS = 4
"""Below this many counts a bin, least squares is a poor guide to the best width."""
_RUNS = np.array([1, 2, 4, 7, 12, 20, 32])
_FINEST = 2000
"""No width is less than the range of x over this, however dense the data."""


@dataclass(frozen=True)
class Peak(Mean):
    """Its place and width are confined: otherwise a spike through one point could always win."""

    shape: Literal["gaussian", "lorentzian"]
    centres: tuple[float, float] = (-math.inf, math.inf)
    widths: tuple[float, float] = (0.0, math.inf)
    limits: tuple[float, float] = (-math.inf, math.inf)

    confined = scans = True

    @property
    def title(self) -> str:
        return f"{self.shape.capitalize()} peak"

    @property
    def latex(self) -> str:
        if self.shape == "gaussian":
            return r"B + A\exp\left(-\frac{(x - c)^2}{2w^2}\right)"
        return r"B + \frac{A}{1 + (x - c)^2/w^2}"

    @property
    def note(self) -> str:
        return (
            f"Searched: c from {self.centres[0]:.10g} to {self.centres[1]:.10g}, "
            f"w from {self.widths[0]:g} to {self.widths[1]:g}."
        )

    @lazy
    def parameters(self) -> tuple[Parameter, ...]:
        width = "standard deviation" if self.shape == "gaussian" else "half-width at half height"
        return (
            limited("amplitude", "A", "A", "the peak's height", (0.0, math.inf), 0.0),
            limited("centre", "c", "c", "the peak's centre", self.centres),
            limited("width", "w", "w", f"the peak's {width}", self.widths),
            limited("background", "B", "B", "the background", self.limits),
        )

    @property
    def terms(self) -> tuple[tuple[str, ...], ...]:
        return self.names[:3], ("background",)

    def over(self, x: Array, limits: tuple[float, float]) -> "Peak":
        gaps = np.diff(np.unique(x))
        if len(gaps) < 2:
            raise InputError("A peak needs at least 3 different values of x.")
        span = float(gaps.sum())
        usual = min(float(np.median(gaps)), float(gaps.mean()))
        # Where x is uneven the least width is larger, or a vast peak could hide in a gap.
        least = max(usual / 2, min(float(gaps.max()) / 4, 1.5 * usual), span / _FINEST)
        widths = (float(f"{least:.2g}"), float(f"{span / 2:.2g}"))
        return replace(self, centres=(float(x.min()), float(x.max())), widths=widths, limits=limits)

    def is_linear(self, names: Collection[str]) -> bool:
        return "centre" not in names and "width" not in names

    def _height(self, distance: Array) -> Array:
        square = distance * distance
        # The cap keeps far wings out of the subnormal numbers, where arithmetic is slow.
        return (
            np.exp(np.minimum(square, 400) * -0.5) if self.shape == "gaussian" else 1 / (1 + square)
        )

    def evaluate(self, values: Theta, x: Array, wanted: Collection[str] = ()) -> tuple[Any, Slopes]:
        distance = (x - values["centre"]) / values["width"]
        height = self._height(distance)
        slopes = {"amplitude": height, "background": 1.0}
        if not self.is_linear(wanted):
            steep = height if self.shape == "gaussian" else 2 * height * height
            slopes["centre"] = values["amplitude"] / values["width"] * distance * steep
            slopes["width"] = slopes["centre"] * distance
        return values["background"] + values["amplitude"] * height, slopes

    def strides(self, values: Theta) -> Theta:
        """A low peak hardly resists a change of place or width, and would leap to their limits."""
        return {"centre": values["width"], "width": 0.6 * values["width"]}

    def scan(self, points: Points, held: Theta, count: int, *, wide: bool) -> Starts:
        """Least squares for height and background, on a grid of every place and width."""
        weights = points.noise.weights
        total = weights.sum()
        if not np.any(held.get("amplitude", 1)):
            held = {"centre": self.centres[0], "width": self.widths[0], **held}
        whole = "centre" not in held and "width" not in held
        table = _whole_table(self, points) if whole else self.table(points, held)
        level = points.y @ weights / total
        excess = (points.y - level[:, None]) * weights
        if len(table.shapes) == 1:
            cross = excess @ table.shapes[0].T
        elif len(excess) == 1:
            cross = (table.shapes @ excess[0])[table.which]
        else:
            cross = np.einsum("rgn,rn->rg", table.shapes[table.which], excess)
        square, lift = table.square[table.which], table.lift[table.which]
        if "background" in held:
            cross = cross + (level[:, None] - column(held["background"])) * lift * total
            square = square + lift * lift * total
        if "amplitude" in held:
            amplitude = column(held["amplitude"])
        else:
            amplitude = np.maximum(cross, 0) / (square + 1e-9 * total)
        gain = np.broadcast_to(amplitude * (2 * cross - amplitude * square), (count, lift.shape[1]))
        room = np.minimum(level - self.limits[0], self.limits[1] - level)
        sparse = room * total / len(weights) < _FEW_COUNTS
        grid = table.centre.shape[1:]
        rows, across, down = best_cells(gain.reshape(count, *grid), wide=wide, rough=sparse)
        place = np.broadcast_to(table.which, count)[rows], across, down
        amplitude, lift, base = (
            np.broadcast_to(each, gain.shape)[rows, across * grid[1] + down]
            for each in (amplitude, lift, column(level))
        )
        values = (amplitude, table.centre[place], table.width[place], base - amplitude * lift)
        return Starts(rows, dict(zip(self.names, values, strict=True)))

    def table(self, points: Points, held: Theta) -> "_Table":
        centre, width, which = self._grid(points.x, held)
        shapes = self._height((points.x - centre[..., None]) / width[..., None])
        centre, width = np.broadcast_arrays(centre, width, shapes[..., 0])[:2]
        shapes, weights = shapes.reshape(len(shapes), -1, len(points.x)), points.noise.weights
        lift = shapes @ weights / weights.sum()
        shapes -= lift[..., None]
        return _Table(centre, width, which, shapes, lift, (shapes * shapes) @ weights)

    def details(self, points: Points, held: Theta, count: int) -> Starts | None:
        """The short run of points that stands out most, for each of a few lengths."""
        if "centre" in held or not np.any(held.get("amplitude", 1)):
            return None
        order = np.argsort(points.x)
        x, weights, y = points.x[order], points.noise.weights[order], points.y[:, order]
        level = y @ weights / weights.sum()
        sums = np.cumsum(np.pad((y - level[:, None]) * weights, ((0, 0), (1, 0))), axis=-1)
        totals = np.cumsum(np.pad(weights, (1, 0)))
        found, everyone = [], np.arange(len(y))
        for run in _RUNS[len(x) > _RUNS * 64]:
            total = totals[run:] - totals[:-run]
            excess = (sums[:, run:] - sums[:, :-run]) / total
            first = (excess * np.sqrt(total)).argmax(axis=-1)
            low, high = x[first], x[first + run - 1]
            width = 0.4 * (high - low + np.ptp(x) / len(x))
            height = excess[everyone, first]
            found.append((height * np.sqrt(total[first]), 1.3 * height, (low + high) / 2, width))
        table = np.broadcast_to(np.array(found), (len(found), 4, count))
        runs, rows = np.nonzero(table[:, 0] >= 0.85 * table[:, 0].max(axis=0))
        values = dict(zip(("amplitude", "centre", "width"), table[runs, 1:, rows].T, strict=True))
        return Starts(rows, values | {"background": np.broadcast_to(level, count)[rows]})

    def _grid(self, x: Array, held: Theta) -> tuple[Array, Array, Any]:
        """Centres (tables, a, 1) and widths (tables, 1, b), and which table each row uses."""
        distinct = np.unique(np.append(x, self.centres))
        gaps, (least, most) = np.diff(distinct), self.widths
        least = min(max(least, float(np.median(gaps)) / 2), most)
        # Each gap is halved, and a wide one cut finer: a peak's wings alone must fit across it.
        pieces = np.append(0, np.cumsum(np.clip(np.ceil((gaps / least) ** 2 / 2.1), 2, 12)))
        centre = np.interp(np.arange(pieces[-1] + 1), pieces, distinct)
        width = np.geomspace(least, most, 2 + int(math.log(most / least, 1.55)))
        pairs = np.broadcast_arrays(*(np.atleast_1d(held.get(k, 0.0)) for k in ("centre", "width")))
        tables, which = np.unique(pairs[0] + 1j * pairs[1], return_inverse=True)
        return (
            tables.real[:, None, None] if "centre" in held else centre[None, :, None],
            tables.imag[:, None, None] if "width" in held else width[None, None, :],
            which if len(tables) > 1 else np.zeros(1, np.intp),
        )

    def idle(self, held: Theta) -> tuple[str, ...]:
        flat = held.get("amplitude") == 0
        return tuple(name for name in ("centre", "width") if flat and name not in held)

    def special_cases(self) -> Cases:
        return {
            title_of(0): {"amplitude": 0.0},
            title_of(-1): {"amplitude": 0.0, "background": 0.0},
        }


class _Table(NamedTuple):
    """A grid of peaks of height 1 for each different held place or width."""

    centre: Array
    width: Array
    which: Any
    """The grid that each row uses."""
    shapes: Array
    """Less their weighted means, which are `lift`."""
    lift: Array
    square: Array


@cachetools.cached(
    cachetools.LRUCache(24 * 2**20, getsizeof=lambda table: 2000 + table.shapes.nbytes),
    key=lambda peak, points: (peak, points.x.tobytes(), points.noise.weights.tobytes()),
    lock=threading.Lock(),
)
def _whole_table(peak: Peak, points: Points) -> _Table:
    return peak.table(points, {})
