"""The evidence three ways: Laplace's Gaussian over the true integrand, and the table of errors."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from likelihood.dashboard import text
from likelihood.dashboard.bayes import wording
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.chart import Board, Panel, Readout
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.tables import Cell
from likelihood.inference.bayes.axis import Axis
from likelihood.inference.bayes.laplace import Laplace
from likelihood.inference.bayes.marginal import Marginal
from likelihood.inference.bayes.odds import Odds
from likelihood.numerics.special import log_sum

TERMS = {
    "Numerical": "The integral itself, with a bound on its error. Every other view uses this one.",
    "Laplace": "The volume of the Gaussian that has the same height and curvature at one point.",
    "BIC": "ln Z ≈ −BIC/2. It ignores the priors, and its error does not shrink as n grows.",
    "Error": "For the numerical row, a bound. For the others, the gap from the numerical row.",
}


def _cut_share(axes: Sequence[Axis], found: Laplace) -> float:
    """The largest share of the Gaussian that lies where one of the priors is 0."""
    shares = [0.0]
    for axis in axes:
        ends = (np.array(axis.support) - found.centre[axis.name]) / found.sd[axis.name]
        shares.append(1 - float(np.ptp(special.ndtr(ends))))
    return max(shares)


def diagnosis(label: str, exact: float, axes: Sequence[Axis], found: Laplace) -> str:
    if found.log_evidence is None:
        return f"Laplace's method has no answer for {label}, because {found.obstacle}."
    gap = found.log_evidence - exact
    if abs(gap) < math.log(1.05):
        close = f"within {text.percent(max(abs(math.expm1(gap)), 1e-4), 2)}"
        if found.modes == 1 and _cut_share(axes, found) < 0.02:
            return f"Laplace's evidence for {label} is {close}: the integrand is nearly Gaussian."
        return f"Laplace's evidence for {label} is {close}, though the shape is not Gaussian."
    cause = "the data are too few to make the peak Gaussian, and it is skewed or long-tailed"
    if found.modes > 1 and gap < 0:
        cause = f"the integrand has {found.modes} peaks and the Gaussian covers only one"
    elif gap > 0 and (cut := _cut_share(axes, found)) > 0.03:
        cause = (
            f"the prior cuts the peak, and {text.percent(cut, 2)} of the Gaussian lies outside it"
        )
    size = f"{text.from_log(abs(gap), 3)} times too {'large' if gap > 0 else 'small'}"
    return f"Laplace's evidence for {label} is {size}: {cause}."


def board(contest: Contest, odds: Odds, curve: Marginal, found: Laplace) -> Board:
    """Each curve's area is that method's evidence."""
    axis, own = contest.axis, contest.own_first(odds.first, odds.second)[0]
    edges, cells = curve.cells(axis)
    shares = np.cumsum(np.exp(cells - log_sum(cells)))
    first, last = np.searchsorted(
        shares, [0.002, 0.985 if axis.parameter.low > -math.inf else 0.998]
    )
    ends = [edges[first], edges[last + 1]]
    if found.log_evidence is not None:
        centre, sd = found.centre[axis.name], found.sd[axis.name]
        ends += [centre - 3.5 * sd, centre + 3.5 * sd]
    low, high = build.padded(ends, by=0.06)
    walls = np.array([*axis.support, axis.floor])
    walls = walls[(low < walls) & (walls < high)]
    x = np.linspace(low, high, 400)
    x = np.union1d(x, np.append(walls - 1e-4 * (x[1] - x[0]), walls + 1e-4 * (x[1] - x[0])))
    logs = curve.at(x) + axis.log_density(x)
    top = float(logs[~np.isin(np.arange(len(x)), np.searchsorted(x, walls))].max())
    true = np.exp(np.minimum(logs - top, 3))
    traces = [
        build.area(x, true, style.POSTERIOR),
        build.line(x, true, style.POSTERIOR.but(dash="solid"), "likelihood × prior"),
    ]
    ceiling = 1.0
    if found.log_evidence is not None:
        peak = min(found.log_evidence - math.log(sd * math.sqrt(math.tau)) - top, 3)
        near = np.union1d(x, centre + sd * np.linspace(-3.5, 3.5, 71))
        gaussian = np.exp(peak - ((near - centre) / sd) ** 2 / 2)
        traces.append(build.line(near, gaussian, style.LAPLACE.but(width=3), "Laplace's Gaussian"))
        ceiling = max(ceiling, math.exp(peak))
    parameter = axis.parameter
    figure = build.figure(
        traces,
        build.axis(text.described(parameter.symbol, parameter.meaning), (low, high)),
        build.axis("height", (0, 1.12 * ceiling)),
    )
    said = diagnosis(contest.owner.label, own.log_evidence, own.problem.axes, found)
    title = "The area under each curve is its evidence"
    if len(own.problem.axes) > 1:
        title += ", with the other parameters integrated out"
    return Board([Panel(figure, said, title=title, height=290)], [Readout(said, verdict=True)])


def table(
    contest: Contest, odds: Odds, laplaces: Sequence[Laplace]
) -> tuple[list[str], list[list[Cell]]]:
    """In the t-test, ln Z has an arbitrary constant, so only the ratio is given."""
    exact = odds.first, odds.second
    methods: dict[str, Sequence[float | None]] = {
        "Numerical": [found.log_evidence for found in exact],
        "Laplace": [found.log_evidence for found in laplaces],
        "BIC": [-side.fit.bic / 2 for side in contest.sides],
    }
    alone = contest.kind != "t"
    columns = ["Method"]
    for side in contest.sides if alone else ():
        columns += [f"ln Z, {side.label}", "Error"]
    columns += [f"Bayes factor for {contest.first.label}", "Error in its ln"]
    rows = []
    for name, (first, second) in methods.items():
        row: list[Cell] = [name]
        for value, found in zip((first, second), exact, strict=True) if alone else ():
            row += [text.decimals(value, 4), _error(name, value, found.log_evidence, found.error)]
        factor = None if first is None or second is None else first - second
        row.append(None if factor is None else wording.ratio(factor, 4))
        rows.append([*row, _error(name, factor, odds.log_factor, odds.error)])
    return columns, rows


def _error(method: str, value: float | None, exact: float, bound: float) -> Cell:
    if method == "Numerical":
        return f"± {text.number(max(bound, 1e-9), 1)}" if bound else "exact"
    if value is None:
        return None
    return "+" * (value - exact >= 5e-5) + text.decimals(value - exact, 4)
