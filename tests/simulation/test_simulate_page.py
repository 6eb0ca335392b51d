"""The page, run by Streamlit's test runner."""

import math
import re

import numpy as np
import pytest
from scipy import stats
from streamlit.testing.v1 import AppTest

from likelihood.dashboard import cache, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Board
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.simulate import bins
from likelihood.dashboard.simulate.page import VIEWS
from likelihood.dashboard.simulate.settings import MAX_N, MAX_REPLICATES
from likelihood.dashboard.simulate.setup import MAX_VALUES, MAX_WIDTH, Setup
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from tests.boards import validate
from tests.pages import control, open_page, problems, rows, said, shown


def settings(example="finches", **values):
    changes = {f"simulate.{name}": value for name, value in values.items()}
    return State().with_example(example).changed(changes)


def opened(state):
    app = open_page("simulate", state)
    assert not problems(app)
    return app


def figure(pattern, app):
    return float(re.search(pattern.replace("#", r"([\d.]+)"), said(app))[1])


@pytest.mark.parametrize("example", ["finches", "zero_of_ten", "remission_trial", "cars"])
def test_every_view_draws_for_every_kind_of_data(example):
    views = [{"view": view} for view in VIEWS] + [{"view": "power", "over": "n"}]
    for view in views:
        app = opened(settings(example, replicates=100, **view))
        (board,) = shown(app, Board)
        assert validate(board).readouts[0].verdict
        assert not re.search(r"\bnan\b|\binf\b|—", said(app))


def test_the_finches_error_rates_agree_with_theory():
    app = opened(settings(view="rates"))
    for method, rate in {
        "assumed": 37.893,
        "plug-in": 15.447,
        "profile": 9.794,
        "exact": 5,
    }.items():
        assert figure(rf"{method} \(#%", app) == pytest.approx(
            rate, abs=0.04 * math.sqrt(rate * (100 - rate))
        )
    assert "known to be 9.79%" in said(app)


def test_the_textbook_neyman_pearson_case():
    app = opened(settings(view="neyman_pearson", truth={"sigma": 1}))
    assert figure("is above # gives", app) == pytest.approx(0.73560, abs=0.02)
    assert figure("power #%", app) == pytest.approx(72.281, abs=1.5)
    fewer = opened(settings(view="neyman_pearson", truth={"sigma": 1}, replicates=10_000))
    assert shown(fewer, Board) != shown(app, Board)


def test_the_example_of_two_nulls_leaves_the_users_data_alone():
    app = opened(settings("michelson", view="joint"))
    control(app, "simulate.example").set_value(True).run()
    assert "μ = 0 falls (LR 4.29 against 3.84) and σ = 1 falls (LR 4.29" in said(app)
    assert "the pair stands (LR 5.57 against 5.99)" in said(app)
    assert app.session_state["state"].data == "michelson"


def test_n_can_be_set_and_one_sample_drawn():
    app = opened(settings(drawn=1))
    assert "Sample 1 has LR" in said(app)
    control(app, "simulate.n").set_value(30).run()
    assert "samples of n = 30" in said(app)


def test_what_is_missing_is_explained():
    assert "No Wald or score method" in said(
        opened(settings("randu", view="rates", replicates=100))
    )
    assert "χ² is not valid" in said(opened(settings("bump", replicates=100)))
    assert "no verdict" in said(opened(settings("bump", view="joint", replicates=100)))
    assert "one free parameter" in said(opened(settings("randu", view="joint", replicates=100)))


def test_a_true_null_has_no_type_ii_error():
    assert "Type II" not in said(opened(settings(view="power", truth={"mu": 0}, replicates=100)))
    setup = Setup(Analysis(settings("zero_of_ten")))
    assert 0 < setup.truth()["p"] != setup.null["p"]


def test_an_estimator_that_can_be_infinite_is_given_no_mean():
    app = opened(settings("underdispersed", view="estimates", replicates=200))
    assert "has no mean" in said(app)
    assert [row["Mean"] for row in rows(app).values()] == ["none"]


