"""Where a costly curve crosses a level, found in a few batched calls."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

MAX_ROUNDS = 60
MAX_POINTS = 5000
_SLIVER = 3e-4
"""A gap this small, relative to a piece beside it, is taken for noise."""


class Precision(NamedTuple):
    share: float
    """A crossing's error, relative to its distance from the centre."""
    rise: float
    """How near in depth the points beside it must be, since a jump could lie between them."""


EXACT = Precision(1e-9, 0.02)
ROUGH = Precision(5e-3, 1.2)
"""Enough for the range of an axis."""


class Point(NamedTuple):
    value: float
    place: float
    """The value on a scale with no bounds."""
    depth: float
    """√(2 × the fall from the maximum): nearly linear in `place` on either side of a peak."""


class Crossing(NamedTuple):
    value: float
    """NaN if the curve could not be computed there."""
    jump: bool = False


class Search:
    """The pieces on which `depth` is at most `level`, given points that see every peak."""

    def __init__(
        self,
        depths: Callable[[list[float]], Iterable[tuple[float, float]]],
        bound: Callable[[float], float],
        level: float,
        centre: float,
        step: float,
        limits: tuple[float, float],
        noise: float,
        precision: Precision = EXACT,
    ) -> None:
        """`depths` gives (place, depth) for values, and `bound` turns a place into a value.

        `noise` is the rounding error of a fall.
        """
        self.blur = math.sqrt(level * level + 2 * noise) - level
        self.depths, self.bound, self.level = depths, bound, level
        self.centre, self.step, self.limits, self.precision = centre, step, limits, precision
        self.points: list[Point] = []
        self.tried: set[float] = set()
        self.failed: list[float] = []

    def run(self, top: Point, values: list[float]) -> list[tuple[Crossing | None, Crossing | None]]:
        """Each piece's ends; None where the piece runs to the end of the range."""
        self.points, self.tried = [top], {top.value}
        crossings: list[Crossing] = []
        for round_ in range(MAX_ROUNDS):
            new = sorted(set(values) - self.tried)
            if round_ and (not new or len(self.tried) > MAX_POINTS):
                break
            self.tried.update(new)
            for value, (place, depth) in zip(new, self.depths(new), strict=True):
                if math.isnan(depth):
                    self.failed.append(place)
                else:
                    self.points.append(Point(value, place, depth))
            self.points.sort()
            values = self._outward(-1) + self._outward(1) + self._turns()
            crossings = []
            for i, (left, right) in enumerate(pairwise(self.points)):
                if (left.depth <= self.level) != (right.depth <= self.level):
                    crossing, more = self._refine(i, round_)
                    crossings.append(crossing)
                    values += more
        ends = [*self._open(-1), *crossings, *self._open(1)]
        self._join_slivers(ends)
        return list(zip(ends[::2], ends[1::2], strict=True))

    def ran_out(self, side: int) -> bool:
        """Whether the curve was still falling at the limit of this side."""
        last = self._edge(side)[0]
        reached = last.place * side >= self.limits[side > 0] * side
        return reached and last.depth > 0.01 and not self._levelled(side, 1e-3)

    def _join_slivers(self, ends: list[Crossing | None]) -> None:
        """Close the gaps that rounding noise opens where a curve crosses the level."""
        i = 1
        while i < len(ends) - 1:
            a, b, c, d = (math.nan if end is None else end.value for end in ends[i - 1 : i + 3])
            widths = [b - a, d - c]
            if ends[i - 1] is None or ends[i + 2] is None:
                widths.append(abs(b - self.bound(self.centre)))
            gap = (point.depth for point in self.points if b <= point.value <= c)
            shallow = max(gap, default=math.inf) < self.level + self.blur
            if shallow or any(c - b < _SLIVER * width for width in widths):
                del ends[i : i + 2]
                i = max(i - 2, 1)
            else:
                i += 2

    def _edge(self, side: int) -> list[Point]:
        """The three outermost points of a side, from the outside in."""
        return self.points[:3] if side < 0 else self.points[:-4:-1]

    def _open(self, side: int) -> list[Crossing | None]:
        last = self._edge(side)[0]
        if last.depth > self.level:
            return []
        lost = any((place - last.place) * side > 0 for place in self.failed)
        lost = lost or (last.depth > 0.01 and not self.tried.issuperset(self._outward(side)))
        return [Crossing(math.nan) if lost and not self._levelled(side, 1e-3) else None]

    def _levelled(self, side: int, within: float) -> bool:
        """Whether the curve has settled on a plateau that it will not leave."""
        edge = self._edge(side)
        if len(edge) < 3 or (edge[2].place - self.centre) * side <= 0 or edge[0].depth < 0.01:
            return False
        last, before = abs(edge[0].depth - edge[1].depth), abs(edge[1].depth - edge[2].depth)
        wide = abs(edge[0].place - self.centre) > 1.5 * abs(edge[1].place - self.centre)
        return wide and last <= before + 1e-9 and before < within

    def _outward(self, side: int) -> list[float]:
        last = self._edge(side)[0]
        if last.depth > self.level or last.place * side == math.inf or self._levelled(side, 1e-5):
            return []
        # A curve that has hardly begun to fall says roughly how much further there is to go.
        leap = self.level / max(last.depth, 1e-4)
        return self._beyond(last.place, side, (0.8 * leap, 1.2 * leap) if leap > 31 else (3, 31))

    def _beyond(self, place: float, side: int, leaps: tuple[float, float] = (3, 31)) -> list[float]:
        if math.isinf(place):
            return []
        reach = max(abs(place - self.centre), self.step)
        low, high = self.limits
        places = (place + side * reach * factor for factor in (1, 7, *leaps))
        return [self.bound(min(max(at, low), high)) for at in places]

    def _between(self, left: Point, right: Point, count: int) -> list[float]:
        width = (right.place - left.place) / (count + 1)
        values = (self.bound(left.place + width * i) for i in range(1, count + 1))
        return [value for value in values if left.value < value < right.value]

    def _turns(self) -> list[float]:
        """Look closer at a peak just short of the level, or a dip that nearly reaches it."""
        values = []
        for a, b, c in zip(self.points, self.points[1:], self.points[2:], strict=False):
            if (a.depth - b.depth) * (c.depth - b.depth) <= 0 or b.depth == 0:
                continue
            gap = self.level - b.depth
            rise = max(abs(a.depth - b.depth), abs(c.depth - b.depth))
            facing = (gap >= 0) == (a.depth < b.depth)
            if facing and 1e-6 + self.blur < rise < math.inf and abs(gap) < 2 * rise:
                values += self._between(a, b, 2) + self._between(b, c, 2)
        return values

    def _refine(self, i: int, round_: int) -> tuple[Crossing, list[float]]:
        """The crossing between points i and i + 1, and values that would sharpen it."""
        left, right = self.points[i], self.points[i + 1]
        inner, outer = (left, right) if left.depth <= self.level else (right, left)
        width = right.place - left.place
        if math.isinf(width):
            finite, far = (left, right) if math.isfinite(left.place) else (right, left)
            more = self._beyond(finite.place, 1 if far is right else -1)
            return Crossing(finite.value, True), more
        if math.isinf(outer.depth):
            beside = math.nextafter(inner.value, outer.value)
            return Crossing(inner.value, True), [beside, *self._between(left, right, 7)]

        place, error = self._interpolate(i)
        distance = max(abs(place - self.centre), width)
        if abs(left.depth - right.depth) < self.blur:
            return Crossing(self.bound(place)), []
        share, rise = self.precision
        if error <= share * distance and abs(left.depth - right.depth) < rise:
            return Crossing(self.bound(place)), []
        if width <= 1e-3 * EXACT.share * distance:
            return Crossing(self.bound(place), abs(left.depth - right.depth) > EXACT.rise), []
        error = min(max(error, 1e-5 * width), width / 4)
        near = (self.bound(place + error * shift) for shift in (-1.5, -0.3, 0.3, 1.5))
        more = [value for value in near if left.value < value < right.value]
        if round_ > 1 or len(more) < 4:
            more += self._between(left, right, 3)
        lost = any(left.place < at < right.place for at in self.failed) and width > 1e-6 * distance
        return Crossing(math.nan if lost else self.bound(place)), more

    def _interpolate(self, i: int) -> tuple[float, float]:
        """Neville's inverse interpolation, with its last correction as the error."""
        left, right = self.points[i], self.points[i + 1]
        used, rising = [left, right], right.depth > left.depth
        for j, inner, up in ((i - 1, left, not rising), (i + 2, right, rising)):
            if 0 <= j < len(self.points):
                point = self.points[j]
                # Depths of 0 and 1e-20 differ, but not once the level is taken from them.
                distinct = point.depth - self.level != inner.depth - self.level
                usable = distinct and math.isfinite(point.place + point.depth)
                if usable and (point.depth > inner.depth) == up:
                    used.append(point)
        gaps = [point.depth - self.level for point in used]
        table = [point.place - left.place for point in used]
        guesses = []
        for order in range(1, len(used)):
            table = [
                (gaps[j + order] * table[j] - gaps[j] * table[j + 1]) / (gaps[j + order] - gaps[j])
                for j in range(len(table) - 1)
            ]
            guesses.append(table[0])
        width = right.place - left.place
        if len(guesses) == 1 or not 0 <= guesses[-1] <= width:
            return left.place + guesses[0], width
        return left.place + guesses[-1], abs(guesses[-1] - guesses[-2])
