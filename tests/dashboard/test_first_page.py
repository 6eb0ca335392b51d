"""The first page's numbers. The finches' are from Mark Holder's course notes, extended in R."""

import math
from itertools import accumulate

import numpy as np
import pytest
from scipy import stats

from likelihood.dashboard import cache, null_controls
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Board, Edit, wire
from likelihood.dashboard.null_test import curves, methods, strip, traces, verdict, working
from likelihood.dashboard.state import State
from likelihood.dashboard.tables import Sentence
from likelihood.data.dataset import Dataset
from likelihood.errors import InputError
from tests.boards import validate
from tests.pages import control, open_page, problems, ran, rows, said, shown


def own(*values, **changes):
    return State().with_data(Dataset(tuple(map(float, values)))).changed(changes)


def the_verdict(app):
    return shown(app, Board)[0].readouts[0].text


def figures(row):
    return [row["LR"], row["df"], row["χ² p"], row.get("Exact p")]


def near(*values):
    return [None if value is None else pytest.approx(value, abs=6e-6) for value in values]


def test_it_opens_on_the_finches_and_gives_each_of_the_three_verdicts():
    app = open_page()
    table = rows(app)
    assert figures(table["Assumed σ = 1"]) == near(5, 1, 0.025347, 0.025347)
    assert figures(table["Plug-in"]) == near(1.00766, 1, 0.315463, None)
    assert figures(table["Profile"]) == near(0.91799, 1, 0.338003, 0.420024)
    assert [row["Likelihood interval"] for row in table.values()] == [
        "0.1235 to 1.877",
        "−0.9525 to 2.952",
        "−1.395 to 3.395",
    ]
    assert table["Profile"]["Exact t interval"] == "−2.092 to 4.092"
    assert the_verdict(app).startswith("μ = 0 is not rejected at the 5% level")
    assert the_verdict(app).endswith("It would be rejected if σ = 1 is assumed.")
    assert "At n = 5, the 1.92 rule rejects a true null 9.79% of the time" in said(app)
    assert "Best fit: μ = 1, σ = 2.228" in [p.title for p in shown(app, Board)[0].panels]

    ran(control(app, "question.tested-pair").set_value("sigma"))
    assert figures(rows(app)["Profile"]) == near(11.80085, 1, 0.000592, 0.003870)
    assert rows(app)["Profile"]["Likelihood interval"] == "1.332 to 4.854"
    assert the_verdict(app).startswith("σ = 1 is rejected")
    assert "The best σ is 2.994 at μ = −1, 2.442 at μ = 0, 2.228 at μ = 1." in said(app)

    ran(control(app, "question.tested-pair").set_value(""))
    assert figures(rows(app)["Likelihood"]) == near(16.80085, 2, 0.000225, 0.001148)
    assert the_verdict(app).startswith("The joint null μ = 0 and σ = 1 is rejected")
    names = [trace.get("name", "") for trace in shown(app, Board)[0].panels[0].figure["data"]]
    assert [name[-5:-1] for name in names if "LR" in name] == ["5.99", "3.84"]


@pytest.mark.parametrize(("n", "rate"), [(10, "7.03%"), (30, "5.6%"), (100, "5.17%")])
def test_the_true_error_rate_follows_n(n, rate):
    app = open_page(state=own(*np.random.default_rng(n).normal(size=n)))
    t = math.sqrt((n - 1) * math.expm1(stats.chi2.ppf(0.95, 1) / n))
    assert f"{200 * stats.t.sf(t, n - 1):.3g}%" == rate
    assert f"rejects a true null {rate} of the time" in said(app)


def test_it_says_when_the_exact_and_the_chi2_verdicts_differ():
    values = -0.11, 1.12, 0.51, 0.20, 0.81
    app = open_page(state=own(*values))
    assert rows(app)["Profile"]["LR"] == pytest.approx(4.2896, abs=1e-4)
    assert rows(app)["Profile"]["Exact p"] == pytest.approx(stats.ttest_1samp(values, 0).pvalue)
    assert the_verdict(app).startswith("μ = 0 is not rejected")
    assert "the 1.92 rule (χ² p 0.0383) rejects it, but the exact p does not" in the_verdict(app)


def test_the_verdict_is_that_of_the_best_curve_that_is_switched_on():
    app = open_page(state=State().changed({"test.curves": ["assumed"]}))
    assert the_verdict(app).startswith("μ = 0 is rejected at the 5% level if σ = 1 is assumed")
    assert shown(app, Board)[0].panels[1].title == "Best fit: μ = 1, σ = 1"
    ran(control(app, "question.assumed.sigma").set_value(2.0))
    assert rows(app)["Assumed σ = 2"]["LR"] == pytest.approx(5 / 4)
    ran(control(app, "test.curves").set_value(["plug_in"]))
    assert "with σ plugged in (LR 1.008, large-sample p 0.315)" in the_verdict(app)
    ran(control(app, "test.curves").set_value([]))
    assert not shown(app, Board)


