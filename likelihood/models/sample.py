"""Independent observations from one family."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Law, LinearForm, Model, Parameter, Part, Solution, Theta
from likelihood.models.arrays import columns, floats, impossible, quiet
from likelihood.models.families.base import Family, Number, Values

_MIXED = 32
"""The most kinds of trials or exposure over which a drawn distribution is averaged."""


def cannot_occur(fixed: Theta, what: str) -> InputError:
    held = " and ".join(f"{name} = {value:g}" for name, value in fixed.items())
    return InputError(f"With {held}, {what} cannot occur.")


@dataclass(frozen=True, eq=False)
class Sample(Model):
    """The data are the n values."""

    family: Family
    n: int
    label: str = ""

    @property
    def title(self) -> str:
        return self.family.title

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.family.parameters

    @property
    def size(self) -> int:
        trials = self._trials
        return self.n if trials is None else int(trials.sum())

    @property
    def _trials(self) -> Array | None:
        return self.family.extent if self.family.column == "trials" else None

    @property
    def measure(self) -> str:
        return self.family.measure

    @property
    def latex(self) -> str:
        return self.family.formula

    @property
    def length(self) -> int:
        """Of one data set."""
        return self.n

    @quiet
    def terms(self, theta: Theta, data: Array) -> Array:
        theta = columns(theta)
        densities = impossible(self.family.log_density(theta, data), theta)
        return np.where(self.family.allows(data), densities, -np.inf)

    @quiet
    def log_likelihood(self, theta: Theta, data: Array) -> Array:
        return super().log_likelihood(theta, data)

    @quiet
    def start(self, data: Array, fixed: Theta) -> Sequence[Theta]:
        return [self.family.start(self._supported(data[..., : self.n]), floats(fixed))]

    @quiet
    def simulate(self, theta: Theta, rng: np.random.Generator, count: int) -> Array:
        return self.family.draw(floats(theta), rng, (count, self.n))

    def resized(self, size: int) -> "Sample":
        extent, trials, n = self.family.extent, self._trials, max(size, 1)
        if trials is not None:
            # Whole rows while they fit, then one with the trials that are left.
            totals = np.cumsum(np.resize(trials, len(trials) * (1 + n // self.size)))
            extent = np.diff(np.append(totals[totals < n] if self.n > 1 else [], n), prepend=0.0)
            n = len(extent)
        elif extent is not None:
            extent = np.resize(extent, n)
        return replace(self, family=replace(self.family, extent=extent), n=n)

    def head(self, data: Array, size: int) -> tuple["Sample", Array]:
        model = self.resized(min(size, self.size))
        values, before, after = data[: model.n], self._trials, model._trials
        if before is not None and after is not None:
            # The order of a row's trials is unknown, so part of a row keeps its share of successes.
            values = np.round(values * after / before[: model.n])
        return model, values

    def parts(self, data: Array) -> tuple[Part, ...]:
        return (Part(self.label, data, np.arange(self.n), self.family.discrete),)

    def predict(self, theta: Theta, part: int, at: Array) -> Array:
        """With unequal trials or exposures, the average over the observations."""
        extent, at = self.family.extent, np.asarray(at, dtype=float)
        if extent is None:
            return np.exp(Sample.terms(self, theta, at))
        kinds, counts = np.unique(extent, return_counts=True)
        if len(kinds) > _MIXED:
            shares = (np.arange(_MIXED) + 0.5) / _MIXED
            kinds, counts = (
                np.quantile(extent, shares, method="nearest"),
                np.ones(_MIXED, dtype=int),
            )
        chances = (
            count * np.exp(Sample(replace(self.family, extent=kind), 1).terms(theta, at))
            for kind, count in zip(kinds, counts, strict=True)
        )
        return sum(chances) / counts.sum()

    @quiet
    def check(self, data: Array, fixed: Theta) -> None:
        values = data[: self.n]
        self.family.check(values, fixed)
        if len(fixed) == len(self.parameters):
            ruled_out = np.flatnonzero(self.family.excludes(floats(fixed), values))
            if ruled_out.size:
                raise cannot_occur(fixed, f"the value {values[ruled_out[0]]:.12g}")

    def _supported(self, values: Array) -> Array:
        """NaN for what the family cannot take, as in another family's simulated data."""
        allowed = self.family.allows(values)
        return values if allowed.all() else np.where(allowed, values, np.nan)

    @quiet
    def summarise(self, data: Array) -> Array:
        return self.family.summarise(self._supported(data))

    @quiet
    def summary_log_likelihood(self, theta: Theta, summary: Array) -> Array:
        return impossible(self.family.total(floats(theta), summary), theta)

    def work(self, summary: Array) -> int:
        return self.family.work(summary)

    @quiet
    def solve(self, summary: Array, fixed: Theta, near: Theta | None = None) -> Solution | None:
        return self.family.solve(summary, floats(fixed), near and floats(near))

    def landmarks(self, name: str, data: Array, fixed: Theta) -> Array:
        return self.family.landmarks(name, data[: self.n], fixed)

    def law(self, null: Values, fixed: Values) -> Law | None:
        return self.family.law(self.n, null, fixed)

    def unidentified(self, held: Values) -> tuple[str, ...]:
        return self.family.unidentified(held)

    @quiet
    def information(self, theta: Theta) -> Array | None:
        shape = np.broadcast_shapes(*(np.shape(value) for value in theta.values()))
        found = self.family.information(floats(theta), self.n)
        return None if found is None else np.broadcast_to(found, shape + found.shape[-2:])

    def corrected(self, estimate: Theta, fixed: Theta) -> Mapping[str, tuple[str, Any]]:
        return self.family.corrected(estimate, fixed, self.n)

    def linear_form(self, data: Array) -> LinearForm | None:
        return self.family.linear_form(data)

    def special_cases(self) -> Mapping[str, Values]:
        return self.family.special_cases

    @quiet
    def working(self, data: Array, number: Number) -> Sequence[str]:
        try:
            self.family.check(data, {})
        except InputError:
            return ()
        return self.family.working(data, number)

    @property
    def scheme(self) -> str:
        extent = self.family.extent
        if extent is None or self.n == 1 or (extent == 1).all():
            return ""
        return f"Each simulated count has the {self.family.column} of its row in the data."
