"""Lets one heavy job compute at a time, and makes it stand aside for everything else.

Python runs one thread at a time, so five simulations left alone would take five sixths of the
process from a visitor who only moved a slider.
"""

import itertools
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_POLL = 0.1
_SHORT_JOB = 0.05
_CHUNK = 0.015
_LONGEST_TURN = 0.3
_NAP = 0.003
_LONGEST_REST = 9
"""In lengths of the chunk just done, so that heavy work never has under a tenth of the time."""


class Pace:
    """Times one thread's work in chunks."""

    def __init__(self) -> None:
        self.used = 0.0
        """Seconds of computing so far."""
        self.restart()

    def restart(self) -> None:
        self.clocks, self._due = _clocks(), time.monotonic() + _CHUNK

    @property
    def overdue(self) -> bool:
        return time.monotonic() >= self._due

    def rest(self, beyond: float, awaited: Callable[[], bool] = lambda: False) -> None:
        """End a chunk. Work that has used more than `beyond` lets other threads finish."""
        own, others = _since(self.clocks)
        self.used += own
        if self.used > beyond:
            _rest(own, others, awaited)
        self.restart()

    def stand_aside(self) -> bool:
        """For work without a turn. Call it at any rate; it says whether a chunk has ended.

        Such work cannot queue, since the job that has the turn may be waiting for its result.
        Those who wait use no processor, so they do not hold it up.
        """
        overdue = self.overdue
        if overdue:
            self.rest(3 * _SHORT_JOB)
        return overdue


@dataclass(eq=False)
class Job:
    key: Hashable
    on_wait: Callable[[int], None]
    """Told how many jobs are ahead, ten times a second while this one waits. May raise to leave."""
    number: int
    pace: Pace = field(default_factory=Pace)
    called: threading.Event = field(default_factory=threading.Event)
    called_at: float = 0.0
    """The time that it had used when this turn began."""
    aside: bool = False
    """It is in a chunk that proved long, and has given up the turn."""

    @property
    def rank(self) -> tuple[int, int]:
        """Each doubling of its time sends a job behind newer ones, so short jobs hardly wait."""
        return int(self.pace.used / _SHORT_JOB).bit_length(), self.number


class Turnstile:
    def __init__(self, runs: Callable[[], int] = lambda: 0) -> None:
        """`runs` counts the requests being served just now, those with a job here included."""
        self._runs = runs
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._jobs: list[Job] = []
        self._holder: Job | None = None

    @contextmanager
    def job(self, key: Hashable, on_wait: Callable[[int], None]) -> Iterator[Job]:
        """Enter with the turn. A job whose key is already under way enters after that one ends."""
        job = Job(key, on_wait, next(self._numbers))
        try:
            with self._lock:
                self._jobs.append(job)
                if self._holder is None:
                    self._call_next()
            self._wait(job)
            yield job
        finally:
            with self._lock:
                self._jobs.remove(job)
                if self._holder in (job, None):
                    self._call_next()

    def pause(self, job: Job) -> None:
        """Between two chunks: let light work finish, then let a more deserving job go first."""
        self._give_way(job)
        with self._lock:
            job.aside = False
            job.called.clear()
            if self._holder in (job, None):
                self._call_next()
        self._wait(job)

    def stand_aside(self, job: Job) -> bool:
        """Within a chunk, at any rate: let light work finish. Says whether it has looked.

        A chunk that proves long goes on without the turn.
        """
        if job.aside:
            return job.pace.stand_aside()
        if not job.pace.overdue:
            return False
        self._give_way(job)
        if job.pace.used > job.called_at + _LONGEST_TURN:
            with self._lock:
                job.aside = True
                self._call_next()
        return True

    def _give_way(self, job: Job) -> None:
        job.pace.rest(_SHORT_JOB, lambda: self._runs() > len(self._jobs))

    def _call_next(self) -> None:
        firsts = {job.key: job for job in reversed(self._jobs)}
        waiting = (job for job in firsts.values() if not job.aside)
        self._holder = min(waiting, key=lambda job: job.rank, default=None)
        if self._holder:
            self._holder.called.set()

    def _wait(self, job: Job) -> None:
        while not job.called.wait(_POLL):
            with self._lock:
                ahead = {other.key for other in self._jobs if other.rank < job.rank}
            job.on_wait(max(1, len(ahead)))
        job.called_at = job.pace.used
        job.pace.restart()


def _rest(own: float, others: float, awaited: Callable[[], bool]) -> None:
    """Sleep until the other threads have fallen idle, and no light request is under way."""
    end = time.monotonic() + own * _LONGEST_REST
    while (others > _NAP / 4 or awaited()) and time.monotonic() < end:
        before = _clocks()
        time.sleep(_NAP)
        others = _since(before)[1]


def _since(then: tuple[float, float]) -> tuple[float, float]:
    own, others = _clocks()
    return own - then[0], others - then[1]


def _clocks() -> tuple[float, float]:
    """Processor seconds used by this thread, and by all the others."""
    own = time.thread_time()
    return own, time.process_time() - own
