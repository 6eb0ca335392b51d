"""Likelihood intervals: where a profile stays within a given drop of its maximum."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from likelihood.errors import InputError
from likelihood.inference.fit import Fit, Status, maxima
from likelihood.inference.references import critical_value
from likelihood.model import Array, Parameter
from likelihood.numerics.crossings import EXACT, Crossing, Point, Precision, Search

_LADDER = (0.3, 0.6, 0.85, 1.15, 1.6, 2.4, 4.0, 8.0)
"""The first values tried, in guessed half-widths of the interval."""
_SWEEP = 81
_LIMITS = {"log": (-690.0, 690.0), "logit": (-690.0, 36.0)}

_Pieces = list[tuple[Crossing | None, Crossing | None]]


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    pieces: tuple[tuple[float, float], ...]
    drop: float
    low_status: Status = Status.CONVERGED
    """BOUNDARY where the range or the support cuts the interval off, UNBOUNDED where it is open."""
    high_status: Status = Status.CONVERGED
    name: str = ""
    """The parameter's."""

    def __contains__(self, value: float) -> bool:
        return any(low <= value <= high for low, high in self.pieces)


def checked_level(level: Any) -> float:
    if not (isinstance(level, int | float | np.number) and 0 < level < 1):
        raise InputError(f"The level must lie between 0 and 1, such as 0.95, but it is {level!r}.")
    return float(level)


def drop_for(level: float, df: int = 1) -> float:
    """How far ℓ falls to the edge of a region of this confidence: 1.92 for 95% and 1 df."""
    return float(special.gammaincinv(df / 2, checked_level(level)))


def interval(fit: Fit, name: str, level: float = 0.95, *, drop: float | None = None) -> Interval:
    """The values of `name` whose profile is within `drop`, or the drop for `level`, of the top."""
    parameter = fit.parameter(name)
    if drop is None:
        drop = drop_for(level, parameter.df)
    elif not (isinstance(drop, int | float | np.number) and 0 < drop < math.inf):
        raise InputError(f"The drop must be a number above 0, such as 1.92, but it is {drop!r}.")
    return interval_to(fit, parameter, float(drop), EXACT)


def interval_to(fit: Fit, parameter: Parameter, drop: float, precision: Precision) -> Interval:
    name = parameter.name
    if not math.isfinite(fit.log_likelihood):
        return Interval(math.nan, math.nan, (), drop, Status.FAILED, Status.FAILED, name)
    with np.errstate(all="ignore"):
        found = _search(fit, parameter, drop, precision)
    lows = [_end(parameter, low, parameter.low) for low, _ in found]
    highs = [_end(parameter, high, parameter.high) for _, high in found]
    pieces = tuple((low[0], high[0]) for low, high in zip(lows, highs, strict=True))
    return Interval(lows[0][0], highs[-1][0], pieces, drop, lows[0][1], highs[-1][1], name)


def exact_interval(fit: Fit, name: str, level: float = 0.95) -> Interval | None:
    """The interval that covers exactly as often as it claims, where the model has one."""
    fit.parameter(name)
    alpha = 1 - checked_level(level)
    if fit.status != Status.CONVERGED:
        return None
    law = fit.model.law({name: fit.estimate[name]}, fit.fixed)
    if law is None or not law.pivotal:
        return None
    return interval(fit, name, drop=critical_value(law, alpha) / 2)


def _end(parameter: Parameter, crossing: Crossing | None, limit: float) -> tuple[float, Status]:
    if crossing is None:
        closed = math.isfinite(limit) and limit in parameter.boundaries
        return float(limit), Status.BOUNDARY if closed else Status.UNBOUNDED
    if math.isnan(crossing.value):
        return math.nan, Status.FAILED
    return crossing.value, Status.BOUNDARY if crossing.jump else Status.CONVERGED


