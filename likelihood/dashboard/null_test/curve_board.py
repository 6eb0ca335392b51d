"""The picture for a null of one parameter: curves, the cut-off, and interval bars beneath."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import (
    Board,
    Handle,
    Lookup,
    Mark,
    Number,
    Panel,
    Style,
    Text,
    Value,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.null_controls import null_symbol
from likelihood.dashboard.null_test import curves, strip, traces, verdict
from likelihood.dashboard.null_test.methods import Method
from likelihood.dashboard.null_test.settings import Scale
from likelihood.dashboard.null_test.stops import CutoffStops, cutoff_stops
from likelihood.inference.fit import Status
from likelihood.inference.intervals import Interval
from likelihood.model import Array, Law

NULL, CUT = "null", "cut"
_TITLES = {
    "log": "log-likelihood ℓ",
    "relative": "log-likelihood − maximum",
    "ratio": "relative likelihood",
}


def _height(scale: Scale, method: Method, fall: Array | float) -> Array:
    """Where on the chart a curve is when it is `fall` below its maximum."""
    if scale == "ratio":
        return np.exp(-np.asarray(fall))
    return (method.fit.log_likelihood if scale == "log" else 0) - np.minimum(fall, 1e4)


@dataclass(frozen=True, eq=False)
class _Cut:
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


class CurveBoard:
    """`methods` are in order of trust, and the last one gives the verdict."""

    def __init__(self, analysis: Analysis, methods: list[Method], found: verdict.Ruling) -> None:
        self.analysis, self.methods, self.lead, self.found = analysis, methods, methods[-1], found
        self.parameter = analysis.tested[0]
        self.null = analysis.null[self.parameter.name]
        self.scale = analysis.state.test.scale
        self.depth = curves.depth(analysis, self.lead)
        self.window = curves.window(analysis, methods)
        self.tables = {m.id: curves.curve(analysis, m, self.window) for m in methods}
        self.stops = self.tables[self.lead.id].stops
        stops = cutoff_stops(analysis.cutoff, analysis.df, 0.98 * self.depth)
        self.cut = _Cut(stops, _height(self.scale, self.lead, stops.drops))
        self.drop = self.cut.follow(stops.drops, analysis.drop)
        self.alpha = self.cut.follow(stops.alphas, analysis.alpha)

    def changes(self, moved: Mapping[str, float]) -> dict[str, float]:
        """The settings that a release asks for."""
        made = self.cut.changes(moved[CUT]) if CUT in moved else {}
        if NULL in moved:
            made[f"question.values.{self.parameter.name}"] = moved[NULL]
        return made

    def board(self) -> Board:
        analysis, symbol = self.analysis, self.parameter.symbol
        values, thetas = curves.null_fits(analysis, self.lead, self.window)
        data = strip.Strip(analysis, self.lead, thetas, [(Var(NULL), values)])
        wide = 7 if analysis.dataset.kind == "curve" else 8
        side = [data.panel(12 - wide, 380)]
        if traces.wanted(analysis):
            wide, side = 7, [data.panel(5, 200), traces.panel(analysis, 5, 240)]
        cut_height = float(_height(self.scale, self.lead, analysis.drop))
        return Board(
            [self._panel(wide, len(side)), *side],
            [verdict.readout(analysis, self.methods, self.found, self._moving(data))],
            {
                NULL: Variable(
                    min(self.null, 1e308), f"the null value of {symbol}", stops=self.stops
                ),
                CUT: Variable(cut_height, "the height of the cut-off", stops=self.cut.heights),
            },
        )

    def _at_null(self, table: Array, rest: Array | float) -> Lookup:
        return Lookup(table, (Var(NULL), self.stops), how="nearest", rest=rest)

    def _null_value(self) -> Number:
        value = Var(NULL) if math.isfinite(self.null) else self._at_null(self.stops, self.null)
        return Number(value, digits=12)

    def _moving(self, data: strip.Strip) -> verdict.Moving:
        analysis, table, found = self.analysis, self.tables[self.lead.id], self.found
        statistic = data.with_dots(self._at_null(2 * table.fall_at_stops, found.statistic))
        law = curves.inner_law(self.lead, self.window)
        special: Value = 0.0
        if law and not law.pivotal:
            logs = curves.log_p_at_stops(analysis, self.lead, table, self.parameter.name)
            log_p = self._at_null(logs, verdict.logged(found.p_value))
        else:
            log_p = verdict.log_p_of(statistic, law, analysis.df, found)
            special = self._at_null(
                np.isin(self.stops, self.parameter.boundaries).astype(float), 0.0
            )
        return verdict.Moving(
            [f"{self.parameter.symbol} = ", self._null_value()],
            statistic,
            log_p,
            self.drop,
            self.alpha,
            self.cut.follow(np.log(self.cut.stops.alphas), math.log(analysis.alpha)),
            special,
        )

    def _panel(self, width: int, rows: int) -> Panel:
        # Plotly draws no subplot that has no trace, and the bars are marks.
        lines = [build.line([], [], style.GUIDE, yaxis="y2")]
        drawn: list[Mark] = []
        for method in self.methods:
            table = self.tables[method.id]
            y = _height(self.scale, method, np.minimum(table.fall, 20 * self.depth))
            lines.append(build.line(table.x, y, method.style, method.label))
        names = self._bars(drawn)
        drawn += self._null_marks()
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
        off_chart = self.null not in self.window
        handles = [
            Handle(
                x=NULL,
                label=[f"{null_symbol(self.parameter)} = ", self._null_value()],
                anywhere=off_chart,
            ),
            Handle(y=CUT, style=style.THRESHOLD, label=self._cut_label()),
        ]
        height = 380 if rows == 1 else 470
        return Panel(
            figure,
            self._alt(),
            title="Type a null value, or press the chart to place it"
            if off_chart
            else "Drag the null line or the cut-off",
            marks=drawn,
            handles=handles,
            width=width,
            rows=rows,
            height=height,
        )

    def _across(self) -> tuple[float, float]:
        return build.padded(self.window.limits, by=0.015, log=self.window.log)

    def _up(self) -> tuple[float, float]:
        if self.scale == "ratio":
            return 0, 1.12
        tops = [float(_height(self.scale, m, 0.0)) for m in self.methods]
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

        def read() -> curves.Bars:
            drops = curves.exact_drops(exact, stops.alphas) if exact else stops.drops
            return curves.bars(self.tables[method.id], drops, (p.low, p.high))

        parts = p.name, method.fit.fixed, self.window.limits, stops.drops, bool(exact)
        return self.analysis.remember(read, "bars", *parts)

    def _bar(self, row: int, bars: curves.Bars, found: Interval, look: Style) -> list[Mark]:
        lows, highs = np.reshape(found.pieces, (-1, 2)).T
        low, high = self.cut.follow(bars.low, lows), self.cut.follow(bars.high, highs)
        return [marks.spans(low, row, high, row, look.but(dash="solid", width=4), axes="xy2")]

    def _null_marks(self) -> list[Mark]:
        made = [marks.vline(Var(NULL), style.NULL, axes="xy2")]
        for method in self.methods:
            y = self._at_null(
                _height(self.scale, method, self.tables[method.id].fall_at_stops),
                _height(self.scale, method, method.test.statistic / 2),
            )
            made.append(marks.points(Var(NULL), y, method.style.but(symbol="circle-open", size=11)))
        if self.null not in self.window:
            said = f"{null_symbol(self.parameter)} = {text.given(self.null)} is off the chart"
            said = f"← {said}" if self.null < self.window.limits[0] else f"{said} →"
            still = self._at_null(np.zeros(len(self.stops)), 1.0)
            top = float(_height(self.scale, self.lead, 0.2))
            made.append(marks.label(self.window.clip(self.null), top, said, style.NULL, when=still))
        return made

    def _alt(self) -> str:
        symbol, lead = self.parameter.symbol, self.lead
        peak = text.number(lead.fit.estimate[self.parameter.name], scale=self.window.width)
        intervals = "; ".join(
            f"{m.label}, {text.pieces(m.interval.pieces)}" for m in self.methods if m.interval
        )
        return (
            f"The log-likelihood peaks at {symbol} = {peak}. Intervals for {symbol}: {intervals}."
        )


def _crossings(found: Interval) -> Array:
    ends = np.array(found.pieces, dtype=float).ravel()
    if ends.size:
        ends[[0, -1]] = np.where(
            [found.low_status == Status.CONVERGED, found.high_status == Status.CONVERGED],
            ends[[0, -1]],
            np.nan,
        )
    return ends
