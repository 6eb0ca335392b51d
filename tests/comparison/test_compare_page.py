"""The page's script, run without a browser."""

import math

import numpy as np
import pytest
from scipy import stats

from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Board
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.compare.averaging import by_name
from likelihood.dashboard.compare.candidates import candidates
from likelihood.dashboard.compare.field import fitted
from likelihood.dashboard.state import State
from likelihood.dashboard.tables import Table
from likelihood.data.dataset import Dataset
from likelihood.data.examples import EXAMPLES
from likelihood.inference.comparison.averaging import Averaged
from likelihood.model import Parameter
from tests.boards import validate
from tests.pages import open_page, problems, ran, rows, said, shown

HIGHER_DEGREES = ["Degree 4", "Degree 5", "Degree 6"]
VIEWS = ("ranking", "tests", "averaging", "overfitting")


def state(data, **settings):
    begun = State().with_example(data) if isinstance(data, str) else State().with_data(data)
    return begun.changed({f"compare.{name}": value for name, value in settings.items()})


class Page:
    def __init__(self, state):
        app = open_page("compare", state)
        self.problems, self.words = problems(app), said(app)
        self.boards = shown(app, Board)
        self.tables = {table.title: table for table in shown(app, Table)}

    def column(self, title, name):
        table = self.tables[title]
        return [row[table.columns.index(name)] for row in table.rows]

    def numbers(self, title, name):
        return [float(cell.replace("−", "-")) for cell in self.column(title, name)]


def field(state):
    analysis = Analysis(state)
    return fitted(analysis, candidates(analysis))


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_has_rivals_and_its_own_model_among_them(example):
    found = field(state(example))
    assert len(found.entries) >= 2
    assert not found.set_aside
    assert state(example).model in [entry.choice for entry in found.entries]


@pytest.mark.parametrize(
    ("example", "labels"),
    [
        ("finches", ["Normal, μ = 0, σ = 1", "Normal, σ = 1", "Normal, μ = 0", "Normal"]),
        ("darwin", ["Normal", "Cauchy", "Laplace"]),
        ("horse_kicks", ["Poisson", "Geometric", "Negative binomial"]),
        ("peak_shape", ["Constant", "Gaussian peak", "Lorentzian peak"]),
        ("cars", ["Zero", "Constant", "Line", "Quadratic", "Cubic", *HIGHER_DEGREES]),
    ],
)
def test_the_default_candidates(example, labels):
    assert field(state(example)).labels == labels


def test_a_null_that_was_read_off_the_data_is_no_candidate():
    counts = state(Dataset((3.0, 5.0, 4.0), exposure=(1.0, 2.0, 2.0)))
    assert field(counts).labels == ["Poisson"]
    stated = counts.changed({"question.values.rate": 2})
    assert field(stated).labels == ["Poisson, λ = 2", "Poisson"]


def test_each_candidate_that_is_not_ranked_has_its_reason():
    families = ("normal", "poisson", "beta", "no such", "geometric", "negative_binomial")
    chosen = [Choice(family=family) for family in families]
    chosen.append(Choice(family="negative_binomial", fixed={"size": 1}))
    found = field(state("horse_kicks", candidates=chosen))
    assert found.labels == ["Poisson", "Geometric", "Negative binomial"]
    reasons = dict(found.set_aside)
    assert list(reasons) == ["Normal", "Beta", "no such", "Negative binomial, k = 1"]
    assert "different units" in reasons["Normal"]
    assert "same model as Geometric" in reasons["Negative binomial, k = 1"]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("example", ["remission", "horse_kicks", "polio", "ladder", "bump"])
def test_every_view_draws_every_kind_of_data(example, view):
    page = Page(state(example, view=view, replicates=20))
    assert not page.problems
    assert [validate(board).readouts[0].verdict for board in page.boards] == [True]
    assert "nan" not in page.words.split()


def test_the_finch_table():
    page = Page(state("finches"))
    assert page.column("The comparison", "k") == [0, 1, 1, 2]
    assert page.numbers("The comparison", "AIC") == [38.9992, 35.9992, 25.1164, 26.1984]
    assert page.numbers("The comparison", "AIC weight") == [0.0006, 0.0027, 0.6299, 0.3667]
    assert page.numbers("The comparison", "AICc") == [38.9992, 37.3326, 26.4497, 32.1984]
    assert page.numbers("The comparison", "BIC") == [38.9992, 35.6087, 24.7258, 25.4173]


