"""What is worth saying about an awkward fit."""

import math

import numpy as np

from likelihood.inference.fit import Fit, Status
from likelihood.inference.intervals import Interval
from likelihood.inference.profile import profile
from likelihood.model import Parameter


def remarks(fit: Fit, interval: Interval) -> list[str]:
    """Plain sentences on whatever makes this fit, or this interval from it, unusual."""
    if fit.status == Status.FAILED:
        return ["No maximum could be found, so there is no estimate and no interval."]
    parameter = fit.model.parameter(interval.name)
    symbol, said = parameter.symbol, []
    for other in fit.free:
        value = fit.estimate[other.name]
        if math.isinf(value):
            way = "grows" if value > 0 else "falls"
            said.append(
                f"The likelihood keeps rising as {other.symbol} {way}, so its estimate is infinite."
            )
        elif value in (other.low, other.high):
            said.append(
                f"The likelihood is highest at {other.symbol} = {value:g}, the edge of its range, "
                "where the curve need not be level."
            )
    if not said and fit.model.touches(fit.estimate):
        said.append(
            "The best fit is at the edge of what the model allows, such as a chance or an expected "
            "count of 0, so large-sample p-values and intervals are only rough."
        )
    if interval.pieces == ((parameter.low, parameter.high),):
        return [
            *said,
            f"The curve never falls to the cut-off: these data rule out no value of {symbol}.",
        ]
    if parameter.irregular:
        said.append(parameter.irregular)
    if len(interval.pieces) > 1:
        said.append(
            f"The curve has more than one peak above the cut-off, so the interval for {symbol} is "
            f"in {len(interval.pieces)} pieces: the values between them fit too poorly."
        )
    elif not parameter.irregular and _peaks(fit, interval.name) > 1:
        said.append(f"The curve over {symbol} has more than one peak. The estimate is the highest.")
    for end, status, side, size in (
        (interval.low, interval.low_status, "lower", "small"),
        (interval.high, interval.high_status, "upper", "large"),
    ):
        if status == Status.UNBOUNDED and _still_falling(fit, parameter, end):
            said.append(
                f"The curve falls so slowly on the {side} side that it is still above the cut-off "
                f"when {symbol} is too {size} for a computer to hold, so the interval is left open."
            )
        elif status == Status.UNBOUNDED:
            said.append(
                f"The curve never falls to the cut-off on the {side} side, so the interval is open "
                f"there: these data rule out no value of {symbol} for being too {size}."
            )
        elif status == Status.FAILED:
            said.append(f"The {side} end of the interval could not be found.")
        elif status == Status.BOUNDARY and end != fit.estimate[interval.name]:
            said.append(f"The interval stops at {end:g}, the last value that {symbol} can take.")
    return said


def _still_falling(fit: Fit, parameter: Parameter, end: float) -> bool:
    """Whether a positive parameter's profile has yet to level off where floats run out."""
    if parameter.scale != "log" or parameter.low != 0:
        return False
    near, far = profile(fit, parameter.name, [1e280, 1e300] if end else [1e-280, 1e-300])
    return bool(1e-3 < near - far < math.inf)


def _peaks(fit: Fit, name: str) -> int:
    """How many peaks the profile has among the model's landmarks."""
    marks = fit.model.landmarks(name, fit.data, fit.fixed)
    if not marks.size:
        return 1
    marks = np.unique(np.append(marks, fit.estimate[name]))
    heights = profile(fit, name, np.union1d(marks, (marks[1:] + marks[:-1]) / 2))
    changes = np.diff(heights[np.isfinite(heights)])
    rising = np.concatenate([[True], changes[np.abs(changes) > 1e-6] > 0, [False]])
    return int(np.sum(rising[:-1] & ~rising[1:]))
