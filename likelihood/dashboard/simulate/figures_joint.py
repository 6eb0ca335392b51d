"""One null or two: the nulls that the data reject, and the samples that reject the null."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Choice,
    Handle,
    Lookup,
    Number,
    Panel,
    Readout,
    Style,
    Text,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, contours, style
from likelihood.dashboard.simulate import bins, wording
from likelihood.inference.landscape import Ridge, Sheet, contour
from likelihood.inference.simulation.joint import Joint, three_tests
from likelihood.inference.simulation.methods import Scenario
from likelihood.model import Array, Mask

KEYS = ("first", "second")
"""The board's names for the two null values."""

_BANDS = Style(style.BLUE, width=1, fill=0.13), Style(style.GREEN, width=1, fill=0.13)
_MOST_DOTS = 700
_SMALL = 205


@dataclass(frozen=True, eq=False)
class Plane:
    """What the real data say of every pair of null values."""

    sheet: Sheet
    ridges: Sequence[Ridge]
    pieces: Sequence[Sequence[tuple[float, float]]]
    """Each parameter's own interval."""
    statistics: Array
    """Of the three tests, at the null."""


def board(
    scenario: Scenario, plane: Plane, study: Joint, critical: Array, movable: bool, hidden: bool
) -> Board:
    windows, null = (plane.sheet.across, plane.sheet.up), list(scenario.null.values())
    symbols = [window.parameter.symbol for window in windows]
    estimate = [plane.sheet.fit.estimate[name] for name in scenario.null]
    names = [wording.null_words(each) for each in three_tests(scenario)]
    finding, live = _finding(names, plane.statistics, critical), _live(plane, symbols, critical)
    if not all(each.has_reference for each in three_tests(scenario)):
        finding = live = (
            f"χ² cut-offs are not valid for {names[2]}, so these regions give no verdict: the "
            "small charts show how often they err. The Bootstrap view has a valid test."
        )
    first, second, joint = study.rejections(critical).T
    events = {
        f"Reject {names[0]}": first,
        f"Reject {names[1]}": second,
        "Reject the pair": joint,
        "Both, not the pair": first & second & ~joint,
    }
    limits = _limits(study.estimates, null, estimate)
    axes = [build.axis(wording.hat(symbols[i]), limits[i], nticks=4) for i in (0, 1)]
    clouds = [
        _cloud(title, study.estimates, which, axes, estimate, hidden)
        for title, which in events.items()
    ]
    movable = movable and all(value in window for value, window in zip(null, windows, strict=True))
    variables = {
        key: Variable(value, f"the null value of {window.parameter.symbol}", *window.limits)
        for key, value, window in zip(KEYS, null, windows, strict=True)
    }
    return Board(
        [_nulls(plane, null, estimate, critical[2], finding, movable), *clouds],
        [Readout(finding, live if movable else "", verdict=True)],
        variables if movable else {},
    )


def _finding(names: list[str], statistics: Array, critical: Array) -> str:
    falls = statistics >= critical
    said = [
        f"{'cannot be tested' if np.isnan(s) else 'falls' if fell else 'stands'} "
        f"(LR {text.number(s, 3)} against {text.number(c, 3)})"
        for s, c, fell in zip(statistics, critical, falls, strict=True)
    ]
    odd = falls[0] == falls[1] != falls[2]
    return (
        f"By the χ² rule, tested alone, {names[0]} {said[0]} and {names[1]} {said[1]}. "
        f"{'Yet tested' if odd else 'Tested'} as one null, the pair {said[2]}."
    )


