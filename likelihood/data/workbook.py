"""A sheet of an xlsx workbook as rows of cells."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

import openpyxl

from likelihood.data import cells
from likelihood.data.grid import MAX_UNPACKED_BYTES, Cell, Grid, check_size, quote
from likelihood.errors import InputError

_UNSAVED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def sheet_grid(raw: bytes, sheet: str | None) -> tuple[Grid, tuple[str, ...], str]:
    """The rows of the named sheet or else the first with data, every sheet's name, and its own."""
    try:
        with warnings.catch_warnings():
            # openpyxl warns about styles and extensions that it drops, none of which is data.
            warnings.filterwarnings("ignore", module="openpyxl")
            return _read(raw, sheet)
    except InputError:
        raise
    except Exception as error:  # A damaged archive surfaces as nearly any exception.
        raise InputError(
            "This file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


def _read(raw: bytes, wanted: str | None) -> tuple[Grid, tuple[str, ...], str]:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"This workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB, which is the "
                "limit. Save the sheet that you need as CSV."
            )
        parts = (name for name in archive.namelist() if "worksheets/" in name)
        unsaved = any(_UNSAVED_FORMULA.search(archive.read(name)) for name in parts)
    with closing(openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)) as book:
        names = tuple(sheet.title for sheet in book.worksheets)
        if wanted is None:
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            name = max(shown[:20], key=_promise).title
        else:
            alike = (name for name in names if cells.fold(name) == cells.fold(wanted))
            name = wanted if wanted in names else next(alike, "")
        if not name:
            raise InputError(f"There is no sheet {quote(str(wanted))} in this workbook.")
        rows = list(_rows(book[name]))
    if unsaved:
        _show_unsaved(raw, name, rows)
    numbers = [number for number, row in enumerate(rows, 1) if row]
    return Grid([row for row in rows if row], numbers), names, name


def _promise(sheet: Any) -> int:
    """Alike for all sheets with a few rows of numbers, so that the first of them wins."""
    return min(4, sum(any(map(cells.is_number, row)) for row in islice(_rows(sheet), 150)))


def _rows(sheet: Any) -> Iterator[list[Cell]]:
    sheet.reset_dimensions()  # The size that a file declares is often wrong.
    seen = kept = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        seen += len(values)
        row = [_cell(value) for value in values]
        while row and row[-1] == "":
            row.pop()
        kept += bool(row)
        check_size(rows=kept, columns=len(row) - row.count(""), lines=line, cells=seen)
        yield row


def _cell(value: object) -> Cell:
    if value is None:
        return ""
    if type(value) in (int, float):
        return float(str(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).strip()


def _show_unsaved(raw: bytes, name: str, rows: list[list[Cell]]) -> None:
    """Put in each formula that no spreadsheet has worked out, lest it pass for an empty cell."""
    with closing(openpyxl.load_workbook(io.BytesIO(raw), read_only=True)) as book:
        for row, formulas in zip(rows, _rows(book[name]), strict=False):
            row.extend([""] * (len(formulas) - len(row)))
            for column, formula in enumerate(formulas):
                # A formula that yields "" on purpose is an empty cell.
                if row[column] == "" and '""' not in str(formula):
                    row[column] = formula
            while row and row[-1] == "":
                row.pop()
