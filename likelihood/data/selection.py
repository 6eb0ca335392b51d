"""From a table and its columns' roles to a data set, with an account of every row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likelihood.data import cells
from likelihood.data.columns import Floats
from likelihood.data.dataset import Dataset
from likelihood.data.grid import Mark, check_size, quote
from likelihood.data.roles import CENSORED, NO, OBSERVED, YES, Roles
from likelihood.data.table import Table
from likelihood.errors import InputError

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    left_out: tuple[str, ...]
    """Sentences on the observations that were not used, and why."""
    notes: tuple[str, ...]
    """Sentences on what else was skipped or assumed."""
    decimal: Mark
    table: Table
    roles: Roles
    origins: NDArray[np.intp]
    """For each observation, its index among the columns of values laid end to end."""

    def place(self, index: int) -> str:
        """The data set's row `index` as the user knows it: "Row 7" or "Item 3 of “before”"."""
        column, row = divmod(int(self.origins[index]), len(self.table))
        several = len(self.roles.values) > 1
        return self.table.place(row, self.roles.values[column] if several else None)


def select(table: Table, roles: Roles, paired: bool = False) -> Selection:
    """The rows that have every part that is asked for. `paired` rows go or stay together."""
    parts, decimal, notes = _parts(table, roles)
    height, copies = len(table), len(roles.values)
    complete = ~np.any([np.isnan(column) for column in parts.values()], axis=0)
    wanted = _within_columns(table, roles)
    left_out: list[str] = []
    names = ("first", "second")
    noun = "item" if table.is_list else "row"

    def leave_out(mask: Mask, why: str) -> None:
        if mask.any():
            rows = [table.row_numbers[i] for i in np.unique(np.flatnonzero(mask) % height)]
            left_out.append(f"{mask.sum():,} left out ({_listed(noun, rows)}): {why}.")

    if roles.side_by_side:
        if copies != 2:
            raise InputError("Choose two columns, one for each group.")
        parts["group"], names = np.repeat([0.0, 1.0], height), (roles.values[0], roles.values[1])
    elif roles.group is not None:
        codes, labels = group_codes(table, roles.group)
        names = _two_groups(roles, labels)
        codes, chosen = np.tile(codes, copies), [labels.index(name) for name in names]
        leave_out(wanted & (codes < 0), "no group is given")
        rest = [quote(name) for name in labels if name not in names]
        more = f" and {len(rest) - 4:,} more" * (len(rest) > 4)
        leave_out(
            wanted & (codes >= 0) & ~np.isin(codes, chosen), f"in group {', '.join(rest[:4])}{more}"
        )
        wanted &= np.isin(codes, chosen)
        parts["group"] = (codes == chosen[1]) * 1.0
    leave_out(wanted & ~complete, "empty or NA")
    keep = wanted & complete
    if paired and "group" in parts:
        members = np.ones_like(wanted) if roles.side_by_side else wanted
        first, second = (np.flatnonzero(members & (parts["group"] == g)) for g in (0, 1))
        if len(first) == len(second):
            whole = keep.copy()
            whole[first] = whole[second] = keep[first] & keep[second]
            leave_out(keep & ~whole, "the other half of the pair is missing")
            keep = whole
    origins = np.flatnonzero(keep)
    check_size(rows=len(origins), slack=0)
    if not len(origins):
        raise InputError("There are no numbers to use: every row has an empty or NA cell.")
    if "group" in parts and len(present := np.unique(parts["group"][keep])) < 2:
        raise InputError(f"The group {quote(names[1 - int(present[0])])} has no numbers.")
    types = {"group": int, "censored": bool}
    fields: dict[str, Any] = {
        role: tuple(column[keep].astype(types.get(role, float)).tolist())
        for role, column in parts.items()
    }
    label = roles.values[0] if copies == 1 and roles.values[0] not in table.unnamed else ""
    x_label = roles.x if roles.x and roles.x not in table.unnamed else ""
    dataset = Dataset(**fields, label=label, x_label=x_label, group_names=names)
    notes += [
        f"{_listed('row', rows).capitalize()} skipped as {why}."
        for why, rows in table.skipped.items()
    ]
    return Selection(dataset, tuple(left_out), tuple(notes), decimal, table, roles, origins)