@pytest.mark.parametrize(
    ("cutoff", "drop"),
    [
        ({"level": 0.99}, stats.chi2.ppf(0.99, 1) / 2),
        ({"given_as": "drop", "drop": 0.4}, 0.4),
        ({"given_as": "ratio", "drop": math.log(8)}, math.log(8)),
    ],
)
def test_a_cutoff_in_any_terms_sets_the_interval_and_the_verdict(cutoff, drop):
    app = open_page(state=State().changed({"question.cutoff": cutoff}))
    half = 2.2275485 * math.sqrt(math.expm1(2 * drop / 5))
    expected = f"{1 - half:.4g} to {1 + half:.4g}".replace("-", "−")
    assert rows(app)["Profile"]["Likelihood interval"] == expected
    assert the_verdict(app).startswith("μ = 0 is rejected") == (half < 1)


def test_restating_a_cutoff_does_not_move_it():
    app = open_page(state=State().changed({"question.cutoff.level": 0.99}))
    before = rows(app)["Profile"]["Likelihood interval"]
    for kind, field, value in [
        ("drop", "drop", 3.31745),
        ("ratio", "ratio", 0.0362452),
        ("level", "level", 99),
    ]:
        app.session_state["cutoff-menu"] = True
        ran(app)
        app.session_state["cutoff-menu"] = True
        ran(control(app, "question.cutoff.given_as").set_value(kind))
        assert control(app, f"question.cutoff.{field}").value == pytest.approx(value)
        assert rows(app)["Profile"]["Likelihood interval"] == before


def test_the_uniform_is_judged_on_its_two_degrees_of_freedom():
    state = own(1, 4, 8, **{"model.family": "uniform", "question.values.upper": 10})
    statistic, tail = 6 * math.log(10 / 8), 0.8**3
    assert figures(rows(open_page(state=state))["Likelihood"]) == near(statistic, 2, tail, tail)


def test_a_null_survives_a_look_at_another_model():
    app = open_page(state=own(172, 181, 165, 190, 177, **{"question.values.mu": 175}))
    ran(control(app, "model.family").set_value("gamma"))
    assert the_verdict(app).startswith("α = 1 is")
    ran(control(app, "model.family").set_value("normal"))
    assert the_verdict(app).startswith("μ = 175 is not rejected")


def test_a_parameter_fixed_at_infinity_can_be_made_finite_again():
    state = State().with_example("absences").changed({"model.fixed.size": math.inf})
    app = open_page(state=state)
    app.session_state["fold-fixed"] = True
    ran(app)
    app.session_state["fold-fixed"] = True
    ran(control(app, "model.fixed.size-infinite").set_value(False))
    assert 0 < app.session_state["state"].model.fixed["size"] < math.inf


def test_bad_settings_get_a_message_and_leave_the_controls():
    app = open_page(state=State().changed({"question.tested": ["sigma"]}))
    ran(control(app, "question.cutoff.level").set_value(100.0))
    assert "100 cannot be the confidence level" in problems(app)
    assert app.session_state["state"].question.cutoff.level == 0.95
    ran(control(app, "question.values.sigma").set_value(-1.0))
    assert "Change the null value: sigma cannot be -1" in problems(app)
    assert not shown(app, Board)
    ran(control(app, "question.values.sigma").set_value(2.0))
    assert the_verdict(app).startswith("σ = 2 is not rejected")


@pytest.mark.parametrize("values", [(2, 2, 2), (3.5,)])
def test_no_spread_is_named_and_fixing_sigma_gets_past_it(values):
    assert "spread" in problems(open_page(state=own(*values)))
    app = open_page(state=own(*values, **{"model.fixed.sigma": 1}))
    assert rows(app)["Likelihood"]["LR"] == pytest.approx(len(values) * values[0] ** 2)


def test_an_offset_of_a_billion_changes_nothing_but_the_labels():
    values = np.add(State().dataset.values, 1e9)
    app = open_page(state=own(*values, **{"question.values.mu": 1e9}))
    assert rows(app)["Profile"]["LR"] == pytest.approx(0.91799, abs=1e-5)
    assert rows(app)["Profile"]["Likelihood interval"] == "999999998.6 to 1000000003.4"
    validate(shown(app, Board)[0])


def test_a_peak_against_no_peak_is_judged_by_the_bootstrap():
    app = open_page(state=State().with_example("bump"))
    assert "bootstrap p" in the_verdict(app)
    assert rows(app)["Profile"]["χ² p"] == "not valid"
    assert "look-elsewhere" in said(app)


def test_the_working_holds_the_finches_own_numbers():
    analysis = Analysis(State())
    written = {
        n: " ".join(working.lines(analysis, methods.method(analysis, n))) for n in methods.NAMES
    }
    assert "2\\bigl(-16.9996 - (-19.4996)\\bigr) = 5" in written["assumed"]
    assert "2\\bigl(-11.0992 - (-11.6030)\\bigr) = 1.008" in written["plug_in"]
    assert "\\sigma = 2.44172) = -11.5582" in written["profile"]
    app = open_page()
    for fold in ("working", "chi2", "why"):
        app.session_state[f"fold-{fold}"] = True
    ran(app)
    assert "LR = 0.918 falls short of the critical value 3.841" in said(app)
    assert traces.values(analysis) == [-1, 0, 1]
    assert len(app.latex) == 4


