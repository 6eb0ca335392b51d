"""One cache of results for the whole server, bounded in bytes and keyed on content alone."""

import gc
import hashlib
import sys
import threading
from collections.abc import Callable
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import cachetools
import msgspec
import numpy as np

from likelihood.numerics.pulse import pulse

T = TypeVar("T")

BUDGET = 40 * 2**20
_ENTRY_OVERHEAD = 1000
_POLL = 0.05
_PLAIN = (float, int, str)
_SHARED = (type, ModuleType, Enum)
"""What the program holds anyway, and through which a walk would reach everything."""


def weight(value: Any) -> int:
    """About how many bytes `value` keeps alive. Long sequences are judged by their first item."""
    total, seen, waiting = _ENTRY_OVERHEAD, set(), [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, _SHARED):
            continue
        seen.add(id(item))
        total += sys.getsizeof(item)
        if isinstance(item, np.ndarray):
            waiting.append(item.base)
        elif isinstance(item, FunctionType):
            waiting += item.__closure__ or ()
        elif isinstance(item, list | tuple) and len(item) > 32 and isinstance(item[0], _PLAIN):
            total += len(item) * sys.getsizeof(item[0])
        else:
            waiting += gc.get_referents(item)
    return total


def key(*parts: Any) -> bytes:
    """A digest of numbers, text, bytes, arrays, settings and collections of them."""
    encoded = msgspec.msgpack.encode(parts, enc_hook=lambda array: array.tolist())
    return hashlib.blake2b(encoded, digest_size=16).digest()


class _Guard(threading.Condition):
    def wait(self, timeout: float | None = None) -> bool:
        """A visitor who waits for another's computation can see that, and can leave."""
        woken = super().wait(_POLL)
        self.release()
        try:
            pulse()
        finally:
            self.acquire()
        return woken


_results: cachetools.LRUCache[bytes, tuple[Any, int]] = cachetools.LRUCache(
    BUDGET, getsizeof=lambda entry: entry[1]
)
_guard = _Guard()


@cachetools.cached(_results, key=lambda name, compute: name, condition=_guard)
def _entry(name: bytes, compute: Callable[[], Any]) -> tuple[Any, int]:
    value = compute()
    return value, weight(value)


def remember(name: bytes, compute: Callable[[], T]) -> T:
    """The result stored under `name`. Visitors who ask at once wait for one computation.

    Results are shared, so nobody may alter one.
    """
    return _entry(name, compute)[0]


def peek(name: bytes) -> Any:
    """The result stored under `name`, or None."""
    with _guard:
        return _results.get(name, (None, 0))[0]
