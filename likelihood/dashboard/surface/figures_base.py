"""The picture that every view starts from: the contour map, or one parameter's curve."""

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import Figure, Handle, Live, Lookup, Mark, Readout, Text, Var, marks
from likelihood.dashboard.figures import build, contours, style
from likelihood.dashboard.surface.scene import Scene
from likelihood.model import Array, Parameter


def regions(scene: Scene) -> list[contours.Region]:
    return contours.regions(scene.drop, scene.joint_drop, scene.analysis.cutoff.stated_level)


def floor(scene: Scene) -> tuple[float, float]:
    """The range of an axis of heights."""
    return -0.98 * scene.depth, 0.12 * scene.depth


def height_axis(scene: Scene) -> build.Axis:
    return build.axis("ℓ − maximum", floor(scene))


def along(x: Array, heights: Array, parameter: Parameter, at: Var, rest: float) -> Live:
    """A curve's height at a variable. A cubic would round off the kinks of an irregular one."""
    over = (at, x)
    found = Lookup(heights, over, how="linear" if parameter.irregular else "cubic", rest=rest)
    return found.at_most(0.0)


def height(scene: Scene) -> Live:
    """ℓ less its maximum, at the point as it is dragged."""
    if scene.is_curve:
        curve = scene.ridge()
        return along(curve.x, curve.heights, scene.shown[0], Var("x"), scene.height)
    return contours.height(scene.sheet, Var("x"), Var("y"), scene.height)


def visible(heights: Array) -> Array:
    """A fall to −∞ as a line down out of the chart, not as a gap."""
    return np.maximum(heights, -1e4)


def ground(scene: Scene, *, cuts: bool = True, named: bool = True) -> Figure:
    """With `cuts`, the map also has the profile's ridge and the plug-in cut."""
    across = scene.windows[0]
    best = scene.fit.estimate[across.parameter.name]
    if scene.is_curve:
        curve = scene.ridge()
        traces = [
            build.line(curve.x, visible(curve.heights), style.PROFILE),
            build.line(across.limits, [-scene.drop] * 2, style.THRESHOLD, cut_off(scene.drop)),
            build.points(across.clip(best), 0, style.MLE, "MLE", cliponaxis=False),
        ]
        return build.figure(traces, contours.axis(across), height_axis(scene))
    table, up = scene.sheet, scene.windows[1]
    shown = regions(scene)
    *filled, top = scene.remember(
        lambda: contours.traces(table, shown), "contours", [(r.drop, r.label) for r in shown]
    )
    if cuts:
        crest, name = scene.ridge(), up.parameter.name
        plugged = [up.clip(scene.fit.estimate[name])] * 2
        path = np.minimum(crest.estimate[name], up.limits[1] + up.width)
        filled += [
            build.line(across.limits, plugged, style.PLUG_IN, "plug-in cut" if named else ""),
            build.line(crest.x, path, style.PROFILE, "profile ridge" if named else ""),
        ]
    return contours.figure(table, [*filled, top], key=named)


def plug_in_name(scene: Scene) -> str:
    """The plug-in curve proper holds every other parameter, and a cut may hold only one."""
    partly = scene.others and not scene.holds
    return f"{scene.shown[1].symbol} plugged in" if partly else "plug-in"


def cut_off(drop: float) -> str:
    return f"cut-off {text.number(drop, 3)}"


def null_marks(scene: Scene) -> list[Mark]:
    """A point if the null fixes both parameters in view, and a line if it fixes one."""
    values = [scene.null.get(p.name) for p in scene.shown]
    if any(v is not None and v not in w for v, w in zip(values, scene.windows, strict=True)):
        return []
    match values:
        case [float(x), float(y)]:
            return [marks.points(x, y, style.NULL, "null")]
        case [float(x), *_]:
            return [marks.vline(x, style.NULL.but(width=1.5), "null")]
        case [_, float(y)]:
            return [marks.hline(y, style.NULL.but(width=1.5), "null")]
    return []


def point_handle(scene: Scene, live_height: Live, label: Text = "") -> Handle:
    if scene.is_curve:
        at = live_height.at_least(floor(scene)[0])
        return Handle("x", at=at, style=style.POINT, label=label, anywhere=True)
    return Handle("x", "y", style=style.POINT, label=label, anywhere=True)


def finding(scene: Scene) -> str:
    top = text.decimals(scene.fit.log_likelihood)
    return f"The log-likelihood is highest, at {top}, where {scene.place(scene.fit.estimate)}."


def notes(scene: Scene) -> list[Readout]:
    """What the picture leaves out."""
    said = []
    if scene.others:
        names = ", ".join(p.symbol for p in scene.others)
        said.append(
            f"Held at the overall best fit: {names}. That makes the regions too small to trust."
            if scene.holds
            else f"Profiled out, so refitted at every point: {names}."
        )
    said += [
        f"The null, {w.parameter.symbol} = {text.number(value)}, is off the chart."
        for w in scene.windows
        if (value := scene.null.get(w.parameter.name)) is not None and value not in w
    ]
    return [Readout(" ".join(said), quiet=True, place="below")] if said else []