def test_bars_that_follow_the_cutoff_have_the_right_pieces():
    analysis = Analysis(State().with_example("two_peaks"))
    method = methods.method(analysis, "profile")
    table = curves.curve(analysis, method, curves.window(analysis, [method]))
    bars = curves.bars(table, np.array([1.920729, 0.01, 3.9]), (-math.inf, math.inf))
    assert bars.low[0] == pytest.approx([-5.966342, 3.439661], abs=2e-3)
    assert bars.high[0] == pytest.approx([-3.244740, 6.166771], abs=2e-3)
    assert np.isnan(bars.low[1:, 1]).all()
    assert (bars.low[2, 0], bars.high[2, 0]) == (-math.inf, math.inf)


def test_dots_edit_the_row_that_they_stand_for():
    state = State().with_example("sleep")
    analysis, before = Analysis(state), state.dataset
    row = strip.editable_rows(analysis)["dots1"][2]
    assert before.group[row] == 1
    moved = strip.edited(analysis, {"dots1": Edit(2, 9.0)})
    assert np.flatnonzero(np.not_equal(moved.values, before.values)).tolist() == [row]
    added = strip.edited(analysis, {"dots0": Edit(None, 9.0)})
    assert (added.values[-1], added.group[-1]) == (9.0, 0)
    removed = strip.edited(analysis, {"dots1": Edit(2, None)})
    assert removed.values == before.values[:row] + before.values[row + 1 :]
    assert not strip.editable_rows(Analysis(state.with_example("sleep_paired")))


@pytest.mark.parametrize("seed", range(12))
def test_the_verdict_on_any_normal_sample_is_students(seed):
    rng = np.random.default_rng(seed)
    unit = 10.0 ** rng.integers(-6, 7)
    values = unit * rng.normal(rng.normal(), size=rng.integers(2, 40))
    analysis = Analysis(own(*values))
    found = verdict.ruling(analysis, methods.method(analysis, "profile"))
    p_value = stats.ttest_1samp(values, 0).pvalue
    assert (found.p_value, found.rejected) == (pytest.approx(p_value, rel=1e-7), p_value <= 0.05)


def test_a_slice_cannot_be_moved_out_of_its_parameters_range():
    changes = {"model.family": "gamma", "question.tested": ["rate"], "test.traces": [1, 2, 3]}
    analysis = Analysis(own(1, 4, 8, **changes))
    assert traces.moved(analysis, 1, 2.5) == [1, 2.5, 3]
    with pytest.raises(InputError, match="Slice 1 was not moved: shape cannot be -1"):
        traces.moved(analysis, 0, -1.0)


@pytest.mark.parametrize(
    ("example", "name", "value", "step"),
    [
        ("eight_of_ten", "p", 0.5, 0.01),
        ("eight_of_ten", "p", 0.995, 0.0001),
        ("eight_of_ten", "p", 1.0, 0.1),
        ("finches", "sigma", 0.002, 0.0001),
        ("finches", "mu", -850.0, 10),
        ("finches", "mu", 0.0, 1),
    ],
)
def test_a_fixed_value_steps_by_its_own_size(example, name, value, step):
    analysis = Analysis(State().with_example(example).changed({f"model.fixed.{name}": value}))
    found = null_controls.step_for(analysis, analysis.model.parameter(name), value)
    assert found == pytest.approx(step)


def test_a_refused_bootstrap_is_tried_once_and_a_report_gets_no_bare_lead_in(monkeypatch):
    tries = []

    def refuse(*arguments, **options):
        tries.append(arguments)
        raise InputError("Too long")

    monkeypatch.setattr("likelihood.dashboard.simulate.bootstrap.bootstrap_test", refuse)
    app = open_page(state=own(1, 4, 8.25, **{"model.family": "gamma", "simulate.bootstrap": True}))
    assert (len(tries), problems(app)) == (1, "Too long")
    app.session_state["fold-working"] = True
    ran(control(app, "simulate.bootstrap").set_value(False))
    assert (len(tries), problems(app)) == (1, "")
    assert app.latex and not [s for s in shown(app, Sentence) if s.text.endswith(":")]


def test_what_is_drawn_does_not_depend_on_what_was_drawn_before():
    changes = [
        {"question.values.mu": 9.0},
        {"question.values.mu": 3.9},
        {"question.assumed.sigma": 2.0},
        {"question.cutoff.level": 0.951},
        {"test.scale": "ratio"},
        {"test.curves": ["assumed", "profile"]},
        {"question.tested": ["sigma"]},
    ]
    states = list(accumulate(changes, State.changed, initial=State()))

    def drawn(state):
        return [wire.encode(board) for board in shown(open_page(state=state), Board)]

    for state, warm in [(state, drawn(state)) for state in states]:
        cache._results.clear()
        assert drawn(state) == warm
