"""The controls for the null and the cut-off, which every page that tests something shares."""

import math
from typing import Any

import streamlit as st

from likelihood.dashboard import controls, session, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.question import DROPS, LEVELS, Cutoff
from likelihood.model import Parameter

_USUAL_DROPS = {0.5: "0.5", 1.92: "1.92", 2.0: "2"}
_USUAL_RATIOS = {math.log(8): "1/8", math.log(32): "1/32", -math.log(0.15): "15%"}


def render(analysis: Analysis, *, cutoff: bool = True) -> None:
    """Which parameters the null fixes, their values, and the cut-off. Call it inside a row."""
    _which(analysis)
    for parameter in analysis.tested:
        value_field(
            analysis,
            parameter,
            null_symbol(parameter),
            f"question.values.{parameter.name}",
            analysis.null[parameter.name],
        )
    if cutoff:
        cutoff_control(analysis.cutoff, analysis.df)


def null_symbol(parameter: Parameter) -> str:
    """μ₀ for a letter; a longer symbol, which may end in a subscript of its own, gets a word."""
    return f"{parameter.symbol}₀" if len(parameter.symbol) == 1 else f"Null {parameter.symbol}"


def value_field(
    analysis: Analysis, parameter: Parameter, label: str, path: str, value: float
) -> None:
    """A number field for a parameter, with a switch for infinity where the model exists there."""
    if math.isfinite(value):
        step = step_for(analysis, parameter, value)
        controls.number(text.markdown(label), path, value, step=step, width=128)
    if math.inf in parameter.boundaries:
        controls.switch(
            f"{text.markdown(label)} = ∞",
            f"{path}-infinite",
            value == math.inf,
            write=lambda on: session.change(
                {path: math.inf if on else analysis.round_value(parameter)}
            ),
        )


def step_for(analysis: Analysis, parameter: Parameter, value: float) -> float:
    """By the range that the data allow, or for a fixed parameter, which has none, by its value."""
    if parameter.name not in analysis.fixed:
        low, high = analysis.span(parameter.name)
        return controls.round_step(high - low)
    room = min(value - parameter.low, parameter.high - value)
    if room <= 0:
        return controls.round_step(parameter.high - parameter.low)
    return controls.round_step(room if math.isfinite(room) else abs(value))


def _which(analysis: Analysis) -> None:
    free = analysis.fit.free
    tested = [p.name for p in analysis.tested]
    meanings = "  \n".join(text.markdown(text.described(p.symbol, p.meaning)) for p in free)
    if len(free) == 2:
        names = {p.name: text.markdown(p.symbol) for p in free} | {"": "Both"}
        controls.choose(
            "Null fixes",
            "question.tested-pair",
            names,
            tested[0] if len(tested) == 1 else "",
            write=lambda name: session.change(
                {"question.tested": [name] if name else [p.name for p in free]}
            ),
            help=meanings,
        )
    elif len(free) > 2:
        controls.several(
            "Null fixes",
            "question.tested",
            {p.name: text.markdown(p.symbol) for p in free},
            tested,
            help=meanings,
        )


def cutoff_control(cutoff: Cutoff, df: int = 1) -> None:
    """The level, with the other ways of giving a cut-off one click away."""
    if cutoff.given_as == "level":
        controls.number(
            "Confidence (%)",
            "question.cutoff.level",
            round(100 * cutoff.level, 10),
            write=lambda percent: _set_within("level", percent / 100, LEVELS),
            width=128,
        )
    elif cutoff.given_as == "drop":
        controls.number(
            "Drop",
            "question.cutoff.drop",
            float(f"{cutoff.drop:.6g}"),
            write=lambda drop: _set_within("drop", drop, DROPS),
            step=0.1,
            width=128,
        )
    else:
        controls.number(
            "Relative likelihood",
            "question.cutoff.ratio",
            float(f"{math.exp(-cutoff.drop):.6g}"),
            write=lambda ratio: _set_within("drop", -math.log(max(ratio, 1e-300)), DROPS),
            step=0.01,
            width=140,
        )
    menu = st.popover("Cut-off", key="cutoff-menu", on_change="rerun")
    if menu.open:
        with menu:
            _cutoff_menu(cutoff, df)


def _cutoff_menu(cutoff: Cutoff, df: int) -> None:
    def restate(kind: Any) -> None:
        session.change({"question.cutoff": session.current().question.cutoff.restated(kind, df)})

    kinds = {"level": "Confidence level", "drop": "Drop in ℓ", "ratio": "Relative likelihood"}
    controls.choose(
        "Give the cut-off as",
        "question.cutoff.given_as",
        kinds,
        write=restate,
    )
    usual, field = {
        "level": ({0.9: "90%", 0.95: "95%", 0.99: "99%"}, "level"),
        "drop": (_USUAL_DROPS, "drop"),
        "ratio": (_USUAL_RATIOS, "drop"),
    }[cutoff.given_as]
    with controls.row():
        for value, label in usual.items():
            st.button(label, on_click=session.change, args=({f"question.cutoff.{field}": value},))


def _set_within(field: str, value: float, limits: tuple[float, float]) -> None:
    if limits[0] <= value <= limits[1]:
        session.change({f"question.cutoff.{field}": value})
    elif field == "level":
        session.refuse(
            f"{100 * value:g} cannot be the confidence level: give a percentage "
            "from 1 to 99.99999, such as 95."
        )
    else:
        session.refuse(
            f"A drop runs from {limits[0]:g} to {limits[1]:g}, and a relative likelihood lies "
            "between 0 and 1, such as 0.125 for 1/8."
        )
