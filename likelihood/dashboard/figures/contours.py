"""The filled contour of two parameters, with its confidence regions, the MLE and the null."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from likelihood.dashboard import text
from likelihood.dashboard.chart import Figure, Lookup, Style, Var
from likelihood.dashboard.chart.values import Live
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.figures.observed import evenly
from likelihood.inference.landscape import Sheet, contours, without_edges
from likelihood.inference.window import Window
from likelihood.model import Array

ONE = Style(style.INK, width=1.5, fill=0.3)
"""The contour whose shadow on each axis is that parameter's interval."""
JOINT = Style(style.INK, "dot", width=2, fill=0.2)
_FILL = style.ORANGE
_KEY = {"orientation": "h", "itemclick": False, "itemdoubleclick": False, "traceorder": "reversed"}
_TERRACES = (8.0, 16.0, 32.0, 64.0, 128.0)


@dataclass(frozen=True)
class Region:
    drop: float
    style: Style
    label: str


def regions(one: float, joint: float, level: float | None = None) -> list[Region]:
    """The two confidence regions by their drops, outer first; only one if they are the same."""
    share = f"{text.percent(level)} " if level else ""
    if math.isclose(one, joint):
        return [Region(one, ONE, f"drop {text.number(one, 3)}")]
    return [
        Region(joint, JOINT, f"{share}for both (LR {text.decimals(2 * joint)})"),
        Region(one, ONE, f"{share}for one (LR {text.decimals(2 * one)})"),
    ]


def traces(table: Sheet, shown: Sequence[Region]) -> list[build.Trace]:
    """Terraces that deepen in colour towards the top, the regions, and the MLE. Worth caching."""
    outermost = max(region.drop for region in shown)
    terrace = Style(_FILL, width=0.7, fill=0.05)
    terraces = [Region(drop, terrace, "") for drop in _TERRACES[::-1] if drop > 1.3 * outermost]
    made = []
    for group, exact in ((terraces, False), (shown, True)):
        lines = contours(table, [region.drop for region in group], exact)
        for region, (x, y) in zip(group, lines, strict=True):
            made += _filled(table, region, x, y)
    at = [table.fit.estimate[window.parameter.name] for window in (table.across, table.up)]
    return [*made, spot(table, at[0], at[1], style.MLE, "MLE")]


def _filled(table: Sheet, region: Region, x: Array, y: Array) -> list[build.Trace]:
    """The regions lie too close together for labels beside them, so they are named in a key."""
    if not len(x):
        return []
    look, outline = region.style, without_edges(table, x, y)
    fill = {"fill": "toself", "fillcolor": style.tint(_FILL, look.fill)}
    key = {"name": text.plotly(region.label), "showlegend": bool(region.label)}
    if not region.label or np.array_equal(outline, y, equal_nan=True):
        return [build.line(x, y, look) | fill | key]
    return [build.line(x, y, look.but(width=0)) | fill, build.line(x, outline, look) | key]


def spot(table: Sheet, x: float, y: float, look: Style, label: str) -> build.Trace:
    """A point. One outside the window is put on its edge, with a label that says where it is."""
    away = [
        f"{window.parameter.symbol} = {text.number(value)}"
        for window, value in ((table.across, x), (table.up, y))
        if value not in window
    ]
    if away:
        look, label = look.but(symbol="circle-open"), f"{label}, off the chart: {', '.join(away)}"
    return build.points(table.across.clip(x), table.up.clip(y), look, label, cliponaxis=False)


def axis(window: Window) -> build.Axis:
    p = window.parameter
    return build.axis(text.described(p.symbol, p.meaning), window.limits, log=window.log)


def figure(table: Sheet, drawn: Sequence[build.Trace], key: bool = True) -> Figure:
    """The traces in the sheet's windows. Give its panel `hold=False`."""
    plain = {"showgrid": False}
    keyed = [{"showlegend": False} | trace for trace in drawn]
    x, y = axis(table.across) | plain, axis(table.up) | plain
    return build.figure(keyed, x, y, showlegend=key, legend=_KEY)


def inputs(table: Sheet, x: Var, y: Var) -> tuple[tuple[Live, ArrayLike], tuple[Live, ArrayLike]]:
    """What a `Lookup` of anything tabulated on the sheet is over."""
    if not table.slants:
        return (x, table.x), (y, table.y[0])
    if table.ratios:
        offset = y * Lookup(-np.log(table.centre), (x, table.x), how="cubic", log=True)
    else:
        offset = y - Lookup(table.centre, (x, table.x), how="cubic")
    return (x, table.x), (offset, table.offsets)


def thinned(
    table: Sheet, x: Var, y: Var, most: int
) -> tuple[dict[str, Array], list[tuple[Live, Array]]]:
    """The sheet's parameter values at up to `most` places a side, and what they are over."""
    some = evenly(np.arange(len(table.x)), most)
    thetas = {name: values[np.ix_(some, some)] for name, values in table.estimate.items()}
    return thetas, [(source, np.asarray(grid)[some]) for source, grid in inputs(table, x, y)]


def height(table: Sheet, x: Var, y: Var, rest: float | None = None) -> Live:
    """ℓ less its maximum, at a point that is being dragged. LR is −2 times it."""
    return Lookup(table.heights, *inputs(table, x, y), how="cubic", rest=rest).at_most(0.0)
