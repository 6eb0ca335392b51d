"""The view that averages over the candidates, rather than pick one."""

import numpy as np

from likelihood.dashboard import cache, controls, session, show, text, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.compare import figures_averaging
from likelihood.dashboard.compare.figures import share
from likelihood.dashboard.compare.scoring import Scored
from likelihood.dashboard.compare.settings import LONGEST_LABEL
from likelihood.dashboard.tables import Cell
from likelihood.inference.comparison.averaging import Averaged, average_estimates

TERMS = {
    "Average": "The weighted mean. A model that fixes the parameter counts with that value.",
    "Standard error": "It counts the noise within each model and the disagreement between them.",
    "Has a value in": "The weight of the models that have this parameter. Only they count.",
    "Estimated in": "The weight of the models that leave the parameter free.",
}


def render(analysis: Analysis, scored: Scored) -> None:
    settings = analysis.state.compare
    averages = turns.run(cache.key(scored.key, "averages"), lambda _: listed(scored), "Averaging")
    named = by_name(averages)
    focus = settings.parameter if settings.parameter in named else _usual(analysis, named)
    board = cache.remember(
        cache.key(scored.key, "averaging", focus, settings.at),
        lambda: figures_averaging.board(scored, analysis.dataset, named.get(focus), settings.at),
    )
    show.board(board, "averaging", lambda moved: session.change({"compare.at": moved["at"]}))
    if len(named) > 1:
        names = {name: name for name in named}
        controls.choose(
            "Parameter to draw", "compare.parameter", names, focus, menu=True, width=360
        )
    rows: list[tuple[Cell, ...]] = [
        (
            name,
            text.number(each.estimate, scale=each.standard_error or None),
            each.standard_error,
            *(
                "all" if weight > 1 - 1e-12 else share(weight)
                for weight in (each.meaningful, each.estimated)
            ),
        )
        for name, each in named.items()
    ]
    if rows:
        show.table("Averaged estimates", ("Parameter", *TERMS), rows, terms=TERMS, verdict=True)
    show.sentence(
        "Reporting only the winner hides the doubt about which model is right; an average keeps "
        "it. Curves and distributions can always be averaged, but a parameter only among models "
        "that mean the same by it.",
        quiet=True,
    )


def listed(scored: Scored) -> list[Averaged]:
    """Without the parameters that only hopeless models have."""
    found = average_estimates(scored.field.fits, scored.ranking.weights)
    return [each for each in found if each.meaningful >= 0.001]


def by_name(averages: list[Averaged]) -> dict[str, Averaged]:
    """Different parameters that read the same are numbered, so that each keeps its row."""
    named: dict[str, Averaged] = {}
    for each in averages:
        words = f"{each.parameter.symbol}: {each.parameter.meaning}"
        endings = ("", *(f" ({number})" for number in range(2, len(named) + 2)))
        names = (words[: LONGEST_LABEL - len(ending)] + ending for ending in endings)
        named[next(name for name in names if name not in named)] = each
    return named


def _usual(analysis: Analysis, named: dict[str, Averaged]) -> str:
    """One that several models share, and if possible the one under test."""
    own = analysis.model.parameters
    tested = [p for p in own if p.name in analysis.state.question.tested] or own[:1]

    def interest(name: str) -> tuple[bool, float]:
        each = named[name]
        shared = np.isfinite(each.each).sum() > 1 and each.meaningful > 0.1
        return bool(shared), each.meaningful * (2 if each.parameter in tested else 1)

    return max(named, key=interest, default="")
