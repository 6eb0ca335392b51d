"""What the page's views share: the parameters on the axes, their tables, and the point."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from likelihood.dashboard import cache, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Number, Text, Var, Variable
from likelihood.inference.fit import Fit
from likelihood.inference.landscape import Ridge, Sheet, ridge, sheet, turned
from likelihood.inference.profile import held
from likelihood.inference.window import Window, window
from likelihood.lazy import lazy
from likelihood.model import Parameter

T = TypeVar("T")

AXES = ("x", "y")
"""The names of the boards' variables for the point."""


class Scene:
    """One or two parameters in view. Every table is worked out when it is first asked for."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.settings = analysis.state.surface
        free = {p.name: p for p in (*analysis.tested, *analysis.fit.free)}
        wanted = [self.settings.across, self.settings.up] if len(free) > 2 else []
        across = wanted[0] if wanted and wanted[0] in free else next(iter(free))
        names = [name for name in dict.fromkeys([across, *wanted, *free]) if name in free][:2]
        self.shown: tuple[Parameter, ...] = tuple(free[name] for name in names)
        self.others = tuple(p for p in analysis.fit.free if p not in self.shown)
        self.holds = bool(self.others) and self.settings.others == "held"
        self.drop = analysis.cutoff.drop_at(self.shown[0].df)
        self.joint_drop = analysis.cutoff.drop_at(sum(p.df for p in self.shown))
        self.depth = next(d for d in (5.0, 8.0, 15.0, 30.0, 80.0) if d >= 1.5 * self.joint_drop)
        """How far down the windows reach: round, so that they stay put as the level changes."""
        self.null = {name: value for name, value in analysis.null.items() if name in names}
        self._names = names

    def remember(self, compute: Callable[[], T], *parts: Any) -> T:
        """Cache a result that depends on the windows and on `parts`."""
        return cache.remember(self.key(*parts), compute)

    def key(self, *parts: Any) -> bytes:
        return self.fit_key([(w.core, w.limits) for w in self.windows], *parts)

    def fit_key(self, *parts: Any) -> bytes:
        """For a result that depends on `fit` and the parameters in view, but not on the windows."""
        return cache.key(self.analysis.key, "surface", self._names, self.holds, *parts)

    @lazy
    def fit(self) -> Fit:
        whole = self.analysis.fit
        if not self.holds:
            return whole
        values = {p.name: whole.estimate[p.name] for p in self.others}
        return self.analysis.remember(lambda: held(whole, values), "held", values)

    @lazy
    def windows(self) -> tuple[Window, ...]:
        def find() -> list[Window]:
            return [window(self.fit, p.name, self.depth) for p in self.shown]

        found = self.analysis.remember(find, "windows", self._names, self.holds, self.depth)
        wanted = (self.null, self.settings.point)
        return tuple(
            w.taking_in(values[name] for values in wanted if name in values)
            for w, name in zip(found, self._names, strict=True)
        )

    @property
    def is_curve(self) -> bool:
        """Whether there is only one parameter, so that the surface is a curve."""
        return len(self.shown) == 1

    @lazy
    def sheet(self) -> Sheet:
        return self.remember(lambda: sheet(self.fit, self.windows[0], self.windows[1]), "sheet")

    @lazy
    def turned(self) -> Sheet:
        return self.remember(lambda: turned(self.sheet), "turned")

    def ridge(self, axis: int = 0) -> Ridge:
        within = self.windows[axis]
        key = self.fit_key("ridge", axis, within.core, within.limits)
        return cache.remember(key, lambda: ridge(self.fit, within))

    @lazy
    def point(self) -> dict[str, float]:
        """The user's point, or else one on the slope, where there is something to see."""
        given = self.settings.point
        point = {}
        for axis, w in enumerate(self.windows):
            name = w.parameter.name
            usable = name in given and given[name] in w and w.parameter.allows(given[name])
            point[name] = given[name] if usable else self._on_the_slope[axis]
        return point

    @lazy
    def _on_the_slope(self) -> list[float]:
        if self.is_curve:
            places, heights = [self.ridge().x], self.ridge().heights
            top, middle = self.fit.estimate[self._names[0]], sum(self.windows[0].core) / 2
            cost = np.abs(heights + 1.0) + 0.5 * ((places[0] < top) != (middle < top))
        else:
            table = self.sheet
            places = [np.broadcast_to(table.x[:, None], table.y.shape), table.y]
            crest = np.nanmax(np.nan_to_num(table.heights, nan=-np.inf), axis=1, keepdims=True)
            cost = np.abs(table.heights + 2.4) + np.abs(crest + 1.1)
            for place, name in zip(places, self._names, strict=True):
                cost = cost + 0.4 * (place < self.fit.estimate[name])
        best = np.unravel_index(np.nan_to_num(cost, nan=np.inf).argmin(), cost.shape)
        fine = 30 if not self.is_curve and self.sheet.slants else 1
        return [_round(float(p[best]), w, fine) for p, w in zip(places, self.windows, strict=True)]

    @lazy
    def at_point(self) -> Fit:
        """The exact fit at the point."""
        return self.analysis.remember(
            lambda: held(self.fit, self.point), "point", self.point, self.holds
        )

    @property
    def height(self) -> float:
        """ℓ at the point, less its maximum."""
        return min(self.at_point.log_likelihood - self.fit.log_likelihood, 0.0)

    def variables(self) -> dict[str, Variable]:
        return {
            axis: Variable(
                self.point[w.parameter.name], f"the point's {w.parameter.symbol}", *w.limits
            )
            for axis, w in zip(AXES, self.windows, strict=False)
        }

    def place(self, values: Any) -> str:
        """Such as "μ = 1, σ = 2.228"."""
        return ", ".join(
            f"{w.parameter.symbol} = {text.number(values[w.parameter.name], scale=w.width)}"
            for w in self.windows
        )

    def live_place(self) -> Text:
        return [
            [", " * (axis == "y") + f"{w.parameter.symbol} = ", Number(Var(axis), scale=w.width)]
            for axis, w in zip(AXES, self.windows, strict=False)
        ]


def _round(value: float, within: Window, fine: int) -> float:
    rounded = round(
        value, 1 - math.floor(math.log10((value if within.log else within.width) / fine))
    )
    return rounded if rounded in within and within.parameter.allows(rounded) else value
