"""Fits in awkward units agree with SciPy's in convenient ones."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import likelihood as lk

STEPS = np.arange(-4.0, 5.0)
YEARS = 2000 + 5 * STEPS
CUTOFF = stats.chi2.ppf(0.95, 1)


def least(cost, *start):
    return optimize.minimize(cost, start, method="Nelder-Mead", options={"fatol": 1e-9}).fun


def test_a_logistic_in_years_is_tested_along_its_ridge():
    y = np.array([0.05, 0.02, 0.14, 0.22, 0.47, 0.63, 0.83, 0.84, 0.91])

    def squares(top, a, b):
        return ((y - top * special.expit(a + 5 * b * STEPS)) ** 2).sum() / 0.03**2

    expected = least(lambda p: squares(*p, 0.17), 1, 0) - least(lambda p: squares(*p), 1, 0, 0.2)
    fit = lk.fit_curve("K*logistic(a + b*x)", YEARS, y, errors=0.03)
    assert lk.lr_test(fit, {"b": 0.17}).statistic == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("formula", ["exp(a + b*x)", "a*exp(b*x)"])
def test_counts_that_grow_by_the_year_are_fitted(formula):
    y = np.array([11, 23, 24, 37, 61, 80, 135, 190, 281])
    best = least(lambda p: -stats.poisson.logpmf(y, np.exp(p[0] + p[1] * STEPS)).sum(), 4, 0.4)
    fit = lk.fit_curve(formula, YEARS, y, noise="poisson")
    assert fit.log_likelihood == pytest.approx(-best, abs=1e-5)


def test_a_factor_has_an_interval_across_many_powers_of_ten():
    y = np.array([0.7, 0.4, 1.0, 0.6, 1.3, 1.0, 1.7, 1.5, 2.4])

    def squares(level, b):
        return ((y - np.exp(level + 5 * b * STEPS)) ** 2).sum() / 0.5**2

    def held(a):
        return least(lambda p: squares(p[0], (p[0] - np.log(a)) / 2000), 0.1)

    best = least(lambda p: squares(*p), 0.1, 0.04)
    found = lk.interval(lk.fit_curve("a*exp(b*x)", YEARS, y, errors=0.5), "a")
    assert [held(found.low) - best, held(found.high) - best] == pytest.approx([CUTOFF] * 2, 1e-4)


def test_a_wave_in_years_is_not_mistaken_for_the_rounding_errors_of_an_alias():
    t = np.linspace(0, 50, 30)
    y = 0.5 + 0.3 * np.sin(2 * np.pi * t / 15 + 0.5) + np.random.default_rng(1).normal(0, 0.03, 30)
    best = optimize.curve_fit(
        lambda t, a, period, p, c: a * np.sin(2 * np.pi * t / period + p) + c, t, y, [1, 15, 0, 0]
    )[0]
    fit = lk.fit_curve("a*sin(2*pi*x/T + p) + c", 1970 + t, 1e6 * y)
    assert fit.estimate["T"] == pytest.approx(best[1], 1e-6)
