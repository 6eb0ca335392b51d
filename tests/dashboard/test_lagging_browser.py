"""A browser that has not yet had the last answer sends its widgets' old values again."""

import json
import random

import pytest
from streamlit.components.v2.bidi_component.main import _make_trigger_id

from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from tests.pages import control, open_page, ran


def sent(app):
    return app._tree.get_widget_states()


def lag(app):
    """Deliver the pending change, and the same values once more. Returns the state after each."""
    values = sent(app)
    states = [app._run(values).session_state["state"] for _ in range(2)]
    assert not app.exception
    return states


def test_typed_data_outlast_the_old_menu():
    app = open_page()
    control(app, "data-box").set_value("1 2 3 9")
    assert [state.dataset.values for state in lag(app)] == [(1, 2, 3, 9)] * 2


def test_an_example_outlasts_the_old_box_and_the_old_model():
    app = open_page(state=State().with_example("bump"))
    control(app, "data").set_value("remission")
    assert lag(app) == [State().with_example("remission")] * 2


def test_what_the_user_did_to_a_replaced_widget_counts():
    app = open_page()
    control(app, "data").set_value("remission")
    before, box = sent(app), control(app, "data-box").id
    app._run(before)
    next(each for each in before.widgets if each.id == box).string_value = "4 5 9"
    assert app._run(before).session_state["state"].dataset.values == (4, 5, 9)


def test_going_back_to_an_old_value_counts():
    app = open_page()
    ran(control(app, "data-box").set_value("1 2 3 9"))
    ran(control(app, "data").set_value(State().data))
    assert app.session_state["state"].data == State().data


def test_a_replaced_grid_is_not_heard():
    app = open_page(state=State().with_data(Dataset((1.0, 2.0, 4.0))))
    ran(app.button_group(key="data-tool").set_value("grid"))
    grid = app.dataframe[0].proto.id
    control(app, "data").set_value("remission")
    values = sent(app)
    edits = '{"edited_rows": {}, "added_rows": [], "deleted_rows": []}'
    values.widgets.add(id=grid, string_value=edits)
    assert [app._run(values).session_state["state"].data for _ in range(2)] == ["remission"] * 2


def test_replaced_widgets_are_let_go():
    app, counts = open_page(), []
    for turn in range(20):
        app.session_state["state"] = State().changed({"question.values.mu": turn})
        counts.append(len(ran(app)._session_state._state._new_widget_state.widget_metadata))
    assert counts[-1] == counts[-4] < counts[0] + 19


def test_a_field_is_heard_after_several_drags():
    app = open_page()
    control(app, "question.values.mu").set_value(0.25)
    typed = sent(app)
    for value in (1, 2, 3):
        app.session_state["state"] = State().changed({"question.values.mu": value})
        app._run()
    assert app._run(typed).session_state["state"].question.values == {"mu": 0.25}


def test_two_settings_of_a_prior_arrive_together():
    app = open_page("bayes")
    control(app, "bayes.prior-mu-mean").set_value(0.5)
    ran(control(app, "bayes.prior-mu-sd").set_value(3.0))
    assert [control(app, f"bayes.prior-mu-{name}").value for name in ("mean", "sd")] == [0.5, 3]


def test_two_columns_arrive_together_and_yield_to_new_text():
    app = open_page()
    ran(control(app, "data-box").set_value("x,y,c,d\n1,2,5,9\n2,4,6,7\n3,5,8,4\n4,9,9,3"))
    control(app, "data-x").set_value("c")
    data = ran(control(app, "data-y").set_value("d")).session_state["state"].dataset
    assert (data.x, data.values) == ((5, 6, 8, 9), (9, 7, 4, 3))
    control(app, "data-box").set_value("1 2 4")
    assert ran(control(app, "data-y").set_value("y")).session_state["state"].dataset.values == (
        1,
        2,
        4,
    )


def test_a_second_click_on_next_reveals_nothing():
    app = open_page("lessons")
    ran(app.button("start-finches").click())
    for label in ("Reveal", "Next"):
        app.switch_page("app.py")
        next(each for each in ran(app).button if each.label == label).click()
        clicked = sent(app)
        app._run(clicked)
    place = app._run(clicked).session_state["state"].lesson
    assert (place.step, place.revealed) == (2, False)


@pytest.mark.parametrize(("basis", "first"), [("finches", 7), ("sleep", 0.01009121)])
def test_a_dot_is_moved_only_in_the_data_that_were_drawn(basis, first):
    app = open_page()
    identity = next(
        each.proto.id for each in app.get("bidi_component") if "board-" in each.proto.id
    )
    release = {"ticket": "a", "basis": basis, "moved": {"dots0": [0, 7]}}
    values = sent(app)
    event = json.dumps([{"event": "release", "value": release}])
    values.widgets.add(id=_make_trigger_id(identity, "events"), json_trigger_value=event)
    assert app._run(values).session_state["state"].dataset.values[0] == first


@pytest.mark.parametrize("page", ["test", "surface", "simulate", "compare", "bayes"])
def test_no_change_is_undone_by_its_echo(page):
    pick, app, changed = random.Random(page), open_page(page), 0
    for _ in range(6):
        before = app.session_state["state"]
        if pick.random() < 0.4 or not app.number_input:
            others = {"finches", "remission", "puromycin"} - {before.data}
            control(app, "data").set_value(pick.choice(sorted(others)))
        else:
            field = pick.choice(app.number_input)
            field.set_value(field.value + field.step)
        first, second = lag(app)
        assert second == first
        changed += first != before
    assert changed >= 4
