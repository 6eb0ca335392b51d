"""From a change to the repainted chart, in every view with every kind of data"""

from typing import get_args, get_type_hints

import numpy as np

from benchmarks.repaint import data_changes, null_changes
from benchmarks.rows import Row
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.sharing.links import link
from likelihood.dashboard.state import PAGE_SETTINGS, State
from tests import harness as h

KINDS = (
    "finches",
    "eight_of_ten",
    "remission",
    "darwin",
    "sleep",
    "berkeley",
    "ladder",
    "puromycin",
)
"""One example of each kind of data, and of each kind of search for a maximum."""
PEAKS = ("peak_shape", "bump")
"""Every point of their curves is a global search, so they are reported apart."""


def views():
    for name in PAGE_SETTINGS:
        choices = get_args(get_type_hints(type(getattr(State(), name))).get("view"))
        for view in choices or [""]:
            yield name, view


def summary(work, times):
    """An example for which the view has no chart, or the change moves none, is left out."""
    every = {kind: [t for t in found if t > 0] for kind, found in times.items()}
    usual = {kind: every[kind] for kind in KINDS if every[kind]}
    if not usual:
        return
    pooled = np.concatenate(list(usual.values()))
    note = f"median {np.median(pooled):.0f}; slowest {max(usual, key=lambda k: min(usual[k]))}"
    if peaks := [f"{kind} {np.median(every[kind]):.0f}" for kind in PEAKS if every[kind]]:
        note += f"; {', '.join(peaks)}"
    yield Row(f"{work}, p95", np.percentile(pooled, 95), note=note)


def one_view(page, name, view):
    """On a server of its own, since views share their results."""
    nulls, edits = {}, {}
    with h.serve() as server:
        for kind in KINDS + PEAKS:
            state = State().with_example(kind).changed({f"{name}.view": view} if view else {})
            page.goto(link(f"{server.url}/{PAGES[name].address}", state))
            h.settle(page)
            drawn = page.locator(".lk-board").count()
            nulls[kind] = null_changes(page, Analysis(state), 3) if drawn else []
            edits[kind] = data_changes(page, state.dataset, 2) if drawn else []
    title = ", ".join(filter(None, [PAGES[name].title, view]))
    yield from summary(f"{title}: a new null", nulls)
    yield from summary(f"{title}: new data", edits)


def measure():
    with h.chromium() as browser:
        page = browser.new_context(**h.LAPTOP).new_page()
        for name, view in views():
            yield from one_view(page, name, view)
