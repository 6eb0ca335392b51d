"""The script that Share writes, run as a user would run it, and the report that holds it."""

import math
import re

import pytest
from bs4 import BeautifulSoup

from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.bayes.contest import contest
from likelihood.dashboard.compare.field import field
from likelihood.dashboard.lessons.numbers import NUMBERS
from likelihood.dashboard.sharing import report, snippet
from likelihood.dashboard.simulate.bootstrap import calibrate
from likelihood.dashboard.state import State
from likelihood.dashboard.tables import Sentence, Table
from likelihood.data.dataset import Dataset
from likelihood.data.examples import EXAMPLES
from tests.pages import open_page, shown

HOSTILE = '"""\'\n</pre><script>alert(1)</script>{x}\\'
YEARS = Dataset(
    (3.1, 4.0, 3.6, 5.2, 6.9, 6.1, 7.7, 9.4, 8.2, 10.8, 11.1, 13.0),
    x=tuple(map(float, range(2001, 2013))),
)


def run(page, state):
    code = snippet.write(page, state)
    assert re.findall(r"^(?:import|from) .*", code, re.M) == ["import likelihood as lk"]
    names = {}
    exec(code, names)
    return names


def example(name, **changes):
    paths = {path.replace("__", "."): value for path, value in changes.items()}
    return State().with_example(name).changed(paths)


STATES = {name: example(name) for name in EXAMPLES} | {
    "joint null at a drop": example(
        "finches", question__tested=["mu", "sigma"], question__cutoff={"given_as": "drop"}
    ),
    "infinite null": example("underdispersed", question__values__size=math.inf),
    "start values": example("puromycin", model__start={"a": 190, "b": 0.1, "gone": 1}),
    "errors set aside": example("decay", model__mean="polynomial", model__degree=2),
    "a formula that is a word": example("cars", model__mean="formula", model__formula="decay"),
    "far from zero": State().with_data(YEARS).changed({"model.degree": 6, "model.fixed.c5": 0}),
}
CUBIC_IN_YEARS = State().with_data(YEARS).changed({"model.degree": 3})


@pytest.mark.parametrize("name", STATES)
def test_the_script_gives_the_pages_numbers(name, capsys):
    state = STATES[name].changed({"simulate.replicates": 100})
    analysis, found = Analysis(state), run("test", state)
    assert found["fit"].log_likelihood == pytest.approx(analysis.fit.log_likelihood, abs=1e-7)
    assert list(found["fit"].estimate.values()) == pytest.approx(
        list(analysis.fit.estimate.values()), rel=1e-6
    )
    assert found["test"].statistic == pytest.approx(analysis.test.statistic, abs=1e-6)
    assert found["test"].p_value == pytest.approx(analysis.test.p_value)
    printed = re.search(r"Interval for \w+ (.*)", capsys.readouterr().out)[1]
    ends = [end for piece in analysis.interval(analysis.tested[0].name).pieces for end in piece]
    assert [float(end) for end in re.findall(r"[^(), ]+", printed)] == pytest.approx(ends, rel=1e-5)


def test_the_finches_script_prints_the_textbook_numbers(capsys):
    run("test", State())
    printed = capsys.readouterr().out
    for name, value in {
        "LR:": 0.91799,
        "Best p:": 0.420024,
        "Interval for mu ((": -1.395086,
        "LR, assumed:": 5,
        "LR, plug_in:": 1.00766,
    }.items():
        figure = re.search(r"[-\d.]+", printed.partition(name)[2])[0]
        assert float(figure) == pytest.approx(value, abs=1e-5)


def test_the_bootstrap_is_repeated_with_its_seed():
    state = example("darwin", simulate={"view": "bootstrap", "seed": 7, "replicates": 100})
    page = calibrate(Analysis(state)).simulated
    assert run("simulate", state)["bootstrap"].simulated == pytest.approx(page)


