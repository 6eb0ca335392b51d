"""Timing a change in the browser.

A time runs from the key press that enters a change until the frame after the last chart is redrawn.
No change repeats an earlier one, so none is answered from the cache.
"""

import math
import re
from itertools import takewhile

import numpy as np
from msgspec.structs import replace

from likelihood.data.writing import as_text
from tests import harness as h

NULL = re.compile("₀$|^Null")

_TIMER = """(done) => {
  window.timing?.abort();
  const { signal } = (window.timing = new AbortController());
  window.first = new Promise((go) => addEventListener("keydown", (key) => {
    const painted = () => setTimeout(() => go((window.took = performance.now() - key.timeStamp)));
    // A board signals from inside the frame that shows it. An image's load comes before that frame.
    const finish = () => (done === "load" ? requestAnimationFrame(painted) : painted());
    document.addEventListener(done, finish, { capture: true, signal });
  }, { once: true, capture: true }));
  window.took = NaN;
}"""


def timed(page, field, words, key="Enter", done="board-painted", settle=h.settle):
    """NaN if nothing is redrawn."""
    field.fill(words)
    page.evaluate(_TIMER, done)
    field.press(key)
    page.evaluate("Promise.race([window.first, new Promise((go) => setTimeout(go, 1500))])")
    settle(page)
    return page.evaluate("window.took")


def null_changes(page, analysis, count):
    """The first change of a visit is left out here and below, as the browser is still compiling."""
    field = page.get_by_role("spinbutton", name=NULL).first
    if not field.count():
        return []
    low, high = analysis.span(analysis.tested[0].name, 2.0)
    shares = np.random.default_rng(1).uniform(size=count + 1)
    times = (timed(page, field, f"{low + share * (high - low):.8g}") for share in shares)
    return list(takewhile(math.isfinite, times))[1:]


def data_changes(page, dataset, count):
    """Raise the last value, and its trials with it, so that everything is worked out anew."""
    times = []
    for step in range(1, count + 2):
        columns = {name: getattr(dataset, name) for name in ("values", "trials")}
        raised = {name: (*old[:-1], old[-1] + step) for name, old in columns.items() if old}
        words = as_text(replace(dataset, **raised))[0]
        times.append(timed(page, h.data_box(page), words, "Control+Enter"))
    return times[1:]
