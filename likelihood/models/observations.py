"""A user's columns, checked against a family and turned into a sample."""

from collections.abc import Iterator, ValuesView
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from likelihood.errors import EntryError, InputError
from likelihood.model import Array, Mask
from likelihood.models.censored import censored_sample
from likelihood.models.families import FAMILIES
from likelihood.models.families.base import MAX_COUNT, Family, is_count
from likelihood.models.sample import Sample

MAX_OBSERVATIONS = 2_000_000
MAX_MAGNITUDE = 1e300


@dataclass(frozen=True)
class Observations:
    """Rows that the family can take. `extent` is their trials or exposure."""

    family: Family
    values: Array
    extent: Array | None
    censored: Mask
    frequency: Array | None

    def rows(self, wanted: Mask) -> "Observations":
        extent, frequency = (c if c is None else c[wanted] for c in (self.extent, self.frequency))
        return Observations(
            self.family, self.values[wanted], extent, self.censored[wanted], frequency
        )

    def sample(self, label: str = "", censoring: bool = False) -> tuple[Sample, Array]:
        """`censoring` asks for the censored layout even if none of these rows is censored."""
        rows = slice(None) if self.frequency is None else _spread_out(self.frequency)
        values, censored = self.values[rows], self.censored[rows]
        if not values.size:
            raise InputError(
                f"The group “{label}” has no values." if label else "There are no values."
            )
        family = (
            self.family if self.extent is None else replace(self.family, extent=self.extent[rows])
        )
        if censoring or censored.any():
            return censored_sample(family, values, censored, label)
        return Sample(family, len(values), label), values


def _spread_out(frequency: Array) -> Any:
    """Row numbers, each repeated, in an order whose every start resembles the whole."""
    counts = frequency.astype(np.intp)
    rows = np.repeat(np.arange(len(counts)), counts)
    within = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
    return rows[np.argsort((within + 0.5) / counts[rows], kind="stable")]


def family_named(name: str) -> Family:
    if not isinstance(name, str) or name not in FAMILIES:
        raise InputError(f"There is no family called {name!r}. Choose from: {', '.join(FAMILIES)}.")
    return FAMILIES[name]


def numbers(given: Any, what: str, length: int | None = None) -> Array:
    """A column of finite numbers. With `length`, one number stands for a whole column of it."""
    if isinstance(given, Iterator | ValuesView):
        given = list(islice(given, MAX_OBSERVATIONS + 1))
    try:
        column = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The {what} must be a list of numbers{_culprit(given)}.") from None
    if hasattr(given, "filled"):
        column[given.mask] = np.nan
    if column.shape[1:] == (1,):
        column = column[:, 0]
    if column.ndim > 1:
        raise InputError(f"The {what} must be one list of numbers, not a table.")
    if column.ndim == 0:
        column = np.full(1 if length is None else length, column)
    if length is not None and len(column) != length:
        raise InputError(
            f"The {what} must have one entry for each value, but there are {length} values and "
            f"{len(column)} entries."
        )
    if len(column) > MAX_OBSERVATIONS:
        raise InputError(f"A model can take at most {MAX_OBSERVATIONS:,} observations.")
    if not np.abs(column).max(initial=0) <= MAX_MAGNITUDE:
        require(np.isfinite(column), column, f"The {what} must be finite numbers")
        require(np.abs(column) <= MAX_MAGNITUDE, column, f"The {what} must be within ±1e300")
    return column


def _culprit(given: Any) -> str:
    for position, entry in enumerate(given if isinstance(given, list | tuple) else (), 1):
        try:
            float(entry)
        except (TypeError, ValueError, OverflowError):
            return f", but entry {position} is {str(entry)[:40]!r}"
    return ""


def require(good: Mask, column: Array, rule: str) -> None:
    """Raise `EntryError` at the first entry that breaks the rule."""
    if not good.all():
        first, others = int(good.argmin()), int((~good).sum()) - 1
        more = f", and {others:,} more {'is' if others == 1 else 'are'} like it" if others else ""
        raise EntryError(f"{rule}, but the one at ", first, f" is {column[first]:.12g}{more}.")


def observations(
    family: Family, values: Any, trials: Any, exposure: Any, censored: Any, frequency: Any
) -> Observations:
    """Raises `InputError` at the first entry, or whole column, that the family cannot use."""
    x = numbers(values, "values")
    model = f"The {family.title} model"
    extent = np.ones(len(x)) if family.column else None
    for column, given in (("trials", trials), ("exposure", exposure)):
        if given is None:
            continue
        if column != family.column:
            users = " or ".join(f.title for f in FAMILIES.values() if f.column == column)
            raise InputError(
                f"{model} has no use for the {column} column. Choose the {users} model, or leave "
                "that column out."
            )
        extent = numbers(given, column, len(x))
        if column == "trials":
            require(is_count(extent) & (extent > 0), extent, "Trials must be whole numbers above 0")
            if extent.sum() > MAX_COUNT:
                raise InputError("There are too many trials to count exactly: the limit is 9e15.")
        require(extent > 0, extent, "Exposures must be above 0")

    flags = np.zeros(len(x)) if censored is None else numbers(censored, "censoring marks", len(x))
    if flags.any():
        require((flags == 0) | (flags == 1), flags, "Censoring marks must be true or false, 1 or 0")
        if family.censoring == "none":
            users = ", ".join(f.title for f in FAMILIES.values() if f.censoring != "none")
            raise InputError(f"{model} cannot take censored values. These can: {users}.")

    allowed = replace(family, extent=extent).allows(x)
    exact = x <= family.largest_count
    if frequency is not None:
        frequency = numbers(frequency, "frequencies", len(x))
        require(is_count(frequency), frequency, "Frequencies must be whole numbers, 0 or more")
        if frequency.sum() > MAX_OBSERVATIONS:
            raise InputError(f"The frequencies may add up to at most {MAX_OBSERVATIONS:,}.")
        allowed |= frequency == 0
        exact |= frequency == 0
    if family.column == "trials" and trials is None:
        require(allowed, x, f"{model} needs the number of trials unless every value is 0 or 1")
    require(allowed, x, f"{model} takes {family.support}")
    require(exact, x, "A count can be at most 9e15")
    return Observations(family, x, extent, flags > 0, frequency)
