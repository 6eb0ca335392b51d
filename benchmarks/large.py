"""Every page with 100,000 observations of every kind, in Chromium"""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from playwright.sync_api import TimeoutError

from benchmarks.rows import Row
from benchmarks.views import KINDS, PEAKS
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.sharing import document
from likelihood.dashboard.state import PAGE_SETTINGS, State
from likelihood.data.dataset import COLUMNS
from tests import harness as h

LARGE = 100_000
PATIENCE_MS = 20_000

# From the click on a page's link until the first frame that has a chart, or word of progress.
_TIMER = """(name) => {
  const signs = (window.signs = {});
  addEventListener("click", (click) => {
    const look = () => {
      const pill = getComputedStyle(document.querySelector(".stApp"), "::after");
      const working = pill.content !== "none" && pill.visibility === "visible";
      const chart = document.querySelector(`.st-key-page-${name} .lk-board[data-paints]`);
      const now = performance.now() - click.timeStamp;
      if (chart || working) signs.first ??= now;
      if (chart) signs.chart = now;
      else if (signs === window.signs) requestAnimationFrame(look);
    };
    look();
  }, { once: true, capture: true });
}"""


def enlarged(example):
    """Rows drawn from the example's, and jittered where they are measurements."""
    state, rng = State().with_example(example), np.random.default_rng(1)
    data = state.dataset
    rows = rng.integers(len(data.values), size=LARGE)
    columns = {name: np.take(old, rows) for name in COLUMNS if (old := getattr(data, name))}
    if not data.trials and state.model.noise == "normal":
        columns["values"] = columns["values"] * rng.lognormal(0, 0.03, LARGE)
    if data.x:
        columns["x"] = columns["x"] + rng.uniform(0, np.ptp(data.x) / 100, LARGE)
    if state.model.design == "paired":
        columns["group"] = np.arange(LARGE) % 2
    plain = {name: tuple(column.tolist()) for name, column in columns.items()}
    return replace(state, data=replace(data, **plain))


def upload(server, page):
    values = np.random.default_rng(1).gamma(3, size=LARGE)
    page.goto(server.url)
    h.settle(page)
    page.get_by_text("Upload", exact=True).first.click()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.csv")
        np.savetxt(path, values, "%.6f", header="width", comments="")
        upload = page.locator("input[type=file]").first
        upload.wait_for(state="attached")
        start = time.perf_counter()
        upload.set_input_files(path)
        page.get_by_text(f"n = {LARGE:,}").wait_for()
        h.settle(page)
        yield Row(f"Upload {LARGE:,} values and draw them", 1000 * (time.perf_counter() - start))


def opened(server, page, state):
    page.goto(f"{server.url}/lessons")
    page.get_by_role("button", name="Share").click()
    page.get_by_role("tab", name="File").click()
    saved = document.to_file(document.Document(state, "lessons"))
    file = {"name": "large.likelihood", "mimeType": "application/octet-stream", "buffer": saved}
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    page.get_by_role("dialog").wait_for(state="detached")
    h.settle(page)


def visited(page, name):
    """Milliseconds until the first sign, and until the chart, or infinity if that is too long."""
    page.evaluate(_TIMER, name)
    page.get_by_role("link", name=PAGES[name].title).click()
    with suppress(TimeoutError):
        page.wait_for_function("signs.chart", timeout=PATIENCE_MS, polling=100)
    signs = page.evaluate("signs")
    page.get_by_role("link", name=PAGES["lessons"].title).click()
    page.locator(".st-key-page-lessons").wait_for()
    h.settle(page)
    return signs["first"], signs.get("chart", np.inf)


def measure():
    with h.chromium() as browser, h.serve() as server:
        page = browser.new_context(**h.LAPTOP).new_page()
        yield from upload(server, page)
        for kind in KINDS + PEAKS:
            opened(server, page, enlarged(kind))
            times = {PAGES[name].title: visited(page, name) for name in PAGE_SETTINGS}
            first, chart = np.array(list(times.values())).T
            note = ", ".join(f"{title} {ms:,.0f}" for title, (_, ms) in times.items())
            if (slow := chart > 1000).any():
                note += f"; progress within {first[slow].max():.0f}"
            yield Row(f"Open the slowest page, {kind}", chart.max(), note=note)
