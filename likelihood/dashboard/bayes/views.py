"""The views of one contest, and the view of all the candidates."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from scipy import special

from likelihood.dashboard import cache, controls, session, show, text, ties, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.bayes import (
    beliefs,
    dragging,
    failures,
    figures_growth,
    figures_lindley,
    figures_methods,
    figures_odds,
    figures_set,
    growth,
    prior_controls,
    results,
    sides,
    wording,
)
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.chart import Board
from likelihood.dashboard.compare import editor
from likelihood.dashboard.compare.field import field
from likelihood.dashboard.tables import Cell
from likelihood.errors import InputError
from likelihood.inference.bayes.odds import Odds

_ROUGH = 0.02
"""An error in ln B above this is told to the reader."""

_TERMS = {
    "Best fit ℓ̂": "The log-likelihood at its maximum, which is all that estimation uses.",
    "Ockham factor": "Evidence ÷ best fit: the share of its best fit that a model keeps.",
    "ln Z": "The log of the evidence, which is the likelihood averaged over the priors.",
    "Bayes factor": "This hypothesis's evidence divided by the other's.",
    "Probability": "After the data, given the prior odds, and if one of the two is true.",
}


def _draggable(contest: Contest, odds: Odds, name: str, draw: Callable[[], Board]) -> None:
    def on_release(moved: Mapping[str, Any]) -> None:
        width = dragging.width_after(contest.focus.prior, moved)
        prior_controls.adopt(contest.focus, lambda: beliefs.with_width(contest.focus.prior, width))

    board = cache.remember(contest.key(name, odds.log_prior), draw)
    show.board(board, f"bayes-{name}", on_release)


def _need_both(contest: Contest, odds: Odds) -> None:
    for side, found in zip(contest.sides, (odds.first, odds.second), strict=True):
        if found.log_evidence == -math.inf:
            raise InputError(
                f"These data are impossible under {side.label}, so the Bayes factor is infinite "
                "and this view has nothing to draw. Change the null or the priors."
            )


def odds_view(contest: Contest, odds: Odds) -> None:
    if contest.own_first(odds.first, odds.second)[0].log_evidence == -math.inf:
        show.sentence(wording.verdict(contest, odds).text, verdict=True)
        return
    curve = results.curve(contest)
    _draggable(contest, odds, "odds", lambda: figures_odds.board(contest, odds, curve))
    if odds.error > _ROUGH:
        share = text.percent(math.expm1(odds.error), 1)
        show.sentence(f"The integrals are hard ones: the odds may be out by {share}.", quiet=True)


def _exp(log_value: float) -> Cell:
    """A float where one can hold it, so that the CSV keeps every digit."""
    return math.exp(log_value) if abs(log_value) < 700 else text.from_log(log_value)


def odds_table(contest: Contest, odds: Odds) -> None:
    alone = contest.kind != "t"
    rows: list[list[Cell]] = []
    for side, found, sign in zip(contest.sides, (odds.first, odds.second), (1, -1), strict=True):
        own = [_exp(found.log_ockham), text.decimals(found.log_evidence, 3)]
        share = text.percent(float(special.expit(sign * odds.log_posterior)))
        factor = _exp(sign * odds.log_factor)
        best = text.decimals(found.problem.best, 3)
        rows.append([side.label, best, *own * alone, factor, share])
    columns = [name for name in _TERMS if alone or name not in ("Ockham factor", "ln Z")]
    terms = {name: _TERMS[name] for name in columns}
    show.table("The two hypotheses", ["Hypothesis", *columns], rows, terms=terms, verdict=True)


def lindley_view(contest: Contest, odds: Odds) -> None:
    _need_both(contest, odds)
    curve, test = results.curve(contest), results.test(contest)
    _draggable(
        contest, odds, "lindley", lambda: figures_lindley.lindley(contest, odds, curve, test)
    )


def growth_view(contest: Contest, odds: Odds) -> None:
    _need_both(contest, odds)
    label = "Weighing the data as they came in"
    second = turns.run(growth.second_key(contest), partial(growth.second_evidences, contest), label)
    stages = turns.run(
        contest.pair_key("stages"), partial(growth.stages, contest, second, odds.log_factor), label
    )
    show.board(figures_growth.board(contest, odds, stages), "bayes-growth")


def methods_view(contest: Contest, odds: Odds) -> None:
    _need_both(contest, odds)
    state = session.current()
    found = [results.gaussian(side, state.bayes.laplace_at) for side in contest.sides]
    curve, own = results.curve(contest), contest.own_first(*found)[0]
    show.board(figures_methods.board(contest, odds, curve, own), "bayes-methods")
    with controls.row():
        places = {"mode": "Posterior mode", "mle": "MLE"}
        controls.choose("Centre the Gaussian on the", "bayes.laplace_at", places)
        # An example would replace data that the user has entered.
        if isinstance(state.data, str):
            tied = ties.tie("bayes-failure", None, failures.load)
            st.pills("Load an example where Laplace fails", failures.FAILURES, **tied.options)
    columns, rows = figures_methods.table(contest, odds, found)
    show.table("The evidence three ways", columns, rows, terms=figures_methods.TERMS, verdict=True)
    ways = zip(contest.sides, (odds.first, odds.second), strict=True)
    said = "; ".join(f"{each.method} for {side.label}" for side, each in ways)
    show.sentence(f"The numerical row is by {said}.", quiet=True)


def set_view(analysis: Analysis) -> None:
    with controls.row():
        editor.render(analysis)
        prior_controls.restore_button()
    candidates = field(analysis)
    weighed, found, set_aside = [], [], list(candidates.set_aside)
    for entry in candidates.entries:
        try:
            side = sides.candidate_side(analysis.state, entry.choice, entry.fit, entry.label)
            found.append(results.evidence(side))
            weighed.append(side)
        except InputError as error:
            set_aside.append((entry.label, str(error)))
    if any(math.isfinite(each.log_evidence) for each in found):
        show.board(figures_set.board(weighed, found), "bayes-set")
        rows = figures_set.rows(weighed, found)
        show.table(
            "The candidates", figures_set.COLUMNS, rows, terms=figures_set.TERMS, verdict=True
        )
    else:
        show.problem("No candidate could have produced these data under its priors.")
    for label, reason in set_aside:
        show.sentence(f"{label} is left out. {reason}", quiet=True)
    for side in weighed:
        show.sentence(f"In {side.label}: {side.words}", quiet=True)
        for conflict in side.conflicts():
            show.sentence(conflict)
    hint = "To edit a candidate's priors, open The odds and set Contest to Two models."
    show.sentence(hint, quiet=True)
