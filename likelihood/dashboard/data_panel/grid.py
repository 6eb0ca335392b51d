"""The entry's cells in an editable grid."""

import re
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from likelihood.dashboard import session
from likelihood.dashboard.data_panel import memory
from likelihood.dashboard.data_panel.entry import Entry, Source
from likelihood.data import cells
from likelihood.data.table import Table
from likelihood.data.writing import table_text

MAX_CELLS = 10_000


@dataclass
class _Sheet:
    """The cells as the grid was given them. It reports all its edits against these."""

    number: int
    table: Table
    rows: list[list[str]]
    source: Source
    """What the grid last showed or wrote. Any other source needs a new grid."""
    edited: list[list[str]]

    @property
    def key(self) -> str:
        return f"data-grid-{self.number}"


def render(entry: Entry | None) -> None:
    table = entry.table if entry else None
    if entry is None or (table and len(table) * len(table.names) > MAX_CELLS):
        st.caption("These data are too many for the grid. Edit them in a spreadsheet.")
        return
    if table is None:
        st.caption("The grid opens once there are rows to show.")
        return
    sheet: _Sheet | None = session.notes.get("data-sheet")
    if sheet is None or sheet.source is not entry.source or sheet.key not in session.notes:
        columns = [map(cells.label, table.cells(name)) for name in table.names]
        rows = [list(row) for row in zip(*columns, strict=True)]
        sheet = _Sheet(sheet.number + 1 if sheet else 0, table, rows, entry.source, rows)
        session.notes["data-sheet"] = sheet
    names = sheet.table.names
    titles = [entry.label or "value"] if len(names) == 1 and sheet.table.unnamed else names
    st.data_editor(
        # Columns go by position: Streamlit gives some names, such as "_index", a meaning.
        {str(i): [row[i] for row in sheet.rows] for i in range(len(names))},
        column_config={str(i): st.column_config.TextColumn(t) for i, t in enumerate(titles)},
        num_rows="dynamic",
        height=min(35 * len(sheet.rows) + 73, 318),
        key=sheet.key,
        on_change=_edited,
        args=(sheet,),
        placeholder="",
        alt="The data, cell by cell",
    )


def edited_rows(rows: list[list[str]], edits: dict[str, Any]) -> list[list[str]]:
    """Apply the grid's report of changed, deleted and added rows."""
    width = len(rows[0])
    changes = {int(index): change for index, change in edits["edited_rows"].items()}
    kept = [
        (row, changes.get(i, {})) for i, row in enumerate(rows) if i not in edits["deleted_rows"]
    ]
    kept += [([""] * width, change) for change in edits["added_rows"]]
    return [[change.get(str(i), row[i]) or "" for i in range(width)] for row, change in kept]


def _edited(sheet: _Sheet) -> None:
    entry, table = memory.recall().open, sheet.table
    rows = edited_rows(sheet.rows, session.notes[sheet.key])
    # A browser that is behind may report a grid that has been replaced or closed.
    if entry is None or entry.source is not sheet.source or rows == sheet.edited:
        return
    sheet.edited = rows
    if table.is_list or (len(table.names) == 1 and table.unnamed):
        written = "\n".join(
            ("" if table.names == (name,) and table.unnamed else f"{name}: ")
            + _run([row[i] for row in rows])
            for i, name in enumerate(table.names)
        )
    else:
        written = table_text(table.names, rows)
    sheet.source = Source(written, dialect=replace(entry.source.dialect, separator=None))
    memory.adopt(replace(entry, chosen=entry.roles).reread(sheet.source))


def _run(column: list[str]) -> str:
    """A column on one line, where no cell can pass for a header. Gaps keep pairs in step."""
    while column and not column[-1]:
        column.pop()
    # A no-break space holds 1 234 together.
    items = [re.sub(r"(?<=\d) (?=\d)", "\u00a0", cell) or "NA" for cell in column]
    return ("; " if "," in "".join(column) else "  ").join(items)
