"""Every step of every lesson, and the files that instructors write."""

import re

import pytest

from likelihood.dashboard.chart import Board
from likelihood.dashboard.lessons import course, facts, files
from likelihood.dashboard.lessons.numbers import NUMBERS
from likelihood.dashboard.lessons.settings import Settings
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.sharing import document, links
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.errors import InputError
from tests.harness import ROOT
from tests.pages import open_page, problems, ran, said, shown

OWN = State().with_data(Dataset((11.5, 14.25, 9.75)))
WITHHELD = document.Document(withheld="a")
MANUAL = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")

# What the text must say after each reveal, and what the page beneath it must, by lesson and step.
# The figures are worked by hand or from textbook formulas; a simulated one has a range.
CLAIMS = {
    ("likelihood", 2): ["0.302", "0.0439", "6.87"],
    ("likelihood", 4): ["0.349", "[0, 0.1748]"],
    ("finches", 1): ["2.23", "LR 11.8", "p 0.0039", "σ = 1 is rejected"],
    ("finches", 2): ["[0.1235, 1.877] to [−0.9525, 2.952]", "5 to 1.01", "is not rejected"],
    ("finches", 3): ["2.99, not 2.23"],
    ("finches", 4): ["[−1.395, 3.395]"],
    ("finches", 5): ["p 0.42", "[−2.092, 4.092]"],
    ("one-null-or-two", 1): ["LR 16.8", "p 0.0011", "σ = 1 is rejected"],
    ("one-null-or-two", 2): ["85.3%", "14.7%"],
    ("one-null-or-two", 3): ["5.57", "5.99", "pair stands"],
    ("error-rates", 1): ["9.8%"],
    ("error-rates", 2): ["5.6%"],
    ("error-rates", 3): [("and (.*?)% for the assumed", 36, 40)],
    ("error-rates", 4): [("is only (.*?)%", 89, 91)],
    ("neyman-pearson", 1): [(r"above (0\.\d+)", 0.71, 0.76), (r"and power (.*?)%", 70, 74)],
    ("neyman-pearson", 2): [(r"above (0\.\d+)", 0.71, 0.76)],
    ("neyman-pearson", 3): [(r"above (0\.\d+)", 0.355, 0.38), (r"and power (.*?)%", 99.5, 100)],
    ("wald", 1): ["[0.5521, 1.048]"],
    ("wald", 2): ["falls to 3.07", "stays at 3.85"],
    ("wald", 4): [("simulation (.*?)% do", 63, 67), ("intervals, (.*?)% do", 98, 99)],
    ("chi-square-fails", 1): ["exact p is 0.11"],
    ("chi-square-fails", 3): ["5.99"],
    ("chi-square-fails", 4): [
        (r"It is (0\.\d+)", 0.055, 0.12),
        (r"LR of at least (\d\.\d+)", 3.9, 6),
    ],
    ("aic-and-bic", 1): ["25.12", "0.918", "63% and 37%", "“Normal, μ = 0” comes first"],
    ("aic-and-bic", 2): ["37% to 41%", "1.61"],
    ("aic-and-bic", 3): ["424.89", "426.42", "“Line” comes first"],
    ("ladder", 1): ["“Quadratic” comes first"],
    ("ladder", 3): [(r"AIC picks it in (\d+)%", 68, 82), (r"BIC in (\d+)%", 97, 100)],
    ("ockham", 1): ["1.37 to 1", "8.92", "12.2"],
    ("ockham", 2): ["146 to 1"],
    ("peak-search", 1): [("Here (.*?)% do", 1.5, 3.5), (r"p-value is (0\.\d+)", 0.001, 0.01)],
    ("peak-search", 2): [(r"(\d+)% do:", 60, 100), (r"is now (0\.\d+)", 0.1, 0.4)],
}


def state_of(app):
    return app.session_state["state"]


def bar(app):
    return " ".join(block.value for block in app.main.markdown)


def press(app, key, page):
    """AppTest does not remember a switch that the script made, so it is told where it is."""
    app.switch_page(PAGES[page].script)
    return ran(next(each for each in app.button if str(each.key).partition("--")[0] == key).click())


