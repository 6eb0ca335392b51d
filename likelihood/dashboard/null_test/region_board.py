"""The picture for a null of several parameters: their confidence regions, and the null point."""

import math
from collections.abc import Mapping

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Board, Handle, Number, Panel, Text, Var, Variable
from likelihood.dashboard.figures import contours, style
from likelihood.dashboard.null_test import reference, strip, verdict
from likelihood.dashboard.null_test.methods import Method, equations
from likelihood.inference.landscape import Sheet, sheet
from likelihood.inference.references import reference_law
from likelihood.inference.window import Window

_NAMES = ("across", "up")


class RegionBoard:
    def __init__(self, analysis: Analysis, methods: list[Method], found: verdict.Ruling) -> None:
        self.analysis, self.methods, self.lead, self.found = analysis, methods, methods[-1], found

    def changes(self, moved: Mapping[str, float]) -> dict[str, float]:
        """The settings that a release asks for."""
        pairs = zip(_NAMES, self.analysis.tested, strict=False)
        return {f"question.values.{p.name}": moved[name] for name, p in pairs if name in moved}

    def board(self) -> Board:
        analysis = self.analysis
        if len(analysis.tested) > 2:
            # No chart holds a region of three dimensions, so the statistic stands for it.
            return Board(
                [
                    strip.Strip(analysis, self.lead).panel(7, 400),
                    reference.panel(analysis, self.lead, width=5, height=400),
                ],
                [verdict.readout(analysis, self.methods, self.found)],
            )
        table = self._sheet()
        x, y = map(Var, _NAMES)
        data = strip.Strip(analysis, self.lead, *contours.thinned(table, x, y, 10))
        variables = {
            name: Variable(
                min(analysis.null[w.parameter.name], 1e308),
                f"the null value of {w.parameter.symbol}",
                *w.limits,
            )
            for name, w in zip(_NAMES, (table.across, table.up), strict=True)
        }
        return Board(
            [self._panel(table), data.panel(5, 400)],
            [verdict.readout(analysis, self.methods, self.found, self._moving(table, data))],
            variables,
        )

    def _sheet(self) -> Sheet:
        analysis, windows = self.analysis, []
        for p in analysis.tested:
            core = analysis.span(p.name, max(4.0, math.ceil(1.2 * analysis.drop)))
            windows.append(Window(p, core, core).taking_in([analysis.null[p.name]]))
        across, up = windows
        return analysis.remember(
            lambda: sheet(analysis.fit, across, up), "null sheet", _described(across, up)
        )

    def _panel(self, table: Sheet) -> Panel:
        analysis, cutoff = self.analysis, self.analysis.cutoff
        regions = contours.regions(cutoff.drop_at(1), analysis.drop, cutoff.stated_level)
        drawn = analysis.remember(
            lambda: contours.traces(table, regions),
            *("null regions", _described(table.across, table.up), cutoff),
        )
        x, y = analysis.null.values()
        if x not in table.across or y not in table.up:
            drawn = [*drawn, contours.spot(table, x, y, style.NULL, "null")]
        where = "outside" if self.found.statistic > 2 * analysis.drop else "inside"
        peak = " and ".join(
            f"{w.parameter.symbol} = "
            + text.number(analysis.fit.estimate[w.parameter.name], scale=w.width)
            for w in (table.across, table.up)
        )
        return Panel(
            contours.figure(table, drawn),
            f"The likelihood peaks at {peak}. The null, "
            f"{equations(analysis.model, analysis.null)}, lies {where} the region for both.",
            handles=[Handle(*_NAMES, label="null", anywhere=True)],
            title="Drag the null point",
            width=7,
            height=400,
            hold=False,
        )

    def _moving(self, table: Sheet, data: strip.Strip) -> verdict.Moving:
        analysis, found = self.analysis, self.found
        x, y = map(Var, _NAMES)
        statistic = data.with_dots(-2 * contours.height(table, x, y, -found.statistic / 2))
        inner = {w.parameter.name: sum(w.core) / 2 for w in (table.across, table.up)}
        law = reference_law(analysis.model, inner, analysis.fixed)[0]
        claim: Text = [
            f"The joint null {table.across.parameter.symbol} = ",
            Number(x, scale=table.across.width),
            f" and {table.up.parameter.symbol} = ",
            Number(y, scale=table.up.width),
        ]
        log_p = verdict.log_p_of(statistic, law, analysis.df, found)
        return verdict.Moving(
            claim, statistic, log_p, analysis.drop, analysis.alpha, math.log(analysis.alpha)
        )


def _described(*windows: Window) -> list[object]:
    return [(w.parameter.name, w.core, w.limits) for w in windows]
