"""The views of Type I errors: the null distribution, error rates and coverage."""

from dataclasses import replace

import numpy as np

from likelihood.dashboard import cache, controls, null_controls, session, show, text, turns
from likelihood.dashboard.chart import Board
from likelihood.dashboard.simulate import fields, figures_distribution, figures_rates, wording
from likelihood.dashboard.simulate.figures_distribution import FOLLOWED, Distribution
from likelihood.dashboard.simulate.setup import Setup
from likelihood.inference.simulation import rates, traces
from likelihood.inference.simulation.empirical import Rate
from likelihood.inference.simulation.methods import Batch, Method, Scenario, simulate_statistics
from likelihood.inference.simulation.runner import Columns, Progress

RUNGS = 40


def distribution(setup: Setup) -> None:
    analysis, drawn = setup.analysis, setup.settings.drawn
    with controls.row():
        null_controls.render(analysis)
        fields.size_field(setup)
        scenario = setup.under_null
        names = {method: wording.NAMES[method] for method in scenario.methods}
        wanted = setup.settings.method if setup.settings.method in names else "profile"
        method = controls.choose("Test", "simulate.method", names, wanted, menu=True, width=120)
        fields.run_menu(setup, None, scenario.truth, analysis.nuisance, assumed=True)
    statistics = statistics_of(setup, scenario, (method,))[method]
    followed = _traces(setup, scenario, (method,), FOLLOWED, 61)

    def board() -> Board:
        observed = None
        if setup.own_design:
            batch = Batch(scenario, analysis.data[None], summary=analysis.fit.summary[None])
            observed = float(batch.statistic(method)[0])
        shown = Distribution(scenario, method, statistics, followed, observed, analysis.alpha)
        return figures_distribution.board(shown, drawn)

    key = setup.run_key("distribution", scenario, (method,), len(statistics), analysis.alpha, drawn)
    show.board(
        cache.remember(key, board),
        "distribution",
        lambda moved: session.change({"simulate.drawn": round(moved["drawn"]) % len(statistics)}),
    )
    failures = Rate(0, len(statistics), int(np.isnan(statistics).sum()))
    _small_print(setup, scenario, {method: failures}, {})


def error_rates(setup: Setup) -> None:
    analysis, alpha = setup.analysis, setup.analysis.alpha
    with controls.row():
        null_controls.render(analysis)
        fields.size_field(setup)
        scenario = setup.under_null
        fields.run_menu(setup, None, scenario.truth, analysis.nuisance, assumed=True)
    statistics = statistics_of(setup, scenario, scenario.methods)
    own, few_values = replace(scenario, model=analysis.model), len(analysis.data) <= rates.SIZES[-1]

    def sweep(progress: Progress) -> tuple[list[Scenario], list[Columns]]:
        scenarios = rates.resized(own, rates.sizes_up_to(own.model.size if few_values else 0))
        counts = [setup.per_point(each.model) for each in scenarios]
        return scenarios, rates.statistics_over(scenarios, counts, setup.seed, progress=progress)

    key = setup.run_key("rates over n", own, own.methods, setup.settings.replicates)
    scenarios, runs = turns.run(key, sweep, "Simulating each n")

    def judge() -> tuple[dict[Method, Rate], Board]:
        found = rates.error_rates(scenario, statistics, alpha)
        at = {
            each.model.size: rates.error_rates(each, run, alpha)
            for each, run in zip(scenarios, runs, strict=True)
        }
        if min(at) <= setup.model.size <= max(at):
            at = dict(sorted((at | {setup.model.size: found}).items()))
        curves = rates.by_method(list(at), list(at.values()))
        return found, figures_rates.rates_board(found, curves, setup.model.size, alpha)

    found, board = cache.remember(
        setup.run_key("rates", scenario, scenario.methods, setup.replicates, key, alpha), judge
    )
    show.board(board, "rates")
    _small_print(setup, scenario, found, scenario.left_out, _known_rate(scenario, alpha))
    _table("Error rates", "Rejects a true null", found)


