"""Run a page without a browser, and read what it showed."""

from functools import cache

from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest

from likelihood.dashboard.chart import Board
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.state import State
from likelihood.dashboard.tables import Table
from tests.boards import words
from tests.harness import ROOT

# Each new app would read every installed package's metadata again, which outlasts most pages.
manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)


def open_page(name="test", state=None):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.session_state["state"] = state or State()
    if name != "test":
        app.switch_page(PAGES[name].script)
    return ran(app)


def ran(target):
    """Run an app, or a widget that was just set, and insist that nothing was raised."""
    app = target.run()
    assert not app.exception, app.exception[0].value
    return app


def control(app, name):
    """The widget that shows a setting just now."""
    return app.get_by_key(app.session_state["ties"][name].key)


def shown(app, kind=object):
    return [item for item in app.session_state["shown"].shown.values() if isinstance(item, kind)]


def said(app):
    """All of the page's sentences and text alternatives."""
    items = [item for item in shown(app) if not isinstance(item, Table)]
    return " ".join(words(item) if isinstance(item, Board) else item.text for item in items)


def rows(app, index=0):
    """A table as {row name: {column: cell}}."""
    table = shown(app, Table)[index]
    return {row[0]: dict(zip(table.columns, row, strict=True)) for row in table.rows}


def problems(app):
    """The error messages, without Markdown's escapes."""
    return " ".join(e.value for e in app.error).replace("\\", "").replace("\N{WORD JOINER}", "")
