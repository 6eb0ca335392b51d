"""The bootstrap of the user's own test: the first page's report of it, and this page's view."""

from likelihood.dashboard import cache, controls, null_controls, show, text, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.simulate import fields, figures_bootstrap
from likelihood.dashboard.simulate.setup import Setup
from likelihood.inference.simulation.bootstrap import Bootstrap, bootstrap_test
from likelihood.inference.simulation.methods import Scenario


def calibrate(analysis: Analysis) -> Bootstrap:
    """The bootstrap of the state's null, with a progress bar if it takes long."""
    setup = Setup(analysis)
    replicates = setup.bootstrap_replicates
    return turns.run(
        cache.key(analysis.key, "bootstrap", analysis.null, replicates, setup.seed),
        lambda progress: bootstrap_test(
            analysis.fit, analysis.null, replicates, setup.seed, progress=progress
        ),
        f"Fitting {replicates:,} data sets simulated under the null",
        steady=True,
    )


def describe(found: Bootstrap, alpha: float) -> None:
    show.sentence(figures_bootstrap.finding(found, alpha), verdict=True, quiet=True)
    show.sentence(figures_bootstrap.small_print(found), verdict=True, quiet=True)


def view(setup: Setup) -> None:
    analysis = setup.analysis
    with controls.row():
        null_controls.render(analysis)
        fields.run_menu(setup, setup.bootstrap_replicates)
    found, test, alpha = calibrate(analysis), analysis.test, analysis.alpha
    scenario = Scenario(analysis.model, found.truth, setup.null, analysis.fixed)
    law, usual = scenario.law("profile"), scenario.critical("profile", alpha)
    show.board(figures_bootstrap.board(found, law, usual, alpha), "bootstrap")
    show.sentence(
        f"The replicates come from the null's best fit, {setup.values(found.truth)}, and each is "
        "fitted as your data were.",
        quiet=True,
    )
    show.sentence(figures_bootstrap.small_print(found), verdict=True, quiet=True)
    by = law.name if test.law else f"{law.name}, which is not valid here"
    rows = [
        ["Bootstrap", text.p_value(found.p_value, 3), text.number(found.cutoff(alpha))],
        [by, text.p_value(float(law.tail(test.statistic)), 3), text.number(usual)],
    ]
    if test.exact:
        cutoff = text.number(scenario.critical("exact", alpha))
        rows.append([f"Exact: {scenario.law('exact').name}", text.p_value(test.p_value, 3), cutoff])
    show.table("The same statistic, judged by", ["Reference", "p", "Cut-off"], rows, verdict=True)
