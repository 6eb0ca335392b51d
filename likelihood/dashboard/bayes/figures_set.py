"""The posterior probability of each candidate model."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from likelihood.dashboard import text
from likelihood.dashboard.bayes.sides import Side
from likelihood.dashboard.chart import Board, Panel, Readout
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.tables import Cell
from likelihood.inference.bayes.evidence import Evidence

COLUMNS = ("Model", "Best fit ℓ̂", "ln Ockham factor", "ln Z", "Error", "Probability")
TERMS = {
    "ln Ockham factor": "What averaging over the priors costs: ln Z − ℓ̂, never above 0.",
    "ln Z": "The log of the evidence, which is the likelihood averaged over the priors.",
    "Error": "A bound on the numerical error in ln Z.",
}
ASSUMPTION = (
    "These probabilities assume that one of the models listed is true, and that all were equally "
    "likely beforehand. If every one is wrong, the least wrong still comes out on top."
)


def board(sides: Sequence[Side], found: Sequence[Evidence]) -> Board:
    shares = special.softmax([each.log_evidence for each in found])
    best = int(shares.argmax())
    said = (
        f"{sides[best].label} is the most probable of {text.count(len(sides), 'model')}, at "
        f"{text.percent(float(shares[best]))}, if one of them is true."
    )
    places, labels = np.arange(len(sides)), [text.percent(float(share)) for share in shares]
    bars = build.bars(
        100 * shares,
        places,
        style.POSTERIOR.but(fill=0.6),
        orientation="h",
        text=labels,
        textposition="outside",
        cliponaxis=False,
    )
    names = build.named_axis([side.label[:28] for side in sides], range=[len(sides) - 0.4, -0.6])
    across = build.axis("posterior probability (%)", (0, 118), tickvals=list(range(0, 101, 25)))
    panel = Panel(
        build.figure([build.withheld(bars)], across, names), said, height=110 + 36 * len(sides)
    )
    return Board(
        [panel], [Readout(said, verdict=True), Readout(ASSUMPTION, quiet=True, place="below")]
    )


def rows(sides: Sequence[Side], found: Sequence[Evidence]) -> list[list[Cell]]:
    shares = special.softmax([each.log_evidence for each in found])
    return [
        [
            side.label,
            *map(text.decimals, (each.problem.best, each.log_ockham, each.log_evidence)),
            text.number(max(each.error, 1e-9), 1) if each.error else "exact",
            text.percent(float(share)),
        ]
        for side, each, share in zip(sides, found, shares, strict=True)
    ]
