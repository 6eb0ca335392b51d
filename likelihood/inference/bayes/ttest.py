"""The default Bayesian t-test of Jeffreys, Zellner and Siow.

The prior is on the effect in units of σ. What both hypotheses share (σ, and a common mean) has the
usual flat reference prior, whose arbitrary constant cancels: only the ratio of the two evidences
means anything.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.bayes import linear
from likelihood.inference.bayes.axis import Axis
from likelihood.inference.bayes.integrand import Integrand, carry_on
from likelihood.inference.bayes.priors import Cauchy, Prior
from likelihood.inference.fit import Fit
from likelihood.model import Parameter, Theta
from likelihood.numerics.special import log_sum

EFFECT = Parameter("effect", "δ", r"\delta", "the effect in units of σ", null=0.0)
DEFAULT = Cauchy(0.0, math.sqrt(2) / 2)

_STEP = 0.125
_STEPS = np.arange(-40, 25) * _STEP
"""For the trapezoid rule over ln σ, which is stretched by sinh to reach a long tail."""


@dataclass(frozen=True)
class TStatistic:
    t: float
    df: int
    size: float
    """The effective n: t is about δ √size."""

    @property
    def span(self) -> tuple[float, float]:
        """About three standard errors of δ on either side of its estimate."""
        reach, root = 3 * math.sqrt(1 + self.t**2 / (2 * self.df)), math.sqrt(self.size)
        return (self.t - reach) / root, (self.t + reach) / root

    def log_likelihood(self, effect: Any) -> Any:
        """Averaged over σ with the density 1/σ, up to a constant that δ does not change."""
        t, df = self.t, self.df
        shift = np.asarray(effect, dtype=float)[..., None] * math.sqrt(self.size)
        # The integrand's peak in r = s/σ solves a quadratic; each branch keeps its digits.
        pull, squares = t * shift, df + t * t
        root = np.sqrt(pull * pull + 4 * squares * (df + 1)) + np.abs(pull)
        best = np.where(pull > 0, root / (2 * squares), 2 * (df + 1) / root)
        breadth = 1 / np.sqrt(squares * best * best + df + 1)
        r = best * np.exp(breadth * np.sinh(_STEPS))
        logs = (df + 1) * np.log(r) - (df * r * r + (t * r - shift) ** 2) / 2
        return log_sum(logs + np.log(breadth * np.cosh(_STEPS) * _STEP))


def t_statistic(fit: Fit, null: Mapping[str, float]) -> TStatistic | None:
    """None unless the null fixes one normal mean, or difference of means, with σ unknown."""
    form = fit.model.linear_form(fit.data)
    if form is None or not isinstance(form.noise, str) or form.noise in fit.fixed:
        return None
    if len(null) != 1 or fit.model.parts(fit.data)[0].x is not None:
        return None
    ((name, value),) = null.items()
    names, design, response = linear.standardised(form, fit.fixed)
    df = len(response) - len(names)
    if name not in names or df < 1:
        return None
    index = names.index(name)
    size = 1 / float(np.linalg.inv(design.T @ design)[index, index])
    s = fit.estimate[form.noise] * math.sqrt(len(response) / df)
    return TStatistic((fit.estimate[name] - value) * math.sqrt(size) / s, df, size)


@dataclass(frozen=True)
class TTest:
    """One hypothesis as a `Problem`: δ has this prior, or with none, is 0."""

    statistic: TStatistic
    prior: Prior | None
    best: float
    """The ordinary fit's ℓ̂, so that the ratio of best fits is the usual one."""

    @property
    def axes(self) -> tuple[Axis, ...]:
        return () if self.prior is None else (Axis(EFFECT, self.prior),)

    @property
    def estimate(self) -> Mapping[str, float]:
        t, df = self.statistic.t, self.statistic.df
        return {"effect": t * math.sqrt((df + 1) / df / self.statistic.size)}

    def integrand(
        self, keep: Collection[str] = (), pause: Callable[[], None] = carry_on
    ) -> Integrand:
        def log_likelihood(theta: Theta) -> Any:
            return self.statistic.log_likelihood(theta.get("effect", 0.0))

        return Integrand(self.axes, log_likelihood, len(_STEPS), (self.estimate,), pause=pause)


def hypotheses(
    fit: Fit, null_fit: Fit, null: Mapping[str, float], prior: Prior = DEFAULT
) -> tuple[TTest, TTest]:
    """The null and the alternative, for `weigh`."""
    statistic = t_statistic(fit, null)
    if statistic is None:
        raise InputError("The t-test needs a null that fixes one normal mean, with σ unknown.")
    point = TTest(statistic, None, null_fit.log_likelihood)
    return point, TTest(statistic, prior, fit.log_likelihood)
