"""Fitting y against x: from plain columns of numbers to a model and its data."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.fit import NOTHING, Fit, checked, fit
from likelihood.model import Array
from likelihood.models.curves.decay import Decay
from likelihood.models.curves.mean import Mean
from likelihood.models.curves.model import Curve
from likelihood.models.curves.noise import Binomial, Noise, Poisson
from likelihood.models.curves.peak import Peak
from likelihood.models.curves.polynomial import MAX_DEGREE, Polynomial
from likelihood.models.curves.typed import Typed
from likelihood.models.curves.typeset import symbol
from likelihood.models.families.base import MAX_COUNT, is_count
from likelihood.models.observations import numbers, require

_LARGEST = 1e100
_NAMED: Mapping[str, Mean] = {
    "zero": Polynomial(-1),
    "constant": Polynomial(0),
    "decay": Decay(),
    "gaussian": Peak("gaussian"),
    "lorentzian": Peak("lorentzian"),
}


def polynomial(degree: int) -> Mean:
    """The mean b0 + b1·x + …, where `bk` multiplies x to the power k."""
    if not isinstance(degree, int | np.integer) or not 0 <= degree <= MAX_DEGREE:
        raise InputError(
            f"The degree must be a whole number from 0 to {MAX_DEGREE}, not {degree!r}."
        )
    return Polynomial(int(degree))


@lru_cache(maxsize=256)
def mean_named(kind: str, degree: int = 1, formula: str = "") -> Mean:
    """A menu's choice. Its polynomials count x from the middle of data that lie far from 0."""
    if kind == "formula":
        return Typed(formula)
    return Polynomial(degree, may_move=True) if kind == "polynomial" else _NAMED[kind]


def fit_curve(
    mean: str | Mean,
    x: Any,
    y: Any,
    *,
    start: Mapping[str, float] | None = None,
    fixed: Mapping[str, float] | None = None,
    errors: Any = None,
    noise: str = "normal",
    trials: Any = None,
) -> Fit:
    """Fit a formula in x, a `polynomial`, or "zero", "constant", "decay", "gaussian", "lorentzian".

    With `noise="poisson"` the mean is the expected count. With `noise="binomial"` it is the
    probability, and y counts the successes in `trials`. Normal noise has a parameter `sigma`
    unless `errors` are given.

    >>> line = fit_curve("a + b*x", [0, 1, 2, 3], [1, 2, 2, 4])
    >>> round(line.estimate["b"], 6)
    0.9
    """
    if isinstance(mean, str):
        mean = _NAMED.get(mean) or Typed(mean)
    elif not isinstance(mean, Mean):
        raise InputError('Give the curve as text, such as "a*exp(-x/tau)", or as polynomial(2).')
    if trials is not None and noise != "binomial":
        raise InputError('Trials belong to binomial noise: pass noise="binomial".')
    if errors is not None and noise != "normal":
        raise InputError("Known errors belong to normal noise. Counts set their own scatter.")
    model, data = curve_model(mean, x, y, noise=noise, errors=errors, trials=trials, start=start)
    checked(model, start or NOTHING)
    return fit(model, data, fixed or NOTHING)


def curve_model(
    mean: Mean,
    x: Any,
    y: Any,
    *,
    noise: str = "normal",
    errors: Any = None,
    trials: Any = None,
    start: Mapping[str, float] | None = None,
) -> tuple[Curve, Array]:
    """The model and its data. Columns and start values that it has no use for are left aside."""
    xs, data = _column("x values", x), _column("y values", y)
    if len(xs) != len(data) or not len(data):
        raise InputError(f"Each y needs one x, but there are {len(data)} of y and {len(xs)} of x.")
    scatter = _noise(noise, mean, data, errors, trials)
    mean = mean.over(xs, scatter.limits)
    given = start if isinstance(start, Mapping) else {}
    starts = {
        p.name: float(given[p.name])
        for p in mean.parameters
        if isinstance(given.get(p.name), int | float | np.number) and p.allows(given[p.name])
    }
    return Curve(mean, xs, scatter, starts), data


def _noise(kind: str, mean: Mean, y: Array, errors: Any, trials: Any) -> Noise:
    ones = np.ones(len(y))
    if kind == "normal" and errors is None:
        # A formula may have a σ of its own, as a typed Gaussian does.
        taken, name = {parameter.symbol for parameter in mean.parameters}, "sigma"
        while symbol(name) in taken:
            name += "_y"
        return Noise(ones, name)
    if kind == "normal":
        known = _column("errors", errors, len(y))
        require(known >= 1 / _LARGEST, known, "An error must be above 0")
        return Noise(known**-2)
    if kind not in ("poisson", "binomial"):
        raise InputError(f'The noise must be "normal", "poisson" or "binomial", not {kind!r}.')
    counts = f"{kind.capitalize()} noise needs counts (0, 1, 2, …) for y"
    require(y <= MAX_COUNT, y, "A count can be at most 9e15")
    require(is_count(y), y, counts)
    if kind == "poisson":
        return Poisson(ones)
    if trials is None:
        require(y <= 1, y, "Without a column of trials, binomial noise needs each y to be 0 or 1")
        return Binomial(ones)
    tries = _column("trials", trials, len(y))
    require(is_count(tries) & (tries > 0), tries, "The trials must be whole numbers from 1 up")
    require(y <= tries, y, "There cannot be more successes than trials")
    return Binomial(tries)


def _column(name: str, values: Any, length: int | None = None) -> Array:
    column = numbers(values, name, length)
    require(np.abs(column) <= _LARGEST, column, f"The {name} must be within ±{_LARGEST:g}")
    return column