def test_a_link_cannot_ask_for_unbounded_work():
    setup = Setup(Analysis(settings(n=MAX_N, replicates=MAX_REPLICATES)))
    assert setup.model.size == MAX_WIDTH
    assert setup.replicates * MAX_WIDTH <= MAX_VALUES
    large = State(data=Dataset(tuple(np.arange(50_000.0).tolist())))
    setup = Setup(Analysis(large))
    assert setup.model.size == MAX_WIDTH
    assert setup.bootstrap_replicates * 50_000 <= MAX_VALUES


def test_true_values_that_the_model_cannot_have_are_ignored():
    setup = Setup(Analysis(settings(truth={"sigma": -1, "mu": math.inf, "shape": 2})))
    assert setup.truth() == pytest.approx({"mu": 1, "sigma": 2.22755}, abs=1e-5)


def test_an_intercept_follows_the_slope_but_the_noise_does_not():
    state = settings("cars").changed({"question.tested": ["b1"], "question.values.b1": 0})
    analysis = Analysis(state)
    truth = Setup(analysis).under_null.truth
    assert truth["b0"] == pytest.approx(np.mean(analysis.dataset.values))
    assert truth["sigma"] == analysis.fit.estimate["sigma"]


def two_groups(counts, trials, contrast="difference", **null):
    data = Dataset(tuple(map(float, counts)), group=(0, 1), trials=tuple(map(float, trials)))
    state = State(data=data, model=Choice(family="binomial", contrast=contrast))
    return Setup(Analysis(state.changed({"question.values": null})))


@pytest.mark.parametrize(
    ("counts", "trials", "difference"),
    [
        ((900, 5), (1000, 10), 0.2),
        ((5, 0), (10, 10), 0.6),
        ((0, 10), (10, 10), 0.0),
        ((10, 5), (10, 10), 0.0),
    ],
)
def test_a_chance_that_a_difference_confines_is_the_nulls_own(counts, trials, difference):
    p1 = np.linspace(0, 1 - difference, 20_001)[1:-1]
    heights = stats.binom.logpmf(counts, trials, np.column_stack([p1, p1 + difference])).sum(axis=1)
    truth = two_groups(counts, trials, difference=difference).under_null.truth
    assert truth["p1"] == pytest.approx(p1[heights.argmax()], abs=1e-4)


@pytest.mark.parametrize("contrast", ["difference", "ratio", "odds_ratio"])
@pytest.mark.parametrize(
    ("counts", "trials"),
    [((5, 0), (10, 10)), ((0, 5), (10, 10)), ((5, 10), (10, 10)), ((100, 1), (200, 10))],
)
def test_equal_chances_are_simulated_at_the_pooled_one(counts, trials, contrast):
    truth = two_groups(counts, trials, contrast).under_null.truth
    assert truth["p1"] == pytest.approx(sum(counts) / sum(trials))


@pytest.mark.parametrize("second", [(0, 0), (1, 0), (9, 12)])
def test_equal_rates_and_means_are_simulated_at_the_pooled_one(second):
    first = (3, 4, 5, 2, 6, 4, 3, 7, 1, 5)

    def truth(family, offset=0.0):
        data = Dataset(tuple(offset + v for v in first + second), group=(0,) * 10 + (1, 1))
        return Setup(Analysis(State(data=data, model=Choice(family=family)))).under_null.truth

    pooled = np.mean(first + second)
    assert truth("poisson")["rate1"] == pytest.approx(pooled)
    within = math.sqrt((10 * np.var(first) + 2 * np.var(second)) / 12)
    for offset in (0.0, 1e9):
        normal = truth("normal", offset)
        assert (normal["mu1"] - offset, normal["sigma"]) == pytest.approx((pooled, within))


def test_an_estimate_at_an_edge_follows_though_it_has_no_covariance():
    assert two_groups((10, 5), (10, 10), "odds_ratio").under_null.truth["p1"] == pytest.approx(0.75)
    laplace = Setup(Analysis(State(model=Choice(family="laplace"))))
    assert laplace.truth({"location": 9})["scale"] == laplace.fit.estimate["scale"]


