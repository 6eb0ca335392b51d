"""The one way for a page to do heavy work."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from likelihood.dashboard import cache, runs, text
from likelihood.dashboard.turnstile import Pace, Turnstile
from likelihood.inference.simulation.runner import Progress
from likelihood.numerics.pulse import listening

T = TypeVar("T")

MAX_SECONDS = 120
"""The processor time that one job may have."""

_JUDGED_AFTER = 5
_SHOW_AFTER = 0.2
_REDRAW = 0.2


class TooLongError(Exception):
    """Not an `InputError`, which a search may take for one bad case among many, and pass over."""


_turnstile = Turnstile(runs.count)
_watch: ContextVar[tuple[Pace, "_Bar"] | None] = ContextVar("watch", default=None)


def run(key: bytes, work: Callable[[Progress], T], label: str, *, steady: bool = False) -> T:
    """The result of `work(progress)`, which everyone who asks under `key` shares.

    `work` draws nothing and calls `progress(share done)` between its chunks. There, and inside
    any long search, it gives way to other visitors, and ends if this one changes a control.
    `label` is plain text for the progress bar, such as "Simulating 2,000 samples". `steady` work
    keeps one speed, and so can be refused as soon as that is seen to be too slow.
    """
    slot = st.empty()  # Even for a stored result, so that what follows keeps its place.
    bar = _Bar(label, lambda: slot)
    found = cache.peek(key)
    if found is not None:
        return found
    if watch := _watch.get():
        watch[1].clear()
    try:
        with _turnstile.job(key, bar.wait) as job:

            def progress(share: float) -> None:
                bar.advance(share)
                _turnstile.pause(job)
                used = job.pace.used
                _limit(used / share if steady and share and used > _JUDGED_AFTER else used)

            def beat() -> None:
                if _turnstile.stand_aside(job):
                    bar.advance()
                    _limit(job.pace.used)

            with listening(beat):
                return cache.remember(key, lambda: work(progress))
    finally:
        bar.clear()
        if watch:
            watch[0].restart()


@contextmanager
def watched(part: str, place: DeltaGenerator) -> Iterator[None]:
    """Around a part of a page: any fit that runs long, as a formula's may, gives way to other
    visitors, says in `place` that it is under way, and ends if a control changes.
    """
    bar = _Bar("Fitting", lambda: place.container(key=f"under-way-{part}").empty())
    pace = Pace()
    _watch.set((pace, bar))

    def beat() -> None:
        if pace.stand_aside():
            bar.count()
            _limit(pace.used)

    try:
        with listening(beat):
            yield
    finally:
        bar.clear()


def _limit(used: float) -> None:
    if used > MAX_SECONDS:
        raise TooLongError(
            f"This needs more than the {MAX_SECONDS} seconds of computing that one request may "
            "have. Ask for less, or choose a simpler model."
        )


class _Bar:
    """A progress bar that stays away from quick work."""

    def __init__(self, label: str, make_slot: Callable[[], DeltaGenerator]) -> None:
        self._make_slot = make_slot
        self._slot: DeltaGenerator | None = None
        self._label = text.markdown(label)
        self._share: float | None = 0.0
        self._start = time.monotonic()
        self._due = self._start + _SHOW_AFTER

    def advance(self, share: float | None = None) -> None:
        if share is not None:
            self._share = min(max(share, 0.0), 1.0)
        self._draw(f"{self._label}…")

    def count(self) -> None:
        """For work of unknown length."""
        self._share = None
        self._draw(f"{self._label}… {time.monotonic() - self._start:.1f} s")

    def wait(self, ahead: int) -> None:
        others = "1 other calculation" if ahead == 1 else f"{ahead} other calculations"
        self._draw(f"{self._label}: waiting for a turn, behind {others} on this server…")

    def clear(self) -> None:
        if self._slot:
            self._slot.empty()

    def _draw(self, caption: str) -> None:
        runs.end_if_unwanted()
        if time.monotonic() >= self._due:
            self._slot = self._slot or self._make_slot()
            if self._share is None:
                self._slot.caption(caption)
            else:
                self._slot.progress(self._share, caption)
            self._due = time.monotonic() + _REDRAW
