"""Moving through a lesson. These are callbacks, so a change of page waits for `travel`."""

import streamlit as st
from msgspec.structs import replace

from likelihood.dashboard import session
from likelihood.dashboard.lessons.files import Lesson, own_data
from likelihood.dashboard.lessons.settings import Settings
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.sharing import aside, hooks
from likelihood.dashboard.state import Display, State
from likelihood.data.dataset import Dataset

_DESTINATION = "lesson-destination"


def staged(lesson: Lesson, place: Settings, presenting: bool = False) -> tuple[str, State]:
    """The page and the state of a place in a lesson."""
    step = lesson.steps[place.step - 1]
    page, state = step.after if place.revealed else step.before
    hidden = step.script.hide_verdict and bool(step.script.question) and not place.revealed
    return page, replace(state, lesson=place, display=Display(presenting, hidden))


def start(lesson: Lesson) -> None:
    if not session.current().lesson.id:
        aside.put(session.current())
    go(lesson, Settings(lesson.id))


def go(lesson: Lesson, place: Settings) -> None:
    """Data entered during a lesson are set aside too, unless earlier ones already are."""
    if own_data(session.current()) and not has_own_data_aside():
        aside.put(session.current())
    page, state = staged(lesson, place, session.current().display.presenting)
    session.store(state)
    session.notes[_DESTINATION] = page


def leave(page: str, keep: bool = False) -> None:
    """Go back to what the user had before the lesson, or `keep` what is on the page."""
    now = session.current()
    state = now if keep else aside.get() or now
    session.store(replace(state, lesson=Settings(), display=Display(now.display.presenting)))
    aside.erase()
    session.notes[_DESTINATION] = page


def travel(page: str) -> None:
    destination = session.notes.pop(_DESTINATION, page)
    if destination != page:
        st.switch_page(PAGES[destination].script, query_params=hooks.query())


def has_own_data_aside() -> bool:
    earlier = aside.get()
    return earlier is not None and isinstance(earlier.data, Dataset)
