"""The data under one or several fitted models, for any model.

seen = observe(model, data, fit.estimate)
picture = DataPicture(seen, [Fitted(fit.estimate, style.FITTED, "best fit")], "Bill width")
Panel(picture.figure(), alt="...", height=picture.height)
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from likelihood.dashboard import text
from likelihood.dashboard.chart import Dots, Figure, Lookup, Mark, Style, marks
from likelihood.dashboard.chart.values import Live
from likelihood.dashboard.figures import build, scatter, style
from likelihood.dashboard.figures.observed import Observed, observe
from likelihood.dashboard.figures.scatter import Hover
from likelihood.lazy import lazy
from likelihood.model import Array, Model, Theta

__all__ = ["DataPicture", "Fitted", "Observed", "axes_of", "observe"]

_STRIP = 0.24
"""The strip's depth below the axis, as a share of the height above it."""
_CENSORED = style.DATA.but(symbol="triangle-right", colour=style.GREY, size=11, opacity=1)


@dataclass(frozen=True, eq=False)
class Fitted:
    theta: Theta
    style: Style
    label: str = ""
    model: Model | None = None
    """Another model of the same data."""
    band: tuple[ArrayLike, ArrayLike] | None = None
    """A curve's lower and upper limits at `Observed.at`."""
    drawn: bool = True
    """False for one that only counts towards the scale, because `following` draws it."""


