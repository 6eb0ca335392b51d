"""The page while its scripts or its answers are late."""

from playwright.sync_api import expect

from likelihood.dashboard.sharing.links import link
from likelihood.dashboard.state import State
from tests.harness import PATIENCE_MS, board, rerun, settle

HOLD_NEXT_REQUEST = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    WebSocket.prototype.send = send;
    window.letGo = () => this.send(message);
  };
}"""


def test_widgets_that_load_late_start_from_the_state(server, browser):
    state = State().with_example("remission").changed({"question.cutoff.level": 0.9})
    with browser.new_context() as context:
        page, late = context.new_page(), []
        page.route("**/static/js/{NumberInput,TextArea}.*", lambda route: late.append(route))
        page.goto(link(server.url, state))
        page.get_by_role("button", name="Present").click(timeout=PATIENCE_MS)
        expect(page.get_by_test_id("stPopoverBody")).not_to_be_empty(timeout=PATIENCE_MS)
        page.wait_for_selector('[data-test-script-state="notRunning"]')
        assert len(late) == 2
        for route in late:
            route.continue_()
        settle(page)
        with rerun(page):
            page.keyboard.press("Escape")
        expect(page.get_by_role("spinbutton", name="Confidence")).to_have_value("90")
        assert page.url.partition("?")[2] == link("/", state).partition("?")[2]


def test_a_field_that_is_drawn_anew_keeps_the_focus_and_the_typing(visit):
    page = visit("/")
    level = page.get_by_role("spinbutton", name="Confidence")
    with rerun(page):
        level.fill("0")
        level.press("Enter")
    expect(level).to_have_value("95")
    expect(level).to_be_focused()

    level.fill("0")
    page.evaluate(HOLD_NEXT_REQUEST)
    level.press("Enter")
    level.select_text()
    page.keyboard.type("90.")
    with rerun(page):
        page.evaluate("letGo()")
    with rerun(page):
        page.keyboard.type("5\n")
    expect(board(page, "null")).to_contain_text("90.5%")
