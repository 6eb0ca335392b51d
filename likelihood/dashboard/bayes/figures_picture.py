"""The likelihood with its peak and its average, above the prior and the posterior."""

import math

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.bayes.dragging import Drag, Window
from likelihood.dashboard.chart import Handle, Mark, Number, Panel, Text, marks
from likelihood.dashboard.figures import build, style
from likelihood.inference.bayes.marginal import Marginal
from likelihood.model import Array

HEIGHT = 365

_HIGHEST = 2.0
"""A rival that stands higher than this many peaks is named, and not drawn."""


def _places(curve: Marginal, drag: Drag, view: Window) -> Array:
    """Close together on the peak, and on the prior as it is and as it may soon be."""
    axes, here = drag.sweep.axes, drag.sweep.here
    parts = [(view.low, view.high, 70), (*curve.bulk(7.0), 70)]
    for index in (here, max(here - 8, 0)):
        low, high = axes[index].quantile([0.004, 0.996])
        parts.append((low, high, 30))
    x = np.unique(np.concatenate([view.grid(*part) for part in parts]))
    axis = axes[here]
    if math.isfinite(axis.floor):
        x = np.union1d(x, [axis.floor, np.nextafter(axis.floor, -np.inf)])
    return x[(max(axis.parameter.low, axis.prior.domain[0]) < x) & (x < axis.working.high)]


def _densities(curve: Marginal, drag: Drag, view: Window) -> list[Mark]:
    """The prior and the posterior as the drag moves them, scaled to reach 1 at rest."""
    sweep, x = drag.sweep, _places(curve, drag, view)
    axis = sweep.axes[sweep.here]
    # On a log axis, areas are true to a density of the logarithm.
    priors = np.array([each.log_formula(x) for each in sweep.axes]) + (np.log(x) if view.log else 0)
    logs = np.array([priors, priors + curve.at(x) - sweep.log_evidence[:, None]])
    shown = (axis.support[0] <= x) & (x <= axis.support[1])
    # A singular density would take all the height for a sliver.
    clear = np.minimum(x - axis.prior.domain[0], axis.prior.domain[1] - x) > np.ptp(x) / 200
    shown = shown & clear if (shown & clear).any() and not view.log else shown
    logs -= logs[:, sweep.here, shown].max(initial=-1e300)
    prior, posterior = (drag.table(table, log=True) for table in np.clip(logs, -60, 9))
    supports = np.clip([each.support for each in sweep.axes], view.low, view.high)
    between = drag.table(supports[:, 0]), drag.table(supports[:, 1])
    return [
        marks.area(x, prior, style.PRIOR.but(fill=0.16), axes="xy2", between=between),
        marks.area(x, posterior, style.POSTERIOR, axes="xy2", between=between),
        marks.curve(x, prior, style.PRIOR, "prior", axes="xy2", between=between),
        marks.curve(x, posterior, style.POSTERIOR, "posterior", axes="xy2", between=between),
    ]


def _rival(contest: Contest, log_height: float, view: Window) -> list[Mark]:
    """A point on the curve if the rival is one, and otherwise a level to beat."""
    label, point = f"{contest.rival.label[:28]}: {text.from_log(log_height, 3)}", contest.point
    if log_height > math.log(_HIGHEST):
        return [marks.label(view.low, 1.05, f"↑ {label}", style.NULL)]
    height = math.exp(log_height)
    if point is None or not view.low <= point <= view.high:
        return [marks.hline(height, style.NULL, label)]
    stem = marks.segments(point, 0, point, height, style.NULL)
    return [stem, marks.points(point, height, style.NULL, label)]


def _title(contest: Contest) -> str:
    owner, parameter = contest.owner, contest.axis.parameter
    others = [axis.parameter.symbol for axis in owner.problem.axes if axis.name != parameter.name]
    others += ["σ"] if contest.kind == "t" else []
    title = f"The likelihood of {parameter.symbol}"
    title += f" in {owner.label[:28]}" if contest.kind == "models" else ""
    return title + (f", averaged over {', '.join(others)}" if others else "")


def panel(contest: Contest, curve: Marginal, view: Window, drag: Drag, log_rival: float) -> Panel:
    """`log_rival` is the other side's ln Z."""
    parameter, rival = contest.axis.parameter, log_rival - curve.top
    averages = drag.sweep.log_evidence - curve.top
    x = np.union1d(view.grid(view.low, view.high, 150), view.grid(*curve.bulk(7.0), 200))
    x = x[(parameter.low <= x) & (x <= parameter.high)]
    level = marks.hline(
        drag.table(averages, log=True),
        style.PRIOR.but(dash="solid"),
        ["average: ", Number(drag.table(averages), "from_log", 3)],
    )
    handles = []
    if drag.name == "shoulder":
        width = Number(drag.table(drag.sweep.widths), digits=3)
        hint: Text = [f"drag: {contest.focus.prior.width_name} ", width]
        handles.append(Handle(x="shoulder", style=style.PRIOR, label=hint, axes="xy2"))
    ceiling = math.exp(rival) if 0 < rival <= math.log(_HIGHEST) else 1.0
    name = text.described(parameter.symbol, parameter.meaning)
    figure = build.stacked(
        [build.line(x, np.exp(curve.at(x) - curve.top), style.LIKELIHOOD, "likelihood")],
        build.axis(name, (view.low, view.high), log=view.log),
        build.axis("height (peak = 1)", (0, 1.12 * ceiling)),
        build.axis("density", (0, 1.25), showticklabels=False, showgrid=False, ticks=""),
        share=0.38,
    )
    alt = (
        "The likelihood's average height under the prior is "
        f"{text.from_log(averages[drag.sweep.here], 3)} of its peak. On the same scale "
        f"{contest.rival.label} reaches {text.from_log(rival, 3)}."
    )
    drawn = [*_densities(curve, drag, view), level, *_rival(contest, rival, view)]
    title = _title(contest)
    return Panel(figure, alt, title=title, marks=drawn, handles=handles, height=HEIGHT, width=7)
