"""The sidebar's controls for curves, used as a visitor would."""

from pathlib import Path
from urllib.parse import parse_qsl, urlparse

import pytest
from streamlit.testing.v1 import AppTest

from likelihood.dashboard.curve_panel import MEANS, pointed
from likelihood.dashboard.sharing.links import link
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from tests.pages import control

APP = str(Path(__file__).resolve().parents[2] / "app.py")
ENZYME = State().with_example("puromycin")


def opened(state):
    app = AppTest.from_file(APP, default_timeout=60)
    app.query_params.update(parse_qsl(urlparse(link("http://localhost/", state)).query))
    return app.run()


def plain(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def test_every_mean_is_typeset_and_fitted():
    app = opened(State().with_example("decay"))
    for mean in MEANS:
        control(app, "model.mean").set_value(mean).run()
        assert not app.exception
        assert "f(x) = " in plain(app.sidebar.markdown)
        # With known errors and a curve of zero, no parameter is left to test.
        assert bool(app.error) == (mean == "zero")


def test_a_faulty_formula_stays_with_marks_under_the_fault():
    app = opened(ENZYME)
    control(app, "model.formula").set_value("a*exq(x)").run()
    assert control(app, "model.formula").value == "a*exq(x)"
    assert app.sidebar.code[0].value == "a*exq(x)\n  ^^^"
    assert "Did you mean exp" in plain(app.error)
    control(app, "model.formula").set_value("V x/(K + x)").run()
    assert not app.error
    assert r"\frac{V\,x}{K + x}" in " ".join(each.value for each in app.sidebar.markdown)


def test_the_noise_says_what_the_curve_stands_for():
    app = opened(ENZYME)
    control(app, "model.noise").set_value("poisson").run()
    assert "f(x) is the expected count" in plain(app.sidebar.caption)
    control(app, "model.noise").set_value("binomial").run()
    assert "column of trials" in plain(app.error)


def test_a_failed_fit_is_explained_and_not_shown():
    app = opened(ENZYME.with_data(Dataset(values=(2, 4, 6, 8, 10), x=(1, 2, 3, 4, 5))))
    assert "do not settle a and b" in plain(app.sidebar.warning)
    assert app.main.error


@pytest.mark.parametrize("start", [0, 17, 38])
def test_marks_stay_under_their_place_in_a_long_formula(start):
    typed = "".join(chr(ord("A") + i) for i in range(40))
    line, marks = pointed(typed, start, start + 2).split("\n")
    assert line[marks.index("^") : len(marks)] == typed[start : start + 2]


def test_a_start_value_is_typed_refused_and_emptied():
    app = opened(ENZYME)
    starts = {" 200 ": 200, "1,250": 200, "−12,5": -12.5, "1.250": 1.25, "": None}
    for typed, start in starts.items():
        app.session_state["fold-start-values"] = True
        control(app.run(), "model.start.a").set_value(typed).run()
        assert app.session_state["state"].model.start.get("a") == start
        assert ("not one clear number" in plain(app.error)) == (typed == "1,250")
