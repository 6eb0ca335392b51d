"""Where the table is among a grid's rows: titles, the header, units, the data, totals and notes."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

from likelihood.data import cells
from likelihood.data.grid import MARKS, MAX_HEADING, Cell, Grid, Row, check_size, quote
from likelihood.errors import InputError

COMMENT = re.compile(r"#+[ \u00a0]|#[A-Za-z][a-z]+\b(?![,;\t])|//|% \w")
_SUMMARY = re.compile(
    r"(?i)((grand )?totals?|sum|summe|gesamt|mean|average|avg|mittelwert|median|min|max|count"
    r"|s\.?d\.?|st\.? ?dev|std\.?( ?dev)?|standard (deviation|error)|variance) ?[:=]?"
)
_ALSO_NAMES: dict[str, tuple[Callable[[list[float]], float], ...]] = {
    "min": (min,),
    "max": (max,),
    "sd": (statistics.stdev, statistics.pstdev),
}
"""Summaries whose labels are also people and places."""


@dataclass(frozen=True)
class Layout:
    header: Row
    rows: list[Row]
    numbers: list[int]
    skipped: dict[str, list[int]]
    """The numbers of the rows that hold no data, by what they were taken for."""


def at(row: Row, column: int) -> Cell:
    return row[column] if column < len(row) else ""


def down(rows: list[Row], column: int) -> list[Cell]:
    """`at` for every row, without a call for each."""
    return [row[column] if column < len(row) else "" for row in rows]


def filled(rows: list[Row]) -> list[int]:
    """The columns that hold anything."""
    used: set[int] = set()
    solid = 0  # Every column before this one is known to be in use.
    for row in rows:
        if len(row) > solid:
            used.update(column for column, cell in enumerate(row) if cell != "")
            check_size(columns=len(used))
            while solid in used:
                solid += 1
    return sorted(used)


def holds_numbers(column: list[Cell]) -> bool:
    numbers = sum(map(cells.is_quantity, column))
    return numbers > 0 and numbers * 2 >= sum(not cells.is_missing(cell) for cell in column)


def find_layout(grid: Grid) -> Layout:
    if grid.names is not None:
        return Layout(list(grid.names), grid.rows, grid.numbers, grid.skipped)
    comment = [_is_comment(row) for row in grid.rows]
    keep = [not flag for flag in comment]
    rows, numbers = list(compress(grid.rows, keep)), list(compress(grid.numbers, keep))
    skipped = {"a comment": list(compress(grid.numbers, comment))}
    top = rows[: MAX_HEADING + 50]
    first, used, numeric = _first_data_row(top)
    head, start = _heading(top[:first], numbers, used, numeric)
    header = [] if head is None else rows[head]
    skipped["a title"] = numbers[: start if head is None else head]
    skipped["units"] = [] if head is None else numbers[head + 1 : start]
    if head is None and rows and (above := grid.numbers.index(numbers[start])):
        header = _commented_header(grid.rows[above - 1], len(used)) if comment[above - 1] else []
        if header:
            skipped["a comment"].remove(grid.numbers[above - 1])
    end = len(rows)
    while end - start > 1 and len(rows) - end < 20:
        if _is_note(rows[end - 1], len(used), numbers[end - 1] - numbers[end - 2] > 1):
            skipped.setdefault("a note", []).insert(0, numbers[end - 1])
        elif end - start > 2 and _is_summary(rows[end - 1], rows[start : end - 1]):
            skipped.setdefault("a total or summary", []).insert(0, numbers[end - 1])
        else:
            break
        end -= 1
    heading_number = numbers[head] if head is not None else 0
    rows, numbers = rows[start:end], numbers[start:end]
    if header and rows and grid.separator is not None:
        header = _align(header, rows, numbers, grid.separator)
        if not header and head is not None:
            skipped["a title"].append(heading_number)
    return Layout(header, rows, numbers, {why: found for why, found in skipped.items() if found})


def _is_comment(row: Row) -> bool:
    return isinstance(row[0], str) and COMMENT.match(row[0]) is not None


def _first_data_row(rows: list[Row]) -> tuple[int, list[int], list[int]]:
    """Its index, the columns in use from there on, and those of them that hold numbers."""
    filled(rows)
    counted = [i for i, row in enumerate(rows) if any(map(cells.is_number, row))] or [
        i for i, row in enumerate(rows) if any(map(cells.split_unit, row))
    ]
    if not counted:
        return min(1, len(rows)), filled(rows), []
    # The later rows show the table's shape, whatever stands above it.
    typical = [rows[i] for i in counted[len(counted) // 2 :]]
    used = filled(typical)
    numeric = [c for c in used if holds_numbers(down(typical, c))]
    first = counted[0]
    for index, row in enumerate(rows[: counted[-1]]):
        if len(used) > 1 and all(cells.is_word(at(row, c)) for c in used):
            first = next(i for i in counted if i > index)
        elif index in counted and not _is_setting(row, used, numeric):
            break
    if first + 1 < len(rows) and _names_with_numbers(rows[first], rows[first + 1 :], numeric):
        above = rows[first - 1] if first else []
        if sum(at(above, c) != "" for c in used) < sum(at(rows[first], c) != "" for c in used):
            first += 1
    used = filled(rows[first:])
    return first, used, [c for c in used if holds_numbers(down(rows[first:], c))]


def _is_setting(row: Row, used: list[int], numeric: list[int]) -> bool:
    """A line such as "Run:, 5" above the header."""
    key = next(cell for cell in row if cell != "")
    return cells.is_word(key) and (
        str(key).endswith((":", "="))
        or used[0] in numeric
        or len(row) - row.count("") != len(used) > 2
    )


def _names_with_numbers(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """A header such as "dose, 1, 2" or "country, 2019, 2020"."""
    own = [at(row, c) for c in numeric]
    if any(cells.is_word(cell) and not cells.is_damaged(cell) for cell in own):
        return not any(map(cells.split_unit, own)) or any(map(cells.is_number, below[0]))

    def years(line: list[Cell]) -> list[bool]:
        return [bool(re.fullmatch(r"(19|20)\d\d", cells.label(cell))) for cell in line]

    later = [at(line, c) for line in below for c in numeric]
    return len(own) > 1 and all(years(own)) and not any(years(later))


def _heading(
    rows: list[Row], numbers: list[int], used: list[int], numeric: list[int]
) -> tuple[int | None, int]:
    """Among the rows above the first number: the header, and where the data start."""

    def spoiled(row: Row) -> bool:
        own = [at(row, c) for c in numeric]
        return bool(own) and all(cells.is_missing(c) or cells.is_damaged(c) for c in own)

    def breadth(row: Row) -> int:
        return sum(at(row, c) != "" for c in used)

    head = None
    for index, row in enumerate(rows):
        if head is None:
            alone = all(at(row, c) == "" for c in numeric)
            head = None if spoiled(row) or (alone and numeric) else index
        elif spoiled(row):
            continue
        elif _is_units(row, used) and breadth(row) <= breadth(rows[head]):
            head = head if numbers[index] - numbers[index - 1] == 1 else index
        elif breadth(row) > breadth(rows[head]):
            head = index
        elif breadth(row) == breadth(rows[head]):
            # "Al, abc" below "name, width" is a bad observation, not a better header.
            labelled = len(numeric) == 1 < len(used) and not str(rows[head][0]).endswith(":")
            head = head if labelled else index
    if head is None:
        titles = [i for i, row in enumerate(rows) if len(used) > 1 and breadth(row) < 2]
        return None, titles[-1] + 1 if titles else 0
    if breadth(rows[head]) == 1 and len(used) > 2:
        return None, head + 1
    start = head + 1
    while start < len(rows) and _is_units(rows[start], used):
        start += 1
    return head, start


def _is_units(row: Row, used: list[int]) -> bool:
    given = [cell for c in used if (cell := at(row, c)) not in ("", "-")]
    return sum(map(cells.is_unit, given)) * 2 >= len(given) and not any(
        cells.is_damaged(cell) and not cells.is_unit(cell) for cell in given
    )


def _commented_header(row: Row, width: int) -> Row:
    """NumPy writes its header as a comment, and "# of eggs" only looks like one."""
    if len(row) != width or ":" in str(row[0]):
        return []
    return [re.sub(r"^#\s*(?!\s|of\b)", "", str(row[0])), *row[1:]]


def _is_note(row: Row, width: int, after_gap: bool) -> bool:
    text = str(row[0])
    prose = (len(text.split()) > 2 and not any(row[1:])) or bool(re.match(r"[^\W\d]+: ", text))
    return prose and (width > 1 or after_gap) and not any(map(cells.is_number, row))


def _is_summary(row: Row, above: list[Row]) -> bool:
    column, key = next((c, cell) for c, cell in enumerate(row) if cell != "")
    if not _SUMMARY.fullmatch(str(key)) or not any(map(cells.is_number, row)):
        return False
    name, labels = cells.fold(str(key)), down(above, column)
    if name in {str(label).lower() for label in labels}:
        return False
    if name not in _ALSO_NAMES or holds_numbers(labels[:MAX_HEADING]):
        return True
    beside = {cells.fold(str(label)) for label in labels[-3:] if _SUMMARY.fullmatch(str(label))}
    if beside - _ALSO_NAMES.keys():
        return True
    data = above[: len(above) - len(beside)]
    return all(
        _is_statistic(name, cell, down(data, c))
        for c, cell in enumerate(row)
        if cells.is_number(cell)
    )


def _is_statistic(name: str, cell: Cell, column: list[Cell]) -> bool:
    """Whether the cell is the column's statistic of that name, under either decimal mark."""
    text, texts = cells.label(cell), [cells.plain(str(other)) for other in column]
    for mark in MARKS:
        stated = cells.number(cells.plain(text), mark)
        values = [value for other in texts if (value := cells.number(other, mark)) is not None]
        if stated is None or len(values) < 2 or not all(map(math.isfinite, values)):
            continue
        # Only a computed statistic has more digits than the cell shows.
        rounding = 0.5 * 0.1 ** len(text.partition(mark)[2]) if name == "sd" else 0.0
        if any(math.isclose(f(values), stated, abs_tol=rounding) for f in _ALSO_NAMES[name]):
            return True
    return False


def _align(header: Row, rows: list[Row], numbers: list[int], separator: str) -> Row:
    """The header over its columns. Cells that may have slipped to a neighbour's are refused."""
    widths = Counter(map(len, rows))
    if separator != "," and set(widths) == {len(header) + 1}:
        # R names no column for its row names.
        names = [str(row[0]) for row in rows]
        if len(set(names)) == len(names) and not re.search(r"\d[.,]\d", " ".join(names)):
            return ["", *header]
    if len(header) == 1 and len(widths) == 1 and len(rows[0]) > 1 and rows[0][1] != "":
        return []
    if separator == " " and len(widths) == 1 and len(rows[0]) != len(header):
        return []
    if set(widths) == {len(header)}:
        return header
    for row, number in zip(rows, numbers, strict=True):
        if len(row) > len(header) and any(row[len(header) :]):
            advice = "Put quotation marks around a cell that has the separator in it."
        elif separator == " " and len(row) < len(header):
            advice = "Write NA where a value is missing."
        else:
            continue
        raise InputError(
            f"Row {number}, {quote(separator.join(map(str, row[:20])))}, has {len(row)} "
            f"cell{'s' * (len(row) > 1)}, but the header has {len(header)}. {advice}"
        )
    return header
