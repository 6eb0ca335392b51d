"""The chart component, driven by a real mouse, finger and keyboard."""

import math
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

from likelihood.dashboard import show, text
from likelihood.dashboard.chart import (
    Board,
    Dots,
    Handle,
    Lookup,
    Number,
    Panel,
    Readout,
    Scrubber,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, style
from tests import harness
from tests.harness import drag, dragging, panel, pixel, rerun, settle, variable

ORIGIN = 1e9


@pytest.fixture(scope="module")
def app():
    with harness.serve(Path(__file__).with_name("board_app.py")) as server:
        yield server


def said(page, key="parabola"):
    return harness.board(page, key).locator(".lk-readout").first.inner_text()


def null(page):
    return variable(page, "parabola", "a") - ORIGIN


def toggle(page, name):
    with rerun(page):
        page.get_by_text(name, exact=True).click()


def test_mouse_and_keys(visit, app):
    page = visit(at=app)
    curves, point = panel(page, "parabola"), panel(page, "parabola", 1)

    with dragging(page, pixel(curves, ORIGIN + 0.5, -1), pixel(curves, ORIGIN - 1.6, -1)):
        held = null(page)
        assert held == pytest.approx(-1.6, abs=0.02)
        _, height, side = said(page).split()
        assert float(height.replace("−", "-")) == pytest.approx(-(held**2), abs=1e-3)
        assert side == "below"
        # A run that something else starts must not take the line out of the user's hand.
        page.get_by_label("Presenting").dispatch_event("click")
        page.wait_for_function("document.querySelector('.lk-board').board.latest.presenting")
        assert null(page) == held
    assert said(page) == f"exactly {-(held**2):.6f}"
    toggle(page, "Presenting")
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")

    plots = curves.locator(".lk-plot").get_attribute("data-plots")
    drag(page, pixel(point, 0.3, -3), pixel(point, 5, 0))
    assert variable(page, "parabola", "rate") == pytest.approx(5, rel=0.05)
    assert variable(page, "parabola", "cut") == -0.5, "its limit"
    assert curves.locator(".lk-plot").get_attribute("data-plots") == plots

    curves.get_by_role("slider", name="a", exact=True).focus()
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowLeft")
    settle(page)
    assert null(page) == pytest.approx(held + 0.36, abs=0.02)
    assert said(page) == f"exactly {-(null(page) ** 2):.6f}"

    page.get_by_role("button", name="Step forward").click()
    settle(page)
    page.set_viewport_size({"width": 1000, "height": 768})
    settle(page)
    drag(page, pixel(curves, ORIGIN + null(page), -3), pixel(curves, ORIGIN + 1, -3))
    assert null(page) == pytest.approx(1, abs=0.03)
    assert page.locator(".lk-below").first.inner_text() == "two"

    strip = panel(page, "strip")
    drag(page, pixel(strip, 2), pixel(strip, 3))
    assert said(page, "strip") == "dots [1.0, 3.0, 4.0]"
    page.mouse.click(*pixel(strip, 2))
    settle(page)
    assert said(page, "strip") == "dots [1.0, 3.0, 4.0, 2.0]"
    page.mouse.dblclick(*pixel(strip, 3))
    settle(page)
    x, y = pixel(strip, 2)
    drag(page, (x, y), (x, y - 90))
    assert said(page, "strip") == "dots [1.0, 4.0]"
    for key in ("Enter", "ArrowRight"):
        page.keyboard.press(key)
    settle(page)
    assert said(page, "strip") == "dots [1.0, 4.0, 4.06]"
    assert strip.locator(".lk-plot").evaluate("p => p.layout.xaxis.range") == [-0.5, 5.5], "held"


def test_touch_in_the_dark(visit, app):
    page = visit(at=app, phone=True, dark=True)
    curves, point = panel(page, "parabola"), panel(page, "parabola", 1)
    assert point.bounding_box()["y"] > curves.bounding_box()["y"] + 200, "stacked"
    assert curves.locator(".xtitle").evaluate("t => t.style.fill") == "rgb(240, 242, 245)"

    drag(page, pixel(curves, ORIGIN + 0.5, -1), pixel(curves, ORIGIN - 1, -1), touch=True)
    assert null(page) == pytest.approx(-1, abs=0.03)
    drag(page, pixel(point, 1, -2), pixel(point, 1, -3.5), touch=True)
    assert variable(page, "parabola", "cut") == pytest.approx(-3.5, abs=0.05)
    page.touchscreen.tap(*pixel(point, 4, -1))
    settle(page)
    rate = variable(page, "parabola", "rate")
    assert rate == pytest.approx(4, rel=0.05)

    x, y = pixel(point, 0.2, -3)
    drag(page, (x, y), (x, y - 200), touch=True)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollTop") > 100
    assert variable(page, "parabola", "rate") == rate
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 390
    assert not serious_faults(page)


def serious_faults(page):
    found = Axe().run(page, context=".lk-board, .lk-table").response["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found]


def test_saving_hiding_and_the_camera(visit, app):
    page = visit(at=app)
    main = page.get_by_test_id("stMain")
    assert main.locator("img, a").count() == 0, "users' text stays text"
    assert ":red[c] $x$" in page.get_by_role("alert").inner_text().replace("\u2060", "")
    assert not serious_faults(page)

    curves = panel(page, "parabola")
    boxes = [label.bounding_box() for label in curves.locator(".lk-overlay text").all()]
    assert len(boxes) == 5
    for i, a in enumerate(boxes):
        for b in boxes[:i]:
            apart = a["x"] >= b["x"] + b["width"] or b["x"] >= a["x"] + a["width"]
            assert apart or abs(a["y"] - b["y"]) >= 14

    def saved(control):
        with page.expect_download() as download:
            control.click()
        return Path(download.value.path()).read_bytes()

    vector = saved(curves.get_by_role("button", name="SVG")).decode()
    assert 'data-mark="area"' in vector
    assert ">null</text>" in vector
    assert 'url("data:' in vector, "its font"
    assert saved(curves.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
    assert saved(page.get_by_role("button", name="CSV")).endswith(b",-1.5e-07\r\n'=1+1,2\r\n")

    toggle(page, "Hide")
    assert said(page) == "The verdict is hidden."
    assert page.locator('[data-mark="spans"]').count() == 0

    toggle(page, "Hill")
    hill = panel(page, "hill").locator(".lk-plot")
    eye = "plot => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
    first = hill.evaluate(eye)
    hill.hover()
    box = hill.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    drag(page, (x, y), (x + 150, y))
    turned = hill.evaluate(eye)
    page.get_by_role("slider", name="rate and cut").press("ArrowRight")
    settle(page)
    assert hill.get_attribute("data-plots") == "2"
    assert math.dist(hill.evaluate(eye), turned) < 0.1 * math.dist(first, turned)


def test_a_page_that_stands_alone_looks_up_and_formats_as_python_does(browser, tmp_path):
    rng = np.random.default_rng(1)
    numbers = [*(rng.normal(size=60) * 10.0 ** rng.integers(-9, 12, 60)), 0.0, 999999.6, -1e-9]
    numbers += [0.125, 0.375, -28.125, 1234.5, 1.2345e7]  # Exact halves go to the even digit.
    cases = [(Number(x), text.number(x)) for x in numbers]
    cases += [(Number(x, scale=2.0), text.number(x, scale=2.0)) for x in numbers]
    cases += [(Number(x, "decimals", 2), text.decimals(x)) for x in numbers]
    cases += [(Number(x, "from_log"), text.from_log(x)) for x in (-2000.5, 3.0, 1451.1)]
    cases += [(Number(x, "percent", 3), text.percent(x)) for x in (0.0512, 0.99996, 1.0)]
    cases += [(Number(x, "p_value"), text.p_value(x)) for x in (0.0, 1.5e-23, 0.42)]
    cases += [(Number(0.125, "percent", 2), "12%"), (Number(2.5, scale=math.inf), "2.5")]
    cases.append((Number((Var("a") - math.inf) * 0.5), "−∞"))
    a, b = np.array([0, 1, 2.5, 4, 6]), np.array([0, 1.5, 2, 4])
    over = (Var("a"), a), (Var("b"), b)
    table = np.outer(a**3, b**2)
    for how, value in {"cubic": 3**3 * 1.8**2, "step": 2.5**3 * 1.5**2, "nearest": 62.5}.items():
        cases.append((Number(Lookup(table, *over, how=how)), text.number(value)))
    cases.append((Number(1 - 2 * Lookup(np.outer(a, b), *over)), "−9.8"))
    figure = build.figure([], build.axis("a", (0, 6)), build.axis("b", (0, 4)))
    board = Board(
        [Panel(figure, "</script> A plane.", handles=[Handle("a", "b", anywhere=True)])],
        [Readout("", [Number(Var("a")), ": ", live]) for live, _ in cases],
        {"a": Variable(0, "a", stops=[0, 3]), "b": Variable(0, "b", stops=[0, 1.8])},
    )
    head, body = show.standalone([board, two_strips()])
    report = tmp_path / "report.html"
    report.write_text(f'<!doctype html><meta charset="utf-8">{head}<body>{body}', "utf-8")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(report.as_uri())
        first = harness.board(page, "chart-1")
        page.locator('[data-state="ready"] .lk-stage').first.click()
        harness.frame(page)
        assert first.locator(".lk-readout").all_inner_texts() == [f"3: {s}" for _, s in cases]
        first.evaluate("root => root.remove()")
        check_a_steep_line(page)
        check_releases(page)


def two_strips():
    """Only a mark is on the lower plot. It is a line that crosses 0 at 3.5."""
    layout = {
        "xaxis": {"range": [0, 6]},
        "yaxis": {"range": [-1, 1], "domain": [0, 0.3]},
        "yaxis2": {"range": [-1, 1], "domain": [0.35, 0.65]},
        "yaxis3": {"range": [-1, 1], "domain": [0.7, 1]},
    }
    dots = [Dots("two", [1.0, 4.0], axes="xy2"), Dots("one", [1.0], axes="xy3")]
    steep = marks.segments(2, -3000, 4, 1000, style.NULL)
    return Board(
        [Panel({"data": [], "layout": layout}, "Dots.", marks=[steep], handles=dots)],
        [Readout("at rest", Number(Var("two")))],
        {"step": Variable(0, "step", stops=[0, 1, 2])},
        [Scrubber("step", "step")],
    )


def check_a_steep_line(page):
    plots = panel(page, "chart-2")
    x, y = pixel(plots, 3.5, 0)
    crosses = """(path, [x, y]) =>
      path.isPointInStroke(new DOMPoint(x, y).matrixTransform(path.getScreenCTM().inverse()))"""
    line = plots.locator('[data-mark="segments"] path').first
    line.evaluate("path => path.removeAttribute('stroke-dasharray')")
    assert line.evaluate(crosses, [x, y])


def check_releases(page):
    """First nobody listens, as in a report. Then the test stands in for a slow server."""
    root, plots = harness.board(page, "chart-2"), panel(page, "chart-2")
    dot, gap, only = pixel(plots, 1, 0, "xy2"), pixel(plots, 3, 0, "xy2"), pixel(plots, 1, 0, "xy3")
    forward = root.get_by_role("button", name="Step forward")

    def take():
        page.mouse.move(*dot)
        page.mouse.down()
        page.mouse.move(*gap)
        harness.frame(page)

    def sent():
        """What the board would have told Python, which then answers."""
        return root.evaluate("""({ board }) => {
          board.release();
          board.receive({ ...board.latest, ticket: board.ticket });
          return releases.splice(0);
        }""")

    take()
    assert said(page, "chart-2") == "3"
    page.mouse.up()
    harness.frame(page)
    assert said(page, "chart-2") == "at rest", "the tables know of one edit only"

    root.evaluate("""({ board }) => {
      window.releases = [];
      board.report = ({ moved }) => releases.push(moved);
      board.receive({ ...board.latest, listens: true });
    }""")
    take()
    page.keyboard.press("ArrowUp")
    assert sent() == [], "a key does not let go for the mouse"
    page.mouse.up()
    forward.dispatch_event("click")
    page.mouse.click(*pixel(plots, 5, 0, "xy3"))
    assert sent() == [{"two": [0, 3]}], "an edit is sent once, and alone"

    harness.frame(page)
    page.mouse.click(*only)
    page.keyboard.press("Delete")
    assert sent() == [], "the last dot stays"
    page.mouse.click(*dot)
    page.keyboard.press("Delete")
    page.mouse.click(*gap)
    assert sent() == [{"two": [0, None]}], "a press does not take a key's place"

    root.locator("input").dispatch_event("pointerdown", {"button": 2})
    forward.dispatch_event("click")
    assert sent() == [{"step": 1}], "a context menu does not hold the board"

    root.evaluate("({ board }) => board.receive({ ...board.latest, listens: false })")
    harness.frame(page)
    forward.dispatch_event("click")
    root.evaluate("({ board }) => board.receive({ ...board.latest, notice: 'new' })")
    assert sent() == []
    assert variable(page, "chart-2", "step") == 1, "what Python is not told outlasts a drawing"
