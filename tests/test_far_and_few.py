"""Few failures, far-off nulls, huge counts and entangled parameters, against mpmath."""

import math

import mpmath as mp
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import likelihood as lk
from likelihood.inference.fit import fit_batch
from likelihood.inference.remarks import remarks
from likelihood.inference.wald import score, score_batch
from likelihood.models.families import FAMILIES
from likelihood.models.families.base import Family
from tests import oracle

DROP = 1.920729410347062
Y = [3.1, 4.0, 3.6, 5.2, 6.9, 6.1, 7.7, 9.4, 8.2, 10.8, 11.1, 13.0]


def one_failure(family, failure, limit, survivors):
    return lk.fit_sample(family, [failure, limit], censored=[0, 1], frequency=[1, survivors])


def golden_maximum(function, low, high):
    """The top of a function with one peak."""
    low, high, share = mp.mpf(low), mp.mpf(high), (mp.sqrt(5) - 1) / 2
    for _ in range(60):
        left, right = high - share * (high - low), low + share * (high - low)
        low, high = (left, high) if function(left) < function(right) else (low, right)
    return float(function(low))


@pytest.mark.parametrize(("limit", "survivors"), [(1000, 50), (1e40, 99)])
def test_a_gamma_with_one_failure_needs_rates_below_any_float(limit, survivors):
    fit = one_failure("gamma", 1, limit, survivors)

    def profile(shape):
        def height(power):
            rate = mp.exp(power / shape)
            survival = 1 - mp.gammainc(shape, 0, rate * limit, regularized=True)
            return mp.log(oracle.DENSITIES["gamma"](1, shape, rate) * survival**survivors)

        return golden_maximum(height, -20 - shape * math.log(limit), -shape * math.log(limit))

    found = lk.interval(fit, "shape")
    assert found.low_status == found.high_status == lk.Status.CONVERGED
    assert [profile(found.low), profile(found.high)] == approx([fit.log_likelihood - DROP] * 2)
    assert lk.profile(fit, "shape", 1e-9) == approx(profile(1e-9), abs=1e-6)


@pytest.mark.parametrize(("family", "name"), [("gamma", "rate"), ("weibull", "scale")])
def test_an_end_beyond_the_floats_is_not_called_a_plateau(family, name):
    fit = one_failure(family, 1, 1e40, 99)
    (said,) = remarks(fit, lk.interval(fit, name))
    assert "for a computer to hold" in said
    level = lk.fit_sample("negative_binomial", [3, 4, 3, 4])
    assert "never falls" in remarks(level, lk.interval(level, "size"))[-1]


def test_far_off_censored_nulls_have_their_limits():
    """A narrow model takes the value censored above it as exact, and ignores the one below."""
    values, censored = [5, 3, 12], [0, 1, 1]
    normal = lk.lr_test(lk.fit_sample("normal", values, censored=censored), {"sigma": 1e-13})
    assert (normal.statistic, normal.p_value) == (approx(2 * 3.5**2 / 1e-26), 0)
    logs = lk.lr_test(lk.fit_sample("lognormal", values, censored=censored), {"sigma": 1e-13})
    assert logs.statistic == approx(math.log(12 / 5) ** 2 / 2 / 1e-26)
    gamma = lk.fit_sample("gamma", values, censored=censored)
    assert lk.lr_test(gamma, {"rate": 1e50}).statistic == approx(2e50 * (17 - 2 * 60**0.5))
    assert lk.lr_test(gamma, {"shape": 1e20}).statistic == approx(4e20 * math.log(8.5 / 60**0.5))


@pytest.mark.parametrize("family", ["normal", "lognormal", "gamma"])
def test_censored_shortcuts_agree_with_the_general_path(family, monkeypatch):
    """Some replicates have no failure at all, and all have tied limits."""
    fit = lk.fit_sample(family, [2, 5, 1, 6, 6, 6, 6], censored=[0, 0, 1, 1, 1, 1, 1])
    data = fit.model.simulate(fit.estimate, np.random.default_rng(0), 40)
    nulls = [{}, *({name: 2 * value} for name, value in fit.estimate.items())]
    quick = [fit_batch(fit.model, data, null).log_likelihood for null in nulls]
    monkeypatch.setattr(type(FAMILIES[family]), "solve_censored", Family.solve_censored)
    for null, heights in zip(nulls, quick, strict=True):
        assert heights == approx(fit_batch(fit.model, data, null).log_likelihood, abs=1e-7)


def test_an_interval_beside_a_top_that_is_level_but_for_rounding():
    fit = lk.fit_sample("normal", [5], censored=True, fixed={"sigma": 0.1})
    z = mp.findroot(lambda z: mp.log(mp.ncdf(z)) + DROP, -1)
    assert lk.interval(fit, "mu").pieces == ((approx(5 + 0.1 * float(z)), math.inf),)


def test_a_slowly_falling_profile_is_never_called_open():
    fit = lk.fit_sample("normal", [-1, 1])
    assert lk.interval(fit, "mu", drop=100).high == approx(math.exp(50))
    assert lk.interval(fit, "mu", drop=1000).high_status == lk.Status.FAILED


