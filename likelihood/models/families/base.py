"""What a family of distributions offers to the sample and two-group models."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Law, LinearForm, Mask, Parameter, Solution, Theta
from likelihood.models.arrays import columns
from likelihood.models.table import Scale, Table, on_table, table_length, tabulate, weighted

Number = Callable[[float], str]
Values = Mapping[str, float]

TINY = float(np.finfo(float).tiny)
MAX_COUNT = 2.0**53
_NUMERICAL = r"\text{No formula gives the estimates, so the maximum is found numerically.}"


@dataclass(frozen=True, eq=False)
class Family(ABC):
    """In `log_density` and `log_survival`, theta broadcasts with x; elsewhere, with the batch.

    Callers silence NumPy's warnings, and pass parameter values as NumPy floats or arrays.
    """

    extent: Array | None = None
    """Each observation's trials or exposure, for a family with such a `column`."""

    name: ClassVar[str]
    title: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    latex: ClassVar[str]
    support: ClassVar[str] = "any numbers"
    """Completes "this family takes …"."""
    discrete: ClassVar[bool] = False
    largest_count: ClassVar[float] = np.inf
    """A limit on a user's values, which simulated ones may pass."""
    column: ClassVar[Literal["trials", "exposure", None]] = None
    censoring: ClassVar[Literal["none", "general", "own"]] = "none"
    """"general" needs only `log_survival`; with "own", `summarise` takes the censoring too."""
    endless: ClassVar[Values] = {}
    """For "general" censoring: limits, any one of which makes every life infinitely long."""
    special_cases: ClassVar[Mapping[str, Values]] = {}
    table_scale: ClassVar[Scale] = "linear"

    @property
    def measure(self) -> str:
        return "a probability of the values" if self.discrete else "a density of the values"

    @property
    def formula(self) -> str:
        """`latex`, unless the design allows a simpler one."""
        return self.latex

    def allows(self, x: Array) -> Mask:
        return np.isfinite(x)

    def excludes(self, theta: Theta, x: Array) -> Mask:
        """The values of the support that these parameter values make impossible."""
        if not any(p.irregular or theta[p.name] in p.boundaries for p in self.parameters):
            return np.zeros(x.shape, dtype=bool)
        return self.log_density(theta, x) == -np.inf

    @abstractmethod
    def log_density(self, theta: Theta, x: Array) -> Array:
        """For x inside the support."""

    def log_survival(self, theta: Theta, x: Array) -> Array:
        raise NotImplementedError(f"The {self.name} family takes no censoring.")

    @abstractmethod
    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array: ...

    def check(self, x: Array, fixed: Theta) -> None:
        """Raise `InputError` if the likelihood has no maximum."""
        return None

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        """By default a table of the values; better, sufficient statistics along the last axis."""
        return tabulate(x, censored, self.table_scale, self.widest_bin({}))

    def total(self, theta: Theta, summary: Array) -> Array:
        """ℓ from what `summarise` gave."""
        return self.table_total(theta, summary)

    def table_total(self, theta: Theta, summary: Array) -> Array:
        def add(theta: Theta, table: Table) -> dict[str, Array]:
            theta = columns(theta)
            total: Any = 0.0
            kinds = (self.log_density, table.events), (self.log_survival, table.censored)
            for term, weights in kinds:
                used = weights.reshape(-1, weights.shape[-1]).any(axis=0)
                if used.all():
                    total = total + weighted(term(theta, table.points), weights)
                elif used.any():
                    terms = term(theta, table.points[..., used])
                    total = total + weighted(terms, weights[..., used])
            return {"total": total}

        return on_table(add, theta, summary, self.widest_bin)["total"]

    def widest_bin(self, theta: Theta) -> Any:
        """How far, on `table_scale`, the terms are as smooth as a polynomial of degree 11.

        A parameter that is missing counts as at its most favourable. At 0 no table is shortened.
        """
        return 0.0

    def work(self, summary: Array) -> int:
        return summary.shape[-1]

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution | None:
        """The maximum, if the family has its own way to it. Else it must offer `start`."""
        return None

    def solve_censored(self, summary: Array, fixed: Theta) -> Solution | None:
        """`solve` for "general" censoring, from the default table. ℓ is NaN where it cannot."""
        return None

    def start(self, x: Array, fixed: Theta) -> Theta:
        """Rough estimates, strictly inside the parameters' ranges."""
        found = self.solve(self.summarise(x), fixed, None)
        if found is None:
            raise NotImplementedError(f"The {self.name} family needs `solve` or `start`.")
        return {p.name: inside(p, {**found.estimate, **fixed}[p.name]) for p in self.parameters}

    def landmarks(self, name: str, x: Array, fixed: Theta) -> Array:
        return np.empty(0)

    def law(self, n: int, null: Values, fixed: Values) -> Law | None:
        return None

    def unidentified(self, held: Values) -> tuple[str, ...]:
        return ()

    def information(self, theta: Theta, n: int) -> Array | None:
        """The expected information in n observations."""
        return None

    def corrected(self, estimate: Theta, fixed: Theta, n: int) -> Mapping[str, tuple[str, Any]]:
        return {}

    def working(self, x: Array, number: Number) -> Sequence[str]:
        return (_NUMERICAL,)

    def censored_working(self, x: Array, events: int, number: Number) -> Sequence[str]:
        return (_NUMERICAL,)

    def linear_form(self, x: Array) -> LinearForm | None:
        return None

    def estimates(self, x: Array) -> list[float]:
        """The free estimates from one sample, for `working`."""
        start = self.solve(self.summarise(x), {}, None)
        return [float(start.estimate[p.name]) for p in self.parameters] if start else []


class TableFamily(Family):
    """A family whose summary is the default table."""

    def work(self, summary: Array) -> int:
        return table_length(summary)


def positive(name: str, symbol: str, latex: str, meaning: str, **more: Any) -> Parameter:
    return Parameter(name, symbol, latex, meaning, low=0.0, **more)


def inside(parameter: Parameter, value: Any) -> Any:
    """The value, or if it is at an end of the range, one from which a climb can start."""
    return parameter.bound(np.nan_to_num(parameter.unbound(value), posinf=5.0, neginf=-5.0))


def is_whole(x: Array) -> Mask:
    """0, 1, 2, … with no upper limit, since a simulated count may pass any."""
    return np.isfinite(x) & (x >= 0) & (x == np.floor(x))


def is_count(x: Array) -> Mask:
    return is_whole(x) & (x <= MAX_COUNT)


def need_spread(x: Array, centre: Any = None) -> None:
    """Refuse equal values: a distribution can close in on them, unless it is centred elsewhere."""
    if x.min() == x.max() and (centre is None or centre == x[0]):
        cause = "There is only one value" if len(x) == 1 else f"Every value is {x[0]:.12g}"
        raise InputError(
            f"{cause}, so the data have no spread and the likelihood has no maximum: it grows "
            "without limit as the distribution narrows. Add a different value, or fix the spread."
        )
