"""Power as it is and at equal true size, over the true value and over n."""

import math
from collections.abc import Mapping

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Choice,
    Handle,
    Lookup,
    Mark,
    Number,
    Panel,
    Readout,
    Text,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.chart.values import Live
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.simulate import wording
from likelihood.dashboard.simulate.figures_rates import rate_curves, size_axis
from likelihood.dashboard.simulate.settings import TARGETS
from likelihood.inference.simulation.empirical import Rate
from likelihood.inference.simulation.methods import Method
from likelihood.inference.simulation.power import Curves, needed, projected

_TITLES = ("As the tests are", "Cut-offs moved to a true {} error rate")
_TARGETS = np.round(np.arange(TARGETS[0], TARGETS[1] + 0.005, 0.01), 2)


def lead(curves: Curves) -> Method:
    """The method that the sentence is about."""
    return "profile" if "profile" in curves.as_is else next(iter(curves.as_is))


def value_board(
    curves: Curves, here: Curves, symbol: str, null: float, truth: float, alpha: float
) -> Board:
    """`here` is a longer run at the true value alone."""
    place, method = Var("truth"), lead(curves)
    values = np.array(list(curves.as_is[method]))
    log = math.isinf(null)
    x = build.axis(f"True {symbol}", build.padded(values, by=0.02, log=log), log=log)

    def follow(curve: Mapping[float, Rate], rest: Rate) -> Live:
        heights = [rate.value for rate in curve.values()]
        return Lookup(heights, (place, values), how="cubic", rest=rest.value).at_most(1.0)

    as_is = {m: follow(curve, here.as_is[m][truth]) for m, curve in curves.as_is.items()}
    equal = {m: follow(curve, here.equal_size[m][truth]) for m, curve in curves.equal_size.items()}
    scale = 10 * float(np.ptp(values))
    exact = (
        {m: wording.share(curve[truth].value) for m, curve in part.items()}
        for part in (here.as_is, here.equal_size)
    )
    moving = ({m: Number(v, "percent", 2) for m, v in part.items()} for part in (as_is, equal))
    missed = wording.share(here.as_is[method][truth].opposite.value)
    words = _power_words(symbol, method, alpha, text.number(truth, scale=scale), missed, *exact)
    said = "".join(map(str, words))
    if truth == null:
        said = (
            f"The true {symbol} is the null value, so every rejection is a Type I error and there "
            "is nothing to miss. Move the truth to see power."
        )
    low, high = values[0], values[-1]
    edges = [low + 1e-9 * (high - low), high - 1e-9 * (high - low)]
    names = ["← truth" if truth < low else "truth", "truth", "truth →" if truth > high else "truth"]
    now = Number(place, scale=scale), Number(1 - as_is[method], "percent", 2)
    live = _power_words(symbol, method, alpha, *now, *moving)
    panels = [
        Panel(
            build.figure(
                rate_curves(part, symbol, smooth=True), x, build.axis("Power (%)", (0, 104))
            ),
            said,
            title=title.format(text.percent(alpha)),
            marks=[
                marks.hline(100 * alpha, style.THRESHOLD, "α"),
                *([] if log else [marks.vline(null, style.NULL, "null")]),
                *(marks.points(place, 100 * dot, wording.STYLES[m]) for m, dot in dots.items()),
            ],
            handles=[Handle(x="truth", style=style.TRUTH, label=Choice(place, edges, names))],
            width=6,
            height=345,
        )
        for title, part, dots in zip(
            _TITLES, (curves.as_is, curves.equal_size), (as_is, equal), strict=True
        )
    ]
    shown = Variable(float(np.clip(truth, low, high)), f"the true value of {symbol}", low, high)
    return Board(panels, [Readout(said, live, verdict=True)], {"truth": shown})


def _power_words(
    symbol: str,
    method: Method,
    alpha: float,
    truth: Text,
    missed: Text,
    *powers: Mapping[Method, Text],
) -> list[Text]:
    """`powers` are those of the tests as they are, and at equal size."""
    as_is, equal = (
        [part for m, power in each.items() for part in (", ", f"{wording.lower(m)} ", power)][1:]
        for each in powers
    )
    return [
        f"If {symbol} is really ", truth, f", the {wording.lower(method)} test misses it ", missed,
        " of the time (a Type II error). Power: ", *as_is,
        f". Held to a true {text.percent(alpha)} error rate: ", *equal, ".",
    ]  # fmt: skip


def size_board(curves: Curves, truth: str, target: float, alpha: float) -> Board:
    """`truth` is in words, such as "μ = 1"."""
    goal, method = Var("target"), lead(curves)
    targets = np.union1d(_TARGETS, [target])
    findings = [_size_words(curves, truth, float(each), alpha) for each in targets]
    finding = findings[int(np.searchsorted(targets, target))]

    def crossing(curve: Mapping[float, Rate]) -> list[Mark]:
        sizes = np.nan_to_num([needed(curve, each) for each in targets], posinf=math.nan)
        size = Lookup(sizes, (goal, 100 * targets), how="nearest")
        return [
            marks.segments(size, 0.0, size, goal, style.GUIDE.but(width=2), ["n ≈ ", Number(size)])
        ]

    panels = [
        Panel(
            build.figure(
                rate_curves(part, "n"), size_axis(part), build.axis("Power (%)", (0, 104))
            ),
            finding,
            title=title.format(text.percent(alpha)),
            marks=crossing(part[method]),
            handles=[Handle(y="target", label=["wanted: ", Number(goal), "%"])],
            width=6,
            height=345,
        )
        for title, part in zip(_TITLES, (curves.as_is, curves.equal_size), strict=True)
    ]
    return Board(
        panels,
        [Readout(finding, Choice(goal, list(100 * targets[1:] - 1e-6), findings), verdict=True)],
        {"target": Variable(100 * target, "the power wanted, in percent", stops=100 * targets)},
    )


def _size_words(curves: Curves, truth: str, target: float, alpha: float) -> str:
    method = lead(curves)
    curve = curves.equal_size[method]
    test = f"the {wording.lower(method)} test, held to a true error rate of {text.percent(alpha)},"
    size, wanted = needed(curve, target), text.percent(target)
    if size < math.inf:
        amount = f"no more than n = {size:,.0f}" if size == min(curve) else f"about n = {size:,.0f}"
        return f"If {truth}, {test} needs {amount} for {wanted} power."
    said = f"If {truth}, {test} has not reached {wanted} power by n = {max(curve):,}."
    size = projected(curve, target, alpha)
    if size == math.inf:
        return f"{said} The truth is too close to the null."
    return f"{said} The trend points to about {size:,.0f}."


def size_words(curve: Mapping[float, Rate], target: float) -> str:
    """For a table."""
    size = needed(curve, target)
    if size == math.inf:
        return f"over {max(curve):,}"
    return f"{size:,.0f} or fewer" if size == min(curve) else f"{size:,.0f}"
