"""The two tests that replace the log-likelihood by a parabola: Wald's and the score test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import special

from likelihood.inference.curvature import derivatives, scores
from likelihood.inference.fit import NOTHING, Fit, Fits, Status
from likelihood.inference.intervals import checked_level, interval
from likelihood.inference.profile import held
from likelihood.inference.references import chi2_tail
from likelihood.inference.solving import (
    free_parameters,
)
from likelihood.inference.testing import checked_null
from likelihood.model import Array, Model, Parameter, Theta
from likelihood.numerics.derivatives import positive_inverse

Scale = Literal["linear", "log", "logit"]
"""Any but "linear" means the parameter's own scale without bounds."""


@dataclass(frozen=True)
class Wald:
    statistic: float
    p_value: float
    standard_error: float
    """On `scale`."""
    low: float
    high: float
    scale: Scale


@dataclass(frozen=True)
class Score:
    statistic: float
    p_value: float
    slope: float
    """Of the profile, at the null value."""
    information: float
    """What is left for this parameter once the others are estimated: statistic = slope² / it."""


def covariance(fit: Fit) -> Array | None:
    """The inverse of the observed information, in the order of `fit.free`, where it exists."""
    if not fit.free or _obstacle(fit, fit.free, "The estimate"):
        return None
    names = [parameter.name for parameter in fit.free]
    matrix = derivatives(fit.model, fit.summary, fit.estimate, names).covariance
    return matrix if np.isfinite(matrix).all() else None


def _obstacle(fit: Fit, free: Sequence[Parameter], what: str) -> str:
    """Why no parabola can stand in for ℓ at this fit; empty if one can."""
    if fit.status == Status.FAILED:
        return "No maximum could be found."
    for parameter in free:
        if parameter.irregular:
            return parameter.irregular
        if not parameter.low < fit.estimate[parameter.name] < parameter.high:
            return (
                f"{what} puts {parameter.symbol} at the edge of its range, where no parabola "
                "describes the log-likelihood."
            )
    if fit.model.touches(fit.estimate):
        return f"{what} is at the edge of what the model allows, where no parabola describes ℓ."
    return "" if math.isfinite(fit.log_likelihood) else f"{what} has no finite log-likelihood."


def _stretch(parameter: Parameter, value: Any, scale: Scale) -> tuple[Any, Any]:
    """A value on `scale`, and the derivative of that map."""
    if "linear" in (scale, parameter.scale):
        return value, 1.0
    value = np.asarray(value, dtype=float)
    return parameter.unbound(value), 1 / (value - parameter.low) + 1 / (parameter.high - value)


def _standard_error(fit: Fit, parameter: Parameter) -> float:
    """NaN if the top is flat, pointed or against an edge."""
    matrix, index = covariance(fit), fit.free.index(parameter)
    if matrix is not None and matrix[index, index] > 1e-300:
        return math.sqrt(matrix[index, index])
    # Parameters too entangled for a Hessian in floats can still have a profile with a round top.
    estimate, errors = fit.estimate[parameter.name], []
    for z in (0.004, 0.002):
        top = interval(fit, parameter.name, drop=z * z / 2)
        errors += [(top.high - estimate) / z, (estimate - top.low) / z]
    return (errors[2] + errors[3]) / 2 if max(errors) < 1.01 * min(errors) else math.nan


def wald(
    fit: Fit, name: str, value: float, level: float = 0.95, scale: Scale = "linear"
) -> Wald | str:
    """The Wald test of `value` and the Wald interval, or the reason why there are none."""
    value, parameter = checked_null(fit, {name: value})[name], fit.parameter(name)
    z = float(special.ndtri((1 + checked_level(level)) / 2))
    if reason := _obstacle(fit, fit.free, "The estimate"):
        return reason
    error = _standard_error(fit, parameter)
    if not error > 0:
        return "The log-likelihood has no rounded top at the estimate, so no parabola describes it."
    scale = "linear" if scale == "linear" else parameter.scale
    with np.errstate(all="ignore"):
        centre, stretch = _stretch(parameter, fit.estimate[name], scale)
        distance = float(centre - _stretch(parameter, value, scale)[0])
    if math.isinf(distance):
        return f"On the {scale} scale the null value is infinitely far away."
    error *= float(stretch)
    ends = np.array([centre - z * error, centre + z * error])
    low, high = (ends if scale == "linear" else parameter.bound(ends)).tolist()
    statistic = (distance / error) * (distance / error)
    return Wald(statistic, float(chi2_tail(statistic, 1)), error, low, high, scale)


def score(fit: Fit, name: str, value: float) -> Score | str:
    """The score test of `value`, or the reason why there is none."""
    null_fit = held(fit, checked_null(fit, {name: value}))
    if reason := _obstacle(null_fit, fit.free, "The null"):
        return reason
    slopes, spread = scores(fit.model, fit.data, fit.summary, null_fit.estimate, [name], fit.fixed)
    slope, variance = float(slopes[0]), float(spread[0, 0])
    statistic = slope * variance * slope
    if not (math.isfinite(statistic) and variance > 0):
        return "The information at the null is not positive, or too near singular to invert."
    return Score(statistic, float(chi2_tail(statistic, 1)), slope, 1 / variance)


def _regular(model: Model, fits: Fits, fixed: Theta) -> Any:
    regular = (fits.status == Status.CONVERGED) & np.isfinite(fits.log_likelihood)
    for parameter in free_parameters(model, fixed):
        value = fits.estimate[parameter.name]
        regular = regular & (value > parameter.low) & (value < parameter.high)
        regular = regular & (not parameter.irregular)
    return regular


def _only(regular: Any, estimate: Theta) -> Theta:
    """NaN for the other rows. On the edge of a range, the search for a step would be long."""
    return {name: np.where(regular, values, np.nan) for name, values in estimate.items()}


def wald_batch(
    model: Model,
    data: Array,
    fits: Fits,
    null: Theta,
    fixed: Theta = NOTHING,
    *,
    summary: Array | None = None,
) -> Array:
    """Wald statistics from the free fits; NaN where there is none."""
    regular = _regular(model, fits, fixed)
    if not regular.any():
        return np.full(regular.shape, np.nan)
    summary = model.summarise(data) if summary is None else summary
    names = [parameter.name for parameter in free_parameters(model, fixed)]
    at = [names.index(name) for name in null]
    with np.errstate(all="ignore"):
        inside = _only(regular, fits.estimate)
        block = derivatives(model, summary, inside, names).covariance[..., at, :][..., at]
        gaps = [fits.estimate[name] - value for name, value in null.items()]
        gap = np.stack(np.broadcast_arrays(*gaps), axis=-1)
        return np.where(regular, _quadratic(gap, positive_inverse(block)), np.nan)


def score_batch(
    model: Model,
    data: Array,
    null_fits: Fits,
    null: Theta,
    fixed: Theta = NOTHING,
    *,
    summary: Array | None = None,
) -> Array:
    """Score statistics from the null fits; NaN where there is none."""
    regular = _regular(model, null_fits, fixed)
    if not regular.any():
        return np.full(regular.shape, np.nan)
    summary = model.summarise(data) if summary is None else summary
    inside = _only(regular, null_fits.estimate)
    slopes, spread = scores(model, data, summary, inside, list(null), fixed)
    return np.where(regular, _quadratic(slopes, spread), np.nan)


def _quadratic(vector: Array, matrix: Array) -> Array:
    return np.einsum("...i,...ij,...j->...", vector, matrix, vector)
