"""The frame around every page: navigation, the data and model panels, and messages."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from likelihood.dashboard import (
    data_panel,
    model_panel,
    runs,
    session,
    show,
    ties,
    tuning,
    turns,
)
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import component
from likelihood.dashboard.lessons import bar as lesson_bar
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.sharing import hooks as sharing
from likelihood.errors import InputError


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


_SCRIPT = _asset("commas.js") + _asset("ties.js")
_HEAD = f"<style>{_asset('shell.css')}</style><script>{_SCRIPT}</script>"
_ICON = _asset("icon.svg")
_SHOWN = (InputError, turns.TooLongError)


def page(name: str, view: Callable[[Analysis], None]) -> None:
    """Run one page. An `InputError` from the data or from `view` is shown in the view's place."""
    tuning.tune()
    st.set_page_config(
        page_title=f"{PAGES[name].title} · Likelihood Explorer",
        page_icon=_ICON,
        layout="wide",
        initial_sidebar_state=300,
    )
    st.html(_HEAD, unsafe_allow_javascript=True)
    ties.begin(name)
    sharing.arrive()
    actions = _navigation()
    component.load()
    problem = ""
    try:
        with turns.watched("frame", actions), st.sidebar:
            _panels()
    except _SHOWN as error:
        problem = data_panel.located(error)
    _inside(name, view, _framed(), problem)
    with actions:
        sharing.actions(name)
    sharing.depart()


def _framed() -> tuple[object, ...]:
    """All that the frame shows of the state."""
    state = session.current()
    return state.data, state.model, state.display, state.lesson


@st.fragment
def _inside(
    name: str, view: Callable[[Analysis], None], framed: tuple[object, ...], problem: str
) -> None:
    """A change made in here runs this alone, unless it touches the frame."""
    if runs.partial() and (framed != _framed() or not sharing.follow()):
        st.rerun()
    data_panel.memory.recall()  # Data that are set aside later take their latest null with them.
    # Every slot exists on every run: an element that moves is mounted anew, and a chart redrawn.
    notices, body = st.container(), st.container(key=f"page-{name}")
    display = session.current().display
    show.begin(presenting=display.presenting, hide_verdict=display.hide_verdict)
    with notices:
        lesson_bar.render(name)
        if refusal := session.refusal():
            show.problem(refusal)
    with body:
        try:
            if not problem:
                with turns.watched("page", notices):
                    view(Analysis(session.current()))
        except _SHOWN as error:
            problem = data_panel.located(error)
        if problem:
            show.problem(problem)


def _navigation() -> "st.delta_generator.DeltaGenerator":
    """Draw the links, and return the place for the buttons beside them."""
    with st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        with st.container(key="links", horizontal=True, gap=None):
            for entry in PAGES.values():
                st.page_link(entry.script, label=entry.title)
        return st.container(
            key="actions", horizontal=True, horizontal_alignment="right", width="content"
        )


def _panels() -> None:
    """The model's controls stay in view even when the data cannot be read."""
    try:
        data_panel.render()
    except InputError:
        model_panel.render()
        raise
    model_panel.render()
