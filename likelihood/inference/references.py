"""The distributions against which a likelihood-ratio statistic is judged."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
from scipy import special

from likelihood.errors import InputError
from likelihood.model import Law, Model

ZERO = 1e-9
"""A statistic below this is 0 but for rounding."""


def chi2_tail(statistic: Any, df: int) -> Any:
    """P(χ² ≥ statistic). With 0 df all the probability is at 0."""
    if df == 0:
        return np.where(np.isnan(statistic), np.nan, np.less_equal(statistic, ZERO))
    return special.chdtrc(df, np.maximum(statistic, 0))


@cache
def chi2_law(df: int) -> Law:
    return Law(f"χ² with {df} df", lambda statistic: chi2_tail(statistic, df))


def reference_law(
    model: Model, null: Mapping[str, float], fixed: Mapping[str, float]
) -> tuple[Law | None, bool, str]:
    """The most trustworthy law of the statistic, whether it is exact, and words that say which."""
    exact = model.law(null, fixed)
    if exact is not None:
        return exact, True, f"exact: {exact.name}"
    law, words = large_sample_law(model, null, fixed)
    return law, False, words


def large_sample_law(
    model: Model, null: Mapping[str, float], fixed: Mapping[str, float]
) -> tuple[Law | None, str]:
    """χ², or a mixture for a null on a boundary, or None; and words that say which."""
    before = model.unidentified(fixed)
    lost = [name for name in model.unidentified({**fixed, **null}) if name not in before]
    lost = [model.parameter(name).symbol for name in lost if name not in fixed]
    if lost:
        return None, f"none: the null leaves {' and '.join(lost)} without meaning"
    df = sum(model.parameter(name).df for name in null)
    edges = sum(value in model.parameter(name).boundaries for name, value in null.items())
    if edges > 1:
        return None, "none: the null puts several parameters on their boundaries"
    if edges:
        name = f"an even mixture of χ² with {df - 1} and {df} df"
        law = Law(name, lambda s: (chi2_tail(s, df - 1) + chi2_tail(s, df)) / 2, pivotal=False)
        return law, f"large-sample: {name}, since the null is on a boundary"
    law = chi2_law(df)
    return law, f"large-sample: {law.name}"


@lru_cache(maxsize=64)
def critical_value(law: Law, alpha: float) -> float:
    """The least statistic whose p-value is at most `alpha`."""
    if not 0 < alpha < 1:
        raise InputError(f"α must lie between 0 and 1, such as 0.05, but it is {alpha!r}.")
    at = np.append(0.0, 2.0 ** np.arange(-10, 22))
    for _ in range(9):
        rejects = np.asarray(law.tail(at)) <= alpha
        if not rejects.any():
            return math.inf
        first = max(int(rejects.argmax()), 1)
        at = np.linspace(at[first - 1], at[first], 33)
    return float(at[-1])
