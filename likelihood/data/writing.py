"""A data set as the text that a person would type for it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from likelihood.data import cells
from likelihood.data.columns import choose_mark
from likelihood.data.dataset import Dataset
from likelihood.data.grid import AmbiguousError
from likelihood.data.roles import Roles


def as_text(data: Dataset) -> tuple[str, Roles | None]:
    """Text that reads back as the same numbers, with its columns' roles if it is a table."""
    values = [cells.label(float(value)) for value in data.values]
    if data.censored:
        values = [text + "+" * flag for text, flag in zip(values, data.censored, strict=True)]
    extras = [role for role in ("exposure", "frequency", "error") if getattr(data, role)]
    names = data.group_names
    simple = all(re.fullmatch(r"[^\W_][\w .-]{0,60}", name) for name in names)
    # Lists called x and y are read as a curve.
    simple &= not all(re.fullmatch(r"(?i)[xy][ ._-]*", name) for name in names)
    if not data.x and not extras and simple and not (data.trials and data.censored):
        if data.trials:
            pairs = zip(values, data.trials, strict=True)
            values = [f"{text} of {cells.label(float(trials))}" for text, trials in pairs]
        gap = ", " if data.trials else "  "
        if not data.group:
            return gap.join(values), None
        groups = [[v for v, g in zip(values, data.group, strict=True) if g == i] for i in (0, 1)]
        return "\n".join(f"{names[i]}: {gap.join(groups[i])}" for i in (0, 1)), None
    columns: dict[str, list[str]] = {}
    parts: dict[str, Any] = {}
    if data.x:
        parts["x"] = _header(data.x_label, "x")
        columns[parts["x"]] = [cells.label(float(x)) for x in data.x]
    name = _header(data.label if data.label != parts.get("x") else "", "y" if data.x else "value")
    columns[name] = values
    for role in ["trials"] * bool(data.trials) + extras:
        columns[role], parts[role] = [cells.label(float(v)) for v in getattr(data, role)], role
    columns = {name: _unmistakable(column) for name, column in columns.items()}
    if data.group:
        columns["group"] = [names[index] for index in data.group]
        parts.update(group="group", groups=names)
    return table_text(list(columns), zip(*columns.values(), strict=True)), Roles((name,), **parts)


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Semicolons between the cells, which no decimal mark can be confused with."""
    text = io.StringIO()
    csv.writer(text, delimiter=";", lineterminator="\n").writerows([header, *rows])
    return text.getvalue().rstrip("\n")


def _unmistakable(column: list[str]) -> list[str]:
    """With 1.125 as 1.1250 where, between semicolons, it could be taken for 1125."""
    try:
        choose_mark(column, str, lambda: None, continental=True)
    except AmbiguousError:
        return [re.sub(r"\.\d{3}\b", r"\g<0>0", text) for text in column]
    return column


def _header(label: str, fallback: str) -> str:
    """The label, unless it would be mistaken for data or for another column."""
    taken = ("x", "y", "group", "trials", "exposure", "frequency", "error")
    name = cells.label(label)
    usable = name[:1].isalpha() and cells.is_word(name) and not cells.is_damaged(name)
    return name if usable and name not in taken else fallback
