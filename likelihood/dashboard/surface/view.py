"""The page: its controls, and the view that they choose."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from likelihood.dashboard import controls, null_controls, session, show, text, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart.component import OnRelease
from likelihood.dashboard.surface import (
    figures_climb,
    figures_drag,
    figures_growth,
    figures_solid,
    figures_tests,
)
from likelihood.dashboard.surface.scene import AXES, Scene
from likelihood.dashboard.surface.three_tests import ThreeTests
from likelihood.inference.simulation.runner import Progress

_VIEWS = {
    "drag": "Drag",
    "3d": "3-D",
    "climb": "Climb",
    "tests": "Three tests",
    "more": "More data",
}


def render(analysis: Analysis) -> None:
    scene = Scene(analysis)
    views = {name: label for name, label in _VIEWS.items() if name != "3d" or not scene.is_curve}
    with controls.row():
        view = controls.choose("View", "surface.view", views)
        if view == "tests" or (view == "drag" and not scene.others):
            null_controls.render(analysis)
        if view == "tests":
            _scale(ThreeTests(analysis))
        elif scene.others:
            _axes(scene)
        if view == "3d":
            heights = {"log": "Log-likelihood", "likelihood": "Likelihood"}
            controls.choose("Height", "surface.height", heights)
        if view == "more":
            sources = {False: "These data", True: f"{figures_growth.SIMULATED_SIZE} simulated"}
            controls.choose("Grow", "surface.simulated", sources)
        if view == "drag" and scene.others:
            null_controls.cutoff_control(analysis.cutoff)
    {"drag": _drag, "3d": _solid, "climb": _climb, "tests": _tests, "more": _more}[view](scene)


def _axes(scene: Scene) -> None:
    names = {p.name: p.symbol for p in scene.analysis.fit.free}

    def put(across: str, up: str) -> None:
        session.change({"surface.across": across, "surface.up": up})

    shown = [p.name for p in scene.shown]
    controls.pair(("Across", "Up"), "surface.axes", names, shown, put, width=130)
    controls.choose("The others are", "surface.others", {"profiled": "Profiled", "held": "Held"})


def _scale(tests: ThreeTests) -> None:
    if tests.can_rescale:
        names = {"linear": tests.symbol("linear"), "unbounded": tests.symbol(tests.parameter.scale)}
        controls.choose("Scale", "surface.scale", {k: text.markdown(v) for k, v in names.items()})


def _prepare(scene: Scene, view: str, *more: Callable[[], object]) -> None:
    """Work out the tables, with `more` for a surface, in turn with other visitors' work."""

    def work(progress: Progress) -> bool:
        jobs: list[Callable[[], object]] = [lambda: scene.ridge(0)]
        if not scene.is_curve:
            jobs += [lambda: scene.sheet, *more]
        for done, job in enumerate(jobs):
            progress(done / len(jobs))
            job()
        return True

    turns.run(scene.key("prepared", view), work, "Working out the surface")


def _mover(scene: Scene) -> OnRelease:
    def moved(values: Mapping[str, Any]) -> None:
        changes: dict[str, Any] = {}
        if any(axis in values for axis in AXES):
            point = zip(AXES, scene.point.items(), strict=False)
            changes = {
                f"surface.point.{name}": values.get(axis, now) for axis, (name, now) in point
            }
            changes["surface.step"] = None
        if "step" in values:
            changes["surface.step"] = int(values["step"])
        session.change(changes)

    return moved


def _drag(scene: Scene) -> None:
    _prepare(scene, "drag", lambda: scene.turned, lambda: scene.ridge(1))
    show.board(figures_drag.board(scene), "surface", _mover(scene))


def _solid(scene: Scene) -> None:
    _prepare(scene, "3d", lambda: scene.turned)
    show.board(figures_solid.board(scene), "solid", _mover(scene))


def _climb(scene: Scene) -> None:
    _prepare(scene, "climb")
    routes = scene.remember(lambda: figures_climb.routes(scene), "routes", scene.point)
    show.board(figures_climb.board(scene, routes), "climb", _mover(scene))


def _tests(scene: Scene) -> None:
    tests = ThreeTests(scene.analysis)
    path = f"question.values.{tests.parameter.name}"
    show.board(
        figures_tests.board(tests),
        "three-tests",
        lambda moved: session.change({path: tests.back(moved["null"])}),
    )
    rows, styles = figures_tests.rows(tests)
    columns, terms = figures_tests.COLUMNS, figures_tests.TERMS
    show.table("The three tests", columns, rows, terms=terms, styles=styles, verdict=True)


def _more(scene: Scene) -> None:
    stages = turns.run(
        scene.fit_key("stages", scene.analysis.cutoff, scene.settings.simulated),
        lambda progress: figures_growth.stages(scene, progress),
        "Fitting more and more of the data",
    )
    if len(stages) < 2:
        st.info("These data are too few to be split. Grow a simulated sample instead.")
        return
    show.board(
        figures_growth.board(scene, stages),
        "more-data",
        lambda moved: session.change({"surface.size": int(moved["size"])}),
    )
