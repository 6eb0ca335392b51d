"""What the shell calls on every run."""

import streamlit as st

from likelihood.dashboard import session, show
from likelihood.dashboard.sharing import address, aside, files, presenting, tab
from likelihood.dashboard.sharing.document import PARAMETER
from likelihood.dashboard.state import State

_NOT_KEPT = (
    "This browser tab cannot keep your data: they are too large, or its storage is off. A reload "
    "would lose them, so save the analysis under Share."
)


def arrive() -> None:
    """Before anything is drawn: take the state from the address. Stops the run if it cannot."""
    visit = address.visit()
    if visit.awaited or visit.problem:
        _instead_of_the_page(visit.problem)
        tab.exchange(follows=False)
        st.stop()
    if session.current().lesson.id:
        aside.recover()
    address.follow()
    tab.exchange(follows=True)  # Before any long work, which may well prompt a reload.
    presenting.enlarge()


def follow() -> bool:
    """Make the address follow the state. Says whether the tab needs to store nothing for that."""
    address.follow()
    return not tab.current().unsent


def query() -> dict[str, str]:
    """What a switch to another page must carry."""
    link = address.follow()
    return {PARAMETER: link} if link else {}


def actions(page: str) -> None:
    """After the page is drawn: the buttons at the end of the navigation bar."""
    presenting.render()
    if st.button("Share", key="share", icon=":material/ios_share:"):
        from likelihood.dashboard.sharing import dialog

        dialog.render(page, session.current(), show.shown())


def depart() -> None:
    """Last of all: run again if the tab has more to store by now."""
    tab.current().unsent -= tab.current().sending
    if not follow():
        st.rerun()
    if tab.current().refused:
        tab.current().refused = False
        st.toast(_NOT_KEPT, icon=":material/warning:", duration="infinite")


def _instead_of_the_page(problem: str) -> None:
    """No page is drawn, since any data on it would be taken for those of the address."""
    if not problem:
        st.caption("Fetching your data from this browser tab…")
        return
    with st.container(width=640):
        st.title("Likelihood Explorer", anchor=False)
        show.problem(problem)
        st.button("Start afresh", type="primary", on_click=address.start_from, args=(State(),))
        files.opener()
