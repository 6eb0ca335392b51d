"""Two independent samples of one family, described by their contrast."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Model, Part, Solution, Theta
from likelihood.models.arrays import floats, impossible, quiet
from likelihood.models.families.base import inside
from likelihood.models.sample import Sample, cannot_occur


@dataclass(frozen=True, eq=False)
class TwoGroups(Model):
    """The data are the first sample's, then the second's, and so is the summary."""

    first: Sample
    second: Sample

    @abstractmethod
    def each(self, theta: Theta) -> tuple[Theta, Theta]:
        """The family's own parameters in each group."""

    @abstractmethod
    def best(self, first: Array, second: Array, fixed: Theta) -> Solution:
        """The maximum, from the two summaries."""

    @abstractmethod
    def jacobians(self, theta: Theta) -> tuple[Array, Array]:
        """The derivatives of what `each` gives: (..., the family's k, this model's k)."""

    @property
    def title(self) -> str:
        return self.first.title

    @property
    def size(self) -> int:
        return self.first.size + self.second.size

    @property
    def measure(self) -> str:
        return self.first.measure

    def _data(self, data: Array) -> tuple[Array, Array]:
        return data[..., : self.first.length], data[..., self.first.length :]

    @staticmethod
    def halves(summary: Array) -> tuple[Array, Array]:
        half = summary.shape[-1] // 2
        return summary[..., :half], summary[..., half:]

    @quiet
    def terms(self, theta: Theta, data: Array) -> Array:
        (one, two), (x, y) = self.each(floats(theta)), self._data(data)
        both = (self.first.terms(one, x), self.second.terms(two, y))
        shape = np.broadcast_shapes(*(terms.shape[:-1] for terms in both))
        joined = np.concatenate([np.broadcast_to(t, (*shape, t.shape[-1])) for t in both], axis=-1)
        return impossible(joined, {name: np.asarray(v)[..., None] for name, v in theta.items()})

    @quiet
    def start(self, data: Array, fixed: Theta) -> Sequence[Theta]:
        found = {**self.solve(self.summarise(data), fixed).estimate, **fixed}
        return [{p.name: inside(p, found[p.name]) for p in self.parameters}]

    @quiet
    def simulate(self, theta: Theta, rng: np.random.Generator, count: int) -> Array:
        one, two = self.each(floats(theta))
        if any(np.isnan(value) for value in two.values()):
            raise InputError("These values give the second group no distribution to simulate from.")
        drawn = (self.first.simulate(one, rng, count), self.second.simulate(two, rng, count))
        return np.concatenate(drawn, axis=-1)

    def _shares(self, size: int) -> tuple[int, int]:
        first = min(max(round(size * self.first.size / self.size), 1), max(size - 1, 1))
        return first, max(size - first, 1)

    def resized(self, size: int) -> Self:
        first, second = self._shares(size)
        return replace(self, first=self.first.resized(first), second=self.second.resized(second))

    def head(self, data: Array, size: int) -> tuple[Self, Array]:
        (x, y), (one, two) = self._data(data), self._shares(size)
        (first, x), (second, y) = self.first.head(x, one), self.second.head(y, two)
        return replace(self, first=first, second=second), np.concatenate([x, y])

    def parts(self, data: Array) -> tuple[Part, ...]:
        x, y = self._data(data)
        (first,), (second,) = self.first.parts(x), self.second.parts(y)
        return first, replace(second, rows=second.rows + self.first.n)

    @quiet
    def predict(self, theta: Theta, part: int, at: Array) -> Array:
        return (self.first, self.second)[part].predict(self.each(floats(theta))[part], 0, at)

    @quiet
    def check(self, data: Array, fixed: Theta) -> None:
        """Refuse held values under which the data are impossible, whatever the others are."""
        if not fixed:
            return
        found = self.solve(self.summarise(data), fixed)
        if len(fixed) < len(self.parameters) and found.log_likelihood != -np.inf:
            return
        terms = self.terms({**found.estimate, **fixed}, data)
        for part in self.parts(data):
            if (lost := part.values[terms[part.rows] == -np.inf]).size:
                raise cannot_occur(fixed, f"the value {lost[0]:.12g} in the group “{part.label}”")

    def summarise(self, data: Array) -> Array:
        x, y = self._data(data)
        return np.concatenate([self.first.summarise(x), self.second.summarise(y)], axis=-1)

    @quiet
    def summary_log_likelihood(self, theta: Theta, summary: Array) -> Array:
        return impossible(self.total(*self.each(floats(theta)), *self.halves(summary)), theta)

    def total(self, one: Theta, two: Theta, first: Array, second: Array) -> Any:
        family = self.first.family
        return family.total(one, first) + family.total(two, second)

    @quiet
    def solve(self, summary: Array, fixed: Theta, near: Theta | None = None) -> Solution:
        found = self.best(*self.halves(summary), floats(fixed))
        return Solution(found.estimate, impossible(found.log_likelihood, fixed))

    @quiet
    def information(self, theta: Theta) -> Array | None:
        theta, total = floats(theta), np.zeros(())
        groups = (self.first, self.second)
        for group, own, jacobian in zip(
            groups, self.each(theta), self.jacobians(theta), strict=True
        ):
            information = group.information(own)
            if information is None:
                return None
            total = total + np.swapaxes(jacobian, -1, -2) @ information @ jacobian
        return total

    @property
    def scheme(self) -> str:
        schemes = {self.first.scheme, self.second.scheme} - {""}
        if len(schemes) < 2:
            return "".join(schemes)
        return f"First group: {self.first.scheme} Second group: {self.second.scheme}"
