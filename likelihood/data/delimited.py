"""Text as rows of cells."""

import csv
import re
from dataclasses import replace
from itertools import islice

from likelihood.data import cells, lists, separators
from likelihood.data.dataset import MAX_ROWS
from likelihood.data.grid import (
    MAX_HEADING,
    SEPARATORS,
    Dialect,
    Grid,
    Row,
    Separator,
    check_size,
    quote,
)
from likelihood.data.layout import COMMENT
from likelihood.errors import InputError

_COMMENT_LINE = re.compile(rf'(?m)^[ "]*(?:{COMMENT.pattern}).*')
_END = "\x1a"
"""A last line, which goes missing if a quotation mark is left open."""


def text_grid(text: str, dialect: Dialect) -> Grid:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\0" + _END)
    check_size(lines=(height := text.count("\n")))
    if height > MAX_ROWS:
        with_digits = re.finditer(r"\d.*", text)
        check_size(rows=sum(1 for _ in islice(with_digits, MAX_ROWS + MAX_HEADING + 1)))
    if not re.search(r"\d", text):
        only = f", only {quote(text)}" if text.strip() else ""
        raise InputError(f"There are no numbers here{only}.")
    # These lines are emptied, not removed, so that the others keep their numbers.
    text = re.sub(r"(?m)^(?:```\w*|\|[: ]*--[-:| ]*)$", "", text)
    separator = dialect.separator
    if declared := re.match(r'(?i)"?sep=(.)"?[,;\t]*\n', text):
        text = text[declared.end() - 1 :]
        separator = separator or next((s for s in SEPARATORS if s == declared[1]), None)
    lines = text.split("\n")
    if written := lists.written_lists(_COMMENT_LINE.sub("", text), dialect):
        return _noting(written, lines, titles=[])
    if separator is None and re.search(r" (?<=\d )\d{3}", text):
        lines = _without_margin(lines)
    sample = [line[:2000] for line in islice(filter(_has_content, lines), 150)]
    if separator is None:
        separator = separators.choose(sample, dialect.decimal)
    elif separator != "\n" and len(sample) == 1:
        separator = None
    elif separator in ", " and not separators.heading_length(sample):
        even = len({len(separators.fields(line, separator)) for line in sample}) == 1
        separator = separator if even else None
    return _run_on(lines, sample, dialect) if separator is None else _rows(lines, separator)


def _without_margin(lines: list[str]) -> list[str]:
    """A separator that only ends lines, or only starts them, does not make 120 135 one cell."""
    for strip in (str.rstrip, str.lstrip):
        bare = [strip(line, " \t;|") for line in lines]
        if not any(re.search("[\t;|]", line) for line in bare):
            return bare
    return lines


def _run_on(lines: list[str], sample: list[str], dialect: Dialect) -> Grid:
    """One list, named by the last line of words above it."""
    numbers = [number for number, line in enumerate(lines, 1) if _has_content(line)]
    content = [lines[number - 1] for number in numbers]
    start = separators.heading_length(sample) if len(sample) > 1 else 0
    if start == len(sample) or any(re.search(r"[ ,]-?\d", line) for line in sample[:start]):
        start = 0
    while start and _is_spoiled(sample[start - 1]):
        start -= 1
    name = content[start - 1] if start else ""
    grid = lists.as_lists([(name, "\n".join(content[start:]))], dialect)
    return _noting(grid, lines, titles=numbers[: max(start - 1, 0)])


def _is_spoiled(line: str) -> bool:
    """Whether a line with no number in it was meant as observations."""
    items = (word.strip(",;|") for word in lists.words(line))
    return all(cells.is_missing(item) or cells.is_damaged(item) for item in items)


def _noting(grid: Grid, lines: list[str], titles: list[int]) -> Grid:
    comments = [number for number, line in enumerate(lines, 1) if _COMMENT_LINE.match(line)]
    skipped = {"a comment": comments, "a title": titles}
    return replace(grid, skipped={why: found for why, found in skipped.items() if found})


def _has_content(line: str) -> bool:
    return bool(line.strip(' \t,;|"\u00a0')) and not _COMMENT_LINE.match(line)


def _rows(lines: list[str], separator: Separator) -> Grid:
    rows: list[Row] = []
    numbers: list[int] = []
    last: list[str] = []
    count = 0
    try:
        reader = separators.split((f"{line}\n" for line in (*lines, _END)), separator)
        for count, last in enumerate(reader, 1):
            row = tuple(map(str.strip, last))
            if any(row):
                rows.append(row)
                numbers.append(count)
            if count % 4096 == 0:
                check_size(rows=len(rows))
    except csv.Error:
        raise InputError(
            f"Row {count + 1} has a cell that is far too long, or an unclosed quotation mark."
        ) from None
    if last != [_END]:
        raise InputError(f"Row {count} opens a quotation mark that is never closed.")
    if count <= len(lines):
        _check_quotes(rows, numbers, separator)
    return Grid(rows[:-1], numbers[:-1], separator)


def _check_quotes(rows: list[Row], numbers: list[int], separator: Separator) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    for row, number in zip(rows, numbers, strict=True):
        for cell in map(str, row):
            if "\n" not in cell and not cell.endswith(separator):
                continue
            parts = cell.rpartition("\n")[2].split(separator)
            if len(parts) >= len(row) and any(cells.is_number(part.strip()) for part in parts):
                raise InputError(
                    f"Row {number} has a quotation mark that is closed only in a later row."
                )
