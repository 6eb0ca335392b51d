"""The null distribution, built up one sample at a time."""

import math
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Choice,
    Lookup,
    Mark,
    Panel,
    Readout,
    Scrubber,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.simulate import bins, wording
from likelihood.dashboard.simulate.figures_histogram import law_curve, observed_line, split_bars
from likelihood.inference.simulation.empirical import error_rate
from likelihood.inference.simulation.methods import Method, Scenario
from likelihood.inference.simulation.traces import Traces
from likelihood.lazy import lazy
from likelihood.model import Array, Law

FOLLOWED = 10
"""How many samples are shown singly, each with its curve."""

_DRAWN = Var("drawn")
_HEIGHT = 390
_KEPT = style.DATA.but(size=10)
_REJECTED = style.REJECTED.but(size=11)


@dataclass(frozen=True, eq=False)
class Distribution:
    scenario: Scenario
    method: Method
    statistics: Array
    traces: Traces | None
    observed: float | None
    alpha: float

    @lazy
    def law(self) -> Law:
        return self.scenario.law(self.method)

    @lazy
    def critical(self) -> float:
        return self.scenario.critical(self.method, self.alpha)

    @lazy
    def p_values(self) -> Array:
        return p_values(self.law, self.statistics)

    @lazy
    def stops(self) -> list[int]:
        rounds = (lead * 10**power for power in range(1, 6) for lead in (2, 5, 10))
        total = len(self.statistics)
        return [*range(1, FOLLOWED + 1), *(stop for stop in rounds if stop < total), total]

    def at_each_stop(self, rows: list[Array] | list[float]) -> Lookup:
        return Lookup(np.array(rows), (_DRAWN, self.stops), how="nearest")


def p_values(law: Law, statistics: Array) -> Array:
    known = ~np.isnan(statistics)
    found = np.full(statistics.shape, np.nan)
    found[known] = np.minimum(law.tail(statistics[known]), 1)
    return found


def board(shown: Distribution, drawn: int) -> Board:
    stops = shown.stops
    drawn = min(stops, key=lambda stop: abs(stop - drawn)) if drawn else stops[-1]
    findings = [_finding(shown, stop) for stop in stops]
    finding = findings[stops.index(drawn)]
    width = 4 if shown.traces else 6
    panels = [_statistics(shown, finding, width), _p_values(shown, width)]
    return Board(
        [_curves(shown, shown.traces), *panels] if shown.traces else panels,
        [Readout(finding, Choice(_DRAWN, stops[1:], findings), verdict=True)],
        {"drawn": Variable(drawn, "the number of samples drawn", stops=stops)},
        [Scrubber("drawn", Choice(_DRAWN, stops[1:], [_drawn(stop) for stop in stops]), log=True)],
    )


def _drawn(count: int) -> str:
    return f"{text.count(count, 'sample')} drawn"


def _finding(shown: Distribution, count: int) -> str:
    name, null = wording.statistic_name(shown.method), wording.null_words(shown.scenario)
    rate = error_rate(shown.statistics[:count], shown.critical)
    if count <= FOLLOWED:
        statistic, p = shown.statistics[count - 1], shown.p_values[count - 1]
        said = f"has {name} = {text.number(statistic, 3)} and p = {text.p_value(p, 2)}, so it "
        said += "wrongly rejects" if statistic >= shown.critical else "does not reject"
        said = "gives no answer about" if math.isnan(statistic) else said
        return f"Sample {count} {said} the true null {null}. Errors so far: {rate.hits} of {count}."
    judged = {1: "more often than", -1: "less often than", 0: "within chance of"}
    return (
        f"With {null} made true, {wording.share(rate.value)} of {count:,} simulated samples "
        f"reject it{' or give no answer' if rate.failures else ''}: "
        f"{judged[wording.standing(rate, shown.alpha)]} the {text.percent(shown.alpha)} that the "
        f"{wording.lower(shown.method)} test promises."
    )


def _singles(shown: Distribution, x: Array, y: Array | float, always: bool = False) -> list[Mark]:
    """A dot for each of the first samples, from the moment that it is drawn."""
    x, y = np.broadcast_arrays(x, y)
    order, rejects = np.arange(FOLLOWED), shown.statistics[:FOLLOWED] >= shown.critical
    visible = [(order < stop) & (always or stop <= FOLLOWED) for stop in shown.stops]
    return [
        marks.points(shown.at_each_stop([np.where(v & which, x, np.nan) for v in visible]), y, look)
        for which, look in ((~rejects, _KEPT), (rejects, _REJECTED))
    ]


def _bars(shown: Distribution, values: Array, edges: Array) -> tuple[Lookup, Array]:
    """The histogram at each stop after the single samples, and the last of them."""
    rows = [100 * bins.shares(values[:stop], edges) * (stop > FOLLOWED) for stop in shown.stops]
    return shown.at_each_stop(rows), rows[-1]


