"""The controls for the priors and the prior odds. A change that cannot be used is refused."""

import math
from collections.abc import Callable
from functools import partial

import streamlit as st

from likelihood.dashboard import controls, session, show, text
from likelihood.dashboard.bayes import beliefs
from likelihood.dashboard.bayes.beliefs import Belief
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.bayes.settings import ODDS
from likelihood.errors import InputError
from likelihood.inference.bayes.axis import Axis
from likelihood.inference.bayes.priors import IMPROPER, KINDS, Prior, prior

_KINDS = {kind: made.title.capitalize() for kind, made in KINDS.items()} | {"": "Flat without end"}
_PRESETS = {10.0: "Sceptic", 1.0: "Even", 0.1: "Optimist"}


def adopt(belief: Belief, make: Callable[[], Prior]) -> None:
    """From a callback: keep the prior that `make` returns, or refuse it with the reason."""
    try:
        chosen = Axis(belief.parameter, make()).prior
    except InputError as error:
        session.refuse(str(error))
    else:
        edited = session.current().bayes.priors | {belief.key: beliefs.stored(chosen)}
        session.change({"bayes.priors": edited})


def _change_kind(belief: Belief, kind: str) -> None:
    if kind:
        adopt(belief, lambda: beliefs.recast(belief, kind))
    else:
        session.refuse(f"A flat prior without end cannot be used. {IMPROPER}")


def _change_setting(belief: Belief, entered: dict[str, float], name: str, value: float) -> None:
    entered[name] = value
    adopt(belief, lambda: prior(belief.prior.kind, **entered))


def editor(belief: Belief, owner: str = "") -> None:
    """One prior's kind and its two settings. Call it inside a row."""
    label = text.markdown(f"Prior for {belief.parameter.symbol}" + (owner and f" in {owner[:20]}"))
    path, current = f"bayes.prior-{belief.key}", belief.prior
    write = partial(_change_kind, belief)
    controls.choose(label, path, _KINDS, current.kind, write=write, menu=True, width=180)
    entered = dict(current.settings)
    for name, value in current.settings.items():
        step = controls.round_step(10 * value if name in current.positive else 10 * current.width)
        write_setting = partial(_change_setting, belief, entered, name)
        controls.number(
            name.capitalize() if len(name) > 2 else name,
            f"{path}-{name}",
            value,
            write=write_setting,
            step=step,
            width=128,
        )


def restore_button() -> None:
    if session.current().bayes.priors:
        st.button("Default priors", on_click=session.change, args=({"bayes.priors": None},))


def _set_odds(odds: float) -> None:
    if ODDS[0] <= odds <= ODDS[1]:
        session.change({"bayes.prior_odds": odds})
    else:
        session.refuse(
            "Prior odds must be above 0: 10 means 10 to 1 on, and 0.1 is 10 to 1 against."
        )


def prior_odds(contest: Contest) -> None:
    """Call it inside a row."""
    odds = session.current().bayes.prior_odds
    first, second = (text.markdown(side.label) for side in contest.sides)
    names = _PRESETS if odds in _PRESETS else _PRESETS | {odds: "Yours"}
    explained = f"Odds for {first} against {second}: 10 for a sceptic, 0.1 for an optimist."
    controls.choose("Prior odds", "bayes.preset", names, odds, write=_set_odds, help=explained)
    step = 10.0 ** math.floor(math.log10(odds))
    controls.number("Prior odds, to 1", "bayes.prior_odds", write=_set_odds, step=step, width=128)


def render(contest: Contest, *, odds: bool = True) -> None:
    """The prior in focus, every prior in words, and the rest folded away."""
    owners = {
        belief.key: side.label if contest.kind == "models" else ""
        for side in contest.sides
        for belief in side.beliefs
    }
    with controls.row():
        editor(contest.focus, owners[contest.focus.key])
        if odds:
            prior_odds(contest)
        restore_button()
    if contest.kind == "models":
        said = " ".join(f"In {side.label}: {side.words}" for side in contest.sides)
    else:
        said = f"Before the data, {contest.second.words}"
    if contest.kind == "t":
        said += " Both hypotheses give σ the density 1/σ, and a common mean a flat one: improper, "
        said += "but harmless, since the same arbitrary constant cancels from the ratio."
    show.sentence(said, quiet=True)
    others = [belief for belief in contest.beliefs if belief != contest.focus]

    def rest() -> None:
        for belief in others:
            with controls.row():
                editor(belief, owners[belief.key])

    if others:
        controls.fold("Edit the other priors", "bayes-priors", rest)
