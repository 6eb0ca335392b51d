"""What the readers of text and of workbooks share: raw rows, the options and the limits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from likelihood.data.dataset import MAX_ROWS
from likelihood.errors import InputError

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 60 * 2**20
MAX_COLUMNS = 200
MAX_CELLS = 5_000_000
"""Empty ones count: in a workbook, one formatted cell far to the right pads its whole row."""
MAX_LINES = 2**20
"""Blank ones included: the height of a spreadsheet."""
MAX_HEADING = 100
"""Rows of titles and comments that may stand above a table."""

Cell = str | float
"""Text, or a number that a workbook stored as one."""
Row = Sequence[Cell]
"""Text gives tuples, which the garbage collector soon stops visiting, as it never does lists."""
Mark = Literal[".", ","]
Separator = Literal["\t", ";", "|", ",", " ", "\n"]

SEPARATORS: dict[Separator, str] = {
    ",": "commas",
    ";": "semicolons",
    "\t": "tabs",
    " ": "spaces",
    "|": "bars",
    "\n": "lines",
}
MARKS: dict[Mark, str] = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Dialect:
    """How to read text. What is None is worked out from the text."""

    separator: Separator | None = None
    decimal: Mark | None = None


class AmbiguousError(InputError):
    """Input with more than one honest reading. `choices` maps each to its dialect."""

    def __init__(self, question: str, choices: dict[str, Dialect]) -> None:
        super().__init__(f"{question} Say which, by choosing the separator or the decimal mark.")
        self.question = question
        self.choices = choices


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank, each with the number under which its author knows it."""

    rows: list[Row]
    numbers: list[int]
    separator: Separator | None = None
    names: tuple[str, ...] | None = None
    """Set for lists of numbers, which have no header to find and count items, not rows."""
    skipped: dict[str, list[int]] = field(default_factory=dict)
    """For lists: the lines that held no data, by what they were taken for."""


def check_size(
    rows: int = 0, columns: int = 0, lines: int = 0, cells: int = 0, slack: int = MAX_HEADING
) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"The table spans more than {MAX_CELLS:,} cells, which is the limit.")
    if rows > MAX_ROWS + slack or lines > MAX_LINES:
        raise InputError(f"There are more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS:
        raise InputError(f"There are more than {MAX_COLUMNS} columns, which is the limit.")


def quote(cell: Cell) -> str:
    """A cell as a message shows it."""
    text = " ".join(str(cell)[:200].split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"
