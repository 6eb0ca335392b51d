"""The surface with a point to drag, and everything that follows the point."""

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Choice,
    Handle,
    Live,
    Lookup,
    Mark,
    Number,
    Panel,
    Readout,
    Var,
    marks,
)
from likelihood.dashboard.figures import build, contours, style
from likelihood.dashboard.figures.data import DataPicture, Fitted
from likelihood.dashboard.figures.observed import evenly
from likelihood.dashboard.surface import figures_base as base
from likelihood.dashboard.surface.scene import AXES, Scene
from likelihood.inference.landscape import Sheet
from likelihood.model import Array

_SLICE = style.POINT.but(dash="dash")
_CROSSHAIR = style.POINT.but(dash="dash", width=1, opacity=0.7)
_MODELS_A_SIDE = 12


def board(scene: Scene) -> Board:
    height = base.height(scene)
    lines = [marks.vline(Var("x"), _CROSSHAIR)]
    if not scene.is_curve:
        lines.append(marks.hline(Var("y"), _CROSSHAIR))
    tall = 400 if scene.is_curve else 320
    surface = Panel(
        base.ground(scene),
        base.finding(scene),
        title="The log-likelihood. Press anywhere and drag",
        marks=[*base.null_marks(scene), *lines],
        handles=[base.point_handle(scene, height)],
        height=tall,
        width=7,
        hold=False,
    )
    slices = [] if scene.is_curve else [_slice(scene, axis, height) for axis in (0, 1)]
    return Board(
        [surface, _data(scene, tall), *slices],
        [readout(scene, height), *_silhouette(scene), *base.notes(scene)],
        scene.variables(),
    )


def readout(scene: Scene, height: Live) -> Readout:
    """ℓ and LR at the point, and whether the confidence region holds it."""
    share = scene.analysis.cutoff.stated_level
    region = "interval" if scene.is_curve else "region for both"
    region = f"the {text.percent(share)} {region}" if share else f"the likelihood {region}"
    sides = [f"and lies inside {region}.", f"and lies outside {region}."]
    ratio, top = -2 * scene.height, scene.fit.log_likelihood
    exact = f"At {scene.place(scene.point)}, "
    if np.isnan(ratio):
        exact += "no best value of the other parameters could be found."
    elif np.isinf(ratio):
        exact += "these data are impossible, so ℓ = −∞."
    else:
        exact += (
            f"the blue point has ℓ = {text.decimals(scene.at_point.log_likelihood, 3)} "
            + f"and LR = {text.number(ratio)}, "
            + sides[int(ratio > 2 * scene.joint_drop)]
        )
    live = [
        *(
            "At ",
            scene.live_place(),
            ", the blue point has ℓ ≈ ",
            Number(height + top, "decimals", 2),
        ),
        *(" and LR ≈ ", Number(-2 * height, digits=3), ", "),
        Choice(-height, [scene.joint_drop], sides),
    ]
    return Readout(exact, live, lead=True)


def _silhouette(scene: Scene) -> list[Readout]:
    if scene.is_curve:
        said = "LR is twice the fall from the top. Point at an observation to see its term in ℓ."
    else:
        x, y = (p.symbol for p in scene.shown)
        said = (
            f"The profile of {x} is the surface's silhouette: it follows the ridge, where {y} is "
            f"at its best. A slice keeps {y} fixed, so it can touch the profile but never rise "
            "above it. Plugging in gives the slice through the top. LR is twice the fall from "
            "the top."
        )
    return [Readout(said, quiet=True, place="below")]


def _slice(scene: Scene, axis: int, height: Live) -> Panel:
    """The surface along one axis through the point, against that parameter's profile."""
    window, other = scene.windows[axis], scene.windows[1 - axis]
    table = scene.sheet if axis else scene.turned
    own, across = Var(AXES[axis]), Var(AXES[1 - axis])
    profile = scene.ridge(axis)
    traces = [
        build.line(window.limits, [-scene.drop] * 2, style.THRESHOLD),
        build.line(profile.x, base.visible(profile.heights), style.PROFILE, "profile"),
    ]
    best = scene.fit.estimate[other.parameter.name]
    if axis == 0 and best in other:
        plugged = scene.remember(lambda: _cut(table, best), "plug-in")
        traces.insert(1, build.line(*plugged, style.PLUG_IN.but(width=2), base.plug_in_name(scene)))
    value = scene.point[other.parameter.name]
    places, heights = scene.remember(lambda: _cut(table, value), "slice", axis, value)
    over = (across, table.x)
    curve = marks.curve(
        Lookup(table.y, over, how="cubic", rest=places) if table.slants else places,
        Lookup(table.heights, over, how="cubic", rest=heights).at_most(0.0),
        _SLICE,
        "slice",
    )
    symbol = window.parameter.symbol
    peak = text.number(places[np.nan_to_num(heights, nan=-np.inf).argmax()], 2, scale=window.width)
    handle = Handle(
        own.name, at=height.at_least(base.floor(scene)[0]), style=style.POINT, anywhere=True
    )
    return Panel(
        build.figure(traces, contours.axis(window), base.height_axis(scene) | {"nticks": 4}),
        f"With {other.parameter.symbol} at {text.number(value, scale=other.width)}, ℓ is highest "
        f"near {symbol} = {peak}. This slice lies on or below the profile of {symbol}.",
        title=f"Along {symbol}, through the point",
        marks=[curve],
        handles=[handle],
        height=180,
        width=5 if axis else 7,
        hold=False,
    )


def _cut(table: Sheet, x: float) -> tuple[Array, Array]:
    """The surface along the sheet's second parameter, with its first at `x`."""
    return table.column(x), base.visible(table.cut(x))


def _data(scene: Scene, tall: int) -> Panel:
    fit, theta, dataset = scene.fit, scene.at_point.estimate, scene.analysis.dataset
    seen = scene.analysis.observed
    best = Fitted(fit.estimate, style.FITTED.but(width=1.5), "best fit")
    picture = DataPicture(seen, [best], dataset.label, dataset.x_label, room=1.4)
    with np.errstate(all="ignore"):
        terms = fit.model.terms(theta, fit.data)
    total = text.decimals(scene.at_point.log_likelihood, 3)
    figure = picture.figure(hover=lambda row: f"adds {text.decimals(terms[row], 3)} to ℓ = {total}")
    return Panel(
        figure,
        f"Under {scene.place(scene.point)}, the observations' terms run from "
        f"{text.interval(terms.min(), terms.max())} and add up to ℓ = {total}.",
        title="The model at the point, over the data",
        marks=_model(scene, picture),
        height=tall,
        width=5,
    )


def _model(scene: Scene, picture: DataPicture) -> list[Mark]:
    if scene.is_curve:
        curve = scene.ridge()
        picked = evenly(np.arange(len(curve.x)), 3 * _MODELS_A_SIDE)
        thetas = {name: values[picked] for name, values in curve.estimate.items()}
        over: list[tuple[Live, Array]] = [(Var("x"), curve.x[picked])]
    else:
        thetas, over = contours.thinned(scene.sheet, Var("x"), Var("y"), _MODELS_A_SIDE)
    rest = scene.at_point.estimate
    return picture.following(thetas, over, style.POINT, "at the point", rest=rest, stems=True)
