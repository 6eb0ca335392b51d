"""What Streamlit knows of the runs under way, but has no public name for."""

import threading

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.runtime.scriptrunner_utils.script_run_context import get_script_run_ctx
from streamlit.runtime.state import SessionState, get_session_state


def count() -> int:
    """Streamlit gives each run of a page a thread of this name, which ends with the run."""
    return sum(thread.name == "ScriptRunner.scriptThread" for thread in threading.enumerate())


def partial() -> bool:
    """Whether this run is of a fragment alone."""
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)


def end_if_unwanted() -> None:
    """End this run if its visitor has left or has changed a control."""
    # Any look at the session lets Streamlit stop a run, but not for a change inside a fragment.
    get_session_state().__contains__("")
    context = get_script_run_ctx()
    requests = context.script_requests if context else None
    if requests and requests._state is ScriptRequestType.RERUN:
        st.rerun()


def storage() -> SessionState:
    """What `st.session_state` wraps. Using it never stops the run."""
    return get_session_state()._state


def forget_widget(key: str) -> None:
    """Streamlit keeps the callback of every widget that it has ever drawn for a visitor."""
    held = storage()
    if identity := held._key_id_mapper.get_id_from_key(key):
        held._key_id_mapper.delete(key)
        held._new_widget_state.widget_metadata.pop(identity, None)
