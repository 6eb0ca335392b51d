"""The controls that the views share."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import streamlit as st

from likelihood.dashboard import controls, null_controls, session, text
from likelihood.dashboard.simulate.settings import MAX_SEED
from likelihood.dashboard.simulate.setup import MAX_VALUES, Setup
from likelihood.errors import InputError
from likelihood.inference.fit import checked
from likelihood.model import Parameter

_REPLICATES = (500, 2_000, 10_000, 100_000)


def one_parameter(setup: Setup, *, null: bool = True) -> Setup:
    """Choose the parameter for a view that follows just one. Returns the setup that tests it."""
    setup = setup.testing(setup.focus) if len(setup.analysis.tested) > 1 else setup
    parameter = setup.focus
    parameter_menu(
        setup, "question.tested-one", parameter, lambda name: {"question.tested": [name]}
    )
    if null:
        null_field(setup, parameter)
    return setup


def parameter_menu(
    setup: Setup, path: str, chosen: Parameter, changes: Callable[[str], Mapping[str, object]]
) -> None:
    free = setup.fit.free
    if len(free) > 1:
        controls.choose(
            "Parameter",
            path,
            {p.name: p.symbol if len(free) > 4 else text.markdown(p.symbol) for p in free},
            chosen.name,
            write=lambda name: session.change(changes(name)),
            menu=len(free) > 4,
            width=128 if len(free) > 4 else "content",
        )


def null_field(setup: Setup, parameter: Parameter) -> None:
    label, path = null_controls.null_symbol(parameter), f"question.values.{parameter.name}"
    value = setup.analysis.null_value(parameter)
    null_controls.value_field(setup.analysis, parameter, label, path, value)


def value_field(setup: Setup, parameter: Parameter, label: str, path: str, value: float) -> None:
    """A parameter's value, which is refused at once if the model cannot have it."""

    def write(entered: float) -> None:
        try:
            checked(setup.fit.model, {parameter.name: entered})
        except InputError as error:
            session.refuse(str(error))
        else:
            session.change({path: entered})

    low, high = setup.analysis.span(parameter.name)
    controls.number(
        text.markdown(label),
        path,
        float(f"{value:.{_digits(value, high - low)}g}"),
        write=write,
        step=controls.round_step(high - low),
        width=128,
    )


def truth_field(setup: Setup, parameter: Parameter, value: float) -> None:
    value_field(
        setup, parameter, f"True {parameter.symbol}", f"simulate.truth.{parameter.name}", value
    )


def size_field(setup: Setup) -> None:
    least, most = setup.sizes
    size, own = setup.model.size, setup.fit.model.size

    def write(entered: int) -> None:
        if entered <= most:
            session.change({"simulate.n": entered})
        else:  # The field reaches further only to show the data's own n.
            session.refuse(f"A simulated n is either the data's own {own:,} or at most {most:,}.")

    low, high = min(least, size), max(most, size)
    controls.integer("n", "simulate.n", low, high, size, write=write, width=128)


def run_menu(
    setup: Setup,
    replicates: int | None = None,
    truth: Mapping[str, float] | None = None,
    settable: Iterable[Parameter] = (),
    *,
    assumed: bool = False,
) -> None:
    """The true values of `settable`, the assumed ones, the number of replicates and the seed."""
    label = "Truth and runs" if truth else "Runs"
    menu = st.popover(label, key="simulate-menu", on_change="rerun")
    if not menu.open:
        return
    with menu:
        if truth:
            _truth(setup, truth, settable, assumed)
        count = replicates or setup.replicates
        counts = sorted({*_REPLICATES, setup.settings.replicates or count})
        names = {each: f"{each:,}" for each in counts}
        controls.choose(
            "Replicates", "simulate.replicates", names, setup.settings.replicates or count
        )
        with controls.row():
            controls.integer("Seed", "simulate.seed", 0, MAX_SEED, width=128)
            again = {"simulate.seed": (setup.seed + 1) % MAX_SEED}
            st.button("Simulate again", on_click=partial(session.change, again))
        st.caption(f"A run simulates at most {MAX_VALUES:,} values.")


def _truth(
    setup: Setup, truth: Mapping[str, float], settable: Iterable[Parameter], assumed: bool
) -> None:
    with controls.row():
        for parameter in settable:
            truth_field(setup, parameter, truth[parameter.name])
        for p in setup.analysis.nuisance if assumed else ():
            path, value = f"question.assumed.{p.name}", setup.analysis.assumed[p.name]
            null_controls.value_field(setup.analysis, p, f"Assumed {p.symbol}", path, value)
    st.button(
        "Back to the data's fit and n",
        on_click=partial(session.change, {"simulate.truth": None, "simulate.n": None}),
        disabled=not (setup.truth.chosen or setup.settings.n),
    )


def _digits(value: float, spread: float) -> int:
    """Six, or more where the value is large beside its spread."""
    return 14 if abs(value) > 100 * spread else 6
