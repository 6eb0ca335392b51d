"""The controls that draw a seeded sample from the current model, or from a known curve."""

import math
from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st
from msgspec.structs import replace

from likelihood.dashboard import controls, session, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.data_panel import drawing, memory
from likelihood.dashboard.data_panel.columns import HALF
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.errors import InputError
from likelihood.model import Parameter
from likelihood.models.curves.generate import MAX_SIZE, TRUTHS, Truth, generate

_CURVES = {f"{topic}-{truth.id}": truth for topic, truths in TRUTHS.items() for truth in truths}
_MENU = {"model": "The current model"} | {key: f"Curve: {t.title}" for key, t in _CURVES.items()}


@dataclass
class _Plan:
    """The truth stays as it was set, and does not follow the estimates of each new sample."""

    truth: str
    model: Choice
    data: object
    """The state's data when the plan was made or last drawn. Other data need a new plan."""
    design: Dataset
    parameters: dict[str, str]
    values: dict[str, float]
    size: int
    seed: int = 1
    drawn: tuple[object, ...] = field(default=())

    @property
    def settings(self) -> tuple[object, ...]:
        return (*self.values.values(), self.size, self.seed)


def render() -> None:
    plan = _current_plan()
    controls.choose(
        "Draw from",
        "data-truth",
        _MENU,
        plan.truth,
        write=lambda truth: session.notes.update({"data-plan": _new_plan(truth)}),
        menu=True,
    )
    with controls.row(gap="xsmall"):
        for name, symbol in plan.parameters.items():
            controls.number(
                f"True {text.markdown(symbol)}",
                f"data-true-{name}",
                plan.values[name],
                write=lambda value, name=name: plan.values.update({name: value}),  # type: ignore[misc]
                step=controls.round_step(abs(plan.values[name]) * 10),
                width=HALF,
            )
    with controls.row(gap="xsmall"):
        for label, name, low, high in (("n", "size", 1, MAX_SIZE), ("Seed", "seed", 0, 10**9)):
            controls.integer(
                label,
                f"data-{name}",
                low,
                high,
                getattr(plan, name),
                write=lambda value, name=name: setattr(plan, name, value),
                width=HALF,
            )
    label = "Draw another" if plan.drawn == plan.settings else "Draw a sample"
    st.button(label, key="data-draw", type="primary", on_click=_draw, args=(plan,))


def _current_plan() -> _Plan:
    plan: _Plan | None = session.notes.get("data-plan")
    state = session.current()
    if plan is None or plan.data != state.data or _is_stale(plan, state):
        plan = session.notes["data-plan"] = _new_plan("model")
    return plan


def _is_stale(plan: _Plan, state: State) -> bool:
    return plan.truth == "model" and plan.model != _form(state.model)


def _form(choice: Choice) -> Choice:
    return replace(choice, fixed={}, start={})


def _new_plan(truth: str) -> _Plan:
    state = session.current()
    symbols: dict[str, str] = {}
    values: dict[str, float] = {}
    size = 1
    if curve := _CURVES.get(truth):
        own = curve.curve.parameters
        symbols = {p.name: p.symbol for p in own if p.name in curve.values}
        values, size = dict(curve.values), curve.size
        if curve.noise == "normal":
            symbols["sigma"], values["sigma"] = "σ", curve.sigma
    else:
        with suppress(InputError):  # The page says what is wrong with the model.
            model = drawing.design(state.model, state.dataset)
            symbols = {p.name: p.symbol for p in model.parameters}
            analysis = Analysis(state)
            values = {p.name: _first_value(analysis, p) for p in model.parameters}
            size = min(model.size, MAX_SIZE)
    return _Plan(truth, _form(state.model), state.data, state.dataset, symbols, values, size)


def _first_value(analysis: Analysis, parameter: Parameter) -> float:
    """The estimate to a few digits, or where there is none, the middle of the range."""
    with suppress(InputError):
        estimate = analysis.fit.estimate[parameter.name]
        if analysis.dataset.kind != "curve" and parameter.name not in analysis.fixed:
            estimate = analysis.round_value(parameter)
        if math.isfinite(estimate):
            return float(f"{estimate:.4g}") if analysis.dataset.kind == "curve" else estimate
    return float(parameter.bound(0.0))


def _draw(plan: _Plan) -> None:
    state = session.current()
    plan.seed += plan.drawn == plan.settings
    try:
        if curve := _CURVES.get(plan.truth):
            state = _with_curve(state, curve, plan)
        else:
            data = drawing.draw(state.model, plan.design, plan.values, plan.size, plan.seed)
            state = replace(state, data=data)
    except InputError as error:
        session.refuse(f"No sample was drawn. {error}")
        return
    session.store(state)
    plan.data, plan.drawn = state.data, plan.settings
    truth = [f"{symbol} = {plan.values[name]:.10g}" for name, symbol in plan.parameters.items()]
    memory.mirror(state).status += f" Simulated with {', '.join([*truth, f'seed {plan.seed}'])}."


def _with_curve(state: State, truth: Truth, plan: _Plan) -> State:
    """The drawn points, under the model in use if it is of the truth's kind."""
    values = dict(plan.values)
    sigma = values.pop("sigma", None)
    for parameter in truth.curve.parameters:
        if not parameter.allows(values.get(parameter.name, 0.0)):
            raise InputError(f"{parameter.symbol} cannot be {values[parameter.name]:g}.")
    x, y = generate(truth, size=plan.size, sigma=sigma, seed=plan.seed, values=values)
    shown = drawing.shortened(y, math.inf if sigma is None else sigma)
    data = Dataset(shown, x=tuple(x.tolist()), label=drawing.LABEL, x_label="x")
    peaks = ("gaussian", "lorentzian")
    model = state.model
    alike = model.mean in (peaks if truth.mean in peaks else ("zero", "constant", "polynomial"))
    if not (state.dataset.kind == "curve" and alike and model.noise == truth.noise):
        mean = truth.mean if truth.mean in peaks else "polynomial"
        state = state.with_model(Choice(mean=mean, degree=max(truth.degree, 1), noise=truth.noise))
    return replace(state, data=data)
