"""Links, the address bar, the tab's storage and saved files, as a visitor meets them."""

import random
import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from likelihood.dashboard.sharing import document
from likelihood.dashboard.sharing.document import Document
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from tests import harness

expect.set_options(timeout=harness.PATIENCE_MS / 3)

VALUES = (11.5, 14.25, 9.75, 12.5)
TYPED = re.compile(" +".join(map(str, VALUES)))
OWN = State().with_data(Dataset(VALUES)).changed({"question.values.mu": 7})


def address(state, path="/"):
    return f"{path}?s={document.to_link(Document(state))}"


def in_address(url):
    return document.from_link(parse_qs(urlsplit(url).query)["s"][0])


def verdict(page):
    return page.locator(".lk-verdict").first


def set_null(page, value):
    field = page.get_by_test_id("stMain").get_by_test_id("stNumberInputField").first
    with harness.rerun(page):
        field.fill(str(value))
        field.press("Enter")


def share(page, tab):
    page.get_by_role("button", name="Share").click()
    page.get_by_role("tab", name=tab).click()
    expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")
    return page.get_by_role("dialog")


def downloaded(page, button, path):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path)
    return path


def leave_after_an_outage(page):
    """The browser logs each attempt to reach a server that is down."""
    page.close()
    page.faults[:] = [fault for fault in page.faults if not fault.startswith("console:")]


def test_own_work_survives_everything_and_reaches_nobody_else(visit):
    with harness.serve() as first:
        # The first visit to a new server, and not to its first page.
        page = visit(address(State().with_example("michelson"), "/lessons"), at=first)
        sent = []
        page.on("websocket", lambda socket: socket.on("framesent", lambda raw: sent.append(raw)))
        page.reload()
        harness.settle(page)
        page.get_by_role("link", name="Test a null").click()
        expect(verdict(page)).to_contain_text("792.458")
        assert len(sent) == 2, "One run for the visit, and one for the switch."

        entries = page.evaluate("history.length")
        with harness.rerun(page):
            harness.data_box(page).fill(" ".join(map(str, VALUES)))
            harness.data_box(page).press("Control+Enter")
        set_null(page, 6)
        set_null(page, 7)
        assert page.evaluate("history.length") == entries
        copied = in_address(page.url)
        assert copied.withheld and not isinstance(copied.state.data, Dataset)
        assert copied.state.question.values["mu"] == 7

        surface = page.get_by_role("link", name="Surface")
        surface.hover()
        assert in_address(surface.get_attribute("href")) == copied, "for a new tab"

        page.go_back()
        expect(page.get_by_text("Each lesson takes")).to_be_visible()
        assert in_address(page.url) == copied
        page.go_forward()
        expect(verdict(page)).to_contain_text("μ = 7 is")
        expect(harness.data_box(page)).to_have_value(TYPED)

        page.reload()
        expect(verdict(page)).to_contain_text("μ = 7 is")
        expect(harness.data_box(page)).to_have_value(TYPED)
        set_null(page, 8)
        assert sum(b"H4sI" in raw.partition(b"found")[2] for raw in sent) == 1

        stranger = visit(page.url.removeprefix(first.url), at=first)
        expect(stranger.get_by_text("copied without its data")).to_be_visible()
        assert stranger.locator(".lk-board, textarea").count() == 0
        stranger.get_by_role("button", name="Start afresh").click()
        expect(harness.data_box(stranger)).to_have_value(re.compile("^0.01009121"))
        assert "?" not in stranger.url
        stranger.close()
        assert not page.faults

    last_run = page.evaluate("likelihoodTab.run")
    with harness.serve(port=first.port):
        page.wait_for_function("run => likelihoodTab.run !== run", arg=last_run)
        expect(page.get_by_text("Fetching your data")).to_have_count(0)
        expect(verdict(page)).to_contain_text("μ = 8 is")
        harness.settle(page)
        set_null(page, 9)
        expect(verdict(page)).to_contain_text("μ = 9 is")
        expect(harness.data_box(page)).to_have_value(TYPED)
        leave_after_an_outage(page)


def test_share_gives_links_files_and_a_report(visit, tmp_path):
    page = visit(address(OWN.changed({"display.hide_verdict": True})))
    assert "is rejected" not in page.get_by_test_id("stMain").inner_text()
    assert "hidden" in page.locator(".lk-plot").first.get_attribute("aria-label")
    page.get_by_role("button", name="Reveal").click()
    expect(verdict(page)).to_contain_text("μ = 7 is rejected")
    assert in_address(page.url).withheld

    dialog = share(page, "Link")
    expect(dialog).to_contain_text("Your data are inside this link")
    link = dialog.locator("pre").inner_text()
    assert link.startswith(page.url.partition("?")[0] + "?s=") and in_address(link).state == OWN
    page.get_by_role("tab", name="QR code").click()
    assert dialog.get_by_role("img", name="QR code").evaluate("i => i.decode().then(() => i.width)")

    page.get_by_role("tab", name="Report").click()
    report = downloaded(page, "Download the report", tmp_path / "report.html")
    page.get_by_role("tab", name="File").click()
    saved = downloaded(page, "Save this analysis", tmp_path / "saved.likelihood")
    assert document.from_file(saved.read_bytes()) == Document(OWN, "test")

    saved.write_bytes(saved.read_bytes()[:-9])
    dialog.locator("input[type=file]").set_input_files(saved)
    expect(dialog).to_contain_text("cut short")

    # The tab's storage is filled first, so that these data cannot be kept.
    page.evaluate("sessionStorage.setItem('other', 'x'.repeat(5_200_000))")
    rng = random.Random(1)
    large = State().with_data(Dataset(tuple(rng.gauss(3, 1) for _ in range(5000))))
    other = tmp_path / "large.likelihood"
    other.write_bytes(document.to_file(Document(large, "test")))
    dialog.locator("input[type=file]").set_input_files(other)
    expect(page.get_by_text("cannot keep your data")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("5,000")
    expect(share(page, "Link")).to_contain_text("too large for a link")

    page.goto(link[:-20])
    expect(page.get_by_text("This link is cut short")).to_be_visible()
    assert page.locator(".lk-board").count() == 0

    page.goto(report.as_uri())
    expect(page.locator('.lk-board[data-state="ready"]').first).to_be_visible()
    expect(verdict(page)).to_contain_text("μ = 7 is rejected")
    page.faults.remove(f"request to another host: {report.as_uri()}")
