"""The model part of the sidebar: the family, a two-group design, and fixed parameters."""

import streamlit as st
from msgspec.structs import replace

from likelihood.dashboard import cache, controls, curve_panel, null_controls, session, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.state import State
from likelihood.errors import InputError
from likelihood.model import Parameter
from likelihood.models.families import FAMILIES
from likelihood.models.groups import CONTRAST_TITLES, DESIGN_TITLES, GROUPS


def render() -> None:
    state = session.current()
    try:
        analysis = Analysis(state)
    except InputError:
        return
    if analysis.dataset.kind == "curve":
        curve_panel.render(state)
    else:
        _family(state.model, grouped=analysis.dataset.kind == "groups")
    try:
        held = text.equations(analysis.model, analysis.fixed)
    except InputError:
        return
    if held:
        st.caption(text.markdown(f"Fixed: {', '.join(held)}"))
    controls.fold("Fix a parameter", "fixed", lambda: _fixing(analysis))


def _use(choice: Choice) -> None:
    """A return to an earlier model of these data finds its null and fixed values unchanged."""
    before = session.current()
    earlier: dict[bytes, State] = session.notes.setdefault("earlier models", {})
    if any(
        state.data is not before.data and state.data != before.data for state in earlier.values()
    ):
        earlier.clear()
    earlier[_identity(before.model)] = before
    state = before.with_model(choice)
    if known := earlier.get(_identity(choice)):
        question = replace(known.question, cutoff=before.question.cutoff)
        state = replace(state, model=known.model, question=question)
    session.store(state)


def _identity(choice: Choice) -> bytes:
    offer = GROUPS.get(choice.family)
    usual = offer.contrasts[0] if offer else ""
    return cache.key(choice.family, choice.contrast or usual, choice.design)


def _family(choice: Choice, grouped: bool) -> None:
    offered = [name for name in FAMILIES if not grouped or name in GROUPS or name == choice.family]
    controls.choose(
        "Model",
        "model.family",
        {name: FAMILIES[name].title for name in offered},
        write=lambda name: _use(Choice(family=name)),
        menu=True,
    )
    if not grouped or choice.family not in GROUPS:
        return
    offer = GROUPS[choice.family]
    _menu("Compare by", "contrast", {c: CONTRAST_TITLES[c] for c in offer.contrasts})
    _menu("Design", "design", {d: DESIGN_TITLES[d] for d in offer.designs})


def _menu(label: str, field: str, names: dict[str, str]) -> None:
    if len(names) > 1:
        controls.choose(
            label,
            f"model.{field}",
            names,
            write=lambda name: _use(replace(session.current().model, fixed={}, **{field: name})),
            menu=True,
        )


def _fixing(analysis: Analysis) -> None:
    st.caption("A fixed parameter is taken as known on every page.")
    for parameter in analysis.model.parameters:
        _fix(analysis, parameter)


def _fix(analysis: Analysis, parameter: Parameter) -> None:
    path, value = f"model.fixed.{parameter.name}", analysis.fixed.get(parameter.name)
    controls.switch(
        text.markdown(text.described(parameter.symbol, parameter.meaning)),
        f"{path}-on",
        value is not None,
        write=lambda on: session.change({path: _first_value(analysis, parameter) if on else None}),
    )
    if value is not None:
        null_controls.value_field(analysis, parameter, f"Fixed {parameter.symbol}", path, value)


def _first_value(analysis: Analysis, parameter: Parameter) -> float:
    """There may be no fit to go by: fixing σ is how one gets a fit to a single value."""
    try:
        return analysis.assumable(parameter)
    except InputError:
        return float(parameter.bound(0.0)) if parameter.null is None else parameter.null