def _curves(shown: Distribution, traces: Traces) -> Panel:
    symbol = shown.scenario.model.parameter(next(iter(shown.scenario.null))).symbol
    depth = 1.5 * shown.critical if shown.critical < math.inf else 6.0
    heights = np.maximum(-traces.statistics[shown.method] / 2, -10 * depth)
    look = wording.STYLES[shown.method]
    faint = look.but(width=1.2, opacity=0.55, dash="solid")
    latest = [min(stop, FOLLOWED) - 1 for stop in shown.stops]
    drawn = [
        marks.curve(traces.values[i], heights[i], faint, when=_DRAWN - i) for i in range(FOLLOWED)
    ]
    drawn += [
        marks.curve(
            shown.at_each_stop([traces.values[i] for i in latest]),
            shown.at_each_stop([heights[i] for i in latest]),
            look.but(width=3.5),
            when=FOLLOWED + 1 - _DRAWN,
        ),
        marks.hline(-shown.critical / 2, style.THRESHOLD, "cut-off"),
        marks.vline(traces.null, style.NULL, "null"),
        *_singles(
            shown, np.array(traces.null), np.maximum(-shown.statistics[:FOLLOWED] / 2, -depth), True
        ),
    ]
    x = build.axis(symbol, traces.limits)
    y = build.axis(f"−{wording.statistic_name(shown.method)}/2", (-1.04 * depth, 0.12 * depth))
    return Panel(
        build.figure([], x, y),
        "Each sample's curve peaks at its own estimate. It rejects the null where it has fallen "
        "below the cut-off by the time it reaches the null value.",
        title="The first ten samples' curves",
        marks=drawn,
        width=4,
        height=_HEIGHT,
    )


def _statistics(shown: Distribution, finding: str, width: int) -> Panel:
    edges = bins.statistic_edges(shown.statistics, shown.critical, shown.observed)
    heights, final = _bars(shown, shown.statistics, edges)
    x, y = law_curve(shown.law, edges)
    top = 1.2 * max(float(final[1:].max()), float(y[4:].max()), min(float(final[0]), 15.0), 1.0)
    rates = [error_rate(shown.statistics[:stop], shown.critical).value for stop in shown.stops]
    beyond = Choice(_DRAWN, shown.stops[1:], [f"{wording.share(rate)} beyond" for rate in rates])
    cut = " (first bar cut short)" if final[0] > top else ""
    many = _DRAWN - FOLLOWED
    drawn = [
        *split_bars(edges, heights, shown.critical, low_rejects=False),
        marks.label(
            (shown.critical + edges[-1]) / 2, 0.3 * top, beyond, _REJECTED, when=many, verdict=True
        ),
        marks.vline(shown.critical, style.THRESHOLD, f"cut-off {text.number(shown.critical, 3)}"),
        *observed_line(shown.observed, edges[-1]),
        *_singles(shown, np.minimum(shown.statistics[:FOLLOWED], edges[-1]), 0.04 * top),
    ]
    return Panel(
        build.figure(
            [build.line(x, y, style.REFERENCE, shown.law.name)],
            build.axis(wording.statistic_name(shown.method), (0, 1.02 * edges[-1])),
            build.axis(f"% of samples{cut}", (0, top)),
        ),
        finding,
        title="Their statistics",
        marks=drawn,
        width=width,
        height=_HEIGHT,
    )


def _p_values(shown: Distribution, width: int) -> Panel:
    edges = np.linspace(0, 1, 21)
    heights, final = _bars(shown, shown.p_values, edges)
    top = 1.25 * max(float(final.max()), 8.0)
    drawn = [
        *split_bars(edges, heights, shown.alpha, low_rejects=True),
        marks.hline(5.0, style.REFERENCE, "flat, if the test is right"),
        marks.vline(shown.alpha, style.THRESHOLD, f"α = {text.number(shown.alpha, 3)}"),
        *_singles(shown, shown.p_values[:FOLLOWED], 0.04 * top),
    ]
    if shown.scenario.has_reference and shown.observed is not None and shown.observed >= 0:
        p = float(p_values(shown.law, np.array([shown.observed]))[0])
        label = f"your {'exact' if shown.method == 'exact' else 'χ²'} p {text.p_value(p, 3)}"
        drawn.append(marks.vline(p, style.POINT, label, verdict=True))
    return Panel(
        build.figure(
            [], build.axis("p-value", (-0.02, 1.02)), build.axis("% of samples", (0, top))
        ),
        "The p-value changes from sample to sample, while α is one line drawn beforehand.",
        title="Their p-values: p varies, α does not",
        marks=drawn,
        width=width,
        height=_HEIGHT,
    )