def _search(fit: Fit, parameter: Parameter, drop: float, precision: Precision) -> _Pieces:
    name, level = parameter.name, math.sqrt(2 * drop)
    low, span, scale = parameter.low, parameter.high - parameter.low, parameter.scale

    def bound(place: float) -> float:
        # `Parameter.bound` for one float: NumPy's overhead would be half of an interval's time.
        if scale == "linear":
            return place
        place = min(max(place, -700.0), 700.0)
        return low + (math.exp(place) if scale == "log" else span / (1 + math.exp(-place)))

    def depths(values: list[float]) -> "zip[tuple[float, float]]":
        at = np.array(values)
        return zip(parameter.unbound(at).tolist(), _depths(fit, name, at), strict=True)

    estimate = fit.estimate[name]
    top = Point(estimate, float(parameter.unbound(np.float64(estimate))), 0.0)
    if math.isfinite(top.place):
        centre = top.place
        unit = plug_in_width(fit, name) if scale == "linear" else fit.model.size**-0.5
        step = level * unit
    else:
        centre, step = 0.0, 3.0
    values = [bound(centre + side * step * rung) for rung in _LADDER for side in (-1, 1)]
    if marks := _scan(fit, parameter):
        # Between the ladder and the sweep's next value may lie the whole dip between two peaks.
        gap = (max(marks) - min(marks)) / _SWEEP if scale == "linear" else 0.0
        reaches = [reach for power in range(2, 16) if (reach := step * 8.0**power) < gap]
        values += marks + [centre + side * reach for reach in reaches for side in (-1, 1)]
    values = [value for value in (*values, *parameter.boundaries) if parameter.allows(value)]
    # With a spread free, ℓ may fall only as the log of the distance.
    far = min(max(1e15, math.exp(min(drop, 700))) * step + 1e6 * abs(centre), 1e305)
    limits = _LIMITS.get(scale, (centre - far, centre + far))
    if scale != "linear" and low != 0:
        limits = (math.log(abs(low)) - 35, limits[1])
    noise = 1e-13 * (abs(fit.log_likelihood) + 10)
    search = Search(depths, bound, level, centre, step, limits, noise, precision)
    pieces = search.run(top, values)
    if scale == "linear" and precision == EXACT and 0 < abs(estimate) < math.inf:
        return _by_ratio(fit, name, search, pieces, noise)
    return pieces


def _depths(fit: Fit, name: str, values: Array) -> list[float]:
    fall = np.maximum(fit.log_likelihood - maxima(fit, {name: values}), 0)
    return np.sqrt(2 * fall).tolist()


def _by_ratio(fit: Fit, name: str, search: Search, pieces: _Pieces, noise: float) -> _Pieces:
    """Find again, on a log scale, any end that lies many powers of ten from the estimate.

    The a of a exp(b x) over years has such ends, which even steps neither resolve nor reach.
    """
    estimate = fit.estimate[name]
    sign = 1 if estimate > 0 else -1
    ends = [end for piece in pieces for end in piece][::sign]
    small = ends[0] is not None and abs(ends[0].value) < 1e-5 * abs(estimate)
    large = ends[-1] is None and search.ran_out(sign)
    if not (small or large):
        return pieces

    def bound(place: float) -> float:
        return sign * math.exp(min(max(sign * place, -690.0), 690.0))

    def depths(values: list[float]) -> "zip[tuple[float, float]]":
        at = np.array(values)
        return zip((sign * np.log(sign * at)).tolist(), _depths(fit, name, at), strict=True)

    centre, step = sign * math.log(abs(estimate)), 10.0
    values = [bound(centre + side * step * rung) for rung in _LADDER for side in (-1, 1)]
    again = Search(depths, bound, search.level, centre, step, _LIMITS["log"], noise)
    found = again.run(Point(estimate, centre, 0.0), values)
    sharp = [end for piece in found for end in piece][::sign]
    ends[0] = (small and sharp[0]) or ends[0]
    ends[-1] = sharp[-1] if large else ends[-1]
    ends = ends[::sign]
    return list(zip(ends[::2], ends[1::2], strict=True))


def _scan(fit: Fit, parameter: Parameter) -> list[float]:
    """The model's landmarks, and where they mean several peaks, an even sweep across them."""
    marks = fit.model.landmarks(parameter.name, fit.data, fit.fixed).tolist()
    if not marks or parameter.irregular:
        return marks
    ends = [end for end in (*marks, *parameter.boundaries) if math.isfinite(end)]
    return marks + np.linspace(min(ends), max(ends), _SWEEP).tolist()


def several_peaks(fit: Fit) -> bool:
    """Whether some parameter needs a global search once the others are held."""
    for p in fit.free:
        others = {name: value for name, value in fit.estimate.items() if name != p.name}
        if not p.irregular and len(fit.model.landmarks(p.name, fit.data, others)):
            return True
    return False


def plug_in_width(fit: Fit, name: str) -> float:
    """Roughly how far `name` can move, the others held, before ℓ falls by a half."""
    estimate = fit.estimate[name]
    size = abs(estimate) or 1.0
    for _ in range(50):
        steps = size * 8.0 ** np.arange(-5, 3)
        heights = maxima(fit, {**fit.estimate, name: estimate + steps})
        falls = (fit.log_likelihood - heights).tolist()
        first = next((i for i, fall in enumerate(falls) if not fall < 0.1), None)
        if first is None:
            size *= 8.0**7
        elif first == 0 and steps[0] <= math.ulp(estimate):
            break
        elif first == 0:
            size /= 8.0**7
        elif falls[first] < 50:
            return float(steps[first]) / math.sqrt(2 * falls[first])
        else:
            return float(steps[first]) / 8
    return abs(estimate) or 1.0
