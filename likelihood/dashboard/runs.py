"""What Streamlit knows of the runs under way, but has no public name for."""

import threading

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.runtime.scriptrunner_utils.script_run_context import get_script_run_ctx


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
    st.session_state.get("state")
    context = get_script_run_ctx()
    requests = context.script_requests if context else None
    if requests and requests._state is ScriptRequestType.RERUN:
        st.rerun()
