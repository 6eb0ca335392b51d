"""The sidebar's model controls for data with an x: the curve, its noise and its start values."""

from collections.abc import Callable
from typing import Any, cast

import streamlit as st
from msgspec.structs import replace

from likelihood.curves import mean_named
from likelihood.dashboard import controls, session, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.state import State
from likelihood.errors import InputError
from likelihood.inference.fit import Status
from likelihood.model import Parameter
from likelihood.models.curves import formula, words
from likelihood.models.curves.mean import Mean
from likelihood.models.curves.model import Curve
from likelihood.models.curves.polynomial import MAX_DEGREE

MEANS = {
    "zero": "Zero",
    "constant": "Constant",
    "polynomial": "Polynomial",
    "decay": "Exponential decay",
    "gaussian": "Gaussian peak",
    "lorentzian": "Lorentzian peak",
    "formula": "A formula of your own",
}
NOISES = {"normal": "Normal", "poisson": "Poisson", "binomial": "Binomial"}
_FORMULA_HELP = (
    "The variable is `x`, and every other name is a parameter. Use `+ - * / ^`, brackets, `pi`, "
    "and functions such as `exp`, `ln`, `sqrt`, `sin`, `arctan` and `logistic`."
)
_NOISE_HELP = (
    "Normal: y scatters around f(x) by its known error, or else by one fitted σ. "
    "Poisson: y is a count, and f(x) its expected value, kept at 0 or above. "
    "Binomial: y counts successes, and f(x) is their probability, kept from 0 to 1."
)
_STYLE = """<style>
.st-key-curve-formula p { padding: 0.25rem 0; line-height: 1.9; }
.st-key-curve-formula .katex { font-size: 1.05em; }
</style>"""
_SHOWN = 24
"""How many characters of a faulty formula fit across the sidebar."""


def render(state: State) -> None:
    choice = state.model
    controls.choose("Curve", "model.mean", MEANS, write=_setter("mean"), menu=True)
    if choice.mean == "formula":
        tied = controls.bound("model.formula", write=_setter("formula"))
        st.text_input("Formula", tied.value, formula.MAX_LENGTH, help=_FORMULA_HELP, **tied.options)
    typeset = st.container(key="curve-formula")
    with controls.row(gap="xsmall", wrap=False):
        if choice.mean == "polynomial":
            controls.integer("Degree", "model.degree", 0, MAX_DEGREE, write=_setter("degree"))
        controls.choose(
            "Noise", "model.noise", NOISES, write=_setter("noise"), menu=True, help=_NOISE_HELP
        )
    try:
        analysis = Analysis(state)
        curve = cast(Curve, analysis.model)
    except InputError:
        with typeset:
            _formula_alone(state)
        return
    with typeset:
        _typeset(curve.mean)
    if described := words.described(curve):
        st.caption(text.markdown(described))
    if trouble := _trouble(analysis, curve):
        st.warning(text.markdown(trouble))
    if not curve.solver.linear:
        controls.fold("Start values", "start-values", lambda: _starts(state, curve))


def _setter(field: str) -> Callable[[Any], None]:
    """Another curve drops the values given for the old one's parameters; an edit keeps them."""

    def write(value: Any) -> None:
        state = session.current()
        choice = replace(state.model, **{field: value})
        if field in ("mean", "noise"):
            choice = replace(choice, fixed={}, start={})
        session.store(state.with_model(choice))

    return write


def _typeset(mean: Mean) -> None:
    """Inline, because KaTeX breaks only inline formulas over lines."""
    st.markdown(rf"$\displaystyle f(x) = {mean.latex}$")
    st.html(_STYLE)


def _formula_alone(state: State) -> None:
    """Where there is no model, the formula as it was read, or the place where reading stopped."""
    choice = state.model
    try:
        _typeset(mean_named(choice.mean, choice.degree, choice.formula))
    except formula.FormulaError as error:
        st.code(pointed(choice.formula, error.start, error.end), language=None)
        st.caption(text.markdown(f"Here, {error.cause}"))
    except InputError as error:
        st.caption(text.markdown(str(error)))


def pointed(typed: str, start: int, end: int) -> str:
    """The part of a formula around a fault, with marks under the fault."""
    first = max(0, min(start - _SHOWN // 2, len(typed) - _SHOWN))
    line = "".join(c if c.isprintable() else " " for c in typed[first : first + _SHOWN])
    lead, tail = "…" * (first > 0), "…" * (first + _SHOWN < len(typed))
    marks = "^" * (min(end, first + _SHOWN) - start)
    return f"{lead}{line}{tail}\n{' ' * (len(lead) + start - first)}{marks}"


def _trouble(analysis: Analysis, curve: Curve) -> str:
    try:
        failed = analysis.raw_fit.status is Status.FAILED
    except InputError:
        return ""
    return words.trouble(curve, analysis.data, analysis.fixed) if failed else ""


def _starts(state: State, curve: Curve) -> None:
    st.caption("The search starts from these, tries others as well, and keeps the best fit.")
    for parameter in curve.mean.parameters:
        if parameter.name not in state.model.fixed:
            _start(parameter)


def _start(parameter: Parameter) -> None:
    path = f"model.start.{parameter.name}"

    def write(value: float | None) -> None:
        if value is None or parameter.allows(value):
            session.change({path: value})
        else:
            session.refuse(f"{parameter.symbol} cannot start at {value:g}, outside its range.")

    label = text.markdown(parameter.symbol)
    controls.optional_number(label, path, write, placeholder="found for you")
