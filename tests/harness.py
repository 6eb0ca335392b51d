"""A real server and a real browser, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 90_000

_SETTLED = """() => {
  const app = document.querySelector('[data-testid="stApp"]');
  if (app?.dataset.testScriptState !== "notRunning") return false;
  if (!document.querySelector(".stElementContainer")) return false;
  if (document.querySelector('[data-testid="stSkeleton"]')) return false;
  const boards = document.querySelectorAll('.stElementContainer[class*="st-key-board-"]');
  return [...boards].every((board) => board.querySelector('.lk-board[data-state="ready"]'));
}"""
# A busy browser may never show a quick run as running, so this listens for the message that ends
# one: field 6 of Streamlit's ForwardMsg, where 2 means that another run took over.
_WATCH_RUNS = """() => {
  window.hasRun = false;
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    WebSocket.prototype.send = send;
    this.addEventListener("message", function heard({ data }) {
      const bytes = new Uint8Array(data);
      let at = 0;
      while (bytes[at] === 0x0a || bytes[at] === 0x12) at += 2 + bytes[at + 1];
      if (bytes[at] !== 0x30 || bytes[at + 1] === 2) return;
      window.hasRun = true;
      this.removeEventListener("message", heard);
    });
    send.call(this, message);
  };
}"""
_TWO_FRAMES = "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
_PIXEL = """(node, [x, y, axes]) => {
  const plot = node.querySelector(".lk-plot");
  const [box, layout] = [plot.getBoundingClientRect(), plot._fullLayout];
  const [, i, j] = axes.match(/x(\\d*)y(\\d*)/);
  const at = (axis, value) => axis._offset + (value === null ? axis._length / 2 : axis.c2p(value));
  return [box.left + at(layout["xaxis" + i], x), box.top + at(layout["yaxis" + j], y)];
}"""


@dataclass(frozen=True)
class Server:
    url: str
    port: int
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(script=ROOT / "app.py", *flags, port=None, command=None, cwd=ROOT):
    """Serve a script on loopback, or run `command`, which must take Streamlit's flags."""
    port = port or free_port()
    start = command or [sys.executable, "-m", "streamlit", "run", str(script)]
    settings = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    settings.append("--browser.gatherUsageStats=false")
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    if not command:
        env["PYTHONPATH"] = str(ROOT)
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "server.log"), "w") as log:
        process = subprocess.Popen(
            [*start, *settings, *flags], cwd=cwd, env=env, stdout=log, stderr=log
        )
        server = Server(f"http://127.0.0.1:{port}", port, process, Path(log.name))
        try:
            _await_answer(server)
            yield server
        finally:
            process.kill()
            process.wait()


def _await_answer(server):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.process.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection("127.0.0.1", server.port, timeout=5)
        try:
            connection.request("GET", "/_stcore/health")
            if connection.getresponse().status < 500:
                return
        except OSError:
            pass
        finally:
            connection.close()
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{server.log.read_text()}")


@contextmanager
def chromium(*flags):
    """The Chromium on PATH, or else Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        try:
            yield browser
        finally:
            browser.close()


def settle(page):
    """Wait until the script has run and every board is painted."""
    for _ in range(2):
        page.wait_for_function(_SETTLED, timeout=PATIENCE_MS)
        frame(page)


def frame(page):
    """Wait until what the last event changed is on the screen."""
    page.evaluate(_TWO_FRAMES)


@contextmanager
def rerun(page):
    """`with rerun(page): button.click()` waits for the run that the click causes."""
    page.evaluate(_WATCH_RUNS)
    yield
    page.wait_for_function("window.hasRun", timeout=PATIENCE_MS)
    settle(page)


def data_box(page):
    """By its role, which passes over a replaced box that stays hidden until the run ends."""
    return page.get_by_role("textbox", name="Numbers")


def board(page, key):
    return page.locator(f'.lk-board[data-board="{key}"]')


def panel(page, key, index=0):
    return board(page, key).locator(".lk-panel").nth(index)


def pixel(panel, x=None, y=None, axes="xy"):
    """Where a point of a panel is on the screen, by Plotly's own reckoning. None is the middle."""
    return tuple(panel.evaluate(_PIXEL, [x, y, axes]))


def variable(page, key, name):
    """The value that a board's variable has in the browser."""
    return board(page, key).evaluate("(root, name) => root.board.values.get(name)", name)


@contextmanager
def dragging(page, start, end, touch=False, steps=4):
    """Press at one pixel and move to another. The body runs before the release."""
    if touch:
        session = page.context.new_cdp_session(page)
        for step in range(steps + 1):
            x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
            kind = "touchMove" if step else "touchStart"
            session.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
    else:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=steps)
    frame(page)
    yield
    if touch:
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.up()
    settle(page)


def drag(page, start, end, touch=False):
    with dragging(page, start, end, touch):
        pass


def watch(page):
    """A list that fills with the page's errors and its requests to any host but `page.home`."""
    faults = []

    def requested(address):
        url = page.home
        own = (url + "/", url.replace("http", "ws", 1) + "/", "blob:", "data:")
        if not address.startswith(own):
            faults.append(f"request to another host: {address}")

    def logged(message):
        # Opened at /surface, Streamlit first looks for its server below that path.
        probing = "404" in message.text and "/_stcore/" in message.location.get("url", "")
        if message.type == "error" and not probing:
            faults.append(f"console: {message.text}")

    page.on("request", lambda request: requested(request.url))
    page.on("websocket", lambda socket: requested(socket.url))
    page.on("console", logged)
    page.on("pageerror", lambda error: faults.append(f"uncaught: {error.stack or error}"))
    return faults
