"""The curves of a one-parameter null, tabulated. None of this depends on the null's value."""

import math
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.null_test.methods import Method
from likelihood.dashboard.null_test.stops import null_stops
from likelihood.dashboard.null_test.verdict import logged
from likelihood.inference.landscape import affordable
from likelihood.inference.profile import grid, profile
from likelihood.inference.references import critical_value, reference_law
from likelihood.inference.window import Window
from likelihood.model import Array, Law, Theta


@dataclass(frozen=True, eq=False)
class Curve:
    x: Array
    fall: Array
    """How far ℓ is below the curve's own maximum."""
    stops: Array
    fall_at_stops: Array


@dataclass(frozen=True, eq=False)
class Bars:
    """An interval for each of several drops: a row for each, a column for each piece, else NaN."""

    low: Array
    high: Array
    crossings: Array
    """The ends at which the curve really meets the cut-off."""


def depth(analysis: Analysis, lead: Method) -> float:
    """How far down the chart goes: in few steps, so that the axis seldom moves."""
    usual = max(4, math.ceil(1.6 * analysis.drop))
    fall = lead.test.statistic / 2
    return next((d for d in (usual, 2 * usual, 4 * usual) if fall < 0.95 * d), usual)


def window(analysis: Analysis, methods: list[Method]) -> Window:
    """The profile's range, grown to hold the other intervals and the null if they are near."""
    parameter = analysis.tested[0]
    core = analysis.span(parameter.name, max(3.5, math.ceil(1.3 * analysis.drop)))
    found = [i for m in methods for i in (m.interval, m.exact_interval) if i]
    values = [end for i in found for end in (i.low, i.high) if math.isfinite(end)]
    return Window(parameter, core, core).taking_in([*values, analysis.null[parameter.name]])


def curve(analysis: Analysis, method: Method, within: Window) -> Curve:
    fit, name = method.fit, within.parameter.name

    def tabulate() -> Curve:
        budget = min(max(affordable(analysis.fit, 1, 8.0), 40), 240)
        stops = null_stops(within, budget)
        # Points on both sides of the peak, ever closer: for a narrow curve, a kink or a jump.
        peak, width = fit.estimate[name], within.width
        offsets = np.append(width * np.geomspace(1e-3, 0.2, budget // 12), 1e-9 * width)
        close = np.r_[peak - offsets, peak + offsets] if math.isfinite(peak) else []
        x = np.unique(np.r_[stops, grid(fit, name, *within.limits, budget // 4), close])
        x = x[(x >= within.limits[0]) & (x <= within.limits[1])]
        fall = np.maximum(fit.log_likelihood - profile(fit, name, x), 0)
        return Curve(x, fall, stops, fall[np.searchsorted(x, stops)])

    return analysis.remember(tabulate, "curve", name, dict(fit.fixed), within.limits)


def bars(table: Curve, drops: Array, limits: tuple[float, ...]) -> Bars:
    """Read off the table. An end beyond it is infinite, unless it is one of `limits`."""
    x, root, level = table.x, np.sqrt(table.fall), np.sqrt(drops)[:, None]
    inside = np.pad(root <= level, ((0, 0), (1, 1)))
    row, after = np.nonzero(inside[:, 1:] != inside[:, :-1])
    left, right = np.maximum(after - 1, 0), np.minimum(after, len(x) - 1)
    with np.errstate(all="ignore"):
        share = (level[row, 0] - root[left]) / (root[right] - root[left])
    met = np.isfinite(root[left]) & np.isfinite(root[right]) & (left != right)
    inner = np.where(inside[row, after], x[left], x[right])
    place = np.where(met, x[left] + np.where(met, share, 0) * (x[right] - x[left]), inner)
    beyond = (left == right) & ~np.isin(place, limits)
    place = np.where(beyond, np.where(after == 0, -np.inf, np.inf), place)
    column = np.arange(len(row)) - np.searchsorted(row, row)
    ends, crossings = np.full((2, len(drops), max(column.max(initial=0) + 1, 2)), np.nan)
    ends[row, column], crossings[row, column] = place, np.where(met, place, np.nan)
    return Bars(ends[:, ::2], ends[:, 1::2], crossings)


def exact_drops(law: Law, alphas: Array) -> Array:
    """The drop at which the exact test has each size, nearly enough to draw."""
    roots = np.linspace(0, math.sqrt(critical_value(law, float(alphas.min()))), 60)
    return np.interp(-np.log(alphas), -logged(law.tail(roots**2)), roots) ** 2 / 2


def inner_law(method: Method, within: Window) -> Law | None:
    """The law at null values inside the range."""
    if method.id == "plug_in":
        return method.test.law
    null = {within.parameter.name: sum(within.core) / 2}
    return reference_law(method.fit.model, null, method.fit.fixed)[0]


def log_p_at_stops(analysis: Analysis, method: Method, table: Curve, name: str) -> Array:
    """For a law that changes with the null value, as that of a count does."""
    fit = method.fit

    def tabulate() -> Array:
        laws = (reference_law(fit.model, {name: at}, fit.fixed)[0] for at in table.stops.tolist())
        pairs = zip(laws, table.fall_at_stops.tolist(), strict=True)
        return logged(np.array([law.tail(2 * fall) if law else np.nan for law, fall in pairs]))

    return analysis.remember(tabulate, "p at stops", name, dict(fit.fixed), table.stops)


def null_fits(analysis: Analysis, method: Method, within: Window) -> tuple[Array, Theta]:
    """The best fit at a few null values, for the density that follows the null."""
    name, values = within.parameter.name, within.grid(17)
    return values, analysis.remember(
        lambda: dict(method.fit.refit({name: values}).estimate),
        *("null fits", name, dict(method.fit.fixed), within.limits),
    )
