"""Error rates against α, and the ladders of intervals that are their other face."""

from collections.abc import Iterable, Mapping

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import Board, Panel, Readout, marks
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.simulate import wording
from likelihood.inference.simulation.empirical import Rate
from likelihood.inference.simulation.methods import Method
from likelihood.inference.simulation.traces import Ladder
from likelihood.model import Parameter
from likelihood.phrases import listed

Curves = Mapping[Method, Mapping[float, Rate]]

_SILENT = style.GUIDE.but(fill=0.5)


def rates_board(rates: Mapping[Method, Rate], curves: Curves, size: int, alpha: float) -> Board:
    heads = ["Too often", "Too rarely", "As promised"]
    finding = (
        f"A true null should be rejected {text.percent(alpha)} of the time. "
        + wording.sorted_out(rates, rates, alpha, heads)
    )
    panels = [_side_by_side(rates, size, alpha, finding), _over_sizes(curves, alpha)]
    return Board(panels, [Readout(finding, verdict=True)])


def rate_curves(curves: Curves, along: str, smooth: bool = False) -> list[build.Trace]:
    """A line for each method, with Monte Carlo error bars."""
    traces = []
    for method, curve in curves.items():
        look, rates = wording.STYLES[method], list(curve.values())
        hover = [
            f"{wording.NAMES[method]}, {along} = {text.number(place)}: "
            f"{wording.share(rate.value)} ({wording.margin(rate)})"
            for place, rate in curve.items()
        ]
        x, y = list(curve), [100 * rate.value for rate in rates]
        dots = build.points(x, y, look.but(size=6), error_y=_bars(rates, look.colour))
        trace = dots | build.line(x, y, look, wording.NAMES[method], hover=hover)
        trace["line"]["shape"] = "spline" if smooth else "linear"
        traces.append(trace | {"mode": "lines+markers"})
    return traces


def size_axis(curves: Curves) -> build.Axis:
    sizes = sorted({size for curve in curves.values() for size in curve})
    ticks = {"tickvals": sizes, "ticktext": [f"{size:,}" for size in sizes]}
    return build.axis("n", build.padded(sizes, log=True), log=True) | ticks


def _bars(rates: list[Rate], colour: str) -> dict[str, object]:
    values = 100 * np.array([rate.value for rate in rates])
    low, high = 100 * np.array([rate.bounds for rate in rates]).T
    return {
        "array": high - values,
        "arrayminus": values - low,
        "color": colour,
        "thickness": 1.5,
        "width": 3,
    }


def _title(rates: Iterable[Rate]) -> str:
    silent = any(rate.failures for rate in rates)
    return "Rejected or unanswered (%)" if silent else "True nulls rejected (%)"


def _side_by_side(rates: Mapping[Method, Rate], size: int, alpha: float, finding: str) -> Panel:
    order = list(rates)[::-1]
    right = 100 * max(1.6 * alpha, 1.25 * max(rate.bounds[1] for rate in rates.values()))
    traces, labels = [], []
    for row, method in enumerate(order):
        rate, look = rates[method], wording.STYLES[method]
        traces.append(
            build.bars(
                [100 * rate.value], [row], look.but(fill=0.45), orientation="h", width=0.6,
                hover=f"{wording.share(rate.value)} ({wording.margin(rate)})",
                error_x=_bars([rate], look.colour),
            )
        )  # fmt: skip
        if rate.failures:
            silent = 100 * rate.failures / rate.total
            label = "no answer" if silent > 0.25 * right else ""
            labels.append(marks.boxes(0, row - 0.3, silent, row + 0.3, _SILENT, label))
        place = 100 * max(rate.bounds[1], alpha) + 0.09 * right
        labels.append(marks.label(place, row, wording.share(rate.value), look, verdict=True))
    return Panel(
        build.figure(
            traces,
            build.axis(_title(rates.values()), (0, right)),
            build.named_axis([wording.NAMES[method] for method in order], range=[-0.6, len(order)]),
        ),
        finding,
        title=f"At n = {size:,}",
        marks=[marks.vline(100 * alpha, style.NULL, f"α = {text.percent(alpha)}"), *labels],
        width=5,
        height=380,
    )


