"""Ties a widget to a value, so that only the user's own changes come back.

With each request a browser sends the value of every widget as it stands there, and it may be behind
the server. So the server never alters a widget. It draws one whose default is the value, and draws
another, under a new key, when something else changes that value. Whatever a widget then reports,
other than what it last held, was entered by the user.

Several changes may arrive before the next drawing, so a writer must build on what earlier ones did.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from likelihood.dashboard import runs, session

Writer = Callable[[Any], None]
NUMBER_FORMAT = "%.14g"

_PAGE = "widgets' page"
_HEARD = 16
"""How many editions of a widget are listened to, since a browser may still show an earlier one."""


@dataclass
class Tie:
    name: str
    edition: int
    value: Any
    """What the widget holds, and so the default that it must be drawn with."""
    form: object
    write: Writer

    @property
    def key(self) -> str:
        return _key(self.name, self.edition)

    @property
    def options(self) -> dict[str, Any]:
        return {"key": self.key, "on_change": self._hear}

    def _hear(self) -> None:
        entered = session.notes[self.key]
        if entered != self.value:
            self.value = entered
            self.write(entered)


def begin(page: str) -> None:
    session.notes[_PAGE] = page


def tie(name: str, value: Any, write: Writer, labels: object = None) -> Tie:
    """A browser reports a choice by its label, so other `labels` need another widget too."""
    ties: dict[str, Tie] = session.notes.setdefault("ties", {})
    form = session.notes.get(_PAGE), labels
    found = ties.get(name)
    if found is None or found.form != form or _shown(found.value) != _shown(value):
        edition = found.edition + 1 if found else 0
        runs.forget_widget(_key(name, edition - _HEARD))
        found = ties[name] = Tie(name, edition, value, form, write)
    found.write = write
    return found


def _key(name: str, edition: int) -> str:
    return f"{name}--{edition}" if edition else name


def _shown(value: Any) -> Any:
    """Neither a last binary digit nor the order of several choices is worth another widget."""
    if isinstance(value, list):
        return set(value)
    return NUMBER_FORMAT % value if isinstance(value, float) else value
