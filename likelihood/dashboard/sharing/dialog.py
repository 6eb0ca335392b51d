"""The Share dialog. Only its open tab is worked out, and files only when they are asked for."""

from collections.abc import Callable, Sequence

import streamlit as st

from likelihood.dashboard import show, text
from likelihood.dashboard.lessons.files import own_data
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.sharing import files, links, report, snippet
from likelihood.dashboard.state import State
from likelihood.errors import InputError

# Streamlit shows a code block's copy button only under a mouse.
_COPY_IN_VIEW = (
    '<style>[role="dialog"] [data-testid="stCode"] > div '
    "{ opacity: 1 !important; visibility: visible !important; }</style>"
)
_LOCAL = (
    "This address works only on this computer. To reach others, host the app or serve it to "
    "the room: see docs/hosting.md."
)


@st.dialog("Share", width="medium")
def render(page: str, state: State, shown: Sequence[show.Shown]) -> None:
    # Streamlit leaves the final slash off the first page's address, and a proxy may need it.
    here = (st.context.url or "").rstrip("/") + ("" if PAGES[page].address else "/")
    address = links.link(here, state)
    views: dict[str, Callable[[], None]] = {
        "Link": lambda: _link(page, state, address),
        "QR code": lambda: _qr_code(page, state, address),
        "Embed": lambda: _embed(page, state, address),
        "File": lambda: _file(page, state),
        "Report": lambda: _report(page, state, shown, address),
        "Python": lambda: _python(page, state),
    }
    st.html(_COPY_IN_VIEW)
    tabs = st.tabs(list(views), key="share-tab", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view()


def _link(page: str, state: State, address: str | None) -> None:
    if address is None:
        return _too_large(page, state)
    st.write("This link opens this page with the same data, settings and seed.")
    _cautions(state, address)
    st.code(address, language=None, wrap_lines=True)


def _qr_code(page: str, state: State, address: str | None) -> None:
    if address is None:
        return _too_large(page, state)
    image = links.qr_code(address)
    if image is None:
        st.info("These data make a code too dense for a phone to read. Post the link instead.")
        return
    st.html(
        f'<img src="{text.html(image)}" alt="A QR code of the link to this page" '
        'style="display: block; margin: auto; width: min(100%, 100vh - 17rem)">'
    )
    _cautions(state, address)


def _embed(page: str, state: State, address: str | None) -> None:
    if address is None:
        return _too_large(page, state)
    st.write("Paste this into the HTML of a course page to show this page there, live.")
    _cautions(state, address)
    st.code(links.embed(address), language="html", wrap_lines=True)


def _file(page: str, state: State) -> None:
    st.write("The file holds the data in use and every setting, and opens in any later version.")
    files.saver(page, state)
    files.opener()


def _report(page: str, state: State, shown: Sequence[show.Shown], address: str | None) -> None:
    try:
        script = snippet.write(page, state)
    except InputError:
        script = ""
    st.write(
        "One HTML file with the data, the model, and the charts, tables and verdicts now on this "
        "page. It needs no network, and prints. Unfold a section first to include it."
    )
    st.download_button(
        "Download the report",
        lambda: report.build(page, state, shown, address, script),
        file_name="likelihood-report.html",
        mime="text/html",
        icon=":material/download:",
        on_click="ignore",
    )
    st.caption("Each chart also has its own PNG and SVG, and each table its own CSV.")


def _python(page: str, state: State) -> None:
    try:
        code = snippet.write(page, state)
    except InputError as error:
        return show.problem(error)
    st.write("This script works the numbers out again with the `likelihood` package.")
    st.download_button(
        "Download the script",
        code,
        file_name="analysis.py",
        mime="text/x-python",
        icon=":material/download:",
        on_click="ignore",
    )
    if len(code) < 20_000:
        st.code(code, language="python", wrap_lines=True)


def _too_large(page: str, state: State) -> None:
    st.info("This analysis is too large for a link. Send a file, which opens here under Share.")
    files.saver(page, state)


def _cautions(state: State, address: str) -> None:
    if own_data(state):
        rows = text.count(len(state.dataset.values), "row")
        st.warning(
            f"Your data are inside this link ({rows}, only the columns in use). "
            "Anyone who has it can read them."
        )
    if links.is_local(address):
        st.caption(_LOCAL)
