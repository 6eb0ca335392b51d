"""The first page's own controls: which curves are drawn, and how."""

from functools import partial

import streamlit as st

from likelihood.dashboard import controls, null_controls, session, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.null_test import methods, traces
from likelihood.errors import InputError

_SCALES = {"relative": "ℓ − maximum", "log": "ℓ as it is", "ratio": "Relative likelihood"}


def render(analysis: Analysis) -> None:
    with controls.row():
        null_controls.render(analysis)
        if len(analysis.tested) > 1:
            return
        shown = methods.switched_on(analysis)
        if analysis.nuisance:
            controls.several("Curves", "test.curves", methods.NAMES, shown)
        if "assumed" in shown and len(analysis.nuisance) == 1:
            _assumed(analysis)
        menu = st.popover("Scale", key="scale-menu", on_change="rerun")
    if menu.open:
        with menu:
            controls.choose("Vertical scale", "test.scale", _SCALES)
            if traces.wanted(analysis):
                _traces(analysis)
    if "assumed" in shown and len(analysis.nuisance) > 1:
        with controls.row():
            _assumed(analysis)


def _assumed(analysis: Analysis) -> None:
    for p in analysis.nuisance:
        path, value = f"question.assumed.{p.name}", analysis.assumed[p.name]
        null_controls.value_field(analysis, p, f"Assumed {p.symbol}", path, value)


def _traces(analysis: Analysis) -> None:
    parameter, values = traces.roles(analysis)[1], traces.values(analysis)
    low, high = analysis.span(parameter.name)
    with controls.row():
        for index, value in enumerate(values):
            controls.number(
                text.markdown(f"Slice {index + 1}, at {parameter.symbol}"),
                f"test.traces-{index}",
                value,
                write=partial(_move_slice, analysis, index),
                step=controls.round_step(high - low),
                width=128,
            )


def _move_slice(analysis: Analysis, index: int, value: float) -> None:
    try:
        session.change({"test.traces": traces.moved(analysis, index, value)})
    except InputError as error:
        session.refuse(str(error))