@pytest.mark.parametrize("lesson_id", files.paths())
def test_walk_every_step(lesson_id):
    lesson = files.lesson(lesson_id)
    app = press(open_page("lessons", OWN), f"start-{lesson_id}", "lessons")
    for number, step in enumerate(lesson.steps, 1):
        script = step.script
        assert state_of(app).lesson == Settings(lesson_id, number)
        if script.question:
            assert "Predict" in bar(app) and script.explanation[:25] not in bar(app)
            assert not problems(app) and shown(app, Board)
            assert state_of(app).display.hide_verdict == script.hide_verdict
            app = press(app, "lesson-onward", step.before.page)
        assert not problems(app) and shown(app, Board) and "{{" not in bar(app)
        assert state_of(app) == course.staged(lesson, state_of(app).lesson)[1]
        assert not state_of(app).display.hide_verdict
        everything = f"{bar(app)} {said(app)}"
        for claim in CLAIMS.get((lesson_id, number), ()):
            if isinstance(claim, str):
                assert claim in everything
            else:
                pattern, low, high = claim
                assert low <= float(re.search(pattern, everything)[1]) <= high
        app = press(app, "lesson-onward", step.after.page)
    assert state_of(app) == OWN


def test_each_claim_has_its_step():
    assert all(number <= len(files.lesson(name).steps) for name, number in CLAIMS)
    assert len(files.paths()) >= 11


def test_a_link_to_a_lesson_that_is_gone_leaves_the_page_working():
    app = open_page("test", State().changed({"lesson.id": "gone"}))
    assert "no lesson called “gone”" in problems(app) and shown(app, Board)
    beyond = {"lesson": {"id": "finches", "step": 40, "guess": 6, "revealed": True}}
    assert "step 5 of 5" in bar(open_page("test", State().changed(beyond))).replace("\xa0", " ")


def test_only_the_users_own_data_are_kept_out_of_the_address():
    state = course.staged(files.lesson("likelihood"), Settings("likelihood"))[1]
    assert isinstance(state.data, Dataset) and not files.own_data(state)
    assert files.own_data(OWN.changed({"lesson.id": "likelihood"}))


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LIBRARY", tmp_path)

    def lesson(steps, head='title = "Mine"\nsummary = "Short."\n[[step]]\ntext = "Look."\n'):
        (tmp_path / "12-mine.toml").write_text(head + steps, encoding="utf-8")
        return files.lesson("mine")

    return lesson


def test_the_manual_is_true(write):
    step = write(re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1], head="").steps[0]
    # 12 failures in 1,297 hours.
    assert "0.00925" in facts.filled(step.script.text, step.before.state)
    assert "[" in facts.filled(step.script.explanation, step.after.state, step.before.state)
    assert [name for name in NUMBERS if not re.search(rf"`{name}[` ]", MANUAL)] == []


def test_a_step_can_be_a_link_from_share(write):
    state = OWN.changed({"surface.view": "climb"})
    link = links.link("https://example.org/a/surface", state.changed({"display.presenting": True}))
    assert write(f'link = "{link}"').steps[0].before == ("surface", state)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ('example = "finchs"', "12-mine.toml, step 1: There is no example called “finchs”"),
        ('[[step]]\ntxet = "x"', r"unknown field txet \(step 2\)"),
        ('page = "plots"', "page must be one of"),
        ("set.simulate.n = -1", "step 1: That setting cannot be used"),
        ("set.colour = 1", "must start with"),
        ('question = "Why?"', "go together"),
        ('question = "a"\nexplanation = "b"\nchoices = ["x"]\nanswer = "X"', "one of the choices"),
        ("data = { values = [1, 2], x = [1] }", "not as long"),
        ("page = ", "line 5|end of document"),
        (f'link = "/?s={document.to_link(WITHHELD)}"', "from Share"),
    ],
)
def test_a_mistake_is_named_with_its_place(write, steps, message):
    with pytest.raises(InputError, match=message):
        write(steps)
    assert "12-mine.toml" in problems(open_page("lessons"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("{{estimat mu}}", "The names are"),
        ("{{estimate}}", "Say of what"),
        ("{{estimate nu}}", "Choose from: mu; sigma"),
        ("{{n mu}}", "takes nothing"),
    ],
)
def test_a_number_that_cannot_be_had_is_explained(words, message):
    with pytest.raises(InputError, match=message):
        facts.filled(words, State())
