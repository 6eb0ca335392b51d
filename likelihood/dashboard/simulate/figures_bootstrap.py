"""The bootstrap distribution of the user's own statistic."""

import math

from likelihood.dashboard import text
from likelihood.dashboard.chart import Board, Panel, Readout, marks
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.simulate import bins
from likelihood.dashboard.simulate.figures_histogram import law_curve, observed_line, split_bars
from likelihood.inference.simulation.bootstrap import Bootstrap
from likelihood.model import Law


def finding(found: Bootstrap, alpha: float) -> str:
    cutoff = found.cutoff(alpha)
    said = (
        f"Bootstrap p = {text.p_value(found.p_value, 3)}: {found.extreme:,} of "
        f"{found.replicates:,} data sets simulated under the null have an LR of at least "
        f"{text.number(found.statistic)}{', or failed' if found.failures else ''}."
    )
    if math.isinf(cutoff):
        return f"{said} These replicates cannot give a cut-off for α = {text.number(alpha, 3)}."
    return f"{said} The calibrated {text.percent(alpha)} cut-off is LR = {text.number(cutoff, 3)}."


def small_print(found: Bootstrap) -> str:
    low, high = (text.p_value(end, 2) for end in found.p_bounds)
    failures = "No replicate failed."
    if found.failures:
        failures = (
            f"{text.count(found.failures, 'replicate')} could not be fitted. Each counts as "
            "extreme, which can only raise p."
        )
    said = [f"Endless replicates would put p between {low} and {high}.", failures, found.scheme]
    return " ".join(filter(None, said))


def board(found: Bootstrap, law: Law, usual: float, alpha: float) -> Board:
    """`law` is the large-sample one, and `usual` its critical value."""
    cutoff, said = found.cutoff(alpha), finding(found, alpha)
    edges = bins.statistic_edges(found.simulated, cutoff, found.statistic)
    heights, (x, y) = 100 * bins.shares(found.simulated, edges), law_curve(law, edges)
    top = 1.15 * max(float(heights.max()), min(float(y.max()), 2 * float(heights.max())), 1.0)
    drawn = [
        *split_bars(edges, heights, found.statistic, low_rejects=False),
        marks.vline(usual, style.THRESHOLD, f"χ² cut-off {text.number(usual, 3)}"),
        *observed_line(found.statistic, edges[-1]),
    ]
    if cutoff < math.inf:
        drawn.append(marks.vline(cutoff, style.BOOTSTRAP, f"calibrated {text.number(cutoff, 3)}"))
    figure = build.figure(
        [build.line(x, y, style.REFERENCE, law.name)],
        build.axis("LR", (0, 1.02 * edges[-1])),
        build.axis("% of replicates", (0, top)),
    )
    return Board([Panel(figure, said, marks=drawn, height=350)], [Readout(said, verdict=True)])
