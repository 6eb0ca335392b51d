"""The Bayes factor beside the p-value, as the data come in."""

import math
from collections.abc import Sequence

import numpy as np

from likelihood.dashboard.bayes import wording
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.bayes.figures_factor import HEIGHT, factor_figure
from likelihood.dashboard.bayes.growth import Stage
from likelihood.dashboard.chart import Board, Panel, Readout
from likelihood.inference.bayes.odds import Odds


def board(contest: Contest, odds: Odds, stages: Sequence[Stage]) -> Board:
    sizes = np.array([stage.size for stage in stages], dtype=float)
    logs = np.array([stage.log_factor for stage in stages])
    p = np.array([math.nan if stage.p_value is None else stage.p_value for stage in stages])
    tested = bool(np.isfinite(p).any())
    figure = factor_figure(
        contest, "n, the observations so far", sizes, logs, p if tested else None, "p", dots=True
    )
    finding = (
        f"The Bayes factor for {contest.first.label} is {wording.ratio(logs[0])} at n = "
        f"{stages[0].size:,} and {wording.ratio(logs[-1])} at n = {stages[-1].size:,}."
    )
    note = " Each point uses part of the data, under the same priors."
    if not tested:
        note += " No formula gives a p-value for this pair, but the Bayes factor needs none."
    return Board(
        [Panel(figure, finding, height=HEIGHT)],
        [
            wording.verdict(contest, odds),
            Readout(finding + note, verdict=True, quiet=True, place="below"),
        ],
    )
