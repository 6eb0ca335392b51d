"""The first chart, and a plain change beside Shiny, in Chromium"""

import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.repaint import null_changes, timed
from benchmarks.rows import Row
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.state import State
from tests import harness as h


@contextmanager
def shiny():
    port = h.free_port()
    command = ["Rscript", str(Path(__file__).with_name("peer.R")), str(port)]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        listening = any("Listening" in line for line in process.stderr)
        yield f"http://127.0.0.1:{port}" if listening else None
    finally:
        process.kill()
        process.wait()


def rest(page):
    page.wait_for_timeout(400)


def peer(page, count):
    """The same change in R Shiny, where R and Shiny are installed. Enter skips its typing delay."""
    if not shutil.which("Rscript"):
        return None
    with shiny() as url:
        if not url:
            return None
        time.sleep(0.5)
        page.goto(url)
        page.locator("#curves img").wait_for()
        times = []
        for value in np.random.default_rng(1).uniform(-1, 3, count + 1):
            field, words = page.locator("#null"), f"{value:.8g}"
            times.append(timed(page, field, words, done="load", settle=rest))
    return np.percentile(times[1:], 95)


def measure():
    with h.chromium() as browser:
        page = browser.new_context(**h.LAPTOP).new_page()
        start = time.perf_counter()
        with h.serve() as server:
            page.goto(server.url)
            h.settle(page)
            yield Row("Start the server and draw the first chart", time.perf_counter() - start, "s")
            ours = np.percentile(null_changes(page, Analysis(State()), 40), 95)
            yield Row("The finches: a new null, p95", ours, "ms", "R Shiny", peer(page, 40))
