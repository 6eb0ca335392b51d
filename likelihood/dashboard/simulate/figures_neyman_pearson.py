"""Two point hypotheses, a critical value to drag, and the power curves of rival statistics."""

import math
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Handle,
    Lookup,
    Number,
    Panel,
    Readout,
    Style,
    Text,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.simulate import bins, wording
from likelihood.inference.simulation.neyman_pearson import Duel, Statistic, power_curve
from likelihood.lazy import lazy

NAMES: dict[Statistic, str] = {
    "ratio": "Likelihood ratio",
    "two_sided": "Two-sided test",
    "vote": "Vote",
    "first": "First value alone",
}
TERMS = {
    NAMES["ratio"]: "The likelihood of the alternative over that of the null.",
    NAMES["two_sided"]: "The usual LR test, which is not told where the alternative lies.",
    NAMES["vote"]: "How many observations are each more likely under the alternative.",
    NAMES["first"]: "The likelihood ratio of one observation, the rest thrown away.",
}
_SIZES = np.linspace(0, 1, 101) ** 2
_CRITICAL = Var("critical")
_HEIGHT = 380


@dataclass(frozen=True, eq=False)
class Contest:
    duel: Duel
    symbol: str
    hypotheses: tuple[str, str]
    """In words, such as "μ = 0"."""

    @property
    def name(self) -> str:
        return wording.hat(self.symbol) if self.duel.direction else "ln(L₁/L₀)"

    @lazy
    def limits(self) -> tuple[float, float]:
        null, other = self.duel.deciding
        return bins.bulk(null, *bins.bulk(other))


def board(contest: Contest, critical: float) -> Board:
    low, high = contest.limits
    tick = 10.0 ** math.floor(math.log10((high - low) / 150))
    tick *= max(1, round((high - low) / tick / 400))
    stops = np.union1d(tick * np.arange(math.ceil(low / tick), high / tick), [critical])
    sizes, powers = contest.duel.rates(stops, contest.limits)
    size, power = (Lookup(part, (_CRITICAL, stops), how="nearest") for part in (sizes, powers))
    at, scale = int(np.searchsorted(stops, critical)), high - low
    finding = "".join(
        map(
            str,
            _words(
                contest,
                text.number(critical, 3, scale=scale),
                text.percent(sizes[at]),
                text.percent(powers[at]),
            ),
        )
    )
    live = _words(
        contest,
        Number(_CRITICAL, digits=3, scale=scale),
        Number(size, "percent", 3),
        Number(power, "percent", 3),
    )
    return Board(
        [_distributions(contest, size, power, finding), _power_curves(contest, size, power)],
        [Readout(finding, live, verdict=True)],
        {"critical": Variable(critical, "the critical value", stops=stops)},
    )


def _words(contest: Contest, critical: Text, size: Text, power: Text) -> list[Text]:
    null, other = contest.hypotheses
    side = "above" if contest.duel.sign > 0 else "below"
    return [
        f"Rejecting {null} for {other} when {contest.name} is {side} ", critical, " gives α = ",
        size, " and power ", power, ". No test with that α has more power.",
    ]  # fmt: skip


def _distributions(contest: Contest, size: Lookup, power: Lookup, finding: str) -> Panel:
    values = contest.duel.placed(contest.limits)
    edges = bins.edges(np.concatenate(values), *contest.limits)
    heights = [100 * bins.shares(side, edges) for side in values]
    top = 1.45 * max(*(float(each.max()) for each in heights), 0.1)
    looks = Style(style.VERMILION, width=2), Style(style.BLUE, width=2)
    tail = (_CRITICAL, math.inf) if contest.duel.sign > 0 else (-math.inf, _CRITICAL)
    x = np.repeat(edges, 2)
    outlines = [np.r_[0, np.repeat(each, 2), 0] for each in heights]
    traces = [build.line(x, y, look) for y, look in zip(outlines, looks, strict=True)]
    middles, aside = (edges[:-1] + edges[1:]) / 2, 0.05 * contest.duel.sign * np.ptp(edges)
    names = [
        marks.label(
            middles[each.argmax()] + way * aside, each.max() + 0.05 * top, f"if {words}", look
        )
        for each, way, words, look in zip(heights, (-1, 1), contest.hypotheses, looks, strict=True)
    ]
    low, high = min(edges[0], contest.limits[0]), max(edges[-1], contest.limits[1])
    corner = high - 0.12 * (high - low) if contest.duel.sign > 0 else low + 0.12 * (high - low)
    return Panel(
        build.figure(
            traces, build.axis(contest.name, (low, high)), build.axis("% of samples", (0, top))
        ),
        finding,
        title="Drag the critical value",
        marks=[
            marks.area(x, outlines[1], looks[1].but(fill=0.25), between=tail),
            marks.area(x, outlines[0], looks[0].but(fill=0.55), between=tail),
            *names,
            marks.label(
                corner, 0.93 * top, ["power ", Number(power, "percent", 3)], looks[1], verdict=True
            ),
            marks.label(corner, 0.85 * top, ["α ", Number(size, "percent", 3)], looks[0]),
        ],
        handles=[Handle(x="critical", label="critical value", anywhere=True)],
        width=7,
        height=_HEIGHT,
    )


def _power_curves(contest: Contest, size: Lookup, power: Lookup) -> Panel:
    traces = [
        build.line(100 * _SIZES, 100 * power_curve(pair, _SIZES), style.series(i), NAMES[key])
        for i, (key, pair) in enumerate(contest.duel.statistics.items())
    ]
    return Panel(
        build.figure(
            [build.line([0, 100], [0, 100], style.GUIDE), *traces[::-1]],
            build.axis("α (%)", (-2, 100)),
            build.axis("Power (%)", (0, 104)),
        ),
        "At every α the likelihood ratio has at least the power of each rival statistic.",
        title="Power at every α",
        marks=[marks.points(100 * size, 100 * power, style.NULL)],
        width=5,
        height=_HEIGHT,
    )


def rival_rows(contest: Contest, size: float) -> list[list[str]]:
    """Each statistic's power at one size."""
    return [
        [NAMES[key], wording.share(float(power_curve(pair, np.array([size]))[0]))]
        for key, pair in contest.duel.statistics.items()
    ]
