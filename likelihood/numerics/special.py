"""Pieces of log-densities, arranged so that large terms never cancel.

A gamma of shape 1e9, or a count of 1e12, has a log-density of order 1 made of terms of order 1e10.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

_LARGE = 50.0


def log_ratio(top: Any, bottom: Any) -> Any:
    """ln(top / bottom) with all its digits, however near to 1 or extreme the ratio is."""
    gap = top - bottom
    return _if_extreme(np.copysign(np.log1p(abs(gap) / np.minimum(top, bottom)), gap), top, bottom)


def _if_extreme(log: Any, top: Any, bottom: Any) -> Any:
    """Mend the log of a ratio that was too large or too small for a float."""
    if np.abs(log).max(initial=0) < 700:
        return log
    return np.where(np.abs(log) < 700, log, np.log(top) - np.log(bottom))


def excess(top: Any, bottom: Any) -> Any:
    """u − 1 − ln u at u = top / bottom, which is 0 at u = 1 and positive elsewhere."""
    ratio = top / bottom
    return ratio - 1 - _if_extreme(np.log(ratio), top, bottom)


def fine_excess(top: Any, bottom: Any, gap: Any) -> Any:
    """`excess`, keeping its digits where u is very near 1. `gap` is top − bottom."""
    shift = gap / bottom
    return np.where(np.abs(shift) < 1e-5, shift**2 * (1 / 2 - shift / 3), excess(top, bottom))


def deviance(count: Any, expected: Any) -> Any:
    """How far a Poisson log-probability lies below its value at expected = count."""
    return np.where(count == 0, expected, count * excess(expected, np.where(count == 0, 1, count)))


def _by_size(a: Any, small: Callable[[Any], Any], large: Callable[[Any], Any]) -> Any:
    """The direct formula, or for large a its series in 1 / a."""
    below = np.less(a, _LARGE)
    return small(a) if below.all() else np.where(below, small(a), large(1 / a))


def gamma_peak(a: Any) -> Any:
    """a ln a − a − ln Γ(a)."""
    return _by_size(
        a,
        lambda a: a * (np.log(a) - 1) - special.gammaln(a),
        lambda r: -np.log(2 * math.pi * r) / 2 - r * (1 / 12 - r * r * (1 / 360 - r * r / 1260)),
    )


def poisson_peak(count: Any) -> Any:
    """The Poisson log-probability of a count whose expectation is that count."""
    some = np.where(count == 0, 1.0, count)
    return np.where(count == 0, 0.0, gamma_peak(some) - np.log(some))


def digamma_gap(a: Any) -> Any:
    """ln a − ψ(a)."""
    return _by_size(
        a,
        lambda a: np.log(a) - special.digamma(a),
        lambda r: r / 2 + r * r * (1 / 12 - r * r * (1 / 120 - r * r * (1 / 252 - r * r / 240))),
    )


def trigamma_gap(a: Any) -> Any:
    """ψ′(a) − 1/a, to nine digits: the recurrence, then the series."""
    r = 1 / (a + 6)
    total = r * r * (1 / 2 + r * (1 / 6 - r * r * (1 / 30 - r * r * (1 / 42 - r * r / 30))))
    for _ in range(6):
        above = a + 1
        total, a = total + 1 / (a * a * above), above
    return total


def inverse_digamma_gap(gap: Any) -> Any:
    """The a at which ln a − ψ(a) is `gap`: Newton's method in 1 / a, from a close start."""
    a = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
    for _ in range(3):
        a = a / (1 + (gap - digamma_gap(a)) / (a * trigamma_gap(a)))
    return a


def inverse_digamma(y: Any) -> Any:
    """The a at which ψ(a) is y, from the start in Minka's "Estimating a Dirichlet distribution"."""
    a = np.where(y > -2.22, np.exp(y) + 0.5, -1 / (y + np.euler_gamma))
    for _ in range(5):
        step = (special.digamma(a) - y) / special.zeta(2, a)
        a = a - step
        if np.abs(step / a).max(initial=0) < 1e-7:
            break
    return a


def gamma_below(a: Any, z: Any) -> Any:
    """P(a, z). SciPy's is up to 100 times too small far below a large a, where its series stops.

    There this is Temme's expansion (DLMF 8.12), whose first two terms give ten digits or more.
    """
    result = special.gammainc(a, z)
    if not np.any(large := a > 5e4):
        return result
    with np.errstate(all="ignore"):
        far = large & (z < a - 4 * np.sqrt(a)) & (z > a / 2)
        shift, half = (z - a) / a, fine_excess(z, a, z - a)
        eta = -np.sqrt(2 * half)
        first = np.where(shift > -1e-3, -1 / 3 + eta / 12 - eta**2 * 2 / 135, 1 / shift - 1 / eta)
        rest = (first - (1 / 540 + eta / 288) / a) * np.exp(-a * half) / np.sqrt(2 * math.pi * a)
        return np.where(far, special.ndtr(eta * np.sqrt(a)) - rest, result)


def log_gamma_tail(a: Any, z: Any, log_z: Any) -> Any:
    """ln(1 − P(a, z)), also where that or z is too small for a float."""
    a, z = np.broadcast_arrays(a, z)
    # Where the tail is not small, the other side is as precise and several times quicker.
    low, result = (z < np.maximum(a, 1.1)) & (a > 1e-3), np.empty(z.shape)
    result[low] = np.log1p(-gamma_below(a[low], z[low]))
    result[~low] = np.log(special.gammaincc(a[~low], z[~low]))
    if np.any(tiny := z < 1e-300):
        result = np.where(tiny, np.log(-np.expm1(a * log_z - special.gammaln(a + 1))), result)
    far = (result < -600) & (z > a + 1) & np.isfinite(z)
    if not far.any():
        return result
    a, z = a[far], z[far]
    fraction = 0.0
    for j in range(12, 0, -1):
        fraction = j * (a - j) / (z - a + 2 * j + 1 + fraction)
    result[far] = gamma_peak(a) - a * excess(z, a) - np.log(z - a + 1 + fraction)
    return result


def log_sum(logs: Any, axis: int = -1) -> Any:
    """ln Σ exp along an axis, at a tenth of the overhead of SciPy's."""
    top = np.maximum(logs.max(axis=axis, keepdims=True), -1e300)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(logs - top).sum(axis=axis)) + top.squeeze(axis)
