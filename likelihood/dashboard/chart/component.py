"""The Streamlit side of a board."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import msgspec
import streamlit as st

from likelihood.dashboard import session
from likelihood.dashboard.chart import page, wire
from likelihood.dashboard.chart.board import Board, Edit
from likelihood.dashboard.figures.style import DARK

OnRelease = Callable[[Mapping[str, Any]], object]

# Each board carries only this stub. The library is one element of its own, which never changes,
# so Streamlit sends it once and afterwards only its hash.
_STUB = """
export default async function (component) {
  if (!window.likelihoodCharts) await new Promise((go) => addEventListener("lk-started", go));
  return (await window.likelihoodCharts).mount(component);
}
"""


class _Release(msgspec.Struct):
    ticket: str
    basis: str
    moved: dict[str, float | Edit]


@cache
def _components() -> tuple[Callable[..., Any], Callable[..., Any]]:
    library = page.library(DARK, page.streamlit_bundle()) + "export default () => {};\n"
    return (
        st.components.v2.component("likelihood_library", js=library, isolate_styles=False),
        st.components.v2.component("likelihood_board", js=_STUB, isolate_styles=False),
    )


def _basis() -> str:
    data = session.current().data
    return data if isinstance(data, str) else data.digest.hex()


def load() -> None:
    """Put the library on the page. Boards wait for it."""
    _components()[0](key="chart-library")


def mount(
    board: Board,
    key: str,
    on_release: OnRelease | None,
    presenting: bool,
    hide_verdict: bool,
    notice: str,
) -> None:
    """`notice` stands in a withheld verdict's place.

    A release's ticket goes back with the next drawing, so that the browser can tell a stale one.
    """
    widget, answered = f"board-{key}", f"board-{key}-ticket"

    def released() -> None:
        try:
            release = msgspec.convert(session.notes[widget].get("release"), _Release)
        except msgspec.ValidationError:
            return
        session.notes[answered] = release.ticket
        # An edit names a row of the data that were drawn, and no others.
        stale = release.basis != _basis() and Edit in map(type, release.moved.values())
        if on_release and not stale:
            on_release(release.moved)

    message = {
        "key": key,
        "ticket": session.notes.get(answered),
        "basis": _basis(),
        "listens": on_release is not None,
        "presenting": presenting,
        "notice": notice,
    }
    data = wire.to_json(message) + b"\n" + wire.encode(board, hide_verdict)
    _components()[1](key=widget, data=data, on_release_change=released)
