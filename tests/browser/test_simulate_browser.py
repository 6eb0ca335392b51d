"""The simulation page in a browser."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from likelihood.dashboard.choice import Choice
from likelihood.dashboard.sharing.links import link
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from tests.harness import (
    PATIENCE_MS,
    board,
    data_box,
    dragging,
    panel,
    pixel,
    rerun,
    settle,
    variable,
)


def address(**settings):
    changes = {f"simulate.{name}": value for name, value in settings.items()}
    return link("/simulate", State().changed(changes))


def reading(page):
    """The critical value, α and the power, as the sentence gives them."""
    found = re.search(
        r"above ([\d.]+) gives α = ([\d.]+)% and power ([\d.]+)%",
        board(page, "neyman-pearson").inner_text(),
    )
    return [float(number) for number in found.groups()]


def assert_follows_theory(page, near):
    critical, size, power = reading(page)
    assert critical == pytest.approx(near, abs=0.03)
    assert size == pytest.approx(100 * stats.norm.sf(critical, 0, 5**-0.5), abs=1)
    assert power == pytest.approx(100 * stats.norm.sf(critical, 1, 5**-0.5), abs=1)


def test_alpha_and_power_follow_the_critical_value(visit):
    page = visit(address(view="neyman_pearson", truth={"sigma": 1}))
    assert_follows_theory(page, 0.7356)
    plot = panel(page, "neyman-pearson")
    with rerun(page), dragging(page, pixel(plot, reading(page)[0]), pixel(plot, 0.3)):
        assert_follows_theory(page, 0.3)
        held = reading(page)
    assert reading(page) == held
    page.reload()
    settle(page)
    assert reading(page) == held
    with rerun(page):
        page.get_by_role("button", name="Set α to 5%").click()
    assert_follows_theory(page, 0.7356)


def test_a_long_run_shows_progress_and_stops_when_a_control_changes(visit):
    page = visit("/simulate")
    expect(board(page, "distribution")).to_contain_text("10,000 simulated samples reject it")
    with rerun(page):
        board(page, "distribution").get_by_role("slider").press("Home")
    assert variable(page, "distribution", "drawn") == 1
    expect(board(page, "distribution")).to_contain_text("Sample 1 has LR")

    slow = State().with_example("bump").changed({"simulate.replicates": 100_000})
    page.goto(link(page.url.partition("?")[0], slow))
    expect(page.get_by_text("Simulating 100,000 samples")).to_be_visible(timeout=60_000)
    working = "getComputedStyle(document.querySelector('.stApp'), '::after').visibility"
    page.wait_for_function(f"{working} === 'visible'")
    level = page.get_by_role("spinbutton", name="Confidence")
    level.fill("0")
    level.press("Enter")
    expect(level).to_have_value("95")  # Just one field, although the run goes on.
    page.get_by_role("button", name="Truth and runs").click()
    page.get_by_text("500", exact=True).click()
    expect(board(page, "distribution")).to_contain_text("of 500 simulated samples", timeout=60_000)
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    page.wait_for_function(f"{working} === 'hidden'")


def test_new_data_outlast_a_reload_during_a_long_run(visit):
    page = visit("/lessons")
    slow = State().with_example("darwin").changed({"simulate.replicates": 100_000})
    page.goto(link(page.home + "/simulate", slow.changed({"simulate.view": "power"})))
    data_box(page).fill("3 1 4 1 5 9 2 6")
    data_box(page).press("Control+Enter")
    expect(page.get_by_text("8 values")).to_be_visible()
    expect(page.get_by_test_id("stProgress")).to_be_visible()
    page.reload()
    expect(data_box(page)).to_have_value("3  1  4  1  5  9  2  6")


def test_a_hard_formula_shows_a_clock_and_stops_when_it_is_changed(visit):
    x = np.linspace(0, 10, 400).round(3)
    y = (np.sin(x) + np.random.default_rng(0).normal(0, 0.2, x.size)).round(2)
    state = State().with_data(Dataset(tuple(y.tolist()), x=tuple(x.tolist())))
    page = visit(link("/", state.with_model(Choice(mean="formula", formula="a + b*x"))))
    formula = page.get_by_role("textbox", name="Formula")
    formula.fill("a*sin(b*x + c) + d*sin(f*x + g) + h*exp(-k*x) + m*cos(q*x)")
    formula.press("Enter")
    expect(page.get_by_text("Fitting…")).to_be_visible(timeout=PATIENCE_MS)
    formula.fill("z*sin(x)")
    formula.press("Enter")
    expect(board(page, "null")).to_contain_text("Best fit: z = ", timeout=PATIENCE_MS)
    expect(page.get_by_text("Fitting…")).to_have_count(0)