@pytest.mark.parametrize(
    "name", ["finches", "rainfall", "gearboxes", "peak_shape", "far from zero"]
)
def test_the_candidates_are_ranked_alike(name):
    entries, fits = field(Analysis(STATES[name])).entries, run("compare", STATES[name])["fits"]
    assert len(fits) > 1
    assert {label: fit.aic for label, fit in fits.items()} == pytest.approx(
        {entry.label: entry.fit.aic for entry in entries}
    )


@pytest.mark.parametrize(
    "state",
    [
        STATES["sleep"],
        STATES["cars"],
        CUBIC_IN_YEARS,
        example("ladder", bayes__contest="models"),
        example("air_conditioning", bayes__contest="models"),
    ],
)
def test_the_evidences_agree(state):
    found = run("bayes", state)
    for name, side in zip(("first", "second"), contest(Analysis(state)).sides, strict=True):
        assert found[name].log_evidence == pytest.approx(side.evidence().log_evidence, abs=0.01)


def test_every_candidates_evidence_is_printed(capsys):
    run("bayes", example("finches", bayes__view="set"))
    printed = dict(re.findall(r"(.*) ln evidence: (.*)", capsys.readouterr().out))
    assert len(printed) == 4
    assert float(printed["Normal, μ = 0, σ = 1"]) == pytest.approx(-19.49962, abs=1e-5)


def test_the_bayes_factor_of_the_finches():
    state = example("finches", model__fixed__sigma=1, bayes__priors__mu=["uniform", -5, 5])
    found = run("bayes", state)
    factor = math.exp(found["first"].log_evidence - found["second"].log_evidence)
    assert factor == pytest.approx(0.732249, rel=1e-5)


def test_users_text_stays_text_in_the_script_and_the_report():
    data = Dataset(
        (1.0, 2.5, 4.0, 7.0), group=(0, 0, 1, 1), label=HOSTILE, group_names=(HOSTILE, "b")
    )
    state = State().with_data(data)
    assert run("test", state)["fit"].estimate["difference"] == pytest.approx(3.75)
    items = shown(open_page("test", state))
    page = report.build(
        "test", state, items, 'https://example.org/"><b>', snippet.write("test", state)
    )
    assert "<script>alert(1)" not in page and '"><b>' not in page.partition("<body>")[2].replace(
        "<li><b>", ""
    )

    body = BeautifulSoup(page.partition("<body>")[2], "html.parser")
    assert HOSTILE in body.h1.text and "difference" in body.find_all("pre")[1].text
    assert len(body.find_all("table")) == sum(isinstance(item, Table) for item in items) > 0
    assert all(item.text in body.text for item in items if isinstance(item, Sentence))
    assert not body.select("[src], link")


def test_a_report_says_why_it_has_no_results():
    page = report.build("test", State().with_data(Dataset((2.0, 2.0))), [], None, "")
    assert "<dt>Problem</dt>" in page and "shows no results" in page


def test_the_script_and_a_lesson_give_the_uniform_its_two_degrees_of_freedom(capsys):
    changes = {"model.family": "uniform", "question.values.upper": 10}
    state = State().with_data(Dataset((1.0, 4.0, 8.0))).changed(changes)
    run("test", state)
    df, p = re.search(r"df: (.*)\nChi-square p: (.*)", capsys.readouterr().out).groups()
    assert (df, float(p)) == ("2", pytest.approx(0.8**3))
    assert NUMBERS["chi2_p"](Analysis(state)) == "0.512"


@pytest.mark.parametrize(
    ("page", "view", "missing"),
    [("surface", "tests", "Wald and score"), ("compare", "averaging", "averages")],
)
def test_the_script_says_what_it_leaves_out(page, view, missing):
    state = State().changed({f"{page}.view": view})
    assert f"# This script leaves out the {missing}" in snippet.write(page, state)
    assert "leaves out" not in snippet.write("test", state)
