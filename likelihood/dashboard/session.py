"""One visitor's current state."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from likelihood.dashboard import runs
from likelihood.dashboard.state import State
from likelihood.errors import InputError

_STATE = "state"
_REFUSAL = "refusal"


class _Notes(MutableMapping[str, Any]):
    """`st.session_state`, less its way of ending the run when another is asked for.

    That would cut a callback short, and Streamlit never calls it again for the same change.
    """

    def __getitem__(self, key: str) -> Any:
        return runs.storage()[key]

    def __setitem__(self, key: str, value: Any) -> None:
        runs.storage()[key] = value

    def __delitem__(self, key: str) -> None:
        del runs.storage()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(runs.storage())

    def __len__(self) -> int:
        return len(runs.storage())


notes = _Notes()


def current() -> State:
    return notes.get(_STATE) or State()


def store(state: State) -> None:
    notes[_STATE] = state


def change(changes: Mapping[str, Any]) -> None:
    """Apply `State.changed` from a callback, which cannot draw: a refusal waits for the page."""
    try:
        store(current().changed(changes))
    except InputError as error:
        refuse(str(error))


def refuse(reason: str) -> None:
    notes[_REFUSAL] = InputError(reason)


def refusal() -> InputError | None:
    """The last refused change, once."""
    return notes.pop(_REFUSAL, None)
