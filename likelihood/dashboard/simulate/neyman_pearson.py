"""The view of two point hypotheses, and the Neyman–Pearson lemma."""

import math
from dataclasses import replace

import numpy as np
import streamlit as st

from likelihood.dashboard import cache, controls, session, show, text, turns
from likelihood.dashboard.simulate import fields, figures_neyman_pearson
from likelihood.dashboard.simulate.figures_neyman_pearson import Contest
from likelihood.dashboard.simulate.setup import Setup
from likelihood.errors import InputError
from likelihood.inference.simulation import power as study
from likelihood.inference.simulation.neyman_pearson import duel


def view(setup: Setup) -> None:
    row = controls.row()
    with row:
        setup = fields.one_parameter(setup)
    parameter, scenario, alpha = setup.focus, setup.under_null, setup.analysis.alpha
    name, path = parameter.name, f"simulate.critical.{setup.focus.name}"
    other, dragged = _alternative(setup), setup.settings.critical.get(name, math.nan)
    with row:
        label = f"Alternative {parameter.symbol}"
        fields.value_field(setup, parameter, label, f"simulate.alternative.{name}", other)
        fields.size_field(setup)
        st.button(
            f"Set α to {text.percent(alpha)}",
            on_click=session.change,
            args=({path: None},),
            disabled=math.isnan(dragged),
        )
        fields.run_menu(setup, setup.duel_replicates, scenario.truth, setup.analysis.nuisance)
    if other == scenario.null[name]:
        raise InputError("The alternative is the null itself. Give it another value.")
    words = setup.values(scenario.null), setup.values({name: other})
    contest = turns.run(
        key := setup.run_key("duel", scenario, (), setup.duel_replicates, other),
        lambda progress: Contest(
            duel(
                setup.model,
                scenario.truth,
                name,
                other,
                setup.duel_replicates,
                setup.seed,
                progress=progress,
            ),
            parameter.symbol,
            words,
        ),
        "Simulating both hypotheses",
    )
    low, high = contest.limits
    critical = dragged if low <= dragged <= high else contest.duel.cutoff_for(alpha, contest.limits)
    show.board(
        cache.remember(
            cache.key(key, critical), lambda: figures_neyman_pearson.board(contest, critical)
        ),
        "neyman-pearson",
        lambda moved: session.change({path: moved["critical"]}),
    )
    known = setup.values({key: value for key, value in scenario.truth.items() if key != name})
    way = "rises" if contest.duel.sign > 0 else "falls"
    said = [
        f"{setup.duel_replicates:,} samples of n = {setup.model.size:,} come from each hypothesis, "
        "so α and the power are estimates.",
        f"Both take {known} as known." * bool(known),
        f"The likelihood ratio {way} with {contest.name} "
        "here, so a cut-off for one is a cut-off for the other." * bool(contest.duel.direction),
        setup.model.scheme,
    ]
    show.sentence(" ".join(filter(None, said)), quiet=True)
    size = float(contest.duel.rates(np.array([critical]), contest.limits)[0][0])
    show.table(
        f"At α = {text.percent(size)}",
        ["Statistic", "Power"],
        figures_neyman_pearson.rival_rows(contest, size),
        terms=figures_neyman_pearson.TERMS,
        verdict=True,
    )


def _alternative(setup: Setup) -> float:
    """The user's; else the truth, unless the two distributions would then coincide or not meet."""
    parameter, scenario = setup.focus, setup.under_null
    given = setup.settings.alternative.get(parameter.name, math.nan)
    if math.isfinite(given) and parameter.allows(given):
        return given
    null, truth = scenario.null[parameter.name], setup.truth()[parameter.name]
    if math.isinf(null):
        return truth
    upward = null < parameter.high and (truth >= null or null == parameter.low)
    end = parameter.high if upward else parameter.low
    known = {name: value for name, value in scenario.truth.items() if name != parameter.name}
    point = replace(scenario, fixed=known, assumed={})
    sure = turns.run(
        setup.key("alternative", scenario, end),
        lambda progress: study.sure_value(
            lambda value: point.where({parameter.name: value}),
            null,
            end,
            setup.step,
            0.05,
            progress,
        ),
        "Choosing an alternative",
    )
    if sure == null or 0.15 < (truth - null) / (sure - null) < 0.8:
        return truth
    return round(null + (sure - null) / 2, 1 - math.floor(math.log10(abs(sure - null))))
