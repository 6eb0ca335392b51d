"""Right-censoring, for any family with a survival function."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Law, LinearForm, Mask, Part, Solution, Theta
from likelihood.models.arrays import columns, floats, impossible, quiet
from likelihood.models.families.base import Family, Number, Values
from likelihood.models.sample import Sample
from likelihood.models.table import shortest_table, table_length


def censored_sample(
    family: Family, values: Array, censored: Mask, label: str = ""
) -> tuple["CensoredSample", Array]:
    """The model, with the Kaplan–Meier estimate of when observation stops, and its data."""
    limits, counts = np.unique(values[censored], return_counts=True)
    # A failure at the very time of a censoring came first, so it was not at risk of it.
    at_risk = len(values) - np.searchsorted(np.sort(values), limits, side="right") + counts
    stopped = 1 - np.cumprod(1 - counts / at_risk)
    model = CensoredSample(family, len(values), label, np.append(limits, np.inf), stopped)
    return model, np.concatenate([values, censored])


@dataclass(frozen=True, eq=False)
class CensoredSample(Sample):
    """The data are the n values, then n flags: 1 where the value is only a lower limit."""

    limits: Array = field(default_factory=lambda: np.array([np.inf]))
    """The times at which observation may stop, the last being never."""
    stopped: Array = field(default_factory=lambda: np.empty(0))
    """The chance that it has stopped by each finite limit."""

    @property
    def measure(self) -> str:
        return "a density of the exact values and a probability of the censored ones"

    @property
    def latex(self) -> str:
        names = ", ".join(parameter.latex for parameter in self.parameters)
        return (
            rf"\sum_{{\text{{exact}}}} \ln f(x_i; {names})"
            rf" + \sum_{{\text{{censored}}}} \ln P(X > x_i; {names})"
        )

    @property
    def length(self) -> int:
        return 2 * self.n

    @property
    def _own(self) -> bool:
        return self.family.censoring == "own"

    def _split(self, data: Array) -> tuple[Array, Mask]:
        return data[..., : self.n], data[..., self.n :] > 0

    @quiet
    def terms(self, theta: Theta, data: Array) -> Array:
        values, censored = self._split(data)
        survivals = impossible(self.family.log_survival(columns(theta), values), columns(theta))
        return np.where(censored, survivals, super().terms(theta, values))

    def simulate(self, theta: Theta, rng: np.random.Generator, count: int) -> Array:
        lives = super().simulate(theta, rng, count)
        limits = self.limits[np.searchsorted(self.stopped, rng.random(lives.shape), side="right")]
        return np.concatenate([np.minimum(lives, limits), lives > limits], axis=-1)

    def head(self, data: Array, size: int) -> tuple[Sample, Array]:
        values, censored = self._split(data)
        n = min(max(size, 1), self.n)
        return replace(self, n=n), np.concatenate([values[:n], censored[:n]])

    def parts(self, data: Array) -> tuple[Part, ...]:
        values, censored = self._split(data)
        return (Part(self.label, values, np.arange(self.n), censored=censored),)

    def check(self, data: Array, fixed: Theta) -> None:
        values, censored = self._split(data)
        exact = values[~censored]
        if not exact.size and len(self.parameters) - len(fixed) > 1:
            raise InputError(
                "Every value is censored, so the likelihood has no maximum: the longer the lives, "
                "the better the fit. Fix one parameter, or use the exponential."
            )
        try:
            # A censored value below every exact one does nothing to stop a spike on them.
            self.family.check(np.append(exact, values.max()) if exact.size else values, fixed)
        except InputError:
            if not values.any() or not censored.any():
                raise
            if exact.size:
                raise InputError(
                    f"Every exact value is {exact[0]:.12g} and no censored one is larger, so the "
                    "data show no spread and the likelihood has no maximum. Fix the spread."
                ) from None

    @quiet
    def summarise(self, data: Array) -> Array:
        values, censored = self._split(data)
        summarise = type(self.family).summarise if self._own else Family.summarise
        return summarise(self.family, self._supported(values), censored)

    @quiet
    def summary_log_likelihood(self, theta: Theta, summary: Array) -> Array:
        total = self.family.total if self._own else self.family.table_total
        return impossible(total(floats(theta), summary), theta)

    def work(self, summary: Array) -> int:
        return super().work(summary) if self._own else table_length(summary)

    @quiet
    def solve(self, summary: Array, fixed: Theta, near: Theta | None = None) -> Solution | None:
        """The samples with no maximum get their limits, and the rest the family's shortcut."""
        if self._own:
            return super().solve(summary, fixed, near)
        found = self.family.solve_censored(summary, floats(fixed))
        table = shortest_table(summary)
        top, events = table.points[..., -1:], table.events.sum(axis=-1)
        limit = next((item for item in self.family.endless.items() if item[0] not in fixed), None)
        endless = (events == 0) & ~np.isnan(top[..., 0]) & (limit is not None)
        spike = (
            (events > 0) & (np.vecdot(table.events, table.points == top) == events) & (not fixed)
        )
        if not (endless | spike).any():
            return found
        if found is None:
            unknown = np.full(np.broadcast(events, *fixed.values()).shape, np.nan)
            found = Solution({p.name: unknown for p in self.parameters}, unknown)
        ends = {p.name: 1.0 for p in self.parameters} | dict([limit] if limit else [])
        estimate = {
            name: np.select([endless, spike], [end, np.nan], found.estimate[name])
            for name, end in ends.items()
        }
        return Solution(estimate, np.select([endless, spike], [0.0, np.inf], found.log_likelihood))

    def law(self, null: Values, fixed: Values) -> Law | None:
        return None

    def information(self, theta: Theta) -> Array | None:
        return None

    def corrected(self, estimate: Theta, fixed: Theta) -> Mapping[str, tuple[str, Any]]:
        return {}

    def linear_form(self, data: Array) -> LinearForm | None:
        return None

    def working(self, data: Array, number: Number) -> Sequence[str]:
        values, censored = self._split(data)
        lost = int(censored.sum())
        counts = rf"\text{{{self.n - lost} exact values and {lost} censored}}"
        return (counts, *self.family.censored_working(values, self.n - lost, number))

    @property
    def scheme(self) -> str:
        if len(self.limits) == 2 and self.stopped[0] == 1:
            return f"Simulated values above {self.limits[0]:g} are censored there, as in the data."
        return (
            "Each simulated value is censored at a random time, drawn from the Kaplan–Meier "
            "estimate of the censoring times in the data."
        )