def coverage(setup: Setup) -> None:
    with controls.row():
        setup = fields.one_parameter(setup, null=False)
        parameter, alpha = setup.focus, setup.analysis.alpha
        truth = {parameter.name: setup.truth()[parameter.name]}
        fields.truth_field(setup, parameter, truth[parameter.name])
        null_controls.cutoff_control(setup.analysis.cutoff)
        fields.size_field(setup)
        scenario = setup.scenario(truth, null=truth)
        fields.run_menu(setup, None, scenario.truth, setup.analysis.nuisance, assumed=True)
    left_out = dict(scenario.left_out)
    if "exact" not in left_out and not scenario.law("exact").pivotal:
        left_out["exact"] = (
            "Its cut-off changes with the value tested, so it gives no one interval."
        )
    methods = tuple(method for method in scenario.methods if method not in left_out)
    statistics = statistics_of(setup, scenario, methods)
    followed = _traces(setup, scenario, methods, RUNGS, 25)
    assert followed is not None  # The true value is finite.
    hidden = show.verdict_hidden()

    def judge() -> tuple[dict[Method, Rate], Board]:
        misses = rates.error_rates(scenario, statistics, alpha)
        ladders = {m: traces.ladder(followed, m, scenario.critical(m, alpha)) for m in methods}
        board = figures_rates.coverage_board(
            ladders, misses, parameter, followed.null, followed.limits, alpha, hidden
        )
        return misses, board

    misses, board = cache.remember(
        setup.run_key("coverage", scenario, methods, setup.replicates, alpha, hidden), judge
    )
    show.board(board, "coverage")
    key = f"Each ladder shows the first {RUNGS} samples' intervals, with × at those that miss."
    _small_print(setup, scenario, misses, left_out, key)
    _table("Coverage", "Holds the truth", {m: rate.opposite for m, rate in misses.items()})


def statistics_of(setup: Setup, scenario: Scenario, methods: tuple[Method, ...]) -> Columns:
    count = setup.replicates
    return turns.run(
        setup.run_key("statistics", scenario, methods, count),
        lambda progress: simulate_statistics(
            scenario, methods, count, setup.seed, progress=progress
        ),
        f"Simulating {count:,} samples",
    )


def _traces(
    setup: Setup, scenario: Scenario, methods: tuple[Method, ...], samples: int, points: int
) -> traces.Traces | None:
    """None where the true value is infinite, and so has no place on an axis."""
    parameter, centre = setup.focus, scenario.truth[setup.focus.name]

    def work(progress: Progress) -> traces.Traces:
        low, high = traces.window(scenario, progress) or (
            max(centre - setup.step, parameter.low),
            min(centre + setup.step, parameter.high),
        )
        grid = np.linspace(low, high, points)
        return traces.trace(scenario, methods, grid, samples, setup.seed, progress=progress)

    if not np.isfinite(centre):
        return None
    key = setup.run_key("traces", scenario, methods, samples, points)
    return turns.run(key, work, f"Tracing {samples} samples' curves")


def _known_rate(scenario: Scenario, alpha: float) -> str:
    if "exact" in scenario.left_out:
        return ""
    rate = float(scenario.law("exact").tail(scenario.critical("profile", alpha)))
    return f"Without simulation, the profile test's rate is known to be {text.percent(rate)}."


def _small_print(
    setup: Setup,
    scenario: Scenario,
    found: dict[Method, Rate],
    left_out: dict[Method, str],
    more: str = "",
) -> None:
    said = [setup.caption(scenario, setup.replicates)]
    if "assumed" in found:
        said.append(f"The assumed method takes {setup.values(scenario.assumed)}.")
    if not scenario.has_reference:
        said.append("χ² is not valid for this null. The Bootstrap view gives a p that is.")
    said += [more, wording.no_answers(found), wording.left_out(left_out)]
    show.sentence(" ".join(filter(None, said)), quiet=True)


def _table(title: str, heading: str, found: dict[Method, Rate]) -> None:
    show.table(
        title,
        ["Method", heading, "Monte Carlo range", "No answer"],
        figures_rates.rate_rows(found),
        terms=wording.TERMS,
        styles=[wording.STYLES[method] for method in found],
        verdict=True,
    )
