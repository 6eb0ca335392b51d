import threading
import time

import numpy as np
import pytest

from likelihood.dashboard import cache
from likelihood.dashboard.chart import Lookup, Var
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.errors import InputError
from likelihood.model import Law
from likelihood.numerics.pulse import listening


def test_changes_reach_their_path_and_none_removes():
    state = State().changed({"question.values.mu": np.float64(2), "question.cutoff.level": 0.9})
    assert (state.question.values, state.question.cutoff.level) == ({"mu": 2.0}, 0.9)
    assert state.changed({"question.values.mu": None, "question.cutoff": None}) == State()


@pytest.mark.parametrize("change", [{"question.cutoff.level": 2}, {"test.colour": "red"}])
def test_a_change_out_of_bounds_is_refused(change):
    with pytest.raises(InputError):
        State().changed(change)


def test_new_numbers_keep_the_question_and_a_new_model_keeps_the_data():
    asked = State().changed({"question.values.mu": 3, "question.cutoff.level": 0.9})
    pasted = asked.with_data(Dataset((1.0, 2.0)))
    assert pasted.question == asked.question
    gamma = pasted.with_model(Choice(family="gamma"))
    assert (gamma.data, gamma.question.values) == (pasted.data, {})
    assert gamma.question.cutoff.level == 0.9
    assert pasted.with_data(Dataset((8.0,), trials=(10.0,))).model.family == "binomial"


def test_the_cache_stays_within_its_bytes():
    keys = [cache.key("large", index) for index in range(12)]
    for key in keys:
        cache.remember(key, lambda: {"view": np.zeros(cache.BUDGET // 80)[:3]})
    assert [cache.peek(key) is not None for key in keys] == [False] * 3 + [True] * 9


def test_weight_sees_into_objects_and_closures():
    table = np.zeros(100_000)
    for holder in (Lookup(table, (Var("x"), table)), Law("", lambda s: table[s])):
        assert table.nbytes < cache.weight(holder) < 1.1 * table.nbytes


def test_visitors_who_ask_at_once_share_one_computation():
    calls = []

    def compute():
        calls.append(1)
        time.sleep(0.02)

    ask = lambda: cache.remember(cache.key("shared"), compute)  # noqa: E731
    threads = [threading.Thread(target=ask) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert calls == [1]


def test_one_who_waits_for_anothers_computation_can_leave():
    key, begun, left = cache.key("awaited"), threading.Event(), threading.Event()

    def compute():
        begun.set()
        return left.wait(10)

    def leave():
        raise KeyboardInterrupt

    first = threading.Thread(target=cache.remember, args=(key, compute))
    first.start()
    begun.wait()
    with listening(leave), pytest.raises(KeyboardInterrupt):
        cache.remember(key, compute)
    left.set()
    first.join()
    assert cache.remember(key, bool) is True
