"""Slices over one parameter at a few values of another, each with its maximum marked."""

import math

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Panel
from likelihood.dashboard.figures import build, style
from likelihood.errors import InputError
from likelihood.inference.fit import Fit, checked
from likelihood.inference.landscape import affordable
from likelihood.inference.profile import held, profile
from likelihood.inference.window import Window
from likelihood.model import Parameter

_LOOKS = [style.series(index).but(width=2) for index in (3, 4, 5, 6, 1, 2)]
"""Colours that the three methods do not use come first."""


def wanted(analysis: Analysis) -> bool:
    """Whether the null is about a parameter that is usually the nuisance, as σ is."""
    return analysis.fit.k == 2 and analysis.tested == analysis.fit.free[1:]


def roles(analysis: Analysis) -> tuple[Parameter, Parameter]:
    """The parameter along the axis, and the one that tells the slices apart."""
    tested, other = analysis.tested[0], analysis.nuisance[-1]
    return (tested, other) if wanted(analysis) else (other, tested)


def values(analysis: Analysis) -> list[float]:
    """The user's values, or three round ones about a standard error apart, up to the estimate."""
    parameter = roles(analysis)[1]
    if chosen := [value for value in analysis.state.test.traces if parameter.allows(value)]:
        return chosen
    low, high = analysis.span(parameter.name, 0.5)
    places = -math.floor(math.log10((high - low) / 2))
    step = min((m * 10.0**-places for m in (1, 2, 5, 10)), key=lambda s: abs(2 * s - high + low))
    top = round(min(analysis.fit.estimate[parameter.name], high) / step)
    near = [round((top + steps) * step, places) for steps in (0, -1, -2, 1, 2, 3)]
    return sorted([v for v in near if parameter.low < v < parameter.high][:3])


def moved(analysis: Analysis, index: int, value: float) -> list[float]:
    """The values with one of them changed, or an `InputError` if no slice can be there."""
    try:
        checked(analysis.model, {roles(analysis)[1].name: value})
    except InputError as error:
        raise InputError(f"Slice {index + 1} was not moved: {error}") from error
    return [value if i == index else old for i, old in enumerate(values(analysis))]


def panel(analysis: Analysis, width: int = 12, height: int = 320) -> Panel:
    over, apart = roles(analysis)
    at = values(analysis)
    return analysis.remember(
        lambda: _panel(analysis.fit, over, analysis.span(over.name), apart, at, width, height),
        *("traces", over.name, apart.name, at, width, height),
    )


def _panel(
    fit: Fit,
    over: Parameter,
    core: tuple[float, float],
    apart: Parameter,
    at: list[float],
    width: int,
    height: int,
) -> Panel:
    slices = {value: held(fit, {apart.name: value}) for value in at}
    peaks = [found.estimate[over.name] for found in slices.values()]
    window = Window(over, core, core).taking_in(peaks)
    x = window.grid(min(max(affordable(fit, 2, 2.0), 20), 90))
    drawn, said = [], []
    for look, (value, found) in zip(_LOOKS, slices.items(), strict=False):
        name, peak = f"{apart.symbol} = {text.given(value)}", found.estimate[over.name]
        best = text.number(peak, scale=window.width)
        along = np.union1d(x, [peak] if peak in window else [])
        label = f"{name}: best {best}"
        heights = profile(found, over.name, along)
        drawn.append(build.line(along, heights, look, "" if peak in window else label))
        if peak in window:
            drawn.append(build.points(peak, found.log_likelihood, look, label))
        said.append(f"{best} at {name}")
    tops = [f.log_likelihood for f in (fit, *slices.values()) if math.isfinite(f.log_likelihood)]
    low, high = min(tops) - 2.5, max(tops)
    return Panel(
        build.figure(
            drawn,
            build.axis(over.symbol, window.limits, log=window.log),
            build.axis("log-likelihood ℓ", (low, high + 0.2 * (high - low))),
        ),
        f"The best {over.symbol} is {', '.join(said)}.",
        title=f"The best {over.symbol} at each {apart.symbol}",
        width=width,
        height=height,
    )
