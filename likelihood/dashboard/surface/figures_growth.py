"""The surface tightening as observations are added."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Choice,
    Handle,
    Lookup,
    Mark,
    Panel,
    Readout,
    Scrubber,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, contours, style
from likelihood.dashboard.surface import figures_base as base
from likelihood.dashboard.surface.scene import Scene
from likelihood.inference import landscape
from likelihood.inference.fit import Fit
from likelihood.inference.growth import growing, simulated
from likelihood.inference.intervals import Interval, interval
from likelihood.inference.landscape import Ridge, affordable, ridge, sheet, without_edges
from likelihood.inference.window import Window, window
from likelihood.model import Array

SIMULATED_SIZE = 500
_SIZE = Var("size")
_GHOST = style.GUIDE.but(width=1.5)


@dataclass(frozen=True, eq=False)
class Stage:
    size: int
    estimate: Sequence[float]
    windows: Sequence[Window]
    interval: Interval
    profile: Ridge
    outlines: Sequence[tuple[Array, Array, Array]]
    """For each region: x, y, and y without what only follows the window's edge."""


def stages(scene: Scene, progress: Callable[[float], None]) -> list[Stage]:
    whole = simulated(scene.fit, SIMULATED_SIZE) if scene.settings.simulated else scene.fit
    # A nonlinear curve is searched anew at every point of a surface, and slowest with few data.
    searched = whole.k > len(scene.shown) and affordable(whole, len(scene.shown)) < 8000
    count, fewest = (4, min(whole.model.size // 4, 30)) if searched else (16, 1)
    made = []
    for fit in growing(whole, count, fewest):
        progress(math.log(fit.model.size + 1) / math.log(whole.model.size + 2))
        made.append(_stage(scene, fit))
    return made


def _stage(scene: Scene, fit: Fit) -> Stage:
    windows = [window(fit, p.name, scene.depth) for p in scene.shown]
    outlines = []
    if not scene.is_curve:
        table = sheet(fit, windows[0], windows[1], most=23 if scene.others else 27)
        lines = landscape.contours(table, [region.drop for region in base.regions(scene)])
        outlines = [(x, y, without_edges(table, x, y)) for x, y in lines]
    return Stage(
        fit.model.size,
        [fit.estimate[p.name] for p in scene.shown],
        windows,
        interval(fit, scene.shown[0].name, drop=scene.drop),
        ridge(fit, windows[0], most=41),
        outlines,
    )


def board(scene: Scene, found: Sequence[Stage]) -> Board:
    sizes, whole = _sizes(found), found[-1]
    now = int(np.abs(sizes - (scene.settings.size or sizes[len(sizes) // 3])).argmin())
    frames = [_frame(found, axis) for axis in range(len(scene.shown))]
    said = [_sentence(scene, stage, whole) for stage in found]
    panels = [_profile(scene, found, frames[0], said[now]), _funnel(scene, found, frames[0])]
    if not scene.is_curve:
        panels.insert(0, _surface(scene, found, frames, said[now]))
    note = "Grey is all the data. Four times the observations make an interval about half as wide"
    if scene.settings.simulated:
        note += (
            f". These are simulated with {scene.place(scene.fit.estimate)}, the fit to the data."
        )
    else:
        note += ", provided that those which come first are like the rest."
    counts = [f"n = {stage.size:,} of {whole.size:,}" for stage in found]
    cuts = sizes[1:].tolist()
    return Board(
        panels,
        [
            Readout(said[now], Choice(_SIZE, cuts, said), lead=True),
            Readout(note, quiet=True, place="below"),
        ],
        {"size": Variable(sizes[now], "the number of observations", stops=sizes)},
        [Scrubber("size", Choice(_SIZE, cuts, counts))],
    )


def _sizes(found: Sequence[Stage]) -> Array:
    return np.array([stage.size for stage in found], dtype=float)


def _each(found: Sequence[Stage], pick: Callable[[Stage], Array | float]) -> Lookup:
    """What `pick` gives for the stage that is shown."""
    rows = [np.atleast_1d(pick(stage)) for stage in found]
    table = np.full((len(rows), max(map(len, rows))), np.nan)
    for into, row in zip(table, rows, strict=True):
        into[: len(row)] = row
    return Lookup(table, (_SIZE, _sizes(found)), how="nearest")


def _profile(scene: Scene, found: Sequence[Stage], frame: Window, alt: str) -> Panel:
    whole = found[-1].profile
    traces = [
        build.line(frame.limits, [-scene.drop] * 2, style.THRESHOLD),
        build.line(whole.x, base.visible(whole.heights), _GHOST),
    ]
    x = _each(found, lambda stage: stage.profile.x)
    heights = _each(found, lambda stage: base.visible(stage.profile.heights))
    top = _each(found, lambda stage: stage.estimate[0])
    return Panel(
        build.figure(traces, contours.axis(frame), base.height_axis(scene)),
        alt,
        title="The curve sharpens" if scene.is_curve else "The profile sharpens",
        marks=[marks.curve(x, heights, style.PROFILE), marks.points(top, 0, style.MLE)],
        height=400 if scene.is_curve else 190,
        width=6,
    )


def _surface(scene: Scene, found: Sequence[Stage], frames: Sequence[Window], alt: str) -> Panel:
    def outline(index: int, part: int) -> Lookup:
        return _each(found, lambda stage: stage.outlines[index][part])

    drawn: list[Mark] = []
    for index, region in enumerate(base.regions(scene)):
        x, y, open_y = (outline(index, part) for part in range(3))
        drawn.append(marks.region(x, y, region.style.but(colour=style.ORANGE)))
        drawn.append(marks.curve(x, open_y, region.style, region.label))
    top = _each(found, lambda s: s.estimate[0]), _each(found, lambda s: s.estimate[1])
    drawn.append(marks.points(*top, style.MLE))
    if scene.settings.simulated:
        across, up = (scene.fit.estimate[p.name] for p in scene.shown)
        drawn.append(marks.points(across, up, style.TRUTH.but(symbol="circle-open"), "truth"))
    last_x, _, last_y = found[-1].outlines[0]
    figure = build.figure([build.line(last_x, last_y, _GHOST)], *map(contours.axis, frames))
    return Panel(
        figure, alt, title="The surface tightens", marks=drawn, height=408, width=6, rows=2
    )


def _frame(found: Sequence[Stage], axis: int) -> Window:
    """One window for every stage. The very first are too wide to set it."""
    whole = found[-1].windows[axis]
    total = found[-1].size
    windows = [s.windows[axis] for s in found if s.size >= min(total - 1, max(8, total / 40))]
    near = [w for w in windows if w.width <= 8 * whole.width]
    limits = min(w.core[0] for w in near), max(w.core[1] for w in near)
    return Window(whole.parameter, limits, limits)


def _funnel(scene: Scene, found: Sequence[Stage], frame: Window) -> Panel:
    sizes = _sizes(found)
    pieces = np.array([(stage.size, *piece) for stage in found for piece in stage.interval.pieces])
    size, low, high = pieces.reshape(-1, 3).T
    ticks: dict[str, Any] = {"tickvals": sizes} if sizes[-1] < 12 else {}
    estimates = [stage.estimate[0] for stage in found]
    drawn = [marks.spans(size, low, size, high, style.PROFILE.but(width=2))]
    if scene.settings.simulated:
        truth = scene.fit.estimate[frame.parameter.name]
        drawn.append(marks.hline(truth, style.TRUTH.but(width=1), "truth"))
    figure = build.figure(
        [build.points(sizes, estimates, style.MLE.but(symbol="circle", size=6))],
        build.axis("observations", build.padded(sizes, log=True), log=True, **ticks),
        build.axis(frame.parameter.symbol, frame.limits, log=frame.log),
    )
    first, last = (text.pieces(stage.interval.pieces) for stage in (found[0], found[-1]))
    return Panel(
        figure,
        f"The interval goes from {first} at n = {found[0].size:,} to {last} with all the data.",
        title=f"The interval for {frame.parameter.symbol} narrows",
        marks=drawn,
        handles=[Handle("size", style=style.POINT.but(width=1.5, size=10), anywhere=True)],
        height=400 if scene.is_curve else 190,
        width=6,
    )


def _sentence(scene: Scene, stage: Stage, whole: Stage) -> str:
    share = scene.analysis.cutoff.stated_level
    name = f"{text.percent(share)} interval" if share else "likelihood interval"
    which = f"all {whole.size:,}" if stage is whole else f"{stage.size:,} of the {whole.size:,}"
    said = (
        f"With {which} observations, the {name} for {scene.shown[0].symbol} is "
        f"{text.pieces(stage.interval.pieces)}"
    )
    widths = [s.interval.high - s.interval.low for s in (stage, whole)]
    if stage is not whole and all(0 < width < math.inf for width in widths):
        said += f", {text.number(widths[0] / widths[1], 2)} times as wide as with all"
    return said + "."
