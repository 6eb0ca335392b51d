"""The part that each column of a table plays, and a first guess at it."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from likelihood.data import cells
from likelihood.data.dataset import Kind
from likelihood.data.table import Table


@dataclass(frozen=True)
class Roles:
    """Names of columns. None where no column plays the part."""

    values: tuple[str, ...]
    """The observations (a curve's y). Several columns are pooled, unless `side_by_side`."""
    side_by_side: bool = False
    """The two columns of values are the two groups."""
    group: str | None = None
    groups: tuple[str, str] | None = None
    """Which two of the group column's labels to compare; by default the first two."""
    x: str | None = None
    trials: str | None = None
    exposure: str | None = None
    frequency: str | None = None
    error: str | None = None
    censored: str | None = None
    flip: bool = False
    """The censoring column is coded the other way round: 1 or yes is an event."""

    @property
    def kind(self) -> Kind:
        return "curve" if self.x else "groups" if self.group or self.side_by_side else "sample"


EXTRAS: dict[Kind, tuple[str, ...]] = {
    "sample": ("trials", "frequency", "exposure", "censored"),
    "groups": ("trials", "frequency", "exposure", "censored"),
    "curve": ("error", "trials"),
}
"""The optional parts that each kind of data has."""

YES = {"1", "yes", "y", "true", "t", "ja"}
NO = {"0", "no", "n", "false", "f", "nein"}
CENSORED = {"censored", "cens", "alive", "+", "lost", "suspended", "running"}
OBSERVED = {"uncensored", "observed", "event", "dead", "died", "death", "failed", "failure"}

_EVENT = "status|events?|dead|death|died|observed|failed|delta|relapsed?"
_AXIS = "time|day|hour|week|year|bin$|channel|t$|x$"
_DOSE = "dose|conc|concentration"
_NAMES = {
    "trials": "trials?|tosses|attempts|tested|outof|total|n",
    "frequency": "freq|frequency|frequencies|howmany",
    "exposure": "exposure|personyears|pyears|pyrs|timeatrisk",
    "error": "errors?|err|yerr|yerror|dy|sigma|sigmay|σ|uncertainty|sd|se",
    "censored": f"cens|censor|censored|censoring|{_EVENT}",
    "group": "groups?|gruppe|grp|treat|treatment|trt|arm|condition|sex|gender",
    "x": f"x|{_DOSE}",
    "dose": _DOSE,
    "values": "y|values?|successes|heads|response|measurement|result|outcome",
    "id": "id|no|nr|index|row|rownames|obs|subject|patient|sample|run|pair|",
    "count": "counts?|n|number",
}


def guess_roles(table: Table, kind: Kind | None = None) -> Roles:
    """From the columns' names and looks. A `kind` is followed as far as the columns allow."""
    named = _by_name(table)
    pool = [name for name in table.numeric if name not in named.values()]
    plain = [name for name in pool if not _is_index(table, name)]
    if not plain and not (pool and ("trials" in named or "frequency" in named)):
        # The only measurements have a name such as "error" or "total".
        spare = [role for role, name in named.items() if name in table.numeric and role != "group"]
        plain = [named.pop(spare[0])] if spare else []
    free = plain or pool or list(table.numeric or table.names)
    best = next((name for name in free if _is_called(name, "values")), None)
    if len(pool) == 2 and "frequency" not in named and _is_tally(table, *pool):
        named["frequency"], free, best = pool[1], pool[:1], None
    grouping = named.pop("group", None)
    kind = kind or _guess_kind(table, free, pool, grouping, bool(named))
    roles = Roles((best or free[0],), **{r: named[r] for r in EXTRAS[kind] if r in named})  # type: ignore[arg-type]
    if roles.censored:
        worded = _levels(table, roles.censored) & (CENSORED | OBSERVED)
        roles = replace(roles, flip=not worded and bool(re.fullmatch(_EVENT, _key(roles.censored))))
    others = [name for name in table.names if name not in roles.values]
    if kind == "curve" and others:
        choices = free if len(free) > 1 else [*table.numeric, *others]
        x = next((name for name in (*pool, *choices) if _is_called(name, "x")), None)
        x = x or next(name for name in choices if name != best)
        y = best or next(name for name in (*free, *choices, *table.names) if name != x)
        return replace(roles, x=x, values=(y,))
    if kind == "groups" and others:
        both = free if len(free) > 1 else pool
        if grouping is None and len(both) > 1:
            return Roles((both[0], both[1]), side_by_side=True)
        return replace(roles, group=grouping or min(others, key=lambda n: len(_levels(table, n))))
    if not table.has_header and not table.is_list and len(free) == len(table.names):
        return replace(roles, values=tuple(free))
    return roles


def _guess_kind(
    table: Table, free: list[str], pool: list[str], grouping: str | None, has_extras: bool
) -> Kind:
    has_x = any(_is_called(name, "x") for name in pool)
    if (has_x and len(pool) > 1 and not table.is_list) or set(map(_key, pool)) == {"x", "y"}:
        return "curve"
    if grouping and len(_levels(table, grouping)) > 1:
        return "groups"
    if len(free) != 2:
        return "sample"
    if table.is_list:
        return "groups"
    if _rises(table, free[0]) and not _rises(table, free[1], ties=False) and len(table) > 4:
        return "curve"
    if len(table.names) > 2 or has_extras:
        return "sample"
    if _rises(table, free[0]) and len(table) > 2:
        return "curve"
    # Without names, only a spreadsheet's columns are surely meant as columns.
    return "groups" if table.has_header or table.separator not in (" ", ",") else "sample"


def _by_name(table: Table) -> dict[str, str]:
    named: dict[str, str] = {}
    if len(table.names) == 1 or table.is_list:
        return named
    for role in ("trials", "frequency", "exposure", "error", "censored", "group"):
        for name in table.names:
            fits = _is_called(name, role) and name not in named.values()
            if fits and _can_play(table, name, role):
                named.setdefault(role, name)
    if "censored" in named and _is_response(table, named):
        del named["censored"]
    repeats = len(table) > 2 or bool(named)
    for name in table.names:
        labels = name not in table.numeric and name not in named.values()
        if labels and "group" not in named and len(_levels(table, name)) == 2 and repeats:
            named["group"] = name
    return named


def _is_response(table: Table, named: dict[str, str]) -> bool:
    """Whether a column such as "dead" answers a dose, since there are no lifetimes to censor."""
    others = [name for name in table.numeric if name not in named.values()]
    doses = [name for name in others if _is_called(name, "x" if "trials" in named else "dose")]
    times = [name for name in others if name not in doses and not _is_index(table, name)]
    return bool(doses and not times and re.fullmatch(_EVENT, _key(named["censored"])))


def _can_play(table: Table, name: str, role: str) -> bool:
    if role == "censored":
        levels = {level for level in _levels(table, name) if not cells.is_missing(level)}
        return levels <= YES | NO | CENSORED | OBSERVED or levels == {"1", "2"}
    if role == "trials" and _key(name) in ("n", "total"):
        own = _sample(table, name)
        others = [_sample(table, n) for n in table.numeric if n != name and not _is_index(table, n)]
        return _are_counts(own) and any(
            _are_counts(other) and all(k <= n for k, n in zip(other, own, strict=False))
            for other in others
        )
    return role == "group" or name in table.numeric


def _key(name: str) -> str:
    return re.sub(r"\(.*|[\W_]", "", cells.fold(name))


def _is_called(name: str, role: str) -> bool:
    return re.fullmatch(_NAMES[role], _key(name)) is not None


def _levels(table: Table, name: str) -> set[str]:
    labels = {cells.fold(cells.label(cell)) for cell in set(table.cells(name))}
    return labels - {"", "na"} if len(labels - {""}) > 2 else labels - {""}


def _sample(table: Table, name: str) -> list[float]:
    """The first numbers of a column, near enough for a guess."""
    pairs = (cells.readings(cells.plain(str(cell))) for cell in table.cells(name, 200))
    return [value for a, b in pairs if (value := b if a is None else a) is not None]


def _are_counts(values: list[float]) -> bool:
    return bool(values) and all(value >= 0 and value.is_integer() for value in values)


def _rises(table: Table, name: str, ties: bool = True) -> bool:
    return all(a < b or (ties and a == b) for a, b in pairwise(_sample(table, name)))


def _is_index(table: Table, name: str) -> bool:
    """Row numbers or identifiers, which are no measurements."""
    if len(table.numeric) == 1 or table.is_list or _is_called(name, "values"):
        return False
    values = _sample(table, name)
    if not values:
        return any("/" in str(cell) for cell in table.cells(name, 5))
    if _is_called(name, "id") and _are_counts(values):
        return True
    if re.match(_AXIS, _key(name)):
        return False
    counts_up = all(b - a == 1 for a, b in pairwise(values)) and values[0] in (0, 1)
    return counts_up and len(values) > 2 and name == table.names[0]


def _is_tally(table: Table, values: str, counts: str) -> bool:
    """A frequency table headed "count": distinct small counts, each with how often it occurs."""
    own = _sample(table, values)
    return (
        _is_called(counts, "count")
        and not _is_called(values, "x")
        and _are_counts(own + _sample(table, counts))
        and own[:1] == [0]
        and _rises(table, values, ties=False)
        and not re.match(_AXIS, _key(values))
    )