def _live(plane: Plane, symbols: list[str], critical: Array) -> Text:
    places, rest = [Var(key) for key in KEYS], -plane.statistics / 2
    heights = [
        *(
            Lookup(ridge.heights, (place, ridge.x), rest=height)
            for ridge, place, height in zip(plane.ridges, places, rest, strict=False)
        ),
        contours.height(plane.sheet, places[0], places[1], rest=rest[2]),
    ]
    said: list[Text] = [
        [
            Choice(-2 * height, [cut], ["stands", "falls"]),
            " (LR ", Number(-2 * height, digits=3), f" against {text.number(cut, 3)})",
        ]
        for height, cut in zip(heights, critical, strict=True)
    ]  # fmt: skip
    nulls: list[Text] = [
        [f"{symbol} = ", Number(at), " "] for symbol, at in zip(symbols, places, strict=True)
    ]
    return [
        "By the χ² rule, tested alone, ", nulls[0], said[0], " and ", nulls[1], said[1],
        ". Tested as one null, the pair ", said[2], ".",
    ]  # fmt: skip


def _nulls(
    plane: Plane, null: list[float], estimate: list[float], critical: float, alt: str, movable: bool
) -> Panel:
    sheet = plane.sheet
    across, up = (f"{window.parameter.symbol} alone stands" for window in (sheet.across, sheet.up))
    bands = [
        *(marks.boxes(a, -math.inf, b, math.inf, _BANDS[0], across) for a, b in plane.pieces[0]),
        *(marks.boxes(-math.inf, a, math.inf, b, _BANDS[1], up) for a, b in plane.pieces[1]),
    ]
    traces = [
        build.line(*contour(sheet, critical / 2), style.PROFILE, "the pair stands inside"),
        contours.spot(sheet, estimate[0], estimate[1], style.MLE, "estimate"),
    ]
    if not movable:
        traces.append(contours.spot(sheet, null[0], null[1], style.NULL, "null"))
    return Panel(
        contours.figure(sheet, traces, key=False),
        alt,
        title="Which nulls do the data reject?",
        marks=bands,
        handles=[Handle(*KEYS, label="null")] if movable else [],
        width=6,
        rows=2,
        height=2 * _SMALL + 30,
        hold=False,
    )


def _limits(estimates: Array, null: list[float], seen: list[float]) -> list[tuple[float, float]]:
    """The data's own estimate is taken in unless that would shrink the cloud to a speck."""
    ends = [bins.bulk(estimates[:, i], null[i], tail=0.001) for i in (0, 1)]
    if all(
        2 * low - high < at < 2 * high - low for (low, high), at in zip(ends, seen, strict=True)
    ):
        return [build.padded([*ends[i], seen[i]], by=0.04) for i in (0, 1)]
    return ends


def _cloud(
    title: str,
    estimates: Array,
    which: Mask,
    axes: list[build.Axis],
    seen: list[float],
    hidden: bool,
) -> Panel:
    kept, fallen = estimates[~which][:_MOST_DOTS], estimates[which][:_MOST_DOTS]
    # As marks each cloud is one path, where Plotly would make an element of every dot.
    dots = [
        marks.points(kept[:, 0], kept[:, 1], style.GUIDE.but(size=3, opacity=0.4)),
        marks.points(fallen[:, 0], fallen[:, 1], style.PROFILE.but(size=4, opacity=0.8)),
    ]
    share = wording.share(float(which.mean()))
    return Panel(
        build.figure([], *axes),
        f"{title}: {share} of the samples simulated with both nulls true.",
        title=title if hidden else f"{title}: {share}",
        marks=[*dots, marks.points(seen[0], seen[1], style.POINT.but(size=9), "data")],
        width=3,
        height=_SMALL,
    )


def rate_rows(scenario: Scenario, study: Joint, critical: Array) -> list[list[str]]:
    first, second, joint = study.rejections(critical).T
    names = [wording.null_words(each) for each in three_tests(scenario)]
    events = {
        f"{names[0]} is rejected": first,
        f"{names[1]} is rejected": second,
        "At least one of the two is rejected": first | second,
        "The joint null is rejected": joint,
        "Both single nulls are rejected, but not the joint one": first & second & ~joint,
        "The joint null is rejected, but neither single one": joint & ~first & ~second,
    }
    return [[event, wording.share(float(which.mean()))] for event, which in events.items()]
