"""The ranking: fit and penalty drawn apart, beside the fits themselves or the Ockham hill."""

import math
from typing import Any

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import (
    Board,
    Choice,
    Lookup,
    Mark,
    Panel,
    Readout,
    Scrubber,
    Style,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.compare import figures
from likelihood.dashboard.compare.figures import look, quoted, share, short
from likelihood.dashboard.compare.scoring import NAMES, Scored
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.figures.data import DataPicture, Fitted, axes_of
from likelihood.data.dataset import Dataset
from likelihood.inference.bayes.odds import grade
from likelihood.inference.comparison.criteria import rank

MOST_AT_ONCE = 4
"""With more candidates, a slider picks the one that is drawn beside the best."""
_MISFIT = style.HISTOGRAM.but(fill=0.55)
_PENALTY = style.HISTOGRAM.but(colour=style.ORANGE, fill=0.6)
_LEGEND = {
    "orientation": "h",
    "x": 1,
    "xanchor": "right",
    "y": 1,
    "yanchor": "bottom",
    "itemclick": False,
    "itemdoubleclick": False,
}
_HEIGHT = 360
_FAR = 10
_LEADS = (
    (0, "level with"),
    (2, "but only just ahead of"),
    (_FAR, "ahead of"),
    (math.inf, "far ahead of"),
)
_IN_VIEW = 30
"""A score further than this behind the best may run off the chart."""


def board(scored: Scored, dataset: Dataset, shown: str = "") -> Board:
    """At least one candidate must have a score."""
    labels, order = scored.field.labels, scored.ranking.order
    said = [Readout(verdict(scored), verdict=True)]
    if scored.evidences:
        return Board([_hill(scored), _bars(scored)], said)
    if len(labels) <= MOST_AT_ONCE:
        return Board([_bars(scored), _all_fits(scored, dataset)], said)
    rival = labels.index(shown) if shown in labels else order[:2][-1]
    stops = np.arange(len(labels))
    names = Choice(Var("shown"), stops[1:].tolist(), [f"Draw: {short(name)}" for name in labels])
    return Board(
        [_bars(scored, marked=True), _stepped_fits(scored, dataset)],
        said,
        {"shown": Variable(rival, "the candidate that is drawn beside the best", stops=stops)},
        [Scrubber("shown", names)],
    )


def verdict(scored: Scored) -> str:
    field, ranking = scored.field, scored.ranking
    first, *others = ranking.order
    best = quoted(field.labels[first])
    if not others:
        return f"Only {best} can be ranked by {scored.name}. Give it a rival under Candidates."
    second, gap = quoted(field.labels[others[0]]), float(ranking.differences[others[0]])
    opening = "Among the others, by" if field.perfect else "By"
    weight = share(ranking.weights[first])
    if scored.evidences:
        return (
            f"{opening} the evidence, {best} is the most probable ({weight}): its Bayes factor "
            f"over {second} is {text.from_log(gap / 2, 3)}, which is {grade(gap / 2)}."
        )
    lead = next(words for most, words in _LEADS if round(gap, 2) <= most)
    return (
        f"{opening} {scored.name}, {best} comes first with {weight} of the weight, {lead} {second} "
        f"(Δ = {text.decimals(gap)})."
    )


def _bars(scored: Scored, marked: bool = False) -> Panel:
    ranking, labels = scored.ranking, scored.field.labels
    best, rows = ranking.order[0], np.arange(len(labels))
    misfit = 2 * (ranking.log_likelihoods.max() - ranking.log_likelihoods)
    total = misfit + ranking.penalties
    reach = max(1.0, total[ranking.differences <= _IN_VIEW].max())
    if (total > reach).any():
        reach = max(1.1 * reach, total[best] + _FAR)
    middle = np.minimum(misfit, reach)
    end = np.minimum(np.fmax(total, misfit), reach)
    notes = [_note(scored, index, cut=total[index] > reach) for index in range(len(labels))]
    hover = [
        f"{label}: misfit {text.decimals(lost)} + penalty {text.decimals(paid)}"
        for label, lost, paid in zip(labels, misfit, ranking.penalties, strict=True)
    ]
    keyed: dict[str, Any] = {"showlegend": True, "hover": hover, "width": 0.62}
    traces = [
        figures.lying_bars(middle, rows, _MISFIT, name="misfit (closest fit = 0)", **keyed),
        figures.lying_bars(end - middle, rows, _PENALTY, middle, name="penalty", **keyed),
        build.withheld(figures.captions(end, rows, notes)) | {"showlegend": False},
    ]
    traces[1]["marker"] |= {"pattern": {"shape": "/", "fillmode": "overlay", "solidity": 0.15}}
    score = "−2 ln Z" if scored.evidences else NAMES[scored.criterion]
    figure = build.figure(
        traces,
        build.axis(
            f"misfit + penalty ({score}, less a constant)", (0, max(1.36 * reach, 2 * total[best]))
        ),
        figures.rows_axis(labels),
        barmode="overlay",
        showlegend=True,
        legend=_LEGEND,
    )
    drawn = [marks.vline(total[best], style.THRESHOLD, verdict=True)]
    if marked:
        row, faint = Var("shown"), style.POINT.but(fill=0.08, width=0)
        drawn.append(marks.boxes(-math.inf, row - 0.5, math.inf, row + 0.5, faint))
    alt = (
        f"{labels[best]} has the shortest bar, with a misfit of {text.decimals(misfit[best])} and "
        f"a penalty of {text.decimals(ranking.penalties[best])}."
    )
    height = figures.rows_height(len(labels), _HEIGHT)
    return Panel(
        figure, alt, title="The shortest bar wins", marks=drawn, width=6, height=height, hold=False
    )


def _note(scored: Scored, index: int, cut: bool) -> str:
    """What stands at the end of a bar: its weight, or how far it would have run."""
    ranking = scored.ranking
    if math.isnan(ranking.differences[index]):
        return " no score"
    if cut:
        return f" → Δ {text.number(ranking.differences[index], 3)}"
    what = " probable" if scored.evidences else " of the weight"
    return f" {share(ranking.weights[index], '< ', '> ')}{what * (index == ranking.order[0])}"


def _picture(scored: Scored, dataset: Dataset, looks: dict[int, tuple[Style, str]]) -> DataPicture:
    """The best candidate comes first, since it sets the scale."""
    fits, best = scored.field.fits, scored.ranking.order[0]
    order = sorted(looks, key=lambda index: index != best)
    fitted = [Fitted(fits[i].estimate, *looks[i], model=fits[i].model) for i in order]
    return DataPicture(figures.observed(scored.field, best), fitted, dataset.label, dataset.x_label)


def _fits_panel(scored: Scored, picture: DataPicture, drawn: list[Mark]) -> Panel:
    labels = scored.field.labels
    closest = labels[int(scored.ranking.log_likelihoods.argmax())]
    alt = f"The fits over the data. Before any penalty, {closest} is the closest."
    height = figures.rows_height(len(labels), _HEIGHT)
    return Panel(picture.figure(), alt, title="The fits", marks=drawn, width=6, height=height)


def _all_fits(scored: Scored, dataset: Dataset) -> Panel:
    looks = {i: (look(i), short(label)) for i, label in enumerate(scored.field.labels)}
    return _fits_panel(scored, _picture(scored, dataset, looks), [])


def _stepped_fits(scored: Scored, dataset: Dataset) -> Panel:
    labels, best = scored.field.labels, scored.ranking.order[0]
    looks = {i: (style.GUIDE.but(opacity=0.45, size=3), "") for i in range(len(labels))}
    looks[best] = style.FITTED, short(labels[best])
    picture, stops, drawn = _picture(scored, dataset, looks), np.arange(len(labels)), []
    shown = Var("shown"), stops
    other = Lookup(stops != best, shown, how="nearest")
    name = Choice(Var("shown"), stops[1:].tolist(), [short(label) for label in labels])
    for part in range(len(picture.observed.parts)):
        curves = [picture.predicted(fit.estimate, part, fit.model) for fit in scored.field.fits]
        curve, axes = Lookup(curves, shown, how="nearest"), axes_of(part)
        line = style.series(1)
        drawn.append(
            marks.curve(
                picture.observed.at, curve, line, "" if part else name, axes=axes, when=other
            )
        )
    return _fits_panel(scored, picture, drawn)


def _hill(scored: Scored) -> Panel:
    field, ranking = scored.field, scored.ranking
    aic, bic = (rank(field.fits, criterion) for criterion in ("aic", "bic"))
    series = [
        ("best fit", style.GUIDE.but(width=2, dash="dot"), ranking.log_likelihoods),
        ("−AIC/2", style.series(1), -aic.scores / 2),
        ("−BIC/2", style.series(2), -bic.scores / 2),
        ("evidence ln Z", style.series(0).but(width=3), -ranking.scores / 2),
    ]
    tops = (field.labels[each.order[0]] for each in (ranking, aic, bic))
    alt = "The evidence is highest for {}, AIC picks {} and BIC picks {}.".format(*tops)
    figure = figures.across_candidates(field, field.labels, series, "log-likelihood", depth=25)
    height = figures.rows_height(len(field.labels), _HEIGHT)
    return Panel(
        figure, alt, title="The Ockham hill: the highest wins", width=6, height=height, hold=False
    )
