"""A newcomer on the first page, with a real mouse and a real finger."""

import re

import numpy as np
import pytest
from scipy import stats

from tests import harness as h

FINCHES = [0.01009121, 3.63415088, -1.40851589, 3.70573177, -0.94145782]


def verdict(page):
    return h.board(page, "null").locator(".lk-verdict").inner_text()


def figures(page):
    found = re.search(r"\(LR ([\d.]+), exact p ([\d.]+)\)", verdict(page))
    return float(found[1]), float(found[2])


def students(values, null):
    test = stats.ttest_1samp(values, null)
    statistic = len(values) * np.log1p(test.statistic**2 / (len(values) - 1))
    return pytest.approx((statistic, test.pvalue), rel=0.01)


def type_data(page, words):
    with h.rerun(page):
        h.data_box(page).fill(words)
        h.data_box(page).blur()


def test_a_newcomer_pastes_numbers_and_reads_three_verdicts(visit):
    page = visit()
    box = h.panel(page, "null").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert verdict(page).startswith("μ = 0 is not rejected")

    for words, cause in [
        ("1 2 three", "three"),
        ("1 NaN 3", "NaN"),
        ("2 2 2", "spread"),
        ("", "no"),
    ]:
        type_data(page, words)
        assert (
            cause.lower() in page.get_by_test_id("stMain").get_by_role("alert").inner_text().lower()
        )
        assert h.data_box(page).input_value() == words
        assert h.board(page, "null").count() == 0

    values = [1.9, 0.4, 2.8, 1.1, 1.6, 0.2, 2.2]
    type_data(page, "1.9, 0.4, 2.8\n1.1, 1.6, 0.2, 2.2")
    assert verdict(page).startswith("μ = 0 is rejected")
    assert figures(page) == students(values, 0)
    for typed, meant in [("1,5", 1.5), ("0", 0)]:
        with h.rerun(page):
            page.get_by_label("μ₀", exact=True).select_text()
            page.keyboard.type(typed + "\n")
        assert verdict(page).startswith(f"μ = {meant} is")
    for button, start in [
        ("σ", "σ = 1 is not rejected"),
        ("Both", "The joint null μ = 0 and σ = 1 is rejected"),
    ]:
        with h.rerun(page):
            page.get_by_role("radio", name=button, exact=True).click()
        assert verdict(page).startswith(start)

    plot = h.panel(page, "null")
    with h.rerun(page), h.dragging(page, h.pixel(plot, 1.0, 1.0), h.pixel(plot, 1.8, 1.2)):
        live = figures(page)
    mu, sigma = (float(page.get_by_label(name, exact=True).input_value()) for name in ("μ₀", "σ₀"))
    assert (mu, sigma) == pytest.approx((1.8, 1.2), abs=0.03)
    top = stats.norm.logpdf(values, np.mean(values), np.std(values)).sum()
    statistic = 2 * (top - stats.norm.logpdf(values, mu, sigma).sum())
    assert (live[0], figures(page)[0]) == pytest.approx((statistic, statistic), rel=0.01)


@pytest.mark.parametrize("phone", [False, True])
def test_the_verdict_follows_the_null_line_and_the_cutoff(visit, phone):
    page = visit(phone=phone)
    plot = h.panel(page, "null")
    plot.scroll_into_view_if_needed()
    with h.rerun(page), h.dragging(page, h.pixel(plot, 0, -3), h.pixel(plot, 4.5, -3), phone):
        null = h.variable(page, "null", "null")
        assert null == pytest.approx(4.5, abs=0.06)
        assert " is rejected at the 5% level" in verdict(page)
        assert figures(page) == students(FINCHES, null)
    assert float(page.get_by_label("μ₀", exact=True).input_value()) == null
    assert figures(page) == students(FINCHES, null)

    start, end = h.pixel(plot, -2.4, -1.92), h.pixel(plot, -2.4, -3.32)
    with h.rerun(page), h.dragging(page, start, end, phone):
        assert " is not rejected at the 1% level" in verdict(page)
    assert page.get_by_label("Confidence (%)", exact=True).input_value() == "99"


def test_an_observation_is_moved_added_and_removed(visit):
    page = visit()
    strip = h.panel(page, "null", 1)

    def values():
        return [float(word) for word in h.data_box(page).input_value().split()]

    def dot(value):
        floor = strip.locator(".lk-plot").evaluate("(plot) => plot._fullLayout.yaxis.range[0]")
        return h.pixel(strip, value, floor / 2)

    start = dot(FINCHES[2])
    with h.rerun(page), h.dragging(page, start, (h.pixel(strip, 2.0)[0], start[1])):
        live = figures(page)
    assert values() == pytest.approx([*FINCHES[:2], 2.0, *FINCHES[3:]], abs=0.06)
    assert live == students(values(), 0)
    assert figures(page) == students(values(), 0)

    with h.rerun(page):
        page.mouse.click(h.pixel(strip, 5.0)[0], start[1])
    assert values()[5:] == pytest.approx([5.0], abs=0.06)
    start = dot(5.0)
    with h.rerun(page):
        h.drag(page, start, (start[0], start[1] - 150))
    assert len(values()) == 5
