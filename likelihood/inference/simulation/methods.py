"""Six ways to test one null, each applied to a whole batch of data sets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

import numpy as np

from likelihood.inference.fit import Fits, fit_batch
from likelihood.inference.references import (
    chi2_law,
    critical_value,
    large_sample_law,
    reference_law,
)
from likelihood.inference.simulation.runner import Columns, Progress, replicate
from likelihood.inference.solving import free_parameters
from likelihood.inference.testing import lr_batch
from likelihood.inference.wald import score_batch, wald_batch
from likelihood.lazy import lazy
from likelihood.model import Array, Law, Model, Parameter, Theta

Method = Literal["assumed", "plug_in", "profile", "wald", "score", "exact"]
METHODS: tuple[Method, ...] = get_args(Method)


@dataclass(frozen=True, eq=False)
class Scenario:
    """A world to simulate, and the question that is asked of each sample from it."""

    model: Model
    truth: Mapping[str, float]
    """A value for every parameter."""
    null: Mapping[str, float]
    fixed: Mapping[str, float] = field(default_factory=dict)
    """What every method takes as known."""
    assumed: Mapping[str, float] = field(default_factory=dict)
    """What the "assumed" method takes the nuisance parameters to be."""

    @property
    def free(self) -> tuple[Parameter, ...]:
        return free_parameters(self.model, self.fixed)

    @property
    def df(self) -> int:
        return sum(self.model.parameter(name).df for name in self.null)

    @property
    def smallest(self) -> int:
        """The least n at which a study over n starts."""
        return 2 * len(self.free) + 1

    def resized(self, size: int) -> "Scenario":
        return replace(self, model=self.model.resized(size))

    def where(self, values: Mapping[str, float]) -> "Scenario":
        """The same, with these true values."""
        return replace(self, truth={**self.truth, **values})

    @lazy
    def left_out(self) -> dict[Method, str]:
        """The methods that do not exist here, each with the reason."""
        reasons: dict[Method, str] = {}
        if len(self.free) == len(self.null):
            reasons["assumed"] = reasons["plug_in"] = "No other parameter is left to deal with."
        elif not self.assumed:
            reasons["assumed"] = "It needs a possible value for each of the other parameters."
        if not self.has_reference:
            reasons["score"] = "The null gives the log-likelihood no usable slope."
        elif any(v in self.model.parameter(name).boundaries for name, v in self.null.items()):
            reasons["score"] = "The null lies at the edge of a parameter's range."
        if not all(map(np.isfinite, self.null.values())):
            reasons["wald"] = "The null is infinitely far from any estimate."
        if irregular := next((p.irregular for p in self.free if p.irregular), ""):
            reasons["wald"] = reasons["score"] = irregular
        if not self._reference[1]:
            reasons["exact"] = "No exact distribution is known for this statistic."
        return reasons

    @property
    def methods(self) -> tuple[Method, ...]:
        return tuple(method for method in METHODS if method not in self.left_out)

    @lazy
    def _reference(self) -> tuple[Law | None, bool, str]:
        return reference_law(self.model, self.null, self.fixed)

    @property
    def has_reference(self) -> bool:
        """Whether any formula, exact or for large samples, is valid for the profile statistic."""
        return self._reference[0] is not None

    def law(self, method: Method) -> Law:
        """What the method believes of its own statistic. Where nothing is valid, it believes χ²."""
        law = None
        if method == "exact":
            law = self._reference[0] if self._reference[1] else None
        elif method not in ("wald", "score"):
            known = {**self.fixed, **self.assumed} if method == "assumed" else self.fixed
            law = large_sample_law(self.model, self.null, known)[0]
        return law or chi2_law(self.df)

    def critical(self, method: Method, alpha: float) -> float:
        """The least statistic at which the method rejects."""
        return critical_value(self.law(method), alpha)


class Batch:
    """Data sets, with the fits that several methods share."""

    def __init__(
        self,
        scenario: Scenario,
        data: Array,
        null: Theta | None = None,
        summary: Array | None = None,
    ) -> None:
        """`null` may hold arrays that broadcast with the data sets, to trace curves."""
        self.model, self.fixed, self.assumed = scenario.model, scenario.fixed, scenario.assumed
        self.data, self.null = data, scenario.null if null is None else null
        self.summary = self.model.summarise(data) if summary is None else summary

    @lazy
    def _ratio(self) -> tuple[Array, Fits, Fits]:
        return lr_batch(self.model, self.data, self.null, self.fixed, summary=self.summary)

    def statistic(self, method: Method) -> Array:
        """NaN where the method has no answer."""
        model, data, null, fixed, summary = (
            self.model,
            self.data,
            self.null,
            self.fixed,
            self.summary,
        )
        if method == "assumed":
            return lr_batch(model, data, null, {**fixed, **self.assumed}, summary=summary)[0]
        ratio, free, under_null = self._ratio
        if method == "wald":
            return wald_batch(model, data, free, null, fixed, summary=summary)
        if method == "score":
            return score_batch(model, data, under_null, null, fixed, summary=summary)
        if method == "plug_in":
            held = fit_batch(model, data, {**free.estimate, **null}, summary=summary)
            with np.errstate(invalid="ignore"):
                return np.maximum(2 * (free.log_likelihood - held.log_likelihood), 0)
        return ratio


def simulate_statistics(
    scenario: Scenario,
    methods: Iterable[Method],
    replicates: int,
    seed: int = 1,
    *,
    stream: int = 0,
    progress: Progress | None = None,
) -> Columns:
    """Each method's statistic in the same simulated samples."""
    methods = tuple(methods)

    def measure(data: Array) -> dict[str, Array]:
        batch = Batch(scenario, data)
        return {method: batch.statistic(method) for method in methods}

    model, truth = scenario.model, scenario.truth
    return replicate(
        model, truth, measure, replicates, seed, stream=stream, progress=progress, kind=methods
    )
