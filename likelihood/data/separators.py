"""Which character separates the cells of a text.

`csv.Sniffer` splits numbers at "." and takes a column of 1,5 for two, so the choice is made here.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from likelihood.data import cells
from likelihood.data.grid import Dialect, Mark, Separator
from likelihood.data.lists import one_or_several, words

_BY_PRIORITY: tuple[Separator, ...] = ("\t", ";", "|", ",", " ")


def split(lines: Iterable[str], separator: Separator) -> Iterator[list[str]]:
    if separator == " ":
        # A comment's sign stays with its first word, so that "# x y" can name two columns.
        return (words(re.sub(r"^ *# +", "#\u00a0", line)) for line in lines)
    # With one cell a line, the delimiter is a control character that text does not hold.
    delimiter = "\x1f" if separator == "\n" else separator
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def fields(line: str, separator: Separator) -> list[str]:
    return [cell.strip() for cell in next(split([line], separator), [])]


def heading_length(lines: list[str]) -> int:
    """How many lines come before the first that starts with a number and has few words."""
    for index, line in enumerate(lines):
        parts = [part for word in words(line) for part in re.split("[,;|]", word) if part]
        if parts and not cells.is_word(parts[0]) and any(map(cells.is_number, parts)):
            return index
    return len(lines)


def choose(lines: list[str], decimal: Mark | None) -> Separator | None:
    """The separator of a table, from its first lines. None for numbers that simply run on."""
    start = heading_length(lines)
    head, body = lines[start - 1] if start else "", lines[start:]
    bare = [line for line in body if _only_numbers(line)]
    if len(lines) == 1:
        return None
    if body and all(map(cells.split_unit, body)) and not re.search(r"[\t;|,]| unit", head.lower()):
        return "\n"
    if len(bare) * 2 > len(body) >= start - 5 and not re.search("[\t;|]", head):
        return _among_numbers(head, bare, decimal)
    separator = _best(lines)
    if separator in (" ", ",") and body and not head:
        ragged = len({len(fields(line, separator)) for line in body}) > 1
        return None if ragged and len(body) < 5 else separator
    return separator


def _only_numbers(line: str) -> bool:
    parts = (part for word in words(line) for part in word.split(","))
    return not re.search('[\t;|"]', line.strip()) and not any(map(cells.is_word, parts))


def _best(lines: list[str]) -> Separator:
    """Of the separators that set numbers free, the one that leaves fewest cells half split."""
    freed, tangled, cut = {}, {}, {}
    for separator in _BY_PRIORITY:
        rows = [fields(line, separator) for line in lines]
        cut[separator] = sum(len(row) > 1 for row in rows)
        freed[separator] = sum(len(row) > 1 and any(map(cells.is_quantity, row)) for row in rows)
        tangled[separator] = sum(any(map(_is_tangled, row)) for row in rows)
    whole = sum(cells.is_quantity(cell) for line in lines for cell in fields(line, "\n"))
    most = max(freed.values())
    useful = [s for s in _BY_PRIORITY if freed[s] * 2 > max(most, whole)]
    if len(useful) > 1 and " " in useful and tangled[useful[0]] <= tangled[" "]:
        useful.remove(" ")
    if not most and not whole:
        useful = [s for s in _BY_PRIORITY[:-1] if cut[s] * 2 > len(lines)]
    return min(useful, key=lambda s: (tangled[s], -cut[s]), default="\n")


def _is_tangled(cell: str) -> bool:
    return bool(re.search(r"\d[\t;|,]|[\t;|,]-?\d", cell)) and not cells.is_quantity(cell)


def _among_numbers(head: str, body: list[str], decimal: Mark | None) -> Separator | None:
    """For lines of nothing but numbers, where a comma or a space may also be part of one."""
    body = [line.strip() for line in body]
    names = re.sub(r'"[^"]*"|\([^()]*\)|\[[^][]*\]', "_", head.strip())
    gap: Separator = "," if any("," in line for line in body) else " "
    gapped = [line for line in body if gap in line]
    if not gapped:
        return "," if re.search(r",(?! )", names) else "\n"
    whole = [line for line in gapped if _may_be_one(line, decimal)]
    if len(whole) * 2 > len(gapped):
        if any(" " in line and not cells.OUT_OF.fullmatch(line) for line in whole):
            return _spaced_thousands(names, body, next(line for line in whole if " " in line))
        return _decimal_commas(names, body, whole, decimal) if gap == "," else "\n"
    if gap == "," and "," in names:
        return ","
    spaced = [words(line) for line in body]
    if gap == "," and any(len(row) > 1 for row in spaced):
        inside = all(_may_be_one(word, decimal) for row in spaced for word in row)
        gap = " " if inside else ","
    rows = [fields(line, gap) for line in body]
    widths = [len(row) for row in rows]
    if gap == "," and any(" " in c and not cells.is_number(c) for row in rows for c in row):
        return None
    if gap == " " and len(words(head)) == max(widths) and len(body) > 1:
        return " "
    if len(body) == 1:
        return gap if len(fields(head, gap)) == widths[0] else None
    odd = sum(width != widths[0] for width in widths[:-1])
    mostly_even = gap == "," and len(body) >= 5 and 0 < odd <= len(body) // 4 and widths[0] > 1
    return gap if len(set(widths)) == 1 or mostly_even else None


def _may_be_one(text: str, decimal: Mark | None) -> bool:
    if cells.is_missing(text):
        return True
    if re.fullmatch(r"[1-9]\d\d(?:[ ,][1-9]\d\d){2,}", text):
        return False
    if decimal is not None and not cells.OUT_OF.fullmatch(text):
        return cells.number(cells.plain(text).removesuffix("+"), decimal) is not None
    return cells.is_number(text)


def _spaced_thousands(names: str, body: list[str], example: str) -> Separator:
    widths = {len(words(line)) for line in body}
    if len(words(names)) not in widths and any(" 0" in line for line in body):
        return "\n"
    if names and max(widths) == 2 and (len(widths) > 1 or len(words(names)) == 1):
        return "\n"
    if widths == {len(words(names))} and names.lower().split()[:2] == ["x", "y"]:
        return " "
    raise one_or_several(example, " ", Dialect("\n"))


def _decimal_commas(
    names: str, body: list[str], whole: list[str], decimal: Mark | None
) -> Separator:
    """Lines such as 1,5: one column, unless the header or the digits suggest two."""
    if re.search(r",(?! )", names):
        return ","
    if decimal is not None:
        return "\n"
    even = len({line.count(",") for line in body}) == 1
    if "," in names:
        doubt = not cells.is_unit(names.rpartition(",")[2].strip())
    elif names or not even:
        doubt = False
    else:
        before, after = zip(*(line.split(",", 1) for line in whole), strict=True)
        # A spreadsheet writes a fixed number of decimals, or drops the zeros at their end.
        padded = len(set(map(len, after))) > 1 and any(part.endswith("0") for part in after)
        counts = len(before) >= 5 and all(
            a.isdecimal() and b.isdecimal() and int(b) - int(a) == 1 for a, b in pairwise(before)
        )
        doubt = padded or counts or any("." in line for line in whole)
    if doubt:
        raise one_or_several(whole[0], ",", Dialect("\n"))
    return "\n"
