"""A column of cells as numbers: its decimal mark, its gaps and what is wrong with it."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from likelihood.data import cells
from likelihood.data.grid import MARKS, AmbiguousError, Cell, Dialect, Mark, quote
from likelihood.errors import InputError

Floats = NDArray[np.float64]
Place = Callable[[int], str]


@dataclass(frozen=True)
class Numbers:
    values: Floats
    """NaN where a cell is empty or NA."""
    mark: Mark
    trials: Floats | None = None
    """From cells such as "8 of 10"."""
    censored: NDArray[np.bool_] | None = None
    """From cells such as "12+"."""
    unit: str = ""
    """Written beside every number."""


def without_unit(column: Sequence[Cell]) -> tuple[Sequence[Cell], str]:
    """The cells without the unit that they all carry, if they do."""
    bare: list[Cell] = []
    units = set()
    for cell in column:
        if found := cells.split_unit(cell):
            units.add(found[1])
        elif not cells.is_missing(cell):
            return column, ""
        bare.append(found[0] if found else cell)
    return (bare, units.pop()) if len(units) == 1 else (column, "")


def _marked(column: Iterable[Cell]) -> Iterable[tuple[int, float | None, float | None]]:
    for index, cell in enumerate(column):
        if isinstance(cell, str) and ("." in cell or "," in cell):
            yield index, *cells.readings(cells.plain(cell).removesuffix("+"))


def proven_mark(column: Iterable[Cell]) -> Mark | None:
    """The mark of the first cell that is a number under one mark only."""
    for _, point, comma in _marked(column):
        if (point is None) != (comma is None):
            return "." if comma is None else ","
    return None


def choose_mark(
    column: Sequence[Cell], place: Place, elsewhere: Callable[[], Mark | None], continental: bool
) -> Mark:
    """The column's own evidence, then the table's. Failing both, 1.234 is plain; 1,234 is asked.

    A `continental` file has semicolons, and so more often thousands points.
    """
    if mark := proven_mark(column):
        return mark
    doubt = next((found for found in _marked(column) if found[1] != found[2]), None)
    if doubt is None:
        return "."
    if mark := elsewhere():
        return mark
    index, point, comma = doubt
    if "," not in str(column[index]) and not _may_be_thousands(column, continental):
        return "."
    raise AmbiguousError(
        f"{place(index)} is {quote(column[index])}, which could mean {comma:g} or {point:g}.",
        {f"It is {comma:g}": Dialect(decimal=","), f"It is {point:g}": Dialect(decimal=".")},
    )


def _may_be_thousands(column: Sequence[Cell], continental: bool) -> bool:
    """Whether whole numbers stand beside the likes of 1.234 as they would beside 1234."""
    texts = [cell for cell in column if isinstance(cell, str)]
    whole = [text for text in texts if text.isdecimal() and text != "0"]
    if whole and any(re.search(r"\.\d\d0$", text) for text in texts):
        return True  # Whatever writes 1.500 with a decimal point writes 7 as 7.000.
    return continental and (len(whole) * 2 >= len(texts) or any(len(text) == 3 for text in whole))


def parse(column: Sequence[Cell], mark: Mark, place: Place, typed: bool) -> Numbers:
    """Every cell as a number or a gap. NaN is a gap in a file, and a mistake when `typed`."""
    quick = _all_plain(column, mark)
    if quick is not None:
        return Numbers(quick, mark)
    values = [math.nan] * len(column)
    censored = np.zeros(len(column), dtype=bool)
    for index, cell in enumerate(column):
        if isinstance(cell, float):
            value: float | None = cell
        else:
            text = cells.plain(cell)
            value = cells.number(text.removesuffix("+"), mark)
            if value is None and cells.is_missing(text) and not (typed and text.lower() == "nan"):
                continue
            if value is None and cells.OUT_OF.fullmatch(text):
                return _successes(column, index, place)
            censored[index] = text.endswith("+")
        if value is None or not math.isfinite(value):
            raise InputError(f"{place(index)} is {quote(cell)}, {_fault(cell, mark)}")
        values[index] = value
    return Numbers(np.array(values), mark, censored=censored if censored.any() else None)


def _all_plain(column: Sequence[Cell], mark: Mark) -> Floats | None:
    """The usual column, of nothing but digits, signs and the mark, without a loop in Python."""
    if set(map(type, column)) == {float}:
        values = np.array(column)
    else:
        joined = "\0".join(map(str, column))
        if cells.LOOSE_COMMA.search(joined) or not re.fullmatch(rf"[0-9eE+\-\0{mark}]*", joined):
            return None
        try:
            values = np.array([float(t or "nan") for t in joined.replace(",", ".").split("\0")])
        except ValueError:
            return None
    return values if len(values) == len(column) and not np.isinf(values).any() else None


def _successes(column: Sequence[Cell], first: int, place: Place) -> Numbers:
    """A column of "8 of 10", or of "8/10" where that can't well be a list of dates."""
    counts = np.full((2, len(column)), math.nan)
    slashed = []
    for index, cell in enumerate(column):
        if cells.is_missing(cell):
            continue
        found = cells.OUT_OF.fullmatch(cells.plain(str(cell)))
        if found is None:
            raise InputError(
                f"{place(first)} is {quote(column[first])}, but {place(index).lower()} is "
                f"{quote(cell)}. Write them all as successes of trials, or all as plain numbers."
            )
        counts[:, index] = float(found[1]), float(found[3])
        if not counts[0, index] <= counts[1, index] < math.inf:
            raise InputError(
                f"{place(index)} is {quote(cell)}, which has more successes than trials."
            )
        if found[2]:
            slashed.append(index)
    successes, trials = counts[:, slashed]
    datelike = ((successes >= 1) & (successes <= 12) & (trials <= 31)).all()
    if len(slashed) > 2 and datelike and len(set(trials)) > 1:
        raise InputError(
            f"{place(slashed[0])} is {quote(column[slashed[0]])}, which could be a date. "
            f"For successes of trials, write “{successes[0]:g} of {trials[0]:g}”."
        )
    return Numbers(counts[0], ".", trials=counts[1])


def _fault(cell: Cell, mark: Mark) -> str:
    text = cells.plain(str(cell))[:400]
    if cells.SHEET_ERROR.match(text):
        return "a spreadsheet error. Correct it, or empty the cell."
    if text.startswith("="):
        return "a formula with no saved value. Open the file in a spreadsheet and save it again."
    if cells.number(text, mark) is not None or re.fullmatch(r"(?i)[+-]?(inf|infinity|∞)", text):
        return "which is not a finite number."
    if cells.is_number(text):
        return f"but the decimal mark here is a {MARKS[mark]}."
    if cells.DATE.match(text):
        return "which looks like a date or a time, not a number."
    if re.fullmatch(r"\([\d.,]+\)|[\d.,]+-", text):
        return f"which is not a number. If it is negative, write -{text.strip('()-')}."
    return "which is not a number."
