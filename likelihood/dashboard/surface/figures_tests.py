"""Three ways to measure the gap between the null and the top: a height, a width and a slope."""

from typing import NamedTuple

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Handle,
    Live,
    Lookup,
    Mark,
    Number,
    Panel,
    Readout,
    Style,
    Text,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.surface import figures_base as base
from likelihood.dashboard.surface.three_tests import ThreeTests
from likelihood.dashboard.tables import Cell
from likelihood.inference.wald import Scale, Score, Wald
from likelihood.model import Array

COLUMNS = ("Test", "Statistic", "χ² p", "Interval")
TERMS = {
    "Statistic": "Each is compared with χ² on 1 degree of freedom. With many data they agree.",
    "χ² p": "The large-sample p-value. The first page gives the exact one, where there is one.",
    "Interval": "The null values that the test would not reject.",
}
_NULL = Var("null")
_NULL_LINE = style.NULL.but(width=1)


class Measure(NamedTuple):
    """One test as it is drawn."""

    name: str
    statistic: float
    live: Live
    mark: Mark


def rows(tests: ThreeTests) -> tuple[list[list[Cell]], list[Style]]:
    """The table's rows, and the style of each."""

    def p_value(value: float) -> Cell:
        return text.p_value(value) if tests.is_regular else "not valid"

    def cells(result: Wald | Score | str) -> list[Cell]:
        if isinstance(result, str):
            return [None, None]
        return [result.statistic, p_value(result.p_value)]

    ratio, found = tests.ratio, text.pieces(tests.interval.pieces)
    made: list[list[Cell]] = [
        ["Likelihood ratio", ratio.statistic, p_value(ratio.effective_chi2_p_value), found]
    ]
    scales: list[Scale] = ["linear", tests.parameter.scale] if tests.can_rescale else ["linear"]
    for scale in scales:
        width = tests.wald(scale)
        ends = text.interval(width.low, width.high) if isinstance(width, Wald) else None
        made.append([f"Wald, on {tests.symbol(scale)}", *cells(width), ends])
    made.append(["Score", *cells(tests.score), ""])
    return made, [style.PROFILE, *[style.WALD] * len(scales), style.SCORE]


def board(tests: ThreeTests) -> Board:
    x = tests.there(tests.profile.x)
    x, heights = x[np.isfinite(x)], tests.profile.heights[np.isfinite(x)]
    null, top = float(tests.there(tests.null)), float(tests.there(tests.estimate))
    width = tests.wald(tests.scale)
    ends = tests.there([width.low, width.high]) if isinstance(width, Wald) else []
    limits = build.padded(x, ends, by=0.02)
    in_view = limits[0] <= null <= limits[1]

    fall = base.along(x, heights, tests.parameter, _NULL, -tests.ratio.statistic / 2)
    height = marks.spans(_NULL, fall, _NULL, 0, style.PROFILE, "height: LR")
    measures = [Measure("LR", tests.ratio.statistic, -2 * fall, height)]
    traces = [
        build.line(limits, [0, 0], style.GUIDE),
        build.line(limits, [-tests.drop] * 2, style.THRESHOLD, base.cut_off(tests.drop)),
        build.line(x, base.visible(heights), style.PROFILE, "profile"),
        build.points(top, 0, style.MLE),
    ]
    if isinstance(width, Wald):
        grid = np.linspace(*limits, 161)
        parabola = -0.5 * ((grid - top) / width.standard_error) ** 2
        traces.insert(2, build.line(grid, parabola, style.WALD, "Wald's parabola"))
        measures.append(_width(width, top))
    deepest = max(measure.statistic for measure in measures) / 2 if in_view else 0
    depth = max(next((d for d in (3, 5, 8, 12, 20) if d > 1.1 * deepest), 30), 1.5 * tests.drop)
    if isinstance(tests.score, Score):
        measures.append(_slope(tests, tests.score, x, heights, fall))

    bars, title = _bars(tests), tests.symbol(tests.scale)
    figure = build.stacked(
        traces,
        build.axis(title, limits),
        build.axis("ℓ − maximum", (-depth, 0.16 * depth)),
        build.axis("", (len(bars) - 0.6, -0.9), visible=False),
        share=0.08 * len(bars) + 0.04,
    )
    verdict = _verdict(tests, measures, x)
    drawn = [measure.mark for measure in measures if in_view]
    panel = Panel(
        figure,
        verdict.text,
        title="Drag the null",
        marks=[*drawn, *bars, marks.vline(_NULL, _NULL_LINE, axes="xy2")],
        handles=[Handle("null", label="null", style=_NULL_LINE, anywhere=True)],
        height=380,
    )
    variable = Variable(null, f"the null value of {title}", x[0], x[-1])
    return Board([panel], [verdict, _remarks(tests, in_view)], {"null": variable})


