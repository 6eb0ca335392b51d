"""Roots of a batch of functions of one variable."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Falling = Callable[[Array], tuple[Array, Array]]
"""Gives a function that is positive left of its root, and minus its derivative."""

TOLERANCE = 1e-7
"""On the last Newton step, which leaves an error of about its square."""

_WAYS = 32


def falling_root(function: Falling, start: Any, low: Any = -700.0, high: Any = 700.0) -> Array:
    """Newton's method inside a shrinking bracket, for a variable whose natural unit is about 1.

    A function that keeps one sign gives the end that it points to, and one that is NaN gives NaN.
    """
    x, reach = start, 2.0
    last: Any = np.inf
    for _ in range(200):
        value, fall = function(x)
        step = value / np.abs(fall)
        size = np.abs(step)
        if size.max(initial=0) < TOLERANCE:
            return x + step
        low, high = np.where(value > 0, x, low), np.where(value < 0, x, high)
        settled = (size < TOLERANCE) & (fall > 0)
        ahead = x + step
        # Newton crawls down an exponential, so a step must be well below the one before.
        good = settled | ((ahead > low) & (ahead < high) & (size < np.minimum(reach, last)))
        last = 0.7 * size
        if not good.all():
            middle = np.clip((low + high) / 2, x - reach, x + reach)
            ahead = np.where(good, ahead, np.where(value == 0, x, middle))
            ahead = np.where(np.isnan(value), np.nan, ahead)
            last = np.where(good, last, np.inf)
            reach *= 1.5
            if (settled | ~(np.abs(ahead - x) > 1e-14 * (1 + np.abs(x)))).all():
                return ahead
        x = ahead
    return np.where(size < 1e-5, x, np.nan)


def first_true(holds: Callable[[Array], Any], low: Any, high: Any) -> Array:
    """The least whole number in (low, high] at which a rising condition holds; else `high`.

    `holds` is given several values for each at once, along a new first axis.
    """
    shares = np.arange(1, _WAYS).reshape(-1, *[1] * np.ndim(low)) / _WAYS
    for _ in range(200):
        if not np.any(high - low > np.maximum(1, np.spacing(high))):
            break
        tried = np.floor(low + shares * (high - low))
        true = holds(tried) & (tried > low)
        high = np.where(true, tried, high).min(axis=0)
        low = np.where(~true & (tried < high), tried, low).max(axis=0)
    return high
