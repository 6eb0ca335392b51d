"""What one cell holds: a number in some spelling, nothing, or a label."""

import re
import unicodedata

from likelihood.data.grid import Cell, Mark

_LONGEST = 400
"""No number is longer, so no pattern is tried on more."""

# Not NFKC, which would turn 10² into 102.
_PLAIN = str.maketrans(
    {chr(0xFF01 + i): chr(0x21 + i) for i in range(94)}
    | dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("\u00a0\u202f\u2009\u2007\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
    | {"’": "'"}
)


def _spelling(mark: str, other: str) -> re.Pattern[str]:
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:[{gap}]\d{{3}})+" for gap in (other, " ", "'"))
    fraction = r"\.\d*" if mark == "." else r",\d+"
    bare = r"|\.\d+" if mark == "." else ""
    return re.compile(rf"[+-]?(?:(?:\d+|{grouped})(?:{fraction})?{bare})(?:[eE][+-]?\d+)?")


_SPELLING = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_MISSING = {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "missing", "-", "--", "—", "."}

LOOSE_COMMA = re.compile(r",(?:(?!\d)|(?<!\d,))")
"""One without a digit on each side. A pattern that opens with a fixed character is found fast."""
OUT_OF = re.compile(r"(\d+)(?: +(?:out of|of|in) +| *(/) *)(\d+)", re.IGNORECASE)
DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b|\d{1,2}:\d\d|\d{1,2}[-. ]+[A-Z][a-z]{2}\b")
SHEET_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|N/A|NV|#+)$|Err:\d+")
_UNIT_WORDS = (
    "[kcmµμunp]?(?:m|g|l|s|v|a|j|w|n|hz|pa|mol|ev)[23²³]?|[mg]ev|[mg]hz|min|h|hrs?|d|yrs?|k|c|f|in|ft"
    "|lbs?|oz|mph|ppm|ppb|db|deg|rad|sec|eur|usd|gbp|a\\.?u\\.?|units?|counts|percent|inch(?:es)?"
    "|(?:second|minute|hour|day|week|month|year|gram|mile|degree|volt)s"
    "|(?:milli|centi|kilo)?(?:met(?:re|er)|gram|lit(?:re|er))s?"
)
_UNIT = re.compile(
    rf"[(\[].*[)\]]|[%‰$€£¥]|° ?[cf]?|(?:{_UNIT_WORDS})(?:[/·*][\w/^²³-]+)?", re.IGNORECASE
)
_WITH_UNIT = re.compile(r"([+-]?)([$€£¥]?) ?([+-]?[\d.](?:[\d.,' ]*\d)?) ?([^\d(\[]\S*)?")


def plain(text: str) -> str:
    """With typographic signs and spaces as a keyboard types them."""
    return text if text.isascii() else text.translate(_PLAIN).strip()


def number(text: str, mark: Mark) -> float | None:
    """The value of plain text under one decimal mark; the other may group thousands."""
    if len(text) > _LONGEST or not _SPELLING[mark].fullmatch(text):
        return None
    return float(text.translate(_TO_PYTHON[mark]))


def readings(text: str) -> tuple[float | None, float | None]:
    """The value with a decimal point, and with a decimal comma."""
    return number(text, "."), number(text, ",")


def is_number(cell: Cell) -> bool:
    """A number under either mark, "12+" and "8 of 10" among them."""
    if isinstance(cell, float):
        return True
    text = plain(cell).removesuffix("+")
    return len(text) <= _LONGEST and any(
        pattern.fullmatch(text) for pattern in (*_SPELLING.values(), OUT_OF)
    )


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and plain(cell).lower() in _MISSING


def is_word(cell: Cell) -> bool:
    return not is_number(cell) and not is_missing(cell)


def is_damaged(cell: Cell) -> bool:
    """Meant as an observation, by its looks, and so never a column's name."""
    text = plain(str(cell))[:_LONGEST]
    return bool(
        SHEET_ERROR.match(text)
        or DATE.fullmatch(text)
        or re.fullmatch(
            r"[^a-z]*\d[^a-z]*|[+-]?(?:inf|infinity|∞)|=.*|true|false", text, re.IGNORECASE
        )
        or re.fullmatch(r"(?:about|approx|ca?|circa)\.? ?-?[\d.,]*[.,]\d+|about \d+", text)
        or re.fullmatch(r"[+-]?\d+[.,]\w*\d\w*|[+-]?\d+(?:[.,]\d*)?[a-zA-Z]\d*", text)
        or (re.match(r"[+-]?\d+[.,]\d+\s", text) and not split_unit(text))
    )


def is_unit(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) < 30 and bool(_UNIT.fullmatch(plain(cell)))


def split_unit(cell: Cell) -> tuple[str, str] | None:
    """ "12 mm" as its number and its unit."""
    found = _WITH_UNIT.fullmatch(plain(cell)) if isinstance(cell, str) and len(cell) < 60 else None
    if found is None or not is_unit(unit := found[2] + (found[4] or "")):
        return None
    return found[1] + found[3], unit


def is_quantity(cell: Cell) -> bool:
    """A number, with or without a unit."""
    return is_number(cell) or split_unit(cell) is not None


def label(cell: Cell) -> str:
    """A cell as a name: one line of printable text."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    text = unicodedata.normalize("NFC", " ".join(cell[:1000].split()))
    return "".join(filter(str.isprintable, text))[:190]


def fold(name: str) -> str:
    """What is the same for names that differ only in letter case or spaces, or as 1 and 1.0."""
    text = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return re.sub(r"^(\d+)[.,]0$", r"\1", text)