@pytest.mark.parametrize("counts", [(5, 0), (0, 0), (10, 10), (0, 10)])
def test_no_default_truth_leaves_a_group_without_chance(counts):
    setup = two_groups(counts, (10, 10))
    for truth in (setup.truth(), setup.truth({"difference": -0.2})):
        assert 0.01 < truth["p1"] < 0.99 and 0.01 < truth["p1"] + truth["difference"] < 0.99


def test_censoring_flags_do_not_count_as_values():
    data = Dataset(tuple(np.arange(1.0, 3001).tolist()), censored=(True, False, False) * 1000)
    setup = Setup(Analysis(State(data=data, model=Choice(family="exponential"))))
    assert setup.model.size == 3000
    assert "fewer than yours" not in setup.caption(setup.under_null, 100)


def test_the_data_are_known_for_ones_own_after_their_model_is_evicted():
    state = State(data=Dataset((1.0, 2.5, 4.75)))
    analysis = Analysis(state)
    assert Setup(analysis).own_design
    cache._results.pop(cache.key(analysis.key, "model"))
    assert Setup(Analysis(state)).own_design


def test_an_n_beyond_the_limit_is_refused_in_words():
    state = State(data=Dataset((2.5e6,), trials=(5e6,)), model=Choice(family="binomial"))
    app = opened(state.changed({"simulate.view": "estimates", "simulate.replicates": 100}))
    control(app, "simulate.n").set_value(4_999_999).run()
    assert "own 5,000,000 or at most 1,000,000" in problems(app)


def test_a_runs_key_holds_just_what_its_samples_depend_on():
    def changes(change, method):
        setups = (Setup(Analysis(State().changed(each))) for each in ({}, change))
        return len({s.run_key("run", s.under_null, (method,), s.replicates) for s in setups}) == 2

    assert changes({"question.assumed.sigma": 3.0}, "assumed")
    assert not changes({"question.assumed.sigma": 3.0}, "profile")
    for path in ("seed", "n", "replicates", "truth.sigma"):
        assert changes({f"simulate.{path}": 200}, "profile")


def test_bins_of_counts_hold_equally_many_possible_values():
    values = np.tile(np.arange(130) / 7, 10)
    shares = bins.shares(values, bins.edges(values, -0.1, 18.5))
    assert shares.sum() == pytest.approx(1)
    assert np.ptp(shares[:-1]) == 0


def test_the_first_page_offers_the_bootstrap_where_there_is_no_exact_p():
    app = open_page("test", settings("rainfall"))
    assert "data sets simulated" not in said(app)
    control(app, "simulate.bootstrap").set_value(True).run()
    assert "calibrated 5% cut-off" in said(app)
    assert "No replicate failed" in said(app)


def test_the_turnstile_can_see_a_run_of_a_page():
    def script():
        import streamlit as st

        from likelihood.dashboard import runs

        st.text(runs.count())

    assert AppTest.from_function(script).run().text[0].value == "1"


def test_a_job_is_stopped_at_its_limit_and_the_next_one_runs(monkeypatch):
    monkeypatch.setattr(turns, "MAX_SECONDS", 0)
    assert "seconds of computing" in problems(open_page("simulate", settings(seed=77)))
    monkeypatch.undo()
    assert "10,000 samples" in said(opened(settings(seed=77)))


def test_a_hidden_verdict_takes_the_rates_out_of_the_titles():
    state = settings(view="joint").changed({"display.hide_verdict": True})
    (board,) = shown(open_page("simulate", state), Board)
    assert [panel.title for panel in board.panels[1:3]] == ["Reject μ = 0", "Reject σ = 1"]


def test_a_bootstrap_that_would_take_too_long_leaves_the_first_page_its_chart(monkeypatch):
    def crawl(*_, progress):
        progress(1e-12)
        pytest.fail("It should have been stopped.")

    monkeypatch.setattr(turns, "_JUDGED_AFTER", 0)
    monkeypatch.setattr("likelihood.dashboard.simulate.bootstrap.bootstrap_test", crawl)
    changes = {"simulate.bootstrap": True, "simulate.seed": 78}
    app = open_page("test", State().with_example("remission").changed(changes))
    assert "no simulated p-value" in problems(app) and shown(app, Board)
    assert control(app, "simulate.bootstrap").value
