"""One server and one browser for each worker."""

from collections import defaultdict

import pytest

from tests import harness


@pytest.fixture(scope="session")
def server():
    with harness.serve() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    # No page lives long enough to repay the optimising compiler.
    with harness.chromium("--js-flags=--no-turbofan") as started:
        yield started


@pytest.fixture(scope="session")
def spare_tabs():
    """By kind of screen. A used tab has the scripts compiled, which is most of a visit's cost."""
    return defaultdict(list)


@pytest.fixture
def visit(request, browser, spare_tabs):
    """`visit("/surface", phone=True, dark=True)` is a new visitor's page, settled.

    The test fails on a console error, a request to another host, or an exception in the script.
    `page.faults` lists them, for a test that expects one. `at=` is another server.
    """
    pages = []

    def open_page(path="/", *, phone=False, dark=False, at=None):
        at = at or request.getfixturevalue("server")
        size, spare = harness.PHONE if phone else harness.LAPTOP, spare_tabs[phone, dark]
        if not spare:
            context = browser.new_context(**size, color_scheme="dark" if dark else "light")
            context.set_default_timeout(harness.PATIENCE_MS / 3)
            spare.append(context.new_page())
            spare[0].faults = harness.watch(spare[0])
        page = spare.pop()
        page.home = at.url
        page.set_viewport_size(size["viewport"])
        pages.append((page, at, spare))
        page.goto(at.url + path)
        harness.settle(page)
        return page

    yield open_page
    faults = []
    for page, at, spare in pages:
        faults += page.faults
        if not page.is_closed() and page.get_by_test_id("stException").count():
            faults.append(at.log.read_text()[-3000:] if at.log.exists() else "an exception")
        if page.is_closed() or not page.url.startswith(at.url) or at.process.poll() is not None:
            page.context.close()
            continue
        page.goto(f"{at.url}/_stcore/health")
        page.evaluate("sessionStorage.clear(), localStorage.clear()")
        page.faults.clear()
        spare.append(page)
    assert not faults
