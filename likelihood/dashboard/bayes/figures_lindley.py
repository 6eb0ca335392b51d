"""The Bayes factor beside the p-value, against the prior's width and against n."""

import math

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.bayes import wording
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.bayes.figures_factor import HEIGHT, factor_figure
from likelihood.dashboard.chart import (
    Board,
    Handle,
    Lookup,
    Number,
    Panel,
    Readout,
    Text,
    Var,
    Variable,
    marks,
)
from likelihood.dashboard.figures import style
from likelihood.inference.bayes.marginal import Marginal
from likelihood.inference.bayes.odds import Odds
from likelihood.inference.bayes.sensitivity import across_sizes, across_widths
from likelihood.inference.testing import Test


def _against_size(contest: Contest, odds: Odds, curve: Marginal, test: Test | None) -> Panel | None:
    """Only a smooth peak over one parameter narrows as √n."""
    point, parameter = contest.point, contest.axis.parameter
    if test is None or test.p_value is None or point is None or parameter.df != 1:
        return None
    if not math.isfinite(point):
        return None
    multiples = np.geomspace(1, 1e6, 19)
    sizes = contest.second.fit.model.size * multiples
    logs = odds.log_factor - across_sizes(curve, contest.axis, point, multiples)
    p = test.chi2_p_value if test.exact else test.p_value
    figure = factor_figure(contest, "n", sizes, logs, p, f"large-sample p = {text.p_value(p, 3)}")
    # The peak keeps today's shape, which more data would make a little more Gaussian.
    decades, fraction = divmod(abs(logs[-1]), math.log(10))
    rough = math.copysign(decades * math.log(10) + math.log(round(math.exp(fraction))), logs[-1])
    alt = (
        "A million times the data, with the same likelihood ratio, would make it roughly "
        f"{wording.ratio(rough)}."
    )
    here = marks.points(sizes[0], logs[0], style.POINT, "these data", verdict=True)
    title = "More data, the same likelihood ratio"
    return Panel(figure, alt, title=title, marks=[here], height=HEIGHT, width=6)


def lindley(contest: Contest, odds: Odds, curve: Marginal, test: Test | None) -> Board:
    axis, own = contest.axis, contest.own_first(odds.first, odds.second)[0].log_evidence
    sweep = across_widths(curve, axis, np.geomspace(1e-3, 1e3, 49), own)
    logs = odds.log_factor + contest.sign * (sweep.log_evidence - own)
    # A prior that shrinks away from the peak sends the odds off any scale that shows the rest.
    kept = np.abs(logs - odds.log_factor) < 25 + abs(odds.log_factor)
    widths, logs = sweep.widths[kept], logs[kept]
    p = test.p_value if test else None
    name = f"{axis.prior.width_name} of the prior for {axis.parameter.symbol}"
    figure = factor_figure(contest, name, widths, logs, p, f"p = {text.p_value(p, 3)}")
    live = Lookup(logs, (Var("width"), widths), rest=odds.log_factor)
    hint: Text = ["drag: ", Number(Var("width"), digits=3)]
    finding = (
        f"With {axis.prior.width_name} {text.number(widths[-1], 3)}, the Bayes factor for "
        f"{contest.first.label} would be {wording.ratio(logs[-1])}."
    )
    growing = _against_size(contest, odds, curve, test)
    widening = Panel(
        figure,
        finding,
        title="A wider prior, the same data",
        marks=[
            marks.points(Var("width"), live, style.POINT, wording.live_ratio(live), verdict=True)
        ],
        handles=[Handle(x="width", style=style.PRIOR, label=hint, anywhere=True)],
        height=HEIGHT,
        width=6 if growing else 12,
    )
    moral = " A model pays for every value that its prior allows and the data then rule out."
    if p is not None:
        moral += " The p-value never does, so it can reject a null that the odds favour."
    moral = f" {growing.alt}{moral}" if growing else moral
    return Board(
        [widening, *([growing] if growing else [])],
        [
            wording.verdict(contest, odds, live + odds.log_prior),
            Readout(finding + moral, verdict=True, quiet=True, place="below"),
        ],
        {"width": Variable(axis.prior.width, f"the {name}", widths[0], widths[-1])},
    )
