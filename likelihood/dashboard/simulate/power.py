"""The view of power, over the true value and over n."""

import math
from dataclasses import replace

import streamlit as st

from likelihood.dashboard import cache, controls, null_controls, session, show, text, turns
from likelihood.dashboard.chart import Board
from likelihood.dashboard.simulate import fields, figures_power, wording
from likelihood.dashboard.simulate.errors import statistics_of
from likelihood.dashboard.simulate.setup import Setup
from likelihood.inference.simulation import power as study
from likelihood.inference.simulation.empirical import Rate
from likelihood.inference.simulation.methods import Method, Scenario
from likelihood.inference.simulation.runner import Progress

_USUAL: tuple[Method, ...] = ("assumed", "plug_in", "profile")


def view(setup: Setup) -> None:
    with controls.row():
        setup = fields.one_parameter(setup)
        scenario = setup.scenario()
        fields.truth_field(setup, setup.focus, scenario.truth[setup.focus.name])
        null_controls.cutoff_control(setup.analysis.cutoff)
        if setup.settings.over == "value":
            fields.size_field(setup)
        fields.run_menu(setup, None, scenario.truth, setup.analysis.nuisance, assumed=True)
    present = scenario.methods
    methods = tuple(m for m in present if m in (setup.settings.methods or _USUAL)) or ("profile",)
    with controls.row():
        names = {"value": "Over the true value", "n": "Over n"}
        over = controls.choose("Power over", "simulate.over", names, label_visibility="collapsed")
        tests = {method: wording.NAMES[method] for method in present}
        controls.several("Tests", "simulate.methods", tests, methods, label_visibility="collapsed")
    (_over_values if over == "value" else _over_sizes)(setup, scenario, methods)


def _over_values(setup: Setup, scenario: Scenario, methods: tuple[Method, ...]) -> None:
    parameter, alpha, seed = setup.focus, setup.analysis.alpha, setup.seed
    null, truth = setup.null[parameter.name], scenario.truth[parameter.name]
    count = setup.per_point(setup.model)

    def path(value: float) -> Scenario:
        return setup.scenario({parameter.name: value})

    def sweep(progress: Progress) -> study.Runs:
        step = truth if math.isinf(null) else setup.step
        values = study.value_grid(path, null, step, alpha, progress)
        return study.run_values(path, values, methods, count, seed, progress=progress)

    # The sweep does not depend on where the truth is, so dragging that runs only one point.
    others = {name: value for name, value in setup.truth.chosen.items() if name != parameter.name}
    parts = others, alpha, math.isinf(null) and truth
    key = setup.run_key("power", setup.under_null, methods, count, *parts)
    runs = turns.run(key, sweep, "Simulating each value")
    if truth == null:
        here = runs.under_null[0]
        st.empty()  # In place of the progress bar, so that the chart keeps its own.
    else:
        here = statistics_of(setup, scenario, methods)

    def judge() -> tuple[study.Curves, dict[Method, Rate], Board]:
        curves, point = study.curves(runs, alpha), study.curves(runs.at(scenario, here), alpha)
        board = figures_power.value_board(curves, point, parameter.symbol, null, truth, alpha)
        return point, runs.sizes(alpha), board

    point, sizes, board = cache.remember(
        setup.run_key("power board", scenario, methods, setup.replicates, key), judge
    )
    show.board(
        board,
        "power",
        lambda moved: session.change({f"simulate.truth.{parameter.name}": moved["truth"]}),
    )
    found = {method: point.as_is[method][truth] for method in methods}
    said = f"{setup.caption(scenario, setup.replicates)} Each point of a curve has {count:,}."
    _small_print(setup, scenario, methods, f"{said} {wording.no_answers(found)}")
    rows = [
        [
            wording.NAMES[m],
            *(wording.share(rate.value) for rate in (sizes[m], found[m], found[m].opposite)),
            wording.share(point.equal_size[m][truth].value),
        ]
        for m in methods
    ]
    columns = ["Type I error", "Power", "Type II error", "Power at equal size"]
    _table(f"If {setup.values({parameter.name: truth})}", columns, rows, methods)


def _over_sizes(setup: Setup, scenario: Scenario, methods: tuple[Method, ...]) -> None:
    alpha, target = setup.analysis.alpha, setup.settings.target
    own, null_truth = replace(scenario, model=setup.fit.model), setup.under_null.truth

    def sweep(progress: Progress) -> tuple[study.Curves, int]:
        sizes = study.size_grid(own, alpha, setup.largest_swept, progress)
        count = setup.per_point(own.model.resized(sizes[-1]))
        runs = study.run_sizes(
            own, null_truth, sizes, methods, count, setup.seed, progress=progress
        )
        return study.curves(runs, alpha), count

    key = setup.run_key("power over n", own, methods, setup.settings.replicates, null_truth, alpha)
    curves, count = turns.run(key, sweep, "Simulating each n")
    truth = setup.values({setup.focus.name: own.truth[setup.focus.name]})
    show.board(
        cache.remember(
            cache.key(key, target), lambda: figures_power.size_board(curves, truth, target, alpha)
        ),
        "power-over-n",
        lambda moved: session.change({"simulate.target": round(moved["target"] / 100, 6)}),
    )
    said = f"Each point has {count:,} samples simulated with {setup.values(own.truth)}."
    if any(rate.failures for curve in curves.as_is.values() for rate in curve.values()):
        said += " Some give no answer, and count as not rejecting."
    _small_print(setup, scenario, methods, f"{said} {own.model.scheme}")
    shown = tuple(curves.as_is)
    rows = [
        [
            wording.NAMES[m],
            *(
                figures_power.size_words(part[m], target)
                for part in (curves.as_is, curves.equal_size)
            ),
        ]
        for m in shown
    ]
    _table(f"The n for {text.percent(target)} power", ["As it is", "At equal size"], rows, shown)


def _small_print(setup: Setup, scenario: Scenario, methods: tuple[Method, ...], said: str) -> None:
    assumed = (
        f"The assumed method takes {setup.values(scenario.assumed)}; its moved cut-off draws on "
        "the true values, which nobody knows."
    ) * ("assumed" in methods)
    parts = [said.strip(), assumed, wording.left_out(scenario.left_out)]
    show.sentence(" ".join(filter(None, parts)), quiet=True)


def _table(
    title: str, columns: list[str], rows: list[list[str]], methods: tuple[Method, ...]
) -> None:
    styles = [wording.STYLES[method] for method in methods]
    show.table(title, ["Method", *columns], rows, terms=wording.TERMS, styles=styles, verdict=True)