def _over_sizes(curves: Curves, alpha: float) -> Panel:
    every = [rate for curve in curves.values() for rate in curve.values()]
    highest = max(rate.bounds[1] for rate in every)
    last = {method: curve[max(curve)] for method, curve in curves.items()}
    ending = listed([f"{wording.lower(m)} {wording.share(r.value)}" for m, r in last.items()])
    return Panel(
        build.figure(
            rate_curves(curves, "n"),
            size_axis(curves),
            build.axis(_title(every), (0, 100 * max(1.12 * highest, 2 * alpha))),
        ),
        f"At the largest n the error rates are: {ending}.",
        title="As n grows",
        marks=[marks.hline(100 * alpha, style.NULL, "α")],
        width=7,
        height=380,
    )


def coverage_board(
    ladders: Mapping[Method, Ladder],
    misses: Mapping[Method, Rate],
    parameter: Parameter,
    truth: float,
    limits: tuple[float, float],
    alpha: float,
    hidden: bool = False,
) -> Board:
    covered = {method: rate.opposite for method, rate in misses.items()}
    heads = ["Too rarely", "More often", "As promised"]
    finding = (
        f"Intervals should hold the true {parameter.symbol} {text.percent(1 - alpha)} of the time. "
        + wording.sorted_out(misses, covered, alpha, heads)
    )
    across = len(ladders) if len(ladders) <= 4 else 3
    panels = [
        Panel(
            _ladder(ladder, method, parameter, limits),
            f"{int(np.sum(~ladder.covers))} of these {len(ladder.covers)} {wording.lower(method)} "
            "intervals miss the true value.",
            title=wording.NAMES[method]
            + ("" if hidden else f": {wording.share(covered[method].value)} cover"),
            marks=[marks.vline(truth, style.TRUTH)],
            width=12 // across,
            height=400 if across == len(ladders) else 225,
        )
        for method, ladder in ladders.items()
    ]
    return Board(panels, [Readout(finding, verdict=True)])


def _ladder(
    ladder: Ladder, method: Method, parameter: Parameter, limits: tuple[float, float]
) -> dict[str, object]:
    left, right = build.padded(limits, by=0.03)
    # Only a Wald interval can hold values that the parameter cannot take.
    ends = (
        (left, right)
        if method == "wald"
        else (max(left, parameter.low), min(right, parameter.high))
    )
    lows, highs = np.clip(ladder.lows, *ends), np.clip(ladder.highs, *ends)
    rows, hit = ladder.rows + 1, ladder.covers[ladder.rows]
    look = wording.STYLES[method].but(dash="solid", width=2, opacity=0.7)
    missed = np.flatnonzero(~ladder.covers) + 1
    traces = [
        build.segments(lows[hit], rows[hit], highs[hit], rows[hit], look),
        build.segments(lows[~hit], rows[~hit], highs[~hit], rows[~hit], style.TRUTH.but(width=3)),
        build.points(
            np.full(len(missed), left - 0.03 * (right - left)),
            missed,
            style.TRUTH.but(symbol="x", size=7),
            hover=[f"Sample {row} misses" for row in missed],
        ),
    ]
    x = build.axis(parameter.symbol, (left - 0.06 * (right - left), right), showgrid=False)
    y = build.axis("", (len(ladder.covers) + 1.5, -0.5), visible=False)
    return build.figure(traces, x, y)


def rate_rows(rates: Mapping[Method, Rate]) -> list[list[str | int]]:
    return [
        [wording.NAMES[method], wording.share(rate.value), wording.margin(rate), rate.failures]
        for method, rate in rates.items()
    ]
