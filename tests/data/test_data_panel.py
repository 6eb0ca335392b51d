"""The panel by itself: what it stores in the state, and what it shows of the state."""

import pytest
from msgspec.structs import replace
from streamlit.testing.v1 import AppTest

from likelihood.dashboard.data_panel.grid import edited_rows
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.data.examples import EXAMPLES


def script():
    import streamlit as st

    from likelihood.dashboard import data_panel, session
    from likelihood.dashboard.analysis import Analysis
    from likelihood.errors import InputError

    try:
        data_panel.render()
        st.text(Analysis(session.current()).model.title)
    except InputError as error:
        st.text(data_panel.located(error))


class Panel:
    def __init__(self):
        self.app = AppTest.from_function(script, default_timeout=60)
        self.store(State())

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def store(self, state):
        self.app.session_state["state"] = state
        return self.run()

    def type(self, text):
        self.app.text_area[0].set_value(text)
        return self.run()

    def tool(self, name):
        self.app.session_state["data-tool"] = name
        return self.run()

    def set(self, kind, label, value):
        next(w for w in getattr(self.app, kind) if w.label == label).set_value(value)
        return self.run()

    def click(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    @property
    def state(self):
        return self.app.session_state["state"]

    @property
    def box(self):
        return self.app.text_area[0].value

    @property
    def page(self):
        return self.app.text[0].value

    @property
    def status(self):
        return " ".join(note.value for note in self.app.caption).replace("\\", "")


@pytest.fixture
def panel():
    return Panel()


def test_bad_text_stays_and_an_example_replaces_it(panel):
    panel.type("1 2 abc")
    assert (panel.box, panel.page) == ("1 2 abc", "Item 3 is “abc”, which is not a number.")
    assert panel.run().box == "1 2 abc"
    assert "no numbers yet" in panel.type(" ").page
    panel.set("selectbox", "Data", "finches")
    assert (panel.page, panel.state.data) == ("Normal", "finches")
    assert panel.box.startswith("0.01009121")


def test_an_answer_holds_through_an_edit_but_not_for_new_text(panel):
    assert "1.234 or 1234" in panel.type("1,234 5,678").page
    assert panel.click("It is 1234").state.dataset.values == (1234, 5678)
    assert panel.type("1,234 5,678 9,100").state.dataset.values == (1234, 5678, 9100)
    assert panel.type("7,5 8,5").state.dataset.values == (7.5, 8.5)


def test_data_changed_elsewhere_are_shown(panel):
    panel.type("1 2 abc")
    panel.store(replace(panel.state, data=Dataset((4.0, 5.5))))
    assert (panel.box, panel.page) == ("4  5.5", "Normal")
    assert panel.store(State().with_example("eight_of_ten")).box == "8 of 10"


def test_editing_an_example_keeps_its_model_roles_and_label(panel):
    panel.store(State().with_example("insecticide"))
    before = panel.state
    after = panel.type(panel.box.replace("2.6;6;50", "2.6;7;50")).state
    assert after.dataset == replace(before.dataset, values=(7.0, *before.dataset.values[1:]))
    assert (after.model, after.question) == (before.model, before.question)
    panel.store(State())
    assert panel.type(panel.box + " 2").state.dataset.label == "bill width"


def test_roles_and_the_censoring_flip(panel):
    panel.type("arm,weeks,status\na,5,1\nb,7,1\na,9,0\nc,4,1\nb,8,1")
    assert "1 censored" in panel.status and "in group “c”" in panel.app.warning[0].value
    assert "3 censored" in panel.set("toggle", "1 means an event, not censored", False).status
    assert panel.set("selectbox", "First", "c").state.dataset.group_names == ("c", "b")
    assert panel.set("selectbox", "First", "b").state.dataset.group_names == ("b", "c")


def test_choosing_pairs_drops_the_halves_of_broken_ones(panel):
    panel.type("before\tafter\n3\t4\n\t5\n2\t\n1\t7\n2\t9")
    assert len(panel.state.dataset.values) == 8
    panel.store(panel.state.changed({"model.design": "paired"}))
    assert panel.state.dataset.values == (3, 1, 2, 4, 7, 9)


def test_a_models_complaint_names_the_row_of_the_file(panel):
    panel.type("Survey\n\nwidth\n2\nNA\n-3\n4")
    assert "at row 6 is -3" in panel.store(panel.state.changed({"model.family": "gamma"})).page


def test_long_text_is_read_and_leaves_the_box(panel):
    panel.type("\n".join(f"{i}.5" for i in range(10_000)))
    assert (panel.box, len(panel.state.dataset.values)) == ("", 10_000)
    assert "10,000 values" in panel.status


def test_drawing_keeps_the_truth_from_sample_to_sample(panel):
    panel.tool("simulate").set("number_input", "True μ", 50.0).set("number_input", "n", 40)
    first = panel.click("Draw a sample").state.dataset.values
    second = panel.click("Draw another").state.dataset.values
    assert len(first) == 40 and first != second and 48 < sum(second) / 40 < 52
    assert "μ = 50, σ = 2, seed 2" in panel.status
    panel.set("selectbox", "Draw from", "signal-signal").click("Draw a sample")
    assert (panel.state.dataset.kind, panel.state.model.noise) == ("curve", "poisson")


def test_every_tool_opens_on_every_kind_of_example(panel):
    for name in ("horse_kicks", "polio", "sleep_paired", "remission", "decay", "underdispersed"):
        panel.store(State().with_example(name))
        for tool in ("grid", "simulate", "columns"):
            assert panel.tool(tool).state.dataset is EXAMPLES[name].dataset


def test_grid_edits_apply_to_the_rows_as_first_shown():
    edits = {"edited_rows": {2: {"1": "9"}}, "deleted_rows": [0], "added_rows": [{"0": "7"}]}
    rows = [["1", "2"], ["3", "4"], ["5", "6"]]
    assert edited_rows(rows, edits) == [["3", "4"], ["5", "9"], ["7", ""]]


def test_own_data_and_their_null_come_back_after_a_look_at_an_example(panel):
    panel.type("12.1, 14.3, 11.8")
    own = panel.store(panel.state.changed({"question.values.mu": 12})).state
    assert panel.set("selectbox", "Data", "sleep").state.data == "sleep"
    panel.set("selectbox", "Data", "cars").set("selectbox", "Data", "own data")
    assert (panel.state, panel.box) == (own, "12.1, 14.3, 11.8")


def test_own_data_outlast_drawn_samples(panel):
    own = panel.type("12.1, 14.3, 11.8").state
    panel.tool("simulate").click("Draw a sample").click("Draw another")
    assert panel.click("Back to your data").state == own
    panel.set("selectbox", "Data", "finches").tool("simulate").click("Draw a sample")
    panel.set("selectbox", "Data", "cars").set("selectbox", "Data", "own data")
    assert (panel.state, panel.box) == (own, "12.1, 14.3, 11.8")


def test_a_table_outlasts_a_drag_an_edit_and_a_lesson(panel):
    table = "a,b,c\n5,2,3\n4,7,6\n9,1,8"
    own = panel.type(table).state
    panel.store(replace(own, data=Dataset((5.5, 4.0, 9.0)))).type("5.5  4  9  1")
    assert panel.click("Back to your earlier data").box == table
    assert panel.store(State().with_example("cars")).store(own).box == table
    assert panel.click("Back to your earlier data").box == "5.5  4  9  1"
