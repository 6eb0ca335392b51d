"""Named columns of cells, and how they were read."""

import marshal
import re
from array import array
from collections import Counter
from dataclasses import replace

import numpy as np

from likelihood.data import cells, columns
from likelihood.data.columns import Floats, Numbers
from likelihood.data.grid import Cell, Grid, Mark, check_size, quote
from likelihood.data.layout import at, down, filled, find_layout, holds_numbers
from likelihood.errors import InputError
from likelihood.lazy import lazy

_TOP = 200
"""The rows from which a column's nature is judged."""


class Table:
    """What `read_table` returns. A column is parsed, and its faults named, when it is asked for."""

    def __init__(
        self,
        grid: Grid,
        decimal: Mark | None = None,
        *,
        typed: bool = False,
        sheets: tuple[str, ...] = (),
        sheet: str | None = None,
    ) -> None:
        layout = find_layout(grid)
        check_size(rows=len(layout.rows), slack=0)
        if not layout.rows:
            only = (
                f", only {quote(' '.join(map(str, layout.header)))}" if any(layout.header) else ""
            )
            raise InputError(f"There are no numbers here{only}.")
        used = filled([layout.header, *layout.rows])
        self.separator = grid.separator
        self.sheets, self.sheet = sheets, sheet
        self.skipped = layout.skipped
        self.row_numbers = array("i", layout.numbers)
        self.is_list = grid.names is not None
        self.has_header = any(layout.header)
        self._top, self._decimal, self._typed = layout.rows[:_TOP], decimal, typed
        check_size(cells=len(layout.rows) * len(used))
        # A session keeps its table, and packed cells take a tenth of the room of rows of strings.
        self._packed = {c: marshal.dumps(down(layout.rows, c)) for c in used}
        given = [cells.label(at(layout.header, column)) for column in used]
        self._columns = dict(zip(_distinct(given), used, strict=True))
        self.names = tuple(self._columns)
        # Over a single column, a word in the first row of data makes the header look like a title.
        titles = layout.skipped.get("a title", []) if len(used) == 1 and self.has_header else []
        self._title = ""
        if titles and titles[-1] + 2 == layout.numbers[0] and titles[-1] + 1 in grid.numbers:
            self._title = cells.label(at(grid.rows[grid.numbers.index(titles[-1])], used[0]))
            if typed and " " not in self._title:
                raise self._stray_word()
        self.unnamed = {name for name, own in zip(self.names, given, strict=True) if not own}

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self.names)}>"

    def numbers(self, name: str | None = None) -> Floats:
        """A column's numbers, without its empty and NA cells. An only column needs no name."""
        name = self.find(name)
        found = self.parse(name)
        if found.trials is not None or found.censored is not None:
            column = self.cells(name)
            index = int(
                np.argmax(~np.isnan(found.values) if found.censored is None else found.censored)
            )
            raise InputError(
                f"{self.place(index, name)} is {quote(column[index])}, which is not a plain number."
            )
        values = found.values[~np.isnan(found.values)]
        if not len(values):
            raise InputError(f"The column {quote(name)} has no numbers.")
        return values

    def find(self, name: str | None) -> str:
        """The column meant by a name in any letter case, with or without its bracketed unit."""
        if name is None and len(self.names) == 1:
            return self.names[0]
        if name in self._columns:
            return name
        for key in (cells.fold, _stem):
            matches = [own for own in self.names if name and key(own) == key(name)]
            if len(matches) == 1:
                return matches[0]
            if matches:
                raise InputError(f"Which column is meant: {' or '.join(map(quote, matches))}?")
        if len(self.names) == 1 and not self.has_header:
            return self.names[0]
        if name and self._title and _stem(name) == _stem(self._title):
            raise self._stray_word()
        if name and _stem(name) in {_stem(cells.label(cell)) for cell in self._top[0]}:
            raise InputError(
                f"{quote(name)} is in row {self.row_numbers[0]}, below another header. "
                "Remove the upper one."
            )
        fault = "Name a column." if name is None else f"There is no column {quote(name)}."
        raise InputError(f"{fault} The columns are {', '.join(map(quote, self.names[:20]))}.")

    def _stray_word(self) -> InputError:
        row = self.skipped["a title"][-1] + 1
        return InputError(f"Row {row} is {quote(self.names[0])}, which is not a number.")

    def cells(self, name: str, limit: int | None = None) -> list[Cell]:
        column = self._columns[self.find(name)]
        if limit is not None and limit <= _TOP:
            return down(self._top[:limit], column)
        return marshal.loads(self._packed[column])[:limit]

    def parse(self, name: str) -> Numbers:
        """A column row for row, with NaN in its gaps."""
        name = self.find(name)
        column, unit = columns.without_unit(self.cells(name))

        def place(index: int) -> str:
            return self.place(index, name)

        mark = self._decimal or columns.choose_mark(
            column, place, lambda: self._shared_mark, self.separator == ";"
        )
        return replace(columns.parse(column, mark, place, self._typed), unit=unit)

    def place(self, index: int, name: str | None = None) -> str:
        """A row as its author knows it, such as "Row 7 of “width”" or "Item 3"."""
        where = f"{'Item' if self.is_list else 'Row'} {self.row_numbers[index]}"
        if name is None or len(self.names) == 1:
            return where
        return f"{where} of {name if name in self.unnamed else quote(name)}"

    @lazy
    def numeric(self) -> tuple[str, ...]:
        """The columns that hold mostly numbers, judged by their first rows."""
        return tuple(name for name in self.names if holds_numbers(self.cells(name, _TOP)))

    @lazy
    def _shared_mark(self) -> Mark | None:
        marks = {columns.proven_mark(self.cells(name, 2000)) for name in self.numeric} - {None}
        return marks.pop() if len(marks) == 1 else None


def _distinct(given: list[str]) -> list[str]:
    counts = Counter(given)
    names: list[str] = []
    for position, name in enumerate(given, 1):
        own = name or f"column {position}"
        if name and counts[name] > 1:
            own = f"{name} ({given[:position].count(name)})"
        names.append(f"{own} [{position}]" if own in names else own)
    return names


def _stem(name: str) -> str:
    return re.sub(r"[(\[][^()]*[)\]]$|,\D{1,8}$|[\W_]", "", cells.fold(name))
