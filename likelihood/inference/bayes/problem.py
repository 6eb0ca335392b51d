"""From a fit and its priors to the function that has to be integrated."""

import dataclasses
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.bayes import linear
from likelihood.inference.bayes.axis import Axis
from likelihood.inference.bayes.defaults import Default
from likelihood.inference.bayes.integrand import Integrand, carry_on
from likelihood.inference.bayes.priors import Normal, Prior
from likelihood.inference.bayes.ties import Ties
from likelihood.inference.fit import Fit, named
from likelihood.inference.profile import held
from likelihood.inference.testing import checked_null
from likelihood.model import Array, LinearForm, Parameter, Theta


class Problem(Protocol):
    """A likelihood, with a prior for each of its free parameters."""

    @property
    def axes(self) -> tuple[Axis, ...]: ...

    @property
    def estimate(self) -> Mapping[str, float]:
        """Where the likelihood is highest."""

    @property
    def best(self) -> float:
        """ℓ there."""

    def integrand(
        self, keep: Collection[str] = (), pause: Callable[[], None] = carry_on
    ) -> Integrand:
        """Parameters that are not in `keep` may have been integrated out already."""


def under_null(fit: Fit, null: Mapping[str, float]) -> Fit:
    """The null's fit. What the null leaves meaningless is fixed too, since it needs no prior."""
    null = checked_null(fit, null)
    idle = {name: fit.estimate[name] for name in fit.model.unidentified({**fit.fixed, **null})}
    return held(fit, {name: idle[name] for name in idle if name not in fit.fixed} | null)


def _floor(fit: Fit, parameter: Parameter) -> float:
    """For an end of the support, the value below which the data could not have happened."""
    if parameter.df == 1:
        return -math.inf
    marks = fit.model.landmarks(parameter.name, fit.data, fit.fixed)
    marks = np.append(marks, fit.estimate[parameter.name])
    marks = np.sort(marks[marks <= fit.estimate[parameter.name]])[-8:]
    below = {**fit.estimate, parameter.name: np.nextafter(marks, -np.inf)}
    with np.errstate(all="ignore"):
        possible = np.isfinite(fit.model.summary_log_likelihood(below, fit.summary))
    return float(marks[~possible].max(initial=-math.inf))


def _axes(fit: Fit, priors: Mapping[str, Prior]) -> tuple[Axis, ...]:
    """One for each free parameter. Priors for fixed parameters are passed over."""
    for name, prior in priors.items():
        named(fit.model, name)
        if not isinstance(prior, Prior):
            raise InputError(f"Make the prior for {name} with prior(kind, ...).")
    if missing := [parameter.name for parameter in fit.free if parameter.name not in priors]:
        raise InputError(
            f"The evidence needs a prior for every free parameter: give one for "
            f"{' and '.join(missing)}, or fix {'it' if len(missing) == 1 else 'them'}."
        )
    free = fit.free
    if len(free) == 1 and (room := fit.model.room(free[0].name, fit.fixed)):
        free = (dataclasses.replace(free[0], low=float(room[0]), high=float(room[1])),)
    return tuple(Axis(each, priors[each.name], _floor(fit, each)) for each in free)


@dataclass(frozen=True)
class Fitted:
    """A fitted model as a `Problem`."""

    fit: Fit = field(repr=False)
    axes: tuple[Axis, ...]
    ties: Ties | None = None
    tied: frozenset[str] = frozenset()
    """The coefficients that follow `ties`, given all the others, in place of their own priors."""

    @property
    def estimate(self) -> Mapping[str, float]:
        return self.fit.estimate

    @property
    def best(self) -> float:
        return self.fit.log_likelihood

    def entangles(self, name: str) -> bool:
        """Whether a parameter's prior, given the others' values, is not the one on its axis."""
        fit = self.fit
        if self.ties and name in self.tied:
            return any(other in fit.fixed for other in self.ties.names)
        cut = len(self.axes) > 1 and name == self.axes[-1].name
        with np.errstate(all="ignore"):
            return cut and fit.model.room(name, fit.estimate) is not None

    def with_axis(self, axis: Axis) -> "Fitted":
        """The same under another prior for one parameter, which is then tied to no other."""
        if axis in self.axes:
            return self
        axes = tuple(axis if each.name == axis.name else each for each in self.axes)
        return dataclasses.replace(self, axes=axes, tied=self.tied - {axis.name})

    def integrand(
        self, keep: Collection[str] = (), pause: Callable[[], None] = carry_on
    ) -> Integrand:
        fit, model = self.fit, self.fit.model
        if self.axes and (form := model.linear_form(fit.data)):
            return self._linear(form, keep, pause)

        def log_likelihood(theta: Theta) -> Any:
            theta, last = {**fit.fixed, **theta}, self.axes[-1:]
            height = model.summary_log_likelihood(theta, fit.summary)
            if len(self.axes) > 1 and (room := model.room(last[0].name, theta)):
                # The last prior is cut to the room that the others leave it, and rescaled.
                height = height - np.log(last[0].cdf(room[1]) - last[0].cdf(room[0]))
            return height

        def landmarks(name: str, others: Mapping[str, float]) -> Array:
            return model.landmarks(name, fit.data, {**fit.fixed, **others})

        guesses = (fit.estimate, *model.start(fit.data, fit.fixed)) if self.axes else ()
        return Integrand(self.axes, log_likelihood, fit.summary.size, guesses, landmarks, pause)

    def _linear(
        self, form: LinearForm, keep: Collection[str], pause: Callable[[], None]
    ) -> Integrand:
        normals = {
            axis.name: axis.prior
            for axis in self.axes
            if isinstance(axis.prior, Normal)
            and axis.name in form.coefficients
            and axis.name not in keep
            and axis.parameter.scale == "linear"
        }
        rest = tuple(axis for axis in self.axes if axis.name not in normals)
        if self.ties and (tied := self.tied & normals.keys()):
            form = self.ties.untied(form, tied)
            normals |= dict.fromkeys(tied, Normal(0.0, 1.0))
        average = linear.averaged(form, self.fit.fixed, normals)

        def with_ties(theta: Theta) -> Any:
            own = sum(a.log_formula(theta[a.name]) for a in self.axes if a.name in self.tied)
            joint = self.ties and self.ties.log_density({**self.fit.fixed, **theta}, self.tied)
            return average(theta) + joint - own

        whole = self.tied and len(keep) == len(self.axes)
        function = with_ties if whole else average
        return Integrand(rest, function, 2 * len(self.axes), (self.fit.estimate,), pause=pause)


def entangled(problem: Problem, name: str) -> Fitted | None:
    """The problem, if no one curve over `name` gives its evidence under every prior for `name`."""
    return problem if isinstance(problem, Fitted) and problem.entangles(name) else None


def fitted(fit: Fit, priors: Mapping[str, Prior | Default]) -> Fitted:
    """A `Default` brings its ties to the other coefficients with it."""
    defaults = {name: each for name, each in priors.items() if isinstance(each, Default)}
    plain = {
        name: each.prior if isinstance(each, Default) else each for name, each in priors.items()
    }
    ties = {
        name: each.ties for name, each in defaults.items() if each.ties and name not in fit.fixed
    }
    joint = next(iter(ties.values()), None)
    form = joint and fit.model.linear_form(fit.data)
    if joint and not (form and set(joint.names) <= set(form.coefficients)):
        raise InputError("These default priors were made for another model.")
    return Fitted(fit, _axes(fit, plain), joint, frozenset(ties))