def test_the_finch_tests_are_exact():
    page = Page(state("finches", view="tests"))
    found = page.numbers("Tests of nested pairs", "p")
    assert {0.02535, 0.42, 0.00387, 0.001148} < set(found)
    assert len(found) == 5


def test_the_poisson_lies_on_the_negative_binomials_boundary():
    page = Page(state("seizures", view="tests"))
    statistics = page.column("Tests of nested pairs", "LR")
    assert "boundary" in page.column("Tests of nested pairs", "Reference")[0]
    geometric = float(page.column("Tests of nested pairs", "p")[1])
    assert geometric == pytest.approx(stats.chi2.sf(statistics[1], 1), rel=1e-3)


def test_a_peak_gets_a_bootstrap_or_no_p_value():
    plain = Page(state("bump", view="tests", bootstrap=False))
    assert plain.column("Tests of nested pairs", "p") == ["—", "—"]
    simulated = Page(state("bump", view="tests", replicates=200))
    naive = stats.chi2.sf(simulated.column("Tests of nested pairs", "LR"), 1)
    assert (np.array(simulated.numbers("Tests of nested pairs", "p")) > 3 * naive).all()


def test_the_probabilities_follow_the_priors_of_the_bayes_page():
    known = [Choice(fixed={"mu": 0, "sigma": 1}), Choice(fixed={"sigma": 1})]
    begun = state("finches", criterion="evidence", candidates=known)
    page = Page(begun.changed({"bayes.priors": {"Normal, σ = 1:mu": ("uniform", -5, 5)}}))
    first, second = page.numbers("The comparison", "probability")
    assert first / second == pytest.approx(0.732249, abs=5e-4)


def test_the_ladder_has_an_ockham_hill():
    page = Page(state("ladder", criterion="evidence"))
    validate(page.boards[0])
    steps = np.diff(page.numbers("The comparison", "ln Z"))
    assert (steps > 0).tolist() == [True] * 3 + [False] * 4
    assert (np.diff(page.numbers("The comparison", "ℓ̂")) >= 0).all()


def test_a_perfect_fit_is_not_passed_over_in_silence():
    page = Page(state(Dataset((2.0, 4.0, 6.0, 8.0, 10.0), x=(1.0, 2.0, 3.0, 4.0, 5.0))))
    assert "“Line” fits these data perfectly" in page.words
    assert page.words.startswith("Among the others")
    assert page.column("Not ranked", "Model") == ["Line", "Quadratic"]


def test_with_nothing_to_rank_the_reasons_are_still_given():
    page = Page(state("finches", candidates=[Choice(family="gamma")]))
    assert page.problems
    assert not page.boards
    assert page.column("Not ranked", "Model") == ["Gamma"]


@pytest.mark.parametrize("view", VIEWS)
def test_stale_settings_are_ignored(view):
    stale = {"preset": "families", "shown": "x", "truth": "x", "parameter": "x", "at": math.inf}
    page = Page(state("cars", view=view, size=1, replicates=20, **stale))
    assert not page.problems
    assert validate(page.boards[0])


def test_a_typed_formula_joins_the_candidates_or_gets_its_reason():
    app = open_page("compare", state("puromycin"))
    for formula in ("a*x^b", "a*(x"):
        app.session_state["candidates"] = True
        ran(app).text_input("new formula").set_value(formula)
        app.session_state["candidates"] = True
        ran(app.button("add formula").click())
    assert list(rows(app))[-2:] == ["a*x/(b + x)", "a*x^b"]
    assert list(rows(app, -1)) == ["a*(x"]


def test_a_nested_uniform_has_the_degrees_of_freedom_of_its_reference():
    changes = {"model.family": "uniform", "question.values.upper": 10}
    app = open_page("compare", state(Dataset((1.0, 4.0, 8.0)), view="tests").changed(changes))
    (row,) = rows(app).values()
    assert (row["df"], row["p"], row["Reference"]) == (2, "0.512", "exact: χ² with 2 df")


@pytest.mark.parametrize("meaning", ["the centre", "long " * 40])
def test_parameters_that_read_the_same_each_keep_a_row(meaning):
    averages = [
        Averaged(Parameter(name, "θ", "", meaning), 0, 1, 1, 1, np.zeros(1), np.ones(1))
        for name in "abc"
    ]
    named = by_name(averages)
    assert [each.parameter.name for each in named.values()] == ["a", "b", "c"]
    assert max(map(len, named)) <= 120
