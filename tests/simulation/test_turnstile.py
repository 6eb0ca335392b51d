"""Heavy jobs take turns."""

import threading

import pytest

from likelihood.dashboard import turns
from likelihood.dashboard.chart import Board
from likelihood.dashboard.state import State
from likelihood.dashboard.turnstile import Turnstile
from tests.pages import open_page, problems, shown


class Visitor(threading.Thread):
    """Queues a job, and notes its name in `log` once it has the turn."""

    def __init__(self, turnstile, key, log, leave=False):
        super().__init__(daemon=True)
        self.turnstile, self.key, self.log, self.leave = turnstile, key, log, leave
        self.told, self.ahead = threading.Event(), None
        self.start()
        assert self.told.wait(30)

    def run(self):
        try:
            with self.turnstile.job(self.key, self.on_wait):
                self.log.append(self.key)
        except InterruptedError:
            self.log.append("left")

    def on_wait(self, ahead):
        self.ahead = ahead
        self.told.set()
        if self.leave:
            raise InterruptedError


def test_a_short_job_overtakes_a_long_one_at_its_next_chunk():
    turnstile, log = Turnstile(), []
    with turnstile.job("long", print) as job:
        first, second = Visitor(turnstile, "a", log), Visitor(turnstile, "b", log)
        assert (log, first.ahead, second.ahead) == ([], 1, 2)
        job.pace.used = 5.0
        turnstile.pause(job)
        assert log == ["a", "b"]


def test_a_long_job_rests_until_the_light_requests_are_served():
    under_way = [1, 2, 3]
    turnstile = Turnstile(lambda: under_way.pop() if under_way else 1)
    with turnstile.job("long", print) as job:
        job.pace.clocks = job.pace.clocks[0] - 5, job.pace.clocks[1]
        turnstile.pause(job)
    assert len(under_way) <= 1


def test_a_chunk_that_proves_long_gives_up_the_turn_but_keeps_its_twin_waiting():
    turnstile, log = Turnstile(), []
    with turnstile.job("formula", print) as job:
        twin, other = Visitor(turnstile, "formula", log), Visitor(turnstile, "other", log)
        assert turnstile.stand_aside(job) and not job.aside
        job.pace.clocks = job.pace.clocks[0] - 1, job.pace.clocks[1]
        while not turnstile.stand_aside(job):
            continue
        other.join(30)
        assert log == ["other"]
    twin.join(30)
    assert log == ["other", "formula"]


def test_a_twin_waits_for_the_whole_job():
    turnstile, log = Turnstile(), []
    with turnstile.job("same", print) as job:
        twin = Visitor(turnstile, "same", log)
        job.pace.used = 5.0
        turnstile.pause(job)
        assert log == []
    twin.join(30)
    assert log == ["same"]


def test_neither_leaving_the_queue_nor_failing_blocks_the_rest():
    turnstile, log = Turnstile(), []
    with pytest.raises(ZeroDivisionError), turnstile.job("first", print):
        Visitor(turnstile, "gone", log, leave=True).join(30)
        patient = Visitor(turnstile, "patient", log)
        raise ZeroDivisionError
    patient.join(30)
    assert log == ["left", "patient"]


def test_a_long_fit_outside_any_turn_is_stopped_at_the_cap(monkeypatch):
    monkeypatch.setattr(turns, "MAX_SECONDS", 0.0)
    monkeypatch.setattr("likelihood.dashboard.turnstile._CHUNK", 0.0)
    state = State().with_example("puromycin").changed({"model.formula": "a*x/(b + x) + c*x^2"})
    assert "seconds of computing" in problems(open_page(state=state))
    monkeypatch.undo()
    assert not problems(open_page(state=state))


def test_the_sidebar_and_the_page_may_both_show_a_clock(monkeypatch):
    monkeypatch.setattr(turns, "_SHOW_AFTER", 0.0)
    monkeypatch.setattr("likelihood.dashboard.turnstile._CHUNK", 0.0)
    state = State().with_example("puromycin").changed({"model.formula": "a*x/(b + x) + c*x"})
    assert "Best fit" in " ".join(p.title for p in shown(open_page(state=state), Board)[0].panels)
