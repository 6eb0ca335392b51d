"""Widgets that show one setting of the state and write back to it.

The state is the only truth: a link, a lesson or a drag changes it, and the widget follows.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from likelihood.dashboard import session
from likelihood.dashboard.ties import NUMBER_FORMAT, Tie, Writer, tie
from likelihood.data import cells


def bound(path: str, value: Any = None, write: Writer | None = None, labels: object = None) -> Tie:
    """What ties any widget to the setting at `path`.

    `value` is what to show where that is not simply the setting, as when it has a default that
    depends on the data. `write` replaces the plain assignment, and then `path` is only a name.
    """

    def take(entered: Any) -> None:
        if entered is None:
            return
        if write:
            write(entered)
        else:
            session.change({path: entered})

    return tie(path, session.current().at(path) if value is None else value, take, labels)


def number(
    label: str,
    path: str,
    value: float | None = None,
    *,
    write: Writer | None = None,
    step: float = 1.0,
    **options: Any,
) -> None:
    """A field for a real number, which shows all of its digits."""
    tied = bound(path, float(session.current().at(path) if value is None else value), write)
    st.number_input(
        label, value=tied.value, step=float(step), format=NUMBER_FORMAT, **tied.options, **options
    )


def optional_number(label: str, path: str, write: Writer, **options: Any) -> None:
    """Emptied, it gives `write` None. It is a text field, as a number field would fill itself."""

    def take(entered: str) -> None:
        point, comma = cells.readings(cells.plain(entered).strip())
        read = {point, comma if "," in entered else None} - {None}
        if len(read) == 1 or not entered.strip():
            write(next(iter(read), None))
        else:
            session.refuse(f"“{entered}” is not one clear number. Write it as 1250 or 1.25.")

    value = session.current().at(path)
    tied = tie(path, "" if value is None else NUMBER_FORMAT % value, take)
    st.text_input(label, tied.value, **tied.options, **options)


def integer(
    label: str, path: str, low: int, high: int, value: int | None = None, **options: Any
) -> None:
    shown = min(max(session.current().at(path) if value is None else value, low), high)
    tied = bound(path, int(shown), options.pop("write", None))
    st.number_input(label, low, high, tied.value, step=1, **tied.options, **options)


def choose(
    label: str,
    path: str,
    names: Mapping[Any, str],
    value: Any = None,
    *,
    write: Writer | None = None,
    menu: bool = False,
    **options: Any,
) -> Any:
    """One of `names` (id to label), as buttons or a menu. Returns the id that is chosen."""
    chosen = session.current().at(path) if value is None else value
    if chosen not in names:
        chosen = next(iter(names))
    ids = list(names)
    options |= bound(path, chosen, write, dict(names)).options
    if menu:
        st.selectbox(label, ids, ids.index(chosen), format_func=names.__getitem__, **options)
    else:
        st.segmented_control(
            label, ids, default=chosen, format_func=names.__getitem__, required=True, **options
        )
    return chosen


def pair(
    labels: tuple[str, str],
    path: str,
    names: Mapping[str, str],
    chosen: Sequence[str],
    write: Callable[[str, str], None],
    **options: Any,
) -> None:
    """Two menus that hold different ids. Choosing the other's swaps them."""
    both = list(chosen[:2])

    def put(index: int, name: str) -> None:
        if name == both[1 - index]:
            both.reverse()
        both[index] = name
        write(*both)

    for index, label in enumerate(labels):
        take = partial(put, index)
        choose(label, f"{path}-{index}", names, both[index], write=take, menu=True, **options)


def several(
    label: str,
    path: str,
    names: Mapping[Any, str],
    value: Sequence[Any] | None = None,
    *,
    write: Writer | None = None,
    **options: Any,
) -> None:
    """Any number of `names` (id to label), as pills."""
    chosen = (session.current().at(path) or ()) if value is None else value
    tied = bound(path, [name for name in chosen if name in names], write, dict(names))
    st.pills(
        label,
        list(names),
        default=tied.value,
        format_func=names.__getitem__,
        selection_mode="multi",
        **tied.options,
        **options,
    )


def switch(
    label: str, path: str, value: bool | None = None, *, write: Writer | None = None, **options: Any
) -> None:
    tied = bound(path, value, write)
    st.toggle(label, tied.value, **tied.options, **options)


def row(**options: Any) -> Any:
    """A line of controls that wraps on a phone."""
    return st.container(horizontal=True, vertical_alignment="bottom", **options)


def fold(label: str, key: str, draw: Callable[[], object]) -> None:
    """A folded section, whose contents cost nothing until it is opened."""
    section = st.expander(label, key=f"fold-{key}", on_change="rerun")
    if section.open:
        with section:
            draw()


def round_step(width: float) -> float:
    """A power of ten that crosses `width` in some 10 to 100 steps."""
    return 10.0 ** math.floor(math.log10(width) - 1) if 0 < width < math.inf else 1.0
