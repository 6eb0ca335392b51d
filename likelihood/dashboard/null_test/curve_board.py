"""The picture for a null of one parameter: the null's line and verdict, on its backdrop."""

import math
from collections.abc import Mapping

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
    Value,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import style
from likelihood.dashboard.null_controls import null_symbol
from likelihood.dashboard.null_test import curves, strip, traces, verdict
from likelihood.dashboard.null_test.backdrop import CUT, backdrop, height_on
from likelihood.dashboard.null_test.methods import Method
from likelihood.model import Array

NULL = "null"


class CurveBoard:
    """`methods` are in order of trust, and the last one gives the verdict."""

    def __init__(self, analysis: Analysis, methods: list[Method], found: verdict.Ruling) -> None:
        self.analysis, self.methods, self.lead, self.found = analysis, methods, methods[-1], found
        self.parameter = analysis.tested[0]
        self.null = analysis.null[self.parameter.name]
        self.scale = analysis.state.test.scale
        self.window = curves.window(analysis, methods)
        self.tables = {m.id: curves.curve(analysis, m, self.window) for m in methods}
        self.stops = self.tables[self.lead.id].stops
        self.back = backdrop(analysis, methods, self.window)

    def changes(self, moved: Mapping[str, float]) -> dict[str, float]:
        """The settings that a release asks for."""
        made = self.back.cut.changes(moved[CUT]) if CUT in moved else {}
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
        return Board(
            [self._panel(wide, len(side)), *side],
            [verdict.readout(analysis, self.methods, self.found, self._moving(data))],
            {
                NULL: Variable(
                    min(self.null, 1e308), f"the null value of {symbol}", stops=self.stops
                ),
                CUT: self.back.variable,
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
            self.back.drop,
            self.back.alpha,
            self.back.log_alpha,
            special,
        )

    def _panel(self, width: int, rows: int) -> Panel:
        off_chart = self.null not in self.window
        handles = [
            Handle(
                x=NULL,
                label=[f"{null_symbol(self.parameter)} = ", self._null_value()],
                anywhere=off_chart,
            ),
            self.back.handle,
        ]
        height = 380 if rows == 1 else 470
        return Panel(
            self.back.figure,
            self._alt(),
            title="Type a null value, or press the chart to place it"
            if off_chart
            else "Drag the null line or the cut-off",
            marks=[*self.back.marks, *self._null_marks()],
            handles=handles,
            width=width,
            rows=rows,
            height=height,
        )

    def _null_marks(self) -> list[Mark]:
        made = [marks.vline(Var(NULL), style.NULL, axes="xy2")]
        for method in self.methods:
            y = self._at_null(
                height_on(self.scale, method, self.tables[method.id].fall_at_stops),
                height_on(self.scale, method, method.test.statistic / 2),
            )
            made.append(marks.points(Var(NULL), y, method.style.but(symbol="circle-open", size=11)))
        if self.null not in self.window:
            said = f"{null_symbol(self.parameter)} = {text.given(self.null)} is off the chart"
            said = f"← {said}" if self.null < self.window.limits[0] else f"{said} →"
            still = self._at_null(np.zeros(len(self.stops)), 1.0)
            top = float(height_on(self.scale, self.lead, 0.2))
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
