"""The view of two nulls, tested one at a time and as one."""

import math

import numpy as np

from likelihood.dashboard import cache, controls, null_controls, session, show, text, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.question import Question
from likelihood.dashboard.simulate import fields, figures_joint
from likelihood.dashboard.simulate.figures_joint import Plane
from likelihood.dashboard.simulate.settings import Settings
from likelihood.dashboard.simulate.setup import Setup
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.inference.landscape import ridge, sheet
from likelihood.inference.simulation.joint import joint_study, three_tests
from likelihood.inference.simulation.methods import Scenario
from likelihood.inference.simulation.runner import Progress
from likelihood.inference.testing import lr_test
from likelihood.inference.window import window
from likelihood.model import Parameter

EXAMPLE = (-0.11, 1.12, 0.51, 0.20, 0.81)
"""Under a normal model these reject μ = 0 and σ = 1, but not the two together."""


def view(setup: Setup) -> None:
    pair = list(dict.fromkeys([*setup.analysis.tested, *setup.fit.free]))[:2]
    reason = _no_pair(setup, pair)
    example = setup.settings.example or bool(reason)
    with controls.row():
        if example:
            setup = _example(setup)
        else:
            if setup.fit.k > 2:
                _pair_menu(setup, pair)
            setup = setup.testing(*pair)
            for parameter in setup.analysis.tested:
                fields.null_field(setup, parameter)
        null_controls.cutoff_control(setup.analysis.cutoff)
        scenario = setup.under_null
        fields.run_menu(setup, None, None if example else scenario.truth, setup.analysis.nuisance)
        label = "Example: both fall, the pair stands"
        controls.switch(label, "simulate.example", example, disabled=bool(reason))
    cutoff, tests = setup.analysis.cutoff, three_tests(scenario)
    alphas = [cutoff.alpha_at(each.df) for each in tests]
    critical = np.array(
        [each.critical("profile", a) for each, a in zip(tests, alphas, strict=True)]
    )
    study = turns.run(
        key := setup.run_key("joint", scenario, (), setup.replicates),
        lambda progress: joint_study(scenario, setup.replicates, setup.seed, progress=progress),
        f"Testing {setup.replicates:,} samples three ways",
    )
    plane = turns.run(
        cache.key(setup.analysis.key, "joint plane", scenario.null, cutoff, critical[2]),
        lambda progress: _plane(setup, scenario, critical[2], progress),
        "Testing every pair of null values",
    )
    hidden = show.verdict_hidden()
    board = cache.remember(
        cache.key(key, cutoff, example, hidden),
        lambda: figures_joint.board(scenario, plane, study, critical, not example, hidden),
    )
    paths = dict(
        zip(figures_joint.KEYS, (f"question.values.{n}" for n in scenario.null), strict=True)
    )
    show.board(
        board, "joint", lambda moved: session.change({paths[k]: v for k, v in moved.items()})
    )
    values = ", ".join(map(text.number, EXAMPLE))
    said = [
        reason,
        f"The example is the simulated values {values}, under a normal model." * example,
        "Each small chart shows estimates from samples in which both nulls are true, in orange "
        "where they do what its title says.",
        setup.caption(scenario, setup.replicates),
    ]
    if failures := int(np.isnan(study.statistics).any(axis=1).sum()):
        said.append(f"{failures:,} could not be tested, and count as rejections.")
    show.sentence(" ".join(filter(None, said)), quiet=True)
    rows = figures_joint.rate_rows(scenario, study, critical)
    show.table("When both nulls are true", ["Event", "How often"], rows, verdict=True)


def _no_pair(setup: Setup, pair: list[Parameter]) -> str:
    if len(pair) < 2:
        return "This model has one free parameter, so it has no second null to test."
    if any(math.isinf(setup.analysis.null_value(parameter)) for parameter in pair):
        return "An infinite null value has no place on these axes."
    return ""


def _example(setup: Setup) -> Setup:
    """Beside the user's own data, which stay as they are."""
    state = State(
        data=Dataset(EXAMPLE),
        question=Question(("mu", "sigma"), {"mu": 0.0, "sigma": 1.0}, cutoff=setup.analysis.cutoff),
        simulate=Settings(replicates=setup.settings.replicates, seed=setup.seed),
    )
    return Setup(Analysis(state))


def _pair_menu(setup: Setup, pair: list[Parameter]) -> None:
    """Pressing a third parameter lets go of the first."""
    controls.several(
        "The two nulls fix",
        "question.tested-two",
        {p.name: text.markdown(p.symbol) for p in setup.fit.free},
        [p.name for p in pair],
        write=lambda names: session.change({"question.tested": names[-2:]}),
    )


def _plane(setup: Setup, scenario: Scenario, critical: float, progress: Progress) -> Plane:
    fit, null = setup.fit, scenario.null
    windows, ridges, pieces = [], [], []
    for index, (name, value) in enumerate(null.items()):
        windows.append(window(fit, name, 0.6 * critical, [value]))
        progress(0.3 * index + 0.1)
        ridges.append(ridge(fit, windows[-1]))
        pieces.append(setup.analysis.interval(name).pieces)
        progress(0.3 * index + 0.3)
    statistics = np.array([lr_test(fit, each.null).statistic for each in three_tests(scenario)])
    return Plane(sheet(fit, windows[0], windows[1]), ridges, pieces, statistics)
