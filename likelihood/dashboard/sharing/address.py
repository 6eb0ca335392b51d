"""The address bar: read once when a session starts, and from then on made to follow the state."""

import secrets
from dataclasses import dataclass

import streamlit as st
from msgspec.structs import replace

from likelihood.dashboard import session
from likelihood.dashboard.lessons.files import own_data
from likelihood.dashboard.sharing import document, tab
from likelihood.dashboard.sharing.document import PARAMETER, Document
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.errors import InputError

WITHOUT_DATA = (
    "This address was copied without its data, or without settings too long for it, which stayed "
    "in the browser tab where they were entered. In that tab, Share makes a link or a file that "
    "includes them. (If you only reloaded the page, this tab could not keep them.)"
)

_VISIT = "visit"


@dataclass
class Visit:
    link: str = ""
    state: State | None = None
    """What `link` stands for."""
    withheld: str = ""
    """The name under which the tab keeps the user's own data, and settings that are too long."""
    awaited: Document | None = None
    """An address whose data the browser is looking for."""
    problem: str = ""
    """Why the address cannot be opened."""


def visit() -> Visit:
    """A link that is pasted starts a new session, so a later query can only be an older one."""
    if _VISIT not in session.notes:
        session.notes[_VISIT] = _first(st.query_params.get(PARAMETER))
    found: Visit = session.notes[_VISIT]
    if found.awaited and found.awaited.withheld not in tab.current().asked:
        _reunite(found, found.awaited)
    return found


def start_from(state: State) -> None:
    """Leave the address that the session began with, even if it could not be opened."""
    tab.current().release(visit().withheld)
    session.notes[_VISIT] = Visit()
    session.store(state)


def follow() -> str:
    """Make the address stand for the current state, and return its link."""
    found, state = visit(), session.current()
    if state != found.state:
        found.link = _link(found, state)
        found.state = state
    if st.query_params.get(PARAMETER, "") != found.link:
        if found.link:
            st.query_params[PARAMETER] = found.link
        else:
            del st.query_params[PARAMETER]
    return found.link


def _link(found: Visit, state: State) -> str:
    if not own_data(state) and (link := document.to_link(Document(state))):
        tab.current().release(found.withheld)
        return "" if state == State() else link
    if isinstance(state.data, Dataset):
        name = _keep(found, State(data=state.data))
        if link := document.to_link(Document(state, withheld=name)):
            return link
    # The settings alone are too long for an address, so the tab keeps the whole state.
    return document.to_link(Document(withheld=_keep(found, state))) or ""


def _first(link: str | None) -> Visit:
    if link is None:
        return Visit()
    try:
        opened = document.from_link(link)
    except InputError as error:
        return Visit(problem=str(error))
    if opened.withheld:
        tab.current().asked[opened.withheld] = True
        return Visit(link, awaited=opened)
    session.store(opened.state)
    return Visit(link, opened.state)


def _reunite(found: Visit, opened: Document) -> None:
    found.awaited = None
    kept = tab.current().kept.get(opened.withheld)
    if kept is None:
        found.problem = WITHOUT_DATA
        return
    found.withheld = opened.withheld
    only_data = kept.state == State(data=kept.state.data)
    found.state = replace(opened.state, data=kept.state.data) if only_data else kept.state
    session.store(found.state)


def _keep(found: Visit, part: State) -> str:
    """Put what the address leaves out in the tab, under a random name that tells nothing of it."""
    storage = tab.current()
    kept = storage.kept.get(found.withheld)
    if kept is None or kept.state != part:
        storage.release(found.withheld)
        found.withheld = secrets.token_urlsafe(9)
        storage.put(found.withheld, Document(part))
    return found.withheld
