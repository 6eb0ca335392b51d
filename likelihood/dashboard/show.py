"""What pages call to put things on the screen. Text is given plain, and is escaped here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

from likelihood.dashboard import session, text
from likelihood.dashboard.chart import Board, Style, component, page
from likelihood.dashboard.figures.style import DARK
from likelihood.dashboard.tables import Cell, Sentence, Table

Shown = Board | Table | Sentence
_HIDDEN = Sentence("The verdict is hidden.", quiet=True)


@dataclass
class _Run:
    presenting: bool = False
    hide_verdict: bool = False
    shown: dict[str, Shown] = field(default_factory=dict)
    announcer: str = ""

    def announces(self, key: str) -> bool:
        """Only the first thing to be withheld says so."""
        self.announcer = self.announcer or key
        return self.announcer == key


def begin(presenting: bool = False, hide_verdict: bool = False) -> None:
    """Start a run: set its flags. Call it once, before anything is shown."""
    session.notes["shown"] = _Run(presenting, hide_verdict)


def verdict_hidden() -> bool:
    return _run().hide_verdict


def board(board: Board, key: str, on_release: component.OnRelease | None = None) -> None:
    """Draw a board. `key` is unique on the page and the same from run to run.

    When a handle is let go, `on_release` is called before the next run with the variables that
    were moved, by name; a point reports both of its own. Without it, a drag stays in the browser.
    """
    run = _run()
    run.shown[f"board {key}"] = board
    withheld = run.hide_verdict and any(readout.verdict for readout in board.readouts)
    notice = _HIDDEN.text if withheld and run.announces(f"board {key}") else ""
    component.mount(board, key, on_release, run.presenting, run.hide_verdict, notice)


def table(
    title: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    *,
    terms: Mapping[str, str] | None = None,
    styles: Sequence[Style | None] = (),
    highlight: int | None = None,
    verdict: bool = False,
) -> None:
    """A table with a CSV download. Floats show four digits, and keep all of them in the CSV.

    `terms` explains column headings (or row names) in a line each. `styles` puts a sample of each
    row's line before its name. `highlight` is the index of a row to set in bold.
    """
    made = Table(title, columns, rows, terms or {}, styles, highlight, verdict)
    _html(f"table {title}", made)


def sentence(plain: str, *, verdict: bool = False, quiet: bool = False) -> None:
    """A finding. A verdict is set off, and withheld while verdicts are hidden."""
    _html(f"sentence {plain}", Sentence(plain, verdict, quiet))


def problem(error: Exception | str) -> None:
    """Say what is wrong with the input."""
    st.error(text.markdown(str(error)))


def shown() -> list[Shown]:
    """What this run has shown so far, in order."""
    return list(_run().shown.values())


def standalone(items: Sequence[Shown]) -> tuple[str, str]:
    """HTML for the head and for the body of a self-contained page that shows these items."""
    body = (page.standalone_board(i) if isinstance(i, Board) else i.html() for i in items)
    return page.standalone_head(DARK), "\n".join(body)


def _run() -> _Run:
    return session.notes.setdefault("shown", _Run())


def _html(key: str, item: Table | Sentence) -> None:
    run = _run()
    run.shown[key] = item
    if not (item.verdict and run.hide_verdict):
        st.html(item.html())
    elif run.announces(key):
        st.html(_HIDDEN.html())
    else:
        st.empty()
