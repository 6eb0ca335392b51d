"""The Bayes factors page, without a browser."""

import json
import math

import pytest

from likelihood.dashboard.bayes import beliefs, dragging
from likelihood.dashboard.chart import Board, wire
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.inference.bayes.priors import prior
from tests.boards import validate
from tests.pages import control, open_page, problems, ran, rows, said, shown

TEXTBOOK = State().changed({"model.fixed": {"sigma": 1}, "bayes.priors.mu": ("uniform", -5, 5)})


def page(state=TEXTBOOK, **settings):
    app = open_page("bayes", state.changed({f"bayes.{k}": v for k, v in settings.items()}))
    for board in shown(app, Board):
        validate(board)
    return app


def example(name):
    return State().with_example(name)


def test_it_opens_on_a_result_and_says_what_the_data_lent_the_priors():
    words = said(page(State()))
    assert "The data favour μ = 0 over a free μ by" in words
    assert "μ is normal (mean 0, sd 5)" in words and "place and scale from these data" in words


def test_the_textbook_finches_and_their_controls():
    app = page()
    assert "best fits 0.08208 × ratio of Ockham factors 8.921 = posterior odds 0.7322" in said(app)
    assert "favour a free μ over μ = 0 by 1.37 to 1: barely worth mentioning" in said(app)
    assert rows(app)["μ = 0"]["Probability"] == "42.3%"

    app = ran(control(app, "bayes.preset").set_value(10.0))
    assert "μ = 0 ahead of a free μ by 7.32 to 1: substantial" in said(app)
    app = ran(control(app, "bayes.prior-mu-high").set_value(15.0))
    assert rows(app)["a free μ"]["Bayes factor"] == pytest.approx(0.682828, rel=1e-5)

    app = ran(control(app, "bayes.prior-mu").set_value(""))
    assert "improper" in problems(app)
    app = ran(control(app, "bayes.prior-mu-low").set_value(99.0))
    assert "below its high end" in problems(app)
    assert "uniform from −5 to 15" in said(app), "a refused prior changes nothing"
    for kind in ("normal", "cauchy", "gamma", "log_uniform", "beta", "uniform"):
        app = ran(control(app, "bayes.prior-mu").set_value(kind))
        assert app.session_state["state"].bayes.priors["mu"][0] == kind and not problems(app)


def test_the_default_t_test():
    factor = rows(page(State(), contest="t"))["a free μ"]["Bayes factor"]
    assert factor == pytest.approx(0.539920, rel=1e-5)
    assert "a free p" in said(page(example("eight_of_ten"), contest="t")), "it falls back"


def test_lindleys_paradox():
    words = said(page(view="lindley"))
    assert "With half-width 5000, the Bayes factor for μ = 0 would be 732 : 1" in words
    assert "with the same likelihood ratio, would make it roughly 700 : 1" in words


def test_the_data_as_they_come_in():
    state = TEXTBOOK.with_data(Dataset(values=(0.0, 0.0, 0.0, 0.0)))
    # At a mean of 0, B₀₁ = 10 √n / √(2π).
    assert "is 5.64 : 1 at n = 2 and 7.98 : 1 at n = 4" in said(page(state, view="growth"))


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("A prior that cuts the peak", "2 times too large: the prior cuts"),
        ("Poor data", "too few"),
        ("Two modes", "2 peaks"),
    ],
)
def test_where_laplace_fails(label, cause):
    app = page(view="methods")
    app = ran(control(app, "bayes-failure").set_value(label))
    assert cause in said(app)


def test_the_evidence_three_ways():
    table = rows(page(view="methods", priors={"mu": ("uniform", -1, 1)}))
    factors = [row["Bayes factor for μ = 0"] for row in table.values()]
    assert factors == ["1 : 3.414", "1 : 6.828", f"1 : {math.exp((38.9992 - 35.6087) / 2):.4g}"]


def test_one_model_under_two_ranges_has_the_inverse_ratio_of_their_widths():
    label = "Normal, σ = 1"
    priors = {"mu": ("uniform", -5, 5), f"{label} (2):mu": ("uniform", -20, 20)}
    app = page(contest="models", first=label, second=label, priors=priors)
    assert rows(app)[label]["Bayes factor"] == pytest.approx(4)


OWN = State().with_data(Dataset(values=(12.1, 14.3, 11.8, 15.2, 13.9, 12.7, 16.4, 13.1)))


def test_a_default_never_conflicts_with_the_data_and_a_prior_that_does_is_named():
    words = said(page(OWN))
    assert "favour a free μ over μ = 0" in words and "decisive" in words and "conflict" not in words
    assert "prior for μ conflicts" in said(page(OWN, priors={"mu": ("normal", 0, 2)}))


