"""What stays as the null moves along its axis: curves, the cut-off, and interval bars beneath."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import (
    Figure,
    Handle,
    Lookup,
    Mark,
    Number,
    Style,
    Text,
    Value,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.null_test import curves
from likelihood.dashboard.null_test.methods import Method
from likelihood.dashboard.null_test.settings import Scale
from likelihood.dashboard.null_test.stops import CutoffStops, cutoff_stops
from likelihood.inference.fit import Status
from likelihood.inference.intervals import Interval
from likelihood.inference.window import Window
from likelihood.model import Array, Law

CUT = "cut"
_TITLES = {
    "log": "log-likelihood ℓ",
    "relative": "log-likelihood − maximum",
    "ratio": "relative likelihood",
}


def height_on(scale: Scale, method: Method, fall: Array | float) -> Array:
    """Where on the chart a curve is when it is `fall` below its maximum."""
    if scale == "ratio":
        return np.exp(-np.asarray(fall))
    return (method.fit.log_likelihood if scale == "log" else 0) - np.minimum(fall, 1e4)


@dataclass(frozen=True, eq=False)
class Cut:
    """The cut-off line, and whatever is read from where it is dragged to."""

    stops: CutoffStops
    heights: Array

    def follow(self, table: Array, rest: Array | float) -> Lookup:
        if table.ndim > 1:
            columns = max(table.shape[1], np.size(rest))
            table, rest = _widened(table, columns), _widened(np.asarray(rest), columns)
        return Lookup(table, (Var(CUT), self.heights), how="nearest", rest=rest)

    def changes(self, height: float) -> dict[str, float]:
        index = np.abs(self.heights - height).argmin()
        return {f"question.cutoff.{self.stops.field}": float(self.stops.settings[index])}


def _widened(table: Array, columns: int) -> Array:
    missing = (*table.shape[:-1], columns - table.shape[-1])
    return np.concatenate([table, np.full(missing, np.nan)], axis=-1)


@dataclass(frozen=True, eq=False)
class Backdrop:
    figure: Figure
    marks: Sequence[Mark]
    cut: Cut
    variable: Variable
    handle: Handle
    drop: Lookup
    alpha: Lookup
    log_alpha: Lookup


def backdrop(analysis: Analysis, methods: list[Method], window: Window) -> Backdrop:
    state, depth = analysis.state, curves.depth(analysis, methods[-1])
    return analysis.remember(
        lambda: _Painter(analysis, methods, window, depth).backdrop(),
        *("backdrop", window.parameter.name, window.limits, window.log, depth),
        *([(m.id, dict(m.fit.fixed)) for m in methods], analysis.cutoff, state.test.scale),
    )


class _Painter:
    """It may use nothing that depends on the null's value, but for the window and the depth."""

    def __init__(
        self, analysis: Analysis, methods: list[Method], window: Window, depth: float
    ) -> None:
        self.analysis, self.methods, self.lead = analysis, methods, methods[-1]
        self.window, self.depth, self.parameter = window, depth, window.parameter
        self.scale = analysis.state.test.scale
        self.tables = {m.id: curves.curve(analysis, m, window) for m in methods}
        stops = cutoff_stops(analysis.cutoff, analysis.df, 0.98 * self.depth)
        self.cut = Cut(stops, height_on(self.scale, self.lead, stops.drops))
        self.drop = self.cut.follow(stops.drops, analysis.drop)
        self.alpha = self.cut.follow(stops.alphas, analysis.alpha)

    def backdrop(self) -> Backdrop:
        # Plotly draws no subplot that has no trace, and the bars are marks.
        lines = [build.line([], [], style.GUIDE, yaxis="y2")]
        drawn: list[Mark] = []
        for method in self.methods:
            table = self.tables[method.id]
            y = height_on(self.scale, method, np.minimum(table.fall, 20 * self.depth))
            lines.append(build.line(table.x, y, method.style, method.label))
        names = self._bars(drawn)
        figure = build.stacked(
            lines,
            build.axis(
                text.described(self.parameter.symbol, self.parameter.meaning),
                self._across(),
                log=self.window.log,
            ),
            build.axis(_TITLES[self.scale], self._up()),
            build.named_axis(names, range=[len(names) - 0.4, -0.9]),
            share=0.03 + 0.062 * len(names),
        )
        analysis, cut = self.analysis, self.cut
        at = float(height_on(self.scale, self.lead, analysis.drop))
        return Backdrop(
            figure,
            drawn,
            cut,
            Variable(at, "the height of the cut-off", stops=cut.heights),
            Handle(y=CUT, style=style.THRESHOLD, label=self._cut_label()),
            self.drop,
            self.alpha,
            cut.follow(np.log(cut.stops.alphas), math.log(analysis.alpha)),
        )

    def _across(self) -> tuple[float, float]:
        return build.padded(self.window.limits, by=0.015, log=self.window.log)

    def _up(self) -> tuple[float, float]:
        if self.scale == "ratio":
            return 0, 1.12
        tops = [float(height_on(self.scale, m, 0.0)) for m in self.methods]
        tops = [top for top in tops if math.isfinite(top)]
        low, high = min(tops) - self.depth, max(tops)
        return low, high + 0.12 * (high - low)

    def _cut_label(self) -> Text:
        given_as = self.analysis.cutoff.given_as
        label: Text = ["drop ", Number(self.drop, digits=3)]
        if given_as == "ratio" or (given_as == "level" and self.scale == "ratio"):
            label = [Number(-self.drop, "from_log", 3), " of the maximum"]
        if given_as == "level":
            return [label, " (", Number(1 - self.alpha, "percent", 3), ")"]
        return label

    def _bars(self, drawn: list[Mark]) -> list[str]:
        """Add each method's crossings and bar, and return the bars' names."""
        names: list[str] = []
        for method in self.methods:
            assert method.interval
            line: Value = Var(CUT)
            if self.scale == "log" and method.fit.log_likelihood != self.lead.fit.log_likelihood:
                line = Var(CUT) + (method.fit.log_likelihood - self.lead.fit.log_likelihood)
                drawn.append(marks.hline(line, style.THRESHOLD.but(colour=method.style.colour)))
            bars = self._read_off(method)
            at = self.cut.follow(bars.crossings, _crossings(method.interval))
            guide = method.style.but(width=1, dash="dot", opacity=0.6)
            drawn.append(marks.segments(at, line, at, -math.inf, guide))
            drawn.append(marks.points(at, line, method.style.but(size=8)))
            drawn += self._bar(len(names), bars, method.interval, method.style)
            names.append(method.label.split()[0])
        exact, law = self.lead.exact_interval, curves.inner_law(self.lead, self.window)
        if exact and law and not math.isclose(exact.drop, self.analysis.drop, rel_tol=1e-6):
            drawn += self._bar(len(names), self._read_off(self.lead, law), exact, style.EXACT)
            names.append("exact")
        return names

    def _read_off(self, method: Method, exact: Law | None = None) -> curves.Bars:
        """The interval at each stop of the cut-off, by χ² or by an exact law."""
        stops, p = self.cut.stops, self.parameter
        drops = curves.exact_drops(exact, stops.alphas) if exact else stops.drops
        return curves.bars(self.tables[method.id], drops, (p.low, p.high))

    def _bar(self, row: int, bars: curves.Bars, found: Interval, look: Style) -> list[Mark]:
        lows, highs = np.reshape(found.pieces, (-1, 2)).T
        low, high = self.cut.follow(bars.low, lows), self.cut.follow(bars.high, highs)
        return [marks.spans(low, row, high, row, look.but(dash="solid", width=4), axes="xy2")]


def _crossings(found: Interval) -> Array:
    ends = np.array(found.pieces, dtype=float).ravel()
    if ends.size:
        ends[[0, -1]] = np.where(
            [found.low_status == Status.CONVERGED, found.high_status == Status.CONVERGED],
            ends[[0, -1]],
            np.nan,
        )
    return ends
