"""The likelihood-ratio test."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.fit import NOTHING, Fit, Fits, checked, fit_batch, fit_summary
from likelihood.inference.profile import held
from likelihood.inference.references import chi2_tail, reference_law
from likelihood.model import Array, Law, Model, Theta

MISSED = 1e-7
"""A null fit this far above the free fit shows that the free fit missed the maximum."""

_FAR = 1.0
_MOST_SEARCHED = 6
"""With more parameters, a search for each new null would take seconds."""


@dataclass(frozen=True, eq=False)
class Test:
    __test__ = False

    statistic: float
    df: int
    """How many parameters the null fixes."""
    chi2_p_value: float
    """The textbook rule: χ² with `df` degrees of freedom, whether or not that applies."""
    p_value: float | None
    """Exact where the model knows how, else large-sample; None where no formula is valid."""
    reference: str
    exact: bool
    law: Law | None = field(repr=False)
    null_fit: Fit = field(repr=False)
    fit: Fit = field(repr=False)

    @property
    def effective_df(self) -> int:
        """Those of the χ² that applies: `df`, except that an end of the support counts twice."""
        return sum(p.df for p in self.fit.free if p.name in self.null_fit.fixed)

    @property
    def effective_chi2_p_value(self) -> float:
        return float(chi2_tail(self.statistic, self.effective_df))


def checked_null(fit: Fit, null: Mapping[str, float]) -> dict[str, float]:
    values = checked(fit.model, null)
    if not values:
        raise InputError("A null must give a value to at least one parameter.")
    for name in values:
        fit.parameter(name)
    return values


def _null_fit(fit: Fit, null: Mapping[str, float]) -> Fit:
    """Far below the top, the best fit may lie nowhere near the free one, so it is sought afresh."""
    found = held(fit, null)
    far = found.log_likelihood < fit.log_likelihood - _FAR
    if not (far and fit.model.stays_near and fit.k <= _MOST_SEARCHED):
        return found
    model, data, summary = fit.model, fit.data, fit.summary
    afresh = fit_summary(model, data, summary, found.fixed)
    if not afresh.log_likelihood > found.log_likelihood + MISSED:
        return found
    # Two terms swapped, or two signs flipped, would change what the tested parameter means.
    top = fit_summary(model, data, summary, fit.fixed, afresh.estimate)
    moved = not np.allclose([*top.estimate.values()], [*fit.estimate.values()], 1e-2, 0)
    return found if moved and abs(top.log_likelihood - fit.log_likelihood) < 1e-4 else afresh


def lr_test(fit: Fit, null: Mapping[str, float]) -> Test:
    """Test the null that the named parameters have these values."""
    null = checked_null(fit, null)
    null_fit = _null_fit(fit, null)
    if null_fit.log_likelihood > fit.log_likelihood + MISSED:
        again = fit_summary(fit.model, fit.data, fit.summary, fit.fixed, null_fit.estimate)
        better = again.log_likelihood >= null_fit.log_likelihood
        fit = again if better else replace(null_fit, fixed=fit.fixed)
    statistic, df = 2 * (fit.log_likelihood - null_fit.log_likelihood), len(null)
    if statistic == math.inf and (why := fit.model.overflow(null_fit.fixed)):
        raise InputError(why)
    if math.isnan(statistic):
        reason = "none: a maximum could not be found"
        return Test(math.nan, df, math.nan, None, reason, False, None, null_fit, fit)
    statistic = max(statistic, 0.0)
    law, exact, reference = reference_law(fit.model, null, fit.fixed)
    p_value = None if law is None else min(float(law.tail(statistic)), 1.0)
    plain = float(chi2_tail(statistic, df))
    return Test(statistic, df, plain, p_value, reference, exact, law, null_fit, fit)


def lr_batch(
    model: Model, data: Array, null: Theta, fixed: Theta = NOTHING, *, summary: Array | None = None
) -> tuple[Array, Fits, Fits]:
    """For data (rows, m): the statistics (NaN where a fit failed), free fits and null fits."""
    summary = model.summarise(data) if summary is None else summary
    free = fit_batch(model, data, fixed, summary=summary)
    nulls = fit_batch(model, data, {**fixed, **null}, summary=summary)
    missed = ~(free.log_likelihood >= nulls.log_likelihood - MISSED)
    missed &= np.isfinite(nulls.log_likelihood)
    if missed.any() and missed.shape == free.status.shape:
        again = fit_batch(
            model,
            data[missed],
            {name: free.estimate[name][missed] for name in fixed},
            summary=summary[missed],
            near={name: values[missed] for name, values in nulls.estimate.items()},
        )
        free.log_likelihood[missed], free.status[missed] = again.log_likelihood, again.status
        for name, values in free.estimate.items():
            values[missed] = again.estimate[name]
    with np.errstate(invalid="ignore"):
        return np.maximum(2 * (free.log_likelihood - nulls.log_likelihood), 0), free, nulls