def group_codes(table: Table, name: str) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's index into the labels, or −1 where it has none. "NA" is a label like any other."""
    column = table.cells(name)
    labels: dict[str, tuple[int, str]] = {}
    codes = {}
    for cell in dict.fromkeys(column):
        text = cells.label(cell)
        codes[cell] = labels.setdefault(cells.fold(text), (len(labels), text))[0] if text else -1
    return np.array([codes[cell] for cell in column]), [text for _, text in labels.values()]


def _two_groups(roles: Roles, labels: list[str]) -> tuple[str, str]:
    if len(labels) < 2:
        raise InputError(f"The column {quote(str(roles.group))} does not name two groups.")
    if roles.groups and set(roles.groups) <= set(labels):
        if roles.groups[0] == roles.groups[1]:
            raise InputError("Choose two different groups to compare.")
        return roles.groups
    if len(labels) > 2:
        labels = sorted(labels, key=lambda name: name.lower() in ("na", "n/a", "nan"))
    first, second = labels[:2]
    # Groups coded 0 and 1 keep that order, whichever comes first in the file.
    numbered = first.isdecimal() and second.isdecimal() and int(first) > int(second)
    return (second, first) if numbered else (first, second)


def _parts(table: Table, roles: Roles) -> tuple[dict[str, Floats], Mark, list[str]]:
    """Every part as numbers with NaN for gaps, for the columns of values laid end to end."""
    if not roles.values:
        raise InputError("Choose the column that holds the values.")
    check_size(rows=len(table) * len(roles.values) // 2, slack=0)
    read = [table.parse(name) for name in roles.values]
    parts = {"values": np.concatenate([column.values for column in read])}
    if any(column.trials is not None for column in read):
        if any(column.trials is None for column in read):
            raise InputError("Write every column as successes of trials (8 of 10), or none.")
        parts["trials"] = np.concatenate([c.trials for c in read if c.trials is not None])
    if any(column.censored is not None for column in read):
        flags = [np.zeros(len(table)) if c.censored is None else c.censored for c in read]
        parts["censored"] = np.concatenate(flags).astype(float)
        if roles.x:
            marked, row = divmod(int(parts["censored"].argmax()), len(table))
            name = roles.values[marked]
            raise InputError(
                f"{table.place(row, name)} is {quote(table.cells(name)[row])}, which is censored, "
                "but a curve's y must be exact. Remove the + or the row."
            )
    for role in ("x", "trials", "exposure", "frequency", "error", "censored"):
        name = getattr(roles, role)
        if name is None:
            continue
        if role in parts:
            raise InputError(f"Both the values and the column {quote(name)} give the {role} part.")
        if role == "censored":
            column = _censoring(table, name, roles.flip)
        else:
            read.append(table.parse(name))
            if read[-1].trials is not None or read[-1].censored is not None:
                table.numbers(name)  # Raises, naming the cell.
            column = read[-1].values
        parts[role] = np.tile(column, len(roles.values))
    units = dict.fromkeys(column.unit for column in read if column.unit)
    notes = [f"The unit {quote(unit)} was dropped from each number." for unit in units]
    return parts, "," if any(column.mark == "," for column in read) else ".", notes


def _within_columns(table: Table, roles: Roles) -> Mask:
    """False below the end of a column that is merely shorter than its neighbours."""
    inside = np.ones((len(roles.values), len(table)), dtype=bool)
    if len(roles.values) > 1:
        for row, name in zip(inside, roles.values, strict=True):
            column = table.cells(name)
            while column and column[-1] == "":
                column.pop()
            row[len(column) :] = False
    return inside.ravel()


def _censoring(table: Table, name: str, flip: bool) -> Floats:
    codes, labels = group_codes(table, name)
    keys = [cells.fold(label) for label in labels]
    # R's survival package codes status as 1 and 2.
    given = {key for key in keys if not cells.is_missing(key)}
    yes, no = ({"2"}, {"1"}) if given == {"1", "2"} else (YES | CENSORED, NO | OBSERVED)
    meanings = []
    for code, key in enumerate(keys):
        if key in given - yes - no:
            raise InputError(
                f"{table.place(int(np.argmax(codes == code)), name)} is {quote(labels[code])}. "
                "A censoring column holds 0 and 1, yes and no, or “censored” and “event”."
            )
        meanings.append(float((key in yes) != flip) if key in yes | no else np.nan)
    return np.array([*meanings, np.nan])[codes]


def _listed(noun: str, numbers: Sequence[int]) -> str:
    noun += "s" * (len(numbers) > 1)
    return f"{noun} {', '.join(map(str, numbers[:5]))}{', …' * (len(numbers) > 5)}"