def _width(found: Wald, top: float) -> Measure:
    z = (_NULL - top) * (1 / found.standard_error)
    level = -0.5 * z * z
    mark = marks.spans(_NULL, level, top, level, style.WALD, "width: Wald")
    return Measure("Wald", found.statistic, z * z, mark)


def _slope(tests: ThreeTests, found: Score, x: Array, heights: Array, fall: Live) -> Measure:
    p, null, reach = tests.parameter, tests.null, 0.11 * (x[-1] - x[0])
    stretch = 1.0 if tests.scale == "linear" else 1 / (null - p.low) + 1 / (p.high - null)
    with np.errstate(all="ignore"):
        slope = Lookup(np.gradient(heights, x), (_NULL, x), rest=found.slope / stretch)
    ends = _NULL - reach, fall - slope * reach, _NULL + reach, fall + slope * reach
    tangent = marks.segments(*ends, style.SCORE.but(dash="solid", width=3), "slope: score")
    grid, statistics = tests.there(tests.scores[0]), tests.scores[1]
    known = np.isfinite(grid)
    live = Lookup(statistics[known], (_NULL, grid[known]), how="cubic").at_least(0.0)
    return Measure("score", found.statistic, live, tangent)


def _verdict(tests: ThreeTests, measures: list[Measure], x: Array) -> Readout:
    p, scale = tests.parameter, tests.window.width
    value = _NULL if tests.scale == "linear" else Lookup(p.bound(x), (_NULL, x), how="cubic")
    rule = f". By χ², a statistic above {text.number(2 * tests.drop)} rejects it."
    if not tests.is_regular:
        rule = ". The usual χ² does not hold for this null: the first page says what does."
    exact = ", ".join(f"{m.name} = {text.number(m.statistic)}" for m in measures)
    live: list[Text] = [
        [", " * bool(index) + f"{m.name} ≈ ", Number(m.live, digits=3)]
        for index, m in enumerate(measures)
    ]
    return Readout(
        f"For {p.symbol} = {text.number(tests.null, scale=scale)}: {exact}{rule}",
        [f"For {p.symbol} = ", Number(value, scale=scale), ": ", live, rule],
        verdict=True,
    )


def _bars(tests: ThreeTests) -> list[Mark]:
    """The intervals, aligned beneath the curves."""
    found = [("likelihood", style.PROFILE, tests.interval.pieces)]
    if isinstance(width := tests.wald(tests.scale), Wald):
        found.append(("Wald", style.WALD, ((width.low, width.high),)))
    bars = []
    for row, (name, look, pieces) in enumerate(found):
        low, high = tests.there(np.array(pieces, dtype=float).reshape(-1, 2).T)
        label = f"{name}: {text.pieces(pieces)}"
        bars.append(marks.spans(low, row, high, row, look, label, axes="xy2"))
    return bars


def _remarks(tests: ThreeTests, in_view: bool) -> Readout:
    p, width = tests.parameter, tests.wald(tests.scale)
    said = [
        "LR is twice the fall from the top to the null. Wald squares the distance between them, in "
        "standard errors, and so trusts the parabola. The score test squares the slope at the null."
    ]
    if not in_view:
        said.append("The null is off the chart.")
    if len(tests.analysis.tested) > 1:
        said.append(f"Only {p.symbol} is tested here, with the other parameters profiled out.")
    if isinstance(width, str) and width == tests.score:
        said.append(f"There is no Wald test and no score test. {width}")
    else:
        given = (("Wald", width), ("score", tests.score))
        said += [f"There is no {name} test. {why}" for name, why in given if isinstance(why, str)]
    if isinstance(width, Wald) and not p.low <= width.low < width.high <= p.high:
        said.append(f"The Wald interval takes in values that {p.symbol} cannot have.")
    if isinstance(width, Wald) and tests.can_rescale:
        said.append("Change the scale: Wald's answer changes, and the likelihood's does not.")
    return Readout(" ".join(said), quiet=True, place="below")
