"""The menus that say which column plays which part, and how the text is to be read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from likelihood.dashboard import controls, session
from likelihood.dashboard.data_panel import memory
from likelihood.dashboard.data_panel.entry import Entry
from likelihood.data.grid import MARKS, SEPARATORS
from likelihood.data.roles import EXTRAS, Roles, guess_roles
from likelihood.data.selection import Selection, group_codes
from likelihood.data.table import Table

HALF = 114
"""The width in pixels of two fields that share a line of the sidebar."""

_MOST_GROUPS = 200
_KINDS = {"sample": "Sample", "groups": "2 groups", "curve": "Curve"}
_EXTRAS = {
    "trials": ("Trials", "How many attempts each count of successes is out of."),
    "frequency": ("Frequency", "How many observations each row stands for."),
    "exposure": ("Exposure", "The time or amount over which each count was made."),
    "censored": ("Censored", "Marks the times that are only lower limits."),
    "error": ("Error", "Each y's known standard deviation."),
}


def render(entry: Entry) -> None:
    table, roles, source = entry.table, entry.roles, entry.source
    if table and len(table.sheets) > 1:
        _menu(
            "Sheet",
            table.sheets,
            table.sheet,
            lambda sheet: _open_sheet(entry, sheet),
        )
    if table and roles and len(table.names) > 1:
        _roles(entry, table, roles)
    with controls.row(gap="xsmall"):
        if not (table and table.sheets):
            _dialect(entry, "Separator", "separator", SEPARATORS, source.dialect.separator)
        _dialect(entry, "Decimal mark", "decimal", MARKS, source.dialect.decimal)


def _open_sheet(drawn: Entry, sheet: str) -> None:
    if (entry := memory.latest(drawn)) is None:
        return
    opened = entry.reread(replace(entry.source, sheet=sheet))
    if opened.table is None:
        # The menu of sheets comes from a table, so an empty sheet must not take its place.
        session.refuse(f"The sheet “{sheet}” was not loaded. {opened.outcome}")
    else:
        memory.revise(opened, new=True)


def _dialect(entry: Entry, label: str, name: str, options: Any, chosen: str | None) -> None:
    def write(value: Any) -> None:
        memory.set_dialect(entry, **{name: value or None})

    names = {"": "auto", **options}
    controls.choose(label, f"data-{name}", names, chosen or "", write=write, menu=True, width=HALF)


def _choose(drawn: Entry, change: Callable[[Roles], Roles]) -> None:
    entry = memory.latest(drawn)
    if entry and entry.roles and entry.source is drawn.source:
        memory.revise(replace(entry, chosen=change(entry.roles)))


def _roles(entry: Entry, table: Table, roles: Roles) -> None:
    def assign(**changes: Any) -> None:
        _choose(entry, lambda latest: replace(latest, **changes))

    controls.choose(
        "These columns hold",
        "data-kind",
        _KINDS,
        roles.kind,
        write=lambda kind: _choose(entry, lambda _: guess_roles(table, kind)),
        size="small",
        width="stretch",
    )
    if roles.kind == "groups":
        _groups(entry, table, roles, assign)
    elif roles.kind == "curve":
        with controls.row(gap="xsmall"):
            _menu("x", table.names, roles.x, lambda name: assign(x=name), width=HALF)
            _menu(
                "y", table.names, roles.values[0], lambda name: assign(values=(name,)), width=HALF
            )
    else:
        tied = controls.bound(
            "data-values", list(roles.values), lambda v: assign(values=tuple(v)), table.names
        )
        st.multiselect(
            "Values",
            table.names,
            tied.value,
            help="Several columns are pooled into one sample.",
            **tied.options,
        )
    if roles.side_by_side:
        return
    with controls.row(gap="xsmall"):
        for role in EXTRAS[roles.kind]:
            label, hint = _EXTRAS[role]
            _menu(
                label,
                ("", *table.names),
                getattr(roles, role) or "",
                lambda name, role=role: assign(**{role: name or None}),  # type: ignore[misc]
                help=hint,
                width=HALF,
            )
    if roles.censored:
        controls.switch(
            "1 means an event, not censored",
            "data-flip",
            roles.flip,
            write=lambda flip: assign(flip=flip),
        )


def _groups(entry: Entry, table: Table, roles: Roles, assign: Callable[..., None]) -> None:
    def regroup(name: str) -> None:
        if name:
            values = [n for n in (*roles.values, *table.names) if n != name]
            assign(group=name, groups=None, side_by_side=False, values=(values[0],))
        else:
            first, second, *_ = dict.fromkeys((*roles.values, *table.numeric, *table.names))
            _choose(entry, lambda _: Roles((first, second), side_by_side=True))

    _menu("Groups", ("", *table.names), roles.group or "", regroup, none="one in each column")
    if roles.group is None:
        _pair(table.names, roles.values, lambda *pair: assign(values=pair))
        return
    _menu("Values", table.names, roles.values[0], lambda name: assign(values=(name,)))
    labels = _labels(entry, table, roles.group)
    if len(labels) > 1:
        found = entry.outcome
        shown = found.dataset.group_names if isinstance(found, Selection) else roles.groups
        _pair(labels, shown or labels, lambda *pair: assign(groups=pair))


def _labels(entry: Entry, table: Table, column: str) -> list[str]:
    """The group column's labels, found once and not on every run."""
    known = session.notes.get("data-labels")
    if not known or known[0] is not entry:
        labels = group_codes(table, column)[1][:_MOST_GROUPS]
        known = session.notes["data-labels"] = (entry, labels)
    return known[1]


def _pair(options: Sequence[str], pair: Sequence[str], write: Callable[[str, str], None]) -> None:
    with controls.row(gap="xsmall"):
        names = {name: name for name in options}
        controls.pair(("First", "Second"), "data-pair", names, pair, write, width=HALF)


def _menu(
    label: str,
    names: Sequence[str],
    chosen: str | None,
    write: Callable[[Any], None],
    none: str = "none",
    **options: Any,
) -> None:
    """A menu shows its options as plain text, so users' names need no escaping."""
    shown = {name: name or f"({none})" for name in names}
    controls.choose(label, f"data-{label}", shown, chosen, write=write, menu=True, **options)
