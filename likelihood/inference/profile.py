"""The log-likelihood as a curve over one parameter."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.fit import Fit, Status, checked, fit_summary, maxima
from likelihood.inference.intervals import interval_to, plug_in_width
from likelihood.model import Array, Parameter, Theta
from likelihood.numerics.crossings import ROUGH

MAX_GRID = 1_000_000
_LESSER_DROPS = (3.0, 2.1)


def profile(fit: Fit, name: str, grid: Any) -> Array:
    """ℓ at each value of `name`, with the other parameters at their best for that value.

    It is −inf outside the parameter's range, and NaN where no maximum could be found.
    """
    return _curve(fit, name, grid, {})


def plug_in(fit: Fit, name: str, grid: Any) -> Array:
    """ℓ at each value of `name`, with the other parameters held at their estimates."""
    return _curve(fit, name, grid, fit.estimate)


def _curve(fit: Fit, name: str, grid: Any, others: Theta) -> Array:
    parameter = fit.parameter(name)
    try:
        values = np.asarray(grid, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"The values of {name} must be numbers.") from None
    if np.isnan(values).any():
        raise InputError(f"The values of {name} include NaN, which is not a number.")
    if values.size > MAX_GRID:
        raise InputError(f"A curve can have at most {MAX_GRID:,} points.")
    inside = allowed(parameter, values)
    heights = np.full(values.shape, np.nan if fit.status == Status.FAILED else -np.inf)
    if inside.any() and fit.status != Status.FAILED:
        heights[inside] = maxima(fit, {**others, name: values[inside]})
    return heights


def allowed(parameter: Parameter, values: Array) -> Any:
    """`Parameter.allows` for an array."""
    inside = (values > parameter.low) & (values < parameter.high)
    for end in parameter.boundaries:
        inside = inside | (values == end)
    return inside


def held(fit: Fit, values: Mapping[str, float]) -> Fit:
    """The fit with more parameters fixed. Assumed and plug-in curves are the profiles of one."""
    # An estimate may be held even where it is only a limit, such as an infinite ratio.
    own = {name: value for name, value in values.items() if value == fit.estimate.get(name)}
    others = checked(fit.model, {name: values[name] for name in values if name not in own})
    return fit_summary(fit.model, fit.data, fit.summary, {**fit.fixed, **own, **others}, fit.near)


def span(fit: Fit, name: str, drop: float) -> tuple[float, float]:
    """A finite range that shows the profile down to `drop`, or as far as is useful."""
    parameter, estimate = fit.parameter(name), fit.estimate[name]
    found = interval_to(fit, parameter, drop, ROUGH)
    ends, cut = [found.low, found.high], Status.BOUNDARY in (found.low_status, found.high_status)

    def usable(value: float) -> bool:
        return math.isfinite(value) and parameter.allows(value)

    # A profile that levels off reaches a large drop far away or never: a lesser one is shown.
    for lesser in _LESSER_DROPS if math.isfinite(estimate) else ():
        reaches = [abs(end - estimate) if math.isfinite(end) else math.inf for end in ends]
        limit = math.inf if cut else 30 * min(reaches)
        far = [side for side in (0, 1) if not reaches[side] < limit]
        if far and lesser < drop:
            found = interval_to(fit, parameter, lesser, ROUGH)
            for side in far:
                ends[side] = (found.low, found.high)[side]

    inner = [end for piece in found.pieces for end in piece][1:-1]
    known = [value for value in (*ends, *inner, estimate) if usable(value)]
    known = known or [float(parameter.bound(0.0))]
    low, high = min(known), max(known)
    if high > low:
        reach = (1 if inner else 3) * (high - low)
    elif parameter.scale == "linear" and math.isfinite(fit.log_likelihood + estimate):
        reach = 10 * plug_in_width(fit, name)
    else:
        reach = 10 * (abs(high) or 1.0)
    if not usable(ends[1]):
        high = min(high + reach, high + 0.999 * (parameter.high - high))
    if not usable(ends[0]):
        low = max(low - reach, low - 0.999 * (low - parameter.low))
    elif found.low_status == Status.BOUNDARY and low > parameter.low:
        low = max(low - 0.1 * (high - low), (low + parameter.low) / 2)
    return low, high


def grid(fit: Fit, name: str, low: float, high: float, points: int = 200) -> Array:
    """About `points` rising values to draw a curve at, with its peaks and kinks among them."""
    parameter = fit.model.parameter(name)
    values = np.linspace(low, high, points)
    if parameter.scale == "log" and low > 0 and high > 30 * low:
        values = np.append(
            np.linspace(low, high, points // 2), np.geomspace(low, high, points // 2)
        )
    marks = fit.model.landmarks(name, fit.data, fit.fixed)
    marks = marks[(marks > low) & (marks < high)]
    values = np.concatenate([values, marks[:: 1 + len(marks) // points], [fit.estimate[name]]])
    return np.unique(values[allowed(parameter, values) & (values >= low) & (values <= high)])
