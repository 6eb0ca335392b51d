"""A browser that has not yet had the last answer sends its widgets' old values again."""

import random

import pytest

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
    for turn in range(12):
        ran(control(app, "data-box").set_value(f"1 2 3.{turn}"))
        ran(control(app, "data").set_value(State().data))
        counts.append(len(app._session_state._state._new_widget_state.widget_metadata))
    assert counts[-1] == counts[3]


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
