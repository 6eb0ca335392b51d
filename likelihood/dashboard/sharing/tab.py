"""States kept in the storage of the visitor's own browser tab, which outlives the server.

Each is sent once, in either direction. The server holds nothing once the session has ended.
"""

import base64
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from likelihood.dashboard import session
from likelihood.dashboard.sharing import document
from likelihood.dashboard.sharing.document import Document
from likelihood.data.dataset import Dataset
from likelihood.errors import InputError

_KEY = "tab"


class _News(msgspec.Struct):
    found: dict[str, str] = {}
    lacking: list[str] = []
    """Sent in a run that the browser never drew."""
    refused: list[str] = []


@dataclass
class Tab:
    kept: dict[str, Document] = field(default_factory=dict)
    unsent: set[str] = field(default_factory=set)
    sending: set[str] = field(default_factory=set)
    """Those of them in this run's message, which may be dropped if the run is cut short."""
    asked: dict[str, bool] = field(default_factory=dict)
    """Names that the browser is to look for, and whether it must answer if it has none."""
    heard: set[str] = field(default_factory=set)
    refused: bool = False
    """The browser could not store the user's data, and the user has yet to be told."""

    def put(self, name: str, kept: Document) -> None:
        self.kept[name] = kept
        self.unsent.add(name)
        self.sending.discard(name)
        self.asked.pop(name, None)

    def erase(self, name: str) -> None:
        self.kept.pop(name, None)
        self.unsent.add(name)
        self.sending.discard(name)
        self.asked.pop(name, None)

    def release(self, name: str) -> None:
        """Leave it to the browser, where an earlier history entry may still want it."""
        self.kept.pop(name, None)
        self.unsent.discard(name)

    def hear(self, news: _News) -> None:
        self.unsent.update(name for name in news.lacking if name in self.kept)
        lost = (self.kept[name].state.data for name in news.refused if name in self.kept)
        self.refused |= any(isinstance(data, Dataset) for data in lost)
        for name in news.found.keys() & self.asked.keys():
            del self.asked[name]
            self.heard.add(name)
            try:
                self.kept[name] = document.from_file(base64.b64decode(news.found[name]))
            except (InputError, ValueError):
                continue


def current() -> Tab:
    return session.notes.setdefault("tab-storage", Tab())


def exchange(*, follows: bool) -> None:
    """Send what is unsent, and ask. `follows` says that the address stands for the state."""
    tab = current()
    message = {
        "run": secrets.token_hex(4) if tab.kept or tab.asked else "",
        "follows": follows,
        "put": {name: _text(tab.kept.get(name)) for name in tab.unsent},
        "kept": list(tab.kept),
        "asked": tab.asked,
    }
    # Given anything but bytes, Streamlit imports pandas to see whether it is a table.
    _component()(key=_KEY, data=msgspec.json.encode(message), on_news_change=_listen)
    tab.sending = set(tab.unsent)


def _text(kept: Document | None) -> str:
    return base64.b64encode(document.to_file(kept)).decode() if kept else ""


def _listen() -> None:
    try:
        current().hear(msgspec.convert(session.notes[_KEY].get("news"), _News))
    except msgspec.ValidationError:
        return


@cache
def _component() -> Callable[..., Any]:
    script = Path(__file__).with_name("tab.js").read_text(encoding="utf-8")
    return st.components.v2.component("likelihood_tab", js=script, isolate_styles=False)
