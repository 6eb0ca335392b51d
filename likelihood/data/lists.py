"""Numbers that run on, as people type them and as R and Python print them."""

import re
from itertools import zip_longest

from likelihood.data import cells
from likelihood.data.grid import AmbiguousError, Dialect, Grid, Row, Separator, check_size, quote
from likelihood.errors import InputError
from likelihood.phrases import listed

_WORD = re.compile(
    r'"[^"]*"|\d+(?: +(?:out of|of|in) +| */ *)\d+[^ \t\n]*'
    r"|[-−–] \d[^ \t\n]*"  # A stray minus must not pass for a missing value.
    r"|[^ \t\n]+(?: [(\[][^\d\s()]+[)\]])?",
    re.IGNORECASE,
)
_NAME = r"([^\W_][^\n:=<,;\t\[\"]{0,100})(?:<-|=|:)"
_WRAPPED = re.compile(
    rf"\s*(?:{_NAME}\s*)?(?:(?:(?:np|numpy)\.)?array\(\[([^][()]*)\]\)|c?\(([^][()]*)\)"
    r"|\[([^][()]*)\]|\{([^][(){}]*)\}) *;?"
)
_NAMED = re.compile(rf"{_NAME}(.*)")
_CLOCK = re.compile(r"(?:[^:=]*(?:[^\w:=]|\dT))?\d+:\d\d")
_GROUPING = re.compile(r"(?<![\d.,])(\d{1,3}) (?=\d{3}\b)")
_SPACED_THOUSANDS = re.compile(r"(?<!\S)-?[1-9]\d{0,2} 0\d\d\b")
_R_INDEX = re.compile(r"^ *\[\d+\] +(?=\S)", re.MULTILINE)


def words(line: str) -> list[str]:
    """Split at spaces, but not at no-break ones, in quotes, or within "8 of 10"."""
    return [word.strip('"') for word in _WORD.findall(line)]


def written_lists(text: str, dialect: Dialect) -> Grid | None:
    """`c(1, 2)`, `x = [1, 2]`, `[1] 1 2` or lines of `name: 1 2`. None for anything else."""
    text = text.strip()
    if _R_INDEX.match(text):
        return as_lists([("", _R_INDEX.sub("", text))], dialect)
    found, end = [], 0
    while match := _WRAPPED.match(text, end):
        found.append((match[1] or "", "".join(filter(None, match.groups()[1:]))))
        check_size(columns=len(found))
        end = match.end()
    if found and end == len(text):
        # In code a comma is never a decimal mark.
        code = [(name, re.sub(r"(?<=\d)L\b", "", body).replace(",", " ")) for name, body in found]
        return as_lists(code, Dialect(" ", dialect.decimal))
    lines = [line.strip() for line in text.split("\n", 20) if line.strip()]
    named = [match for line in lines if (match := _NAMED.fullmatch(line))]
    distinct = len({match[1] for match in named}) == len(lines) <= 10
    if not distinct or not any(re.search(r"(?<!\w)\d", match[2]) for match in named):
        return None
    if clock := next(filter(None, (_CLOCK.match(line[:110]) for line in lines)), None):
        if not all(line[0].isalpha() for line in lines):
            return None
        raise InputError(
            f"{quote(clock[0])} could be a time. After a group's name, put a space behind the "
            "colon. Above a table, put a header."
        )
    return as_lists([(match[1], match[2]) for match in named], dialect)


def as_lists(lists: list[tuple[str, str]], dialect: Dialect) -> Grid:
    """Named runs of numbers, side by side."""
    split = [items(text, dialect) for _, text in lists]
    rows: list[Row] = list(zip_longest(*(s[0] for s in split), fillvalue=""))
    names = tuple(name for name, _ in lists)
    return Grid(rows, list(range(1, len(rows) + 1)), split[0][1], names)


def items(text: str, dialect: Dialect) -> tuple[list[str], Separator]:
    """The items of a run of numbers, and what mainly separates them."""
    gaps: tuple[Separator, ...] = (";", "\t", "|", ",", " ")
    main: Separator = next((gap for gap in gaps if gap in text.strip()), "\n")
    spaced = cells.LOOSE_COMMA.sub(" ", text)
    if main in ";\t|" and dialect.separator != " ":
        spaced = _with_thousands_joined(spaced, main, dialect)
    if dialect.separator is None and (zeros := _SPACED_THOUSANDS.search(spaced)):
        raise InputError(
            f"{quote(zeros[0])} looks like one number with a space in it. Take the space out, or "
            "put one number on each line."
        )
    check_size(rows=len(spaced.split(maxsplit=700_000)) // 3)
    found = words(re.sub("[;|]", " ", spaced))
    tight = [item for item in found if "," in item]
    if tight and _commas_separate(tight, found, text, dialect):
        check_size(rows=text.count(","))
        found = [part for item in found for part in item.split(",")]
    elif tight and main == "," and ", " not in text:
        main = " "
    check_size(rows=len(found))
    return found, main


def _with_thousands_joined(text: str, main: Separator, dialect: Dialect) -> str:
    """Between stronger separators a space may group thousands, unless one parts two numbers."""
    if not _GROUPING.search(text):
        return text
    parts = [part for piece in re.split("[;\t|\n]", text) if (part := piece.strip())]
    check_size(rows=len(parts))
    spaced = [part for part in parts if " " in part]
    if not all(map(cells.is_quantity, spaced)):
        return text
    if dialect.separator is None:
        if len(parts) == 1:
            return text
        if not _SPACED_THOUSANDS.search("\n".join(spaced)):
            raise one_or_several(next(filter(_GROUPING.search, spaced)), " ", Dialect(main))
    return _GROUPING.sub("\\1\u00a0", text)


def _commas_separate(tight: list[str], found: list[str], text: str, dialect: Dialect) -> bool:
    """Whether the commas that have a digit on each side stand between numbers."""
    if dialect.separator is not None:
        return dialect.separator == ","
    if dialect.decimal == ",":
        return False
    if not all(map(cells.is_number, tight)) or re.search(r",[^\d\s]|[^\d\s],\d|^\S*,$", text):
        return not re.search("[;\t|]", text)
    grouped = all(cells.number(cells.plain(item), ".") is not None for item in tight)
    if dialect.decimal == ".":
        return not grouped
    if len(found) == 1 and tight[0].count(",") > 1 and not re.search(r",0", text):
        doubt = tight[0].count(",") == 2 and not re.match(r"\d{3},", tight[0])
        if not doubt:
            return True
    elif len(found) == 1:
        doubt = grouped and "." in text and not re.search(r",0", text)
    else:
        doubt = not grouped and len(tight) < len(found) and bool(re.search(r",\s", text))
    if doubt:
        raise one_or_several(tight[0], ",", Dialect(" "))
    return False


def one_or_several(text: str, separator: Separator, whole: Dialect) -> AmbiguousError:
    parts = [part.strip() for part in text.split(separator)]
    return AmbiguousError(
        f"{quote(text)} could be one number, or the numbers {listed(parts)}.",
        {"One number": whole, "Separate numbers": Dialect(separator)},
    )
