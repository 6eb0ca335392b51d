"""The page's five views, on tame and on awkward data."""

import math

import numpy as np
import pytest
from scipy import stats

from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Board
from likelihood.dashboard.state import State
from likelihood.dashboard.surface import (
    figures_climb,
    figures_drag,
    figures_growth,
    figures_solid,
    figures_tests,
)
from likelihood.dashboard.surface.scene import Scene
from likelihood.dashboard.surface.three_tests import ThreeTests
from likelihood.data.dataset import Dataset
from tests.boards import validate, words
from tests.pages import open_page, rows, said, shown


def state(example="finches", **surface):
    changes = {f"surface.{name}": value for name, value in surface.items()}
    return State().with_example(example).changed(changes)


def own(values, family="normal", **columns):
    return State().with_data(Dataset(tuple(values), **columns)).changed({"model.family": family})


def test_the_point_shows_its_log_likelihood_and_each_term():
    app = open_page("surface", state(point={"mu": 0, "sigma": 1}))
    assert "σ = 1, the blue point has ℓ = −19.500 and LR = 16.8, and lies outside" in said(app)
    data = shown(app, Board)[0].panels[1].figure["data"][-1]
    terms = [float(hover.split()[1].replace("−", "-")) for hover in data["hovertext"]]
    assert terms == pytest.approx(stats.norm.logpdf(data["x"]), abs=1e-3)


def test_the_three_tests_of_the_finches():
    table = rows(open_page("surface", state(view="tests")))
    statistics = [row["Statistic"] for row in table.values()]
    assert statistics == pytest.approx([0.91799, 1.00766, 0.83865], abs=1e-5)
    assert table["Likelihood ratio"]["Interval"] == "−1.395 to 3.395"
    assert table["Wald, on μ"]["Interval"] == "−0.9525 to 2.952"


def test_only_walds_answer_depends_on_the_scale():
    plain, logit = (
        said(open_page("surface", state("eight_of_ten", view="tests", scale=scale)))
        for scale in ("linear", "unbounded")
    )
    ratio = 2 * (8 * math.log(1.6) + 2 * math.log(0.4))
    assert f"LR = {ratio:.4g}, Wald = {0.3**2 / 0.016:.4g}, score = 3.6." in plain
    assert f"LR = {ratio:.4g}, Wald = {math.log(4) ** 2 * 1.6:.4g}, score = 3.6." in logit
    assert "values that p cannot have" in plain


def test_chi_squared_is_not_offered_where_it_does_not_hold():
    app = open_page("surface", state("bump", view="tests"))
    assert rows(app)["Likelihood ratio"]["χ² p"] == "not valid"
    assert "There is no Wald test." in said(
        open_page("surface", state("zero_of_ten", view="tests"))
    )


def test_other_parameters_are_profiled_or_held():
    start = state("sleep", across="difference", up="sigma", point={"difference": 0, "sigma": 2})
    first, second = np.reshape(start.dataset.values, (2, 10))
    for others, mean in (("profiled", np.mean([first, second])), ("held", first.mean())):
        expected = stats.norm.logpdf([first, second], mean, 2).sum()
        app = open_page("surface", start.changed({"surface.others": others}))
        assert f"ℓ = −{-expected:.3f}" in said(app)


def test_the_other_views_open():
    assert "Newton's method reaches the top" in said(open_page("surface", state(view="climb")))
    assert "the interval for μ" in said(open_page("surface", state(view="3d")))
    grown = said(open_page("surface", state("michelson", view="more", size=100)))
    assert "With all 100 observations" in grown
    simulated = state(view="more", simulated=True, size=3)
    assert "With 3 of the 500" in said(open_page("surface", simulated))


AWKWARD = {
    **{
        name: state(name)
        for name in (
            *("zero_of_ten", "two_peaks", "underdispersed", "randu", "nickel", "remission"),
            *("horse_kicks", "polio", "gearboxes", "cars", "decay"),
        )
    },
    "far from zero": own(1e9 + value for value in State().dataset.values),
    "an infinite ratio": own([0, 5], "poisson", group=(0, 1)),
    "many rows": own(np.random.default_rng(1).standard_cauchy(20_000).tolist(), "cauchy"),
    "a stale point": state(point={"mu": math.inf, "sigma": -1, "gone": 2}, across="gone"),
    "an impossible point": state("randu", point={"upper": 0.99}),
    "a far null": State().changed({"question.values.mu": 1e200}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_draws(name):
    scene = Scene(Analysis(AWKWARD[name]))
    boards = [
        figures_drag.board(scene),
        figures_climb.board(scene, figures_climb.routes(scene)),
        figures_tests.board(ThreeTests(scene.analysis)),
        figures_growth.board(scene, figures_growth.stages(scene, lambda share: None)),
        *([] if scene.is_curve else [figures_solid.board(scene)]),
    ]
    for board in boards:
        assert "nan" not in words(validate(board)).split()


def test_a_ridge_is_worked_out_again_only_for_its_own_window():
    before, after = (Scene(Analysis(state(point=point))) for point in ({}, {"mu": 14.0}))
    assert 14 not in before.windows[0] and after.ridge(0).x.max() >= 14
    assert after.ridge(1) is before.ridge(1)