@dataclass(frozen=True, eq=False)
class DataPicture:
    """The first of `fitted` sets the vertical scale. Two groups get a plot each."""

    observed: Observed
    fitted: Sequence[Fitted]
    label: str = ""
    """What the values are."""
    x_label: str = ""
    room: float = 1.08
    """The least height of the density axis, in peaks: more for a model that will be dragged."""

    @property
    def height(self) -> int:
        """A height for its panel."""
        return 320 if self.observed.is_curve else 110 + 110 * len(self.observed.parts)

    def predicted(self, theta: Theta, part: int, model: Model | None = None) -> Array:
        """A density, probabilities or a mean at `observed.at`; NaN where it is not finite."""
        with np.errstate(all="ignore"):
            values = (model or self.observed.model).predict(theta, part, self.observed.at)
        return np.where(np.isfinite(values), values, np.nan)

    @lazy
    def _curves(self) -> list[list[Array]]:
        parts = range(len(self.observed.parts))
        return [[self.predicted(f.theta, part, f.model) for part in parts] for f in self.fitted]

    @lazy
    def top(self) -> float:
        """A round height for the density axis, so that it seldom moves."""
        peaks = [max(_peak(curve) for curve in curves) for curves in self._curves]
        needed = max([*peaks[:1], *(d.bins[1].max() for d in self.observed.parts if d.bins), 0])
        needed = max([self.room * needed, *(min(1.08 * p, 2.5 * needed) for p in peaks)]) or 1.0
        if self.observed.parts[0].part.discrete and needed > 0.8:
            return 1.0
        unit = 10.0 ** math.floor(math.log10(needed))
        return unit * next(
            m for m in (1.2, 1.6, 2, 3, 4, 5, 6, 8, 10) if m * unit >= needed * 0.999
        )

    def figure(
        self,
        *,
        hover: Hover | None = None,
        dots: bool = True,
        residuals: tuple[ArrayLike, str] | None = None,
        more: Sequence[build.Trace] = (),
    ) -> Figure:
        """`dots=False` leaves the strip to `self.dots`. `residuals` are a curve's, with a name."""
        traces = [*self._models(), *more]
        if self.observed.is_curve:
            return scatter.figure(
                self.observed,
                traces,
                scaled_to=self._curves[0][0] if self.fitted else None,
                label=self.label,
                x_label=self.x_label,
                hover=hover,
                residuals=residuals,
            )
        seen, layout = self.observed, {}
        count = len(seen.parts)
        for index, drawn in enumerate(seen.parts):
            axis = {"yaxis": _y(index)}
            if drawn.bins and seen.is_counted:
                traces.insert(0, build.bars(seen.at, drawn.bins[1], style.HISTOGRAM, **axis))
            elif drawn.bins:
                traces.insert(0, build.histogram(*drawn.bins, style.HISTOGRAM, **axis))
            # Bars show every count, so there a dot is only something to point at.
            if dots and (hover or not (drawn.bins and seen.is_counted)):
                traces += self._strip(index, hover)
            title = drawn.part.label if count > 1 else "probability" if drawn.part.discrete else ""
            layout[_y(index).replace("y", "yaxis")] = build.axis(
                title or "density",
                (-_STRIP * self.top, 1.04 * self.top),
                tickvals=[0, self.top / 2] + [self.top] * (index == 0),
                zeroline=True,
                zerolinecolor=style.tint(style.GREY, 0.6),
                domain=[(count - 1 - index) / count, (count - index) / count - 0.03 * index],
            )
        title = self.label or "value"
        if seen.outside:
            title += f" ({text.count(seen.outside, 'far value')} not shown)"
        x = build.axis(title, seen.limits, anchor=_y(count - 1), showgrid=False)
        if seen.is_counted and len(seen.at) < 12:
            x["dtick"] = 1
        return {"data": traces, "layout": {"xaxis": x, **layout}}

    def _models(self) -> list[build.Trace]:
        at, traces = self.observed.at, []
        for fitted, curves in zip(self.fitted, self._curves, strict=True):
            if not fitted.drawn:
                continue
            if fitted.band:
                traces.append(build.band(at, *fitted.band, fitted.style.but(fill=0.16)))
            for index, curve in enumerate(curves):
                label = "" if index else fitted.label
                trace = build.line(at, curve, self._line(fitted.style), label, yaxis=_y(index))
                if self.observed.is_counted:
                    marker = build.points(at, curve, self._bead(fitted.style))["marker"]
                    trace |= {"mode": "lines+markers", "marker": marker}
                traces.append(trace)
        return traces

    def _line(self, look: Style) -> Style:
        return look.but(width=1.2) if self.observed.is_counted else look

    def _bead(self, look: Style) -> Style:
        return look.but(size=8 if len(self.observed.at) < 25 else 5)

    def _across_strip(self, part: int) -> Array:
        return self.top * _STRIP * (0.27 * self.observed.parts[part].levels - 0.5)

    def _strip(self, index: int, hover: Hover | None) -> list[build.Trace]:
        drawn = self.observed.parts[index]
        part, y = drawn.part, self._across_strip(index)
        censored = np.zeros(len(y), bool) if part.censored is None else part.censored[drawn.shown]
        return [
            build.points(
                part.values[drawn.shown[which]],
                y[which],
                style.crowded(look, len(y)),
                "" if index else label,
                hover=hover and [hover(row) for row in part.rows[drawn.shown[which]]],
                yaxis=_y(index),
            )
            for which, look, label in (
                (~censored, style.DATA, ""),
                (censored, _CENSORED, "censored"),
            )
            if which.any()
        ]

    def dots(self, name: str, part: int = 0, **options: Any) -> Dots:
        """A handle for the strip. An edit's row indexes `observed.parts[part].shown`."""
        drawn = self.observed.parts[part]
        x, y = drawn.part.values[drawn.shown], self._across_strip(part)
        options.setdefault("whole", drawn.part.discrete)
        options.setdefault("style", style.crowded(style.DATA, len(x)))
        return Dots(name, x, y, axes=axes_of(part), **options)

    def following(
        self,
        thetas: Theta,
        over: Sequence[tuple[Live, ArrayLike]],
        look: Style,
        label: str = "",
        *,
        rest: Theta | None = None,
        stems: bool = False,
    ) -> list[Mark]:
        """A model that follows a drag. `thetas` holds arrays with an axis for each of `over`.

        About 15 values of each input are enough. `stems` joins each observation to the model.
        """
        seen, made = self.observed, []
        shape = tuple(np.size(grid) for _, grid in over)

        def table(part: int, at: Array) -> Lookup:
            with np.errstate(all="ignore"):
                values = np.broadcast_to(seen.model.predict(thetas, part, at), (*shape, len(at)))
                exact = None if rest is None else seen.model.predict(rest, part, at)
                if not seen.is_curve:
                    values = np.log(values)
            return Lookup(values, *over, how="cubic", log=not seen.is_curve, rest=exact)

        for index, drawn in enumerate(seen.parts):
            curve, axes, part = table(index, seen.at), axes_of(index), drawn.part
            if stems and len(drawn.shown) <= 60 and not drawn.bins:
                kept = drawn.shown
                if part.censored is not None:
                    kept = kept[~part.censored[kept]]
                x, foot = (
                    (part.values[kept], 0) if part.x is None else (part.x[kept], part.values[kept])
                )
                thin = look.but(width=1.2, dash="solid", opacity=0.7)
                made.append(marks.segments(x, foot, x, table(index, x), thin, axes=axes))
            made.append(
                marks.curve(seen.at, curve, self._line(look), "" if index else label, axes=axes)
            )
            if seen.is_counted:
                made.append(marks.points(seen.at, curve, self._bead(look), axes=axes))
        return made


def axes_of(part: int) -> str:
    """The axes of the plot that holds this part of the data."""
    return "x" + _y(part)


def _y(part: int) -> str:
    return f"y{part + 1}" if part else "y"


def _peak(curve: Array) -> float:
    """The highest of a density, unless that is a spike at an end of its support."""
    heights = np.sort(np.nan_to_num(curve))
    return float(heights[-1] if len(heights) < 62 else min(heights[-1], 1.5 * heights[-4]))
