"""The controls that change the set of candidates."""

from collections.abc import Sequence

import streamlit as st
from msgspec.structs import replace

from likelihood.dashboard import controls, session, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.compare import presets
from likelihood.dashboard.compare.candidates import Candidate, candidates, labelled, under
from likelihood.dashboard.compare.settings import MOST_CANDIDATES
from likelihood.errors import InputError
from likelihood.models.curves import formula


def render(analysis: Analysis) -> None:
    """A button that opens them, and costs nothing until it does."""
    editor = st.popover("Candidates", icon=":material/edit:", key="candidates", on_change="rerun")
    if editor.open:
        with editor:
            chosen = candidates(analysis)
            _standard_sets(analysis)
            _picker(analysis, chosen)
            _held_value(analysis, chosen)
            if analysis.dataset.kind == "curve":
                _formula(analysis)


def _store(choices: Sequence[Choice]) -> None:
    if not choices:
        session.refuse("Keep at least one candidate.")
    elif len(choices) > MOST_CANDIDATES:
        session.refuse(f"At most {MOST_CANDIDATES} candidates can be compared. Remove one first.")
    else:
        session.change({"compare.candidates": list(choices)})


def _add(choice: Choice) -> None:
    _store([*(each.choice for each in candidates(Analysis(session.current()))), choice])


def _standard_sets(analysis: Analysis) -> None:
    edited = bool(analysis.state.compare.candidates)
    names = {name: presets.TITLES[name] for name in presets.offered(analysis)}
    controls.choose(
        "Start from",
        "compare.preset",
        names | ({"own": "Your own"} if edited else {}),
        "own" if edited else presets.in_force(analysis),
        write=lambda name: session.change({"compare.preset": name, "compare.candidates": ()}),
    )


def _picker(analysis: Analysis, chosen: Sequence[Candidate]) -> None:
    pool = {c.label: c.choice for c in (*labelled(analysis, presets.pool(analysis)), *chosen)}
    controls.several(
        "Compare these",
        "picked candidates",
        {label: text.markdown(label) for label in pool},
        [candidate.label for candidate in chosen],
        write=lambda picked: _store([choice for label, choice in pool.items() if label in picked]),
    )


def _held_value(analysis: Analysis, chosen: Sequence[Candidate]) -> None:
    """One menu holds every free parameter of every candidate."""
    options: dict[str, tuple[Choice, str]] = {}
    for candidate in sorted(chosen, key=lambda each: each.choice != analysis.state.model):
        try:
            parameters = under(analysis, candidate.choice).model.parameters
        except InputError:
            continue
        for p in parameters:
            if p.name not in candidate.choice.fixed:
                options[f"{candidate.label}: {p.symbol}"] = candidate.choice, p.name

    def add() -> None:
        choice, name = options[session.notes["held parameter"]]
        held = replace(choice, fixed={**choice.fixed, name: session.notes["held value"]})
        _add(held)

    if options:
        with st.form("hold", border=False), controls.row():
            st.selectbox("Add a copy that fixes", list(options), key="held parameter", width=220)
            st.number_input("at", value=0.0, step=1.0, format="%.14g", key="held value", width=110)
            st.form_submit_button("Add", key="add held", on_click=add)


def _formula(analysis: Analysis) -> None:
    def add() -> None:
        typed, noise = session.notes["new formula"].strip(), analysis.state.model.noise
        if typed:
            _add(Choice(mean="formula", formula=typed, noise=noise))

    with st.form("formula", border=False), controls.row():
        options = {"key": "new formula", "max_chars": formula.MAX_LENGTH, "width": 346}
        st.text_input("Add a formula in x", placeholder="a*x^b", **options)  # type: ignore[call-overload]
        st.form_submit_button("Add", key="add formula", on_click=add)
