"""The view of an estimator's own distribution."""

from likelihood.dashboard import cache, controls, show, text, turns
from likelihood.dashboard.figures import style
from likelihood.dashboard.simulate import fields, figures_estimates
from likelihood.dashboard.simulate.setup import Setup
from likelihood.inference.simulation.estimators import sampling_distribution
from likelihood.inference.simulation.methods import Scenario


def view(setup: Setup) -> None:
    fit, truth = setup.fit, setup.truth()
    scenario = Scenario(setup.model, truth, {}, fit.fixed)
    rivals = fit.model.corrected(truth, fit.fixed)
    named = [p for p in fit.free if p.name == setup.settings.estimated]
    parameter = (named or [p for p in fit.free if p.name in rivals] or [setup.focus])[0]
    with controls.row():
        path = "simulate.estimated"
        fields.parameter_menu(setup, path, parameter, lambda name: {path: name})
        fields.truth_field(setup, parameter, truth[parameter.name])
        fields.size_field(setup)
        fields.run_menu(setup, None, truth, [p for p in fit.free if p != parameter])
    estimators = turns.run(
        key := setup.run_key("estimates", scenario, (), setup.replicates),
        lambda progress: sampling_distribution(
            scenario, setup.replicates, setup.seed, progress=progress
        ),
        f"Fitting {setup.replicates:,} samples",
    )[parameter.name]
    symbol = parameter.symbol
    board = cache.remember(
        cache.key(key, parameter.name), lambda: figures_estimates.board(estimators, symbol)
    )
    show.board(board, "estimates")
    said = setup.caption(scenario, setup.replicates)
    if estimators[0].failures:
        said += f" {text.count(estimators[0].failures, 'sample')} gave no estimate."
    show.sentence(said, quiet=True)
    show.table(
        f"Estimators of {symbol}",
        figures_estimates.COLUMNS,
        [figures_estimates.row(each, symbol) for each in estimators],
        terms=figures_estimates.TERMS,
        styles=[style.series(index) for index in range(len(estimators))],
        verdict=True,
    )