@pytest.mark.parametrize("priors", [{}, {"mu": ("cauchy", 12, 1), "sigma": ("gamma", 2, 1)}])
@pytest.mark.parametrize(("name", "value", "symbol"), [("mu", 12.4, "μ"), ("sigma", 3, "σ")])
def test_two_models_have_the_same_odds_in_every_view(name, value, symbol, priors):
    state = OWN.changed(
        {
            "question.tested": [name],
            f"question.values.{name}": value,
            "compare.candidates": [{"fixed": {name: value}}, {}],
            "bayes.priors": priors,
        }
    )
    null = f"{symbol} = {value}"
    expected = rows(page(state))[null]["Probability"]
    assert rows(page(state, contest="models"))[f"Normal, {null}"]["Probability"] == expected
    assert rows(page(state, view="set"))[f"Normal, {null}"]["Probability"] == expected


def test_a_null_that_drops_a_term_is_the_smaller_polynomial():
    pair = page(example("ladder"), contest="models", first="Line", second="Quadratic")
    factor = rows(page(example("ladder")))["a free b₂"]["Bayes factor"]
    assert rows(pair)["Quadratic"]["Bayes factor"] == pytest.approx(factor, rel=0.01)


def test_two_models_with_parameters():
    words = said(page(example("peak_shape"), contest="models"))
    assert "favour Lorentzian peak over Gaussian peak" in words and "decisive" in words


def test_the_ladder_peaks_at_the_truth():
    app = page(example("ladder"), view="set")
    assert "Quadratic is the most probable" in said(app)
    assert "assume that one of the models listed is true" in said(app)
    ockham = [float(row["ln Ockham factor"].replace("−", "-")) for row in rows(app).values()]
    assert ockham == sorted(ockham, reverse=True)


@pytest.mark.parametrize(("view", "secret"), [("lindley", "p = 0.42"), ("set", "73.6%")])
def test_a_hidden_verdict_is_not_sent_in_a_trace(view, secret):
    (board,) = shown(page(State(), view=view), Board)
    open_, hidden = (json.loads(wire.encode(board, hide))["panels"][0] for hide in (False, True))
    assert secret in str(open_["figure"]) and secret not in str(hidden["figure"])


def test_huge_odds_are_written_out():
    state = State().with_data(Dataset(values=(5000,), trials=(6000,)))
    assert "by 1.6 × 10⁶³⁰ to 1: decisive" in said(page(state))


@pytest.mark.parametrize("view", ["odds", "lindley", "growth", "methods"])
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("zero_of_ten", {"bayes.priors.p": ("beta", 0.01, 0.01)}),
        ("underdispersed", {"question.values.size": math.inf}),
        ("finches", {"question.tested": ["mu", "sigma"], "bayes.focus": "sigma"}),
        ("finches", {"bayes.priors.mu": ("uniform", 400, 401)}),
        ("absences", {"question.values.size": math.inf}),
        ("michelson", {"question.tested": ["sigma"]}),
        ("randu", {"bayes.priors.upper": ("gamma", 2, 1)}),
        ("polio", {"bayes.contest": "models", "bayes.first": "gone", "bayes.focus": "gone"}),
    ],
)
def test_awkward_states_are_drawn(name, changes, view):
    app = page(example(name).changed(changes), view=view)
    assert shown(app, Board) and not problems(app) and "nan" not in said(app)


def test_impossible_data_and_unusable_priors_are_explained():
    low_null = example("randu").changed({"question.values.upper": 0.9})
    assert "impossible under θ = 0.9" in said(page(low_null))
    assert "impossible under θ = 0.9" in problems(page(low_null, view="lindley"))
    no_risk = example("polio").changed({"question.values.ratio": 0})
    assert "impossible under ρ = 0" in said(page(no_risk))
    short = {"upper": ("uniform", 0, 0.5)}
    assert "impossible under a free θ" in said(page(example("randu"), priors=short))
    assert "impossible under both" in problems(page(low_null, priors=short))
    app = page(priors={"mu": ("normal", 0, math.inf)})
    assert "improper" in problems(app)
    restore = next(button for button in app.button if button.label == "Default priors")
    assert "The data favour" in said(ran(restore.click()))


@pytest.mark.parametrize(
    ("before", "shoulder", "after"),
    [
        (prior("uniform", low=1e9 - 5, high=1e9 + 5), 1e9 + 2.5, [1e9 - 2.5, 1e9 + 2.5]),
        (prior("log_uniform", low=0.1, high=10), 100, [0.01, 100]),
        (prior("normal", mean=3, sd=1), 3.25, [3, 0.25]),
    ],
)
def test_a_released_shoulder_keeps_the_centre(before, shoulder, after):
    moved = beliefs.with_width(before, dragging.width_after(before, {"shoulder": shoulder}))
    assert list(moved.settings.values()) == after