@pytest.mark.parametrize("z", [4.6, 8])
def test_exact_p_values_of_huge_totals(z):
    """The skews of the two tails cancel, so that the exact p is χ²'s to about 1/total."""
    counts = lk.lr_test(lk.fit_sample("poisson", 1e12 + z * 1e6), {"rate": 1e12})
    total = lk.fit_sample("gamma", [1e9 + z * 1e9**0.5], fixed={"shape": 1e9})
    for test in (counts, lk.lr_test(total, {"rate": 1})):
        assert test.exact
        assert test.p_value == approx(math.erfc((test.statistic / 2) ** 0.5), rel=1e-5, abs=0)


@pytest.mark.parametrize("family", ["lognormal", "gamma", "weibull"])
def test_values_that_share_their_first_digits(family):
    values = np.array(Y) + 1e11
    fit = lk.fit_sample(family, values)
    with mp.workdps(60):
        logs = [mp.log(value) for value in values.tolist()]
        centre = sum(logs) / 12
        if family == "lognormal":
            wanted = mp.sqrt(sum((log - centre) ** 2 for log in logs) / 12)
        elif family == "gamma":
            wanted = 1 / (2 * (mp.log(sum(map(mp.exp, logs)) / 12) - centre))
        else:
            z = [1e11 * (log - centre) for log in logs]
            wanted = 1e11 * mp.findroot(lambda k: sum(mp.exp(k * v) * (k * v - 1) for v in z), 0.3)
    name = "sigma" if family == "lognormal" else "shape"
    assert fit.estimate[name] == approx(float(wanted), rel=1e-9, abs=0)


@pytest.mark.parametrize("heap", [0, 1200])
def test_narrow_cauchy_scales_on_a_long_sample(heap):
    """A heap of ties, far from the centre, wins once the scale is narrow enough."""
    values = np.append(np.random.default_rng(1).standard_cauchy(3100), [40.0] * heap)
    fit, scales = lk.fit_sample("cauchy", values), np.array([1e-7, 0.003, 0.05, 0.4, 3])
    found = fit.refit({"scale": scales})

    def heights(at, scale):
        squares = (values - at[:, None]) ** 2
        return np.log(scale / np.pi / (scale**2 + squares)).sum(axis=-1)

    rivals = np.append(values[np.abs(values - 0.1) < 0.4], 40.0)
    for scale, location, height in zip(
        scales, found.estimate["location"], found.log_likelihood, strict=True
    ):
        beside = location + scale * np.array([0, -1e-3, 1e-3])
        tried = heights(np.append(beside, rivals), scale)
        assert [tried[0], tried.max()] == approx([height] * 2, abs=1e-6, rel=0)
    assert (found.estimate["location"][0] == approx(40)) == bool(heap)


@pytest.mark.parametrize(("first", "degree"), [(1, 9), (2001, 2), (2001, 6), (1e9, 1)])
def test_score_tests_of_entangled_polynomials(first, degree):
    x = first + np.arange(12.0)

    def squares(terms):
        with mp.workdps(120):
            design = mp.matrix([[mp.mpf(value) ** k for k in range(terms)] for value in x])
            best = mp.lu_solve(design.T * design, design.T * mp.matrix(Y))
            return float(mp.norm(mp.matrix(Y) - design * best) ** 2)

    fit, name = lk.fit_curve(lk.polynomial(degree), x, Y), f"b{degree}"
    full, null = squares(degree + 1), squares(degree)
    found = score(fit, name, 0)
    assert found.statistic == approx(12 * (1 - full / null))
    assert score(fit, "sigma", 1).statistic == approx((full - 12) ** 2 / 24, rel=1e-5)
    data, both = np.array([Y, Y]), {name: 0.0, "sigma": 1.0}
    joint = score_batch(fit.model, data, fit_batch(fit.model, data, both), both)
    assert joint == approx(null - full + (null - 12) ** 2 / 24, rel=1e-5)


def test_columns_and_values_as_people_hold_them():
    table = pd.DataFrame({"x": [1, 2, 6]}, index=[7, 8, 9])
    for values in (table, table.x, table.x.to_dict().values(), (x for x in table.x)):
        assert lk.fit_sample("normal", values).estimate["mu"] == 3
    fit = lk.fit_sample("normal", table, fixed=pd.Series({"sigma": 1}))
    assert lk.lr_test(fit, pd.Series({"mu": 1})).statistic == approx(12)
    rates = lk.fit_groups("exponential", [1, 3], [2, 6], censored=(None, [0, 1]))
    assert rates.estimate == approx({"ratio": 0.25, "rate1": 0.5})


@pytest.mark.parametrize(("scale", "height"), [(5, 0), (3, -1)])
def test_a_weibull_with_no_failure_before_its_scale_has_no_best_shape(scale, height):
    found = lk.fit_sample("weibull", [1, 2, 3], censored=[1, 1, 1], fixed={"scale": scale})
    assert (found.status, found.estimate["shape"]) == (lk.Status.UNBOUNDED, math.inf)
    assert found.log_likelihood == height


def test_a_tiny_geometric_chance_is_simulated():
    found = lk.fit_sample("geometric", [1, 2, 0, 4])
    drawn = found.model.simulate({"p": 1e-20}, np.random.default_rng(0), 2500)
    assert drawn.mean() == approx(1e20, rel=0.05)
    assert lk.bootstrap_test(found, {"p": 1e-20}, replicates=99).p_value == approx(0.01)
