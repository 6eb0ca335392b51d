"""The panel's own record of one visitor's input, kept in step with the state."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec

from likelihood.dashboard import session
from likelihood.dashboard.data_panel.entry import Entry, Source, account, contents
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.data.selection import Selection
from likelihood.data.writing import as_text
from likelihood.errors import InputError

BOX_ROWS = 2000
BOX_CHARACTERS = 40_000
"""More than this leaves the box, whose text the browser sends back with every change."""

MOST_ASIDE = 3
"""How many replaced entries a visitor can go back to."""

TOOL = "data-tool"


@dataclass
class Memory:
    data: str | Dataset
    """The state's data when the panel last saw or set it."""
    state: State
    """The whole state when the panel last saw it."""
    entry: Entry | None
    """None for data from elsewhere that are too many to write out."""
    box: str
    status: str
    entered: bool = False
    """Whether the entry is the user's, and not merely the state's data written out."""
    refused: Entry | None = None
    """An upload that gave no data. The entry before it stays in use."""
    wanted: bool = False
    """Whether the data are worth going back to although they were not entered, as a link's are."""

    @property
    def open(self) -> Entry | None:
        """The entry that the controls act on."""
        return self.refused or self.entry

    @property
    def precious(self) -> bool:
        if self.entered and self.entry:
            return bool(self.entry.source.content.strip())
        return self.wanted

    @property
    def problem(self) -> InputError | None:
        outcome = self.entry.outcome if self.entered and self.entry else None
        return outcome if isinstance(outcome, InputError) else None


def recall() -> Memory:
    """The record, renewed if a link, a lesson or a drag has changed the data."""
    state = session.current()
    memory: Memory | None = session.notes.get("data-memory")
    if memory is None:
        memory = mirror(state)
        memory.wanted = isinstance(state.data, Dataset)
    elif (memory.data is not state.data and memory.data != state.data) or (
        memory.state.lesson != state.lesson and memory.problem
    ):
        memory = _reinstated(state) or mirror(state)
    memory.data, memory.state = state.data, state
    return memory


def aside() -> list[Memory]:
    """The user's entries that other data have replaced, the latest first."""
    return session.notes.setdefault("data-aside", [])


def _switch(memory: Memory, last: bool = False) -> None:
    """Put `memory` in use, and set the one before it aside if the user would miss it."""
    before: Memory | None = session.notes.get("data-memory")
    kept = [other for other in aside() if other is not memory]
    if before and before.precious:
        kept.insert(len(kept) if last else 0, before)
    session.notes["data-memory"], session.notes["data-aside"] = memory, kept[:MOST_ASIDE]


def _reinstated(state: State) -> Memory | None:
    """The entry behind data that have come back by another way, as at the end of a lesson."""
    memory = next((m for m in aside() if m.data == state.data and not m.problem), None)
    if memory:
        _switch(memory)
    return memory


def mirror(state: State) -> Memory:
    """Set the input aside, and show the state's data as if they had been typed."""
    memory = Memory(state.data, state, None, "", "")
    _switch(memory)
    try:
        data = state.dataset
    except InputError:
        return memory
    memory.status = f"{contents(data)}."
    if len(data.values) <= BOX_ROWS:
        written, roles = as_text(data)
        memory.entry = Entry(Source(written), roles, label=data.label)
        memory.box = written
    return memory


def show_example(name: str) -> None:
    """Drawn or dragged data can come back too, but never in place of the user's own."""
    memory = recall()
    memory.wanted |= isinstance(memory.data, Dataset) and not aside()
    session.store(session.current().with_example(name))
    mirror(session.current())


def bring_back() -> None:
    """Return to the latest entry set aside, with its model and null, or offer an empty box."""
    now = recall().state
    if not aside():
        typed("")
        return
    memory = aside()[0]
    _switch(memory, last=True)
    memory.state = msgspec.structs.replace(memory.state, lesson=now.lesson, display=now.display)
    session.store(memory.state)


def follow_design(memory: Memory) -> None:
    """Pairs lose their rows together, so a change of design reads the entry again."""
    entry = memory.entry
    if memory.entered and entry and entry.paired != _is_paired() and not memory.problem:
        assert entry.roles is not None
        if entry.roles.kind == "groups":
            adopt(entry)


def typed(text: str) -> None:
    memory = recall()
    before = memory.entry
    entry = before.retyped(text) if before else Entry(Source(text))
    memory.box = text
    adopt(entry)
    if entry.chosen is None:
        _offer_columns(entry)


def uploaded(name: str, content: bytes) -> None:
    entry = Entry(Source(content, name))
    revise(entry, new=True)
    _offer_columns(entry)


def revise(entry: Entry, new: bool = False) -> None:
    """Read the open entry another way. A file replaces the data only once it can be read."""
    memory = recall()
    if (new or memory.refused) and isinstance(entry.outcome, InputError):
        memory.refused = entry
    else:
        adopt(entry)


def latest(drawn: Entry) -> Entry | None:
    """The entry that a control was drawn for, with the changes since. None if it is replaced."""
    entry = recall().open
    return entry if entry and entry.source.content is drawn.source.content else None


def set_dialect(drawn: Entry, **changes: Any) -> None:
    if entry := latest(drawn):
        dialect = replace(entry.source.dialect, **changes)
        revise(entry.reread(replace(entry.source, dialect=dialect)))


def adopt(entry: Entry) -> None:
    """Make `entry` the one in use, and its numbers the state's if it has any."""
    memory = recall()
    if entry.paired != _is_paired():
        entry = replace(entry, paired=_is_paired())
    memory.entry, memory.entered, memory.refused = entry, True, None
    content, outcome = entry.source.content, entry.outcome
    readable = isinstance(outcome, Selection)
    fits = isinstance(content, str) and (len(content) <= BOX_CHARACTERS or not readable)
    memory.box = str(content) if fits else ""
    memory.status = ""
    if isinstance(outcome, Selection):
        session.store(session.current().with_data(outcome.dataset))
        memory.data, memory.status = outcome.dataset, account(outcome, entry.source.file)


def _is_paired() -> bool:
    return session.current().model.design == "paired"


def _offer_columns(entry: Entry) -> None:
    """Where the reader had to choose among columns or sheets, show the choice."""
    table = entry.table
    if table and (len(table.sheets) > 1 or (len(table.names) > 1 and not table.is_list)):
        session.notes[TOOL] = "columns"
