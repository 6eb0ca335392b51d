"""What every page owes every visitor: access, a fit on a phone, and results to take away."""

import csv
import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from likelihood.dashboard.pages import PAGES
from tests import harness
from tests.browser.test_sharing import OWN, TYPED, address, in_address, verdict

_TOO_WIDE = """() => [document.documentElement, document.querySelector('[data-testid="stMain"]')]
  .some((node) => node.scrollWidth > node.clientWidth)"""


def serious(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        f"{fault['id']}: {node['html'][:160]}"
        for fault in found
        for node in fault["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


def saved(page, button):
    with page.expect_download() as download:
        button.first.press("Enter")
    return download.value.path().read_bytes()


@pytest.mark.parametrize("look", ["light laptop", "dark phone"])
def test_every_page(visit, look):
    page = visit(phone="phone" in look, dark="dark" in look)
    faults = {}
    for name, entry in PAGES.items():
        page.get_by_role("link", name=entry.title).press("Enter")
        page.locator(f".st-key-page-{name} :is(.lk-board, button)").first.wait_for()
        harness.settle(page)
        faults[name] = serious(page) + ["sideways scroll"] * page.evaluate(_TOO_WIDE)
        panels, tables = page.locator(".lk-panel"), page.locator(".lk-table")
        for kind, among in (("PNG", panels), ("SVG", panels), ("CSV", tables)):
            assert among.locator("button", has_text=kind).count() == among.count()
        if name != "lessons" and "laptop" in look:
            assert saved(page, panels.locator("button", has_text="PNG")).startswith(b"\x89PNG")
            assert b"<svg" in saved(page, panels.locator("button", has_text="SVG"))
            if tables.count():
                text = saved(page, tables.locator("button", has_text="CSV")).decode("utf-8-sig")
                assert (
                    len(list(csv.reader(io.StringIO(text)))) == tables.first.locator("tr").count()
                )
    page.get_by_role("button", name="AIC and BIC").press("Enter")
    expect(page.get_by_text("Predict:")).to_be_visible()
    harness.settle(page)
    faults["a lesson"] = serious(page) + ["sideways scroll"] * page.evaluate(_TOO_WIDE)
    assert not {name: found for name, found in faults.items() if found}

    opener = page.get_by_test_id("stExpandSidebarButton")
    if "phone" in look:
        opener.click()
    harness.data_box(page).hover()
    page.get_by_role("button", name="Collapse sidebar").click()
    opener.click(trial=True)
    page.get_by_role("link", name=PAGES["test"].title).click(trial=True)


def test_a_lesson_by_keyboard_gives_own_data_back_after_a_reload(visit):
    page = visit(address(OWN, "/lessons"))
    page.get_by_role("button", name="What a likelihood is").press("Enter")
    with harness.rerun(page):
        page.get_by_role("radio", name="At ½").press("Space")
    assert page.locator(".lk-verdict").count() == 0
    page.get_by_role("button", name="Reveal").press("Enter")
    expect(page.get_by_text("As you predicted")).to_be_visible()
    harness.settle(page)
    expect(page.get_by_role("button", name="Next")).to_be_focused()
    assert in_address(page.url).state.data.trials == (2,)

    page.reload()
    page.get_by_role("button", name="Leave, back to my data").press("Enter")
    expect(verdict(page)).to_contain_text("μ = 7 is rejected")
    expect(harness.data_box(page)).to_have_value(TYPED)
