"""Bayes factors that a course would quote, Laplace's method, and the default priors."""

import dataclasses
import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import integrate, stats

import likelihood as lk
from likelihood.dashboard.bayes import figures_set
from likelihood.data.examples import EXAMPLES
from likelihood.errors import InputError
from likelihood.inference.bayes import ttest
from likelihood.inference.bayes.defaults import default_priors
from likelihood.inference.bayes.evidence import weigh
from likelihood.inference.bayes.laplace import laplace
from likelihood.inference.bayes.marginal import marginal
from likelihood.inference.bayes.odds import Odds, grade
from likelihood.inference.bayes.problem import under_null
from likelihood.inference.bayes.sensitivity import across_sizes, across_widths
from tests.bayes import brute_force

FINCHES = EXAMPLES["finches"].dataset.values
SLEEP = np.reshape(EXAMPLES["sleep"].dataset.values, (2, 10))
YEARS = np.arange(2001.0, 2013)
TREND = np.array([3.1, 4.0, 3.6, 5.2, 6.9, 6.1, 7.7, 9.4, 8.2, 10.8, 11.1, 13.0])


def flat(reach):
    return lk.prior("uniform", low=-reach, high=reach)


def against(fit, null, priors):
    return Odds(lk.evidence(under_null(fit, null), priors), lk.evidence(fit, priors))


def finch_odds(reach):
    return against(
        lk.fit_sample("normal", FINCHES, fixed={"sigma": 1}), {"mu": 0}, {"mu": flat(reach)}
    )


def test_the_finches_step_by_step():
    odds = finch_odds(5)
    steps = np.exp([odds.log_best_fits, odds.log_ockham, odds.log_factor])
    assert steps == pytest.approx([0.082085, 8.92062, 0.732249], rel=1e-5)
    sceptic = dataclasses.replace(odds, log_prior=math.log(10))
    assert math.exp(sceptic.log_posterior) == pytest.approx(7.32249, rel=1e-5)


@pytest.mark.parametrize(("reach", "factor"), [(10, 0.682828), (1000, 0.00682828), (1, 3.41411)])
def test_lindleys_paradox(reach, factor):
    assert math.exp(-finch_odds(reach).log_factor) == pytest.approx(factor, rel=1e-5)


def test_laplace_doubles_a_peak_that_the_prior_halves():
    odds = finch_odds(1)
    assert math.exp(odds.second.log_laplace - odds.first.log_evidence) == pytest.approx(
        6.82828, 1e-5
    )


def test_huge_odds_do_not_overflow():
    fit = lk.fit_sample("binomial", [5000], trials=[6000])
    odds = against(fit, {"p": 0.5}, {"p": lk.prior("uniform", low=0, high=1)})
    assert -odds.log_factor / math.log(10) == pytest.approx(630.2038, abs=1e-4)
    logs = (-3000, -3000 - math.log(3), -math.inf)
    found = [dataclasses.replace(odds.first, log_evidence=each) for each in logs]
    rows = figures_set.rows([SimpleNamespace(label="")] * 3, found)
    assert [row[-1] for row in rows] == ["75%", "25%", "0%"]


def test_with_like_fits_the_wider_peak_wins():
    fits = [lk.fit_sample("normal", [0.0], fixed={"sigma": sigma}) for sigma in (1, 3)]
    narrow, wide = (lk.evidence(fit, {"mu": flat(100)}).log_ockham for fit in fits)
    assert math.exp(narrow) == pytest.approx(math.sqrt(math.tau) / 200)
    assert math.exp(wide - narrow) == pytest.approx(3)


def test_jeffreys_scale():
    words = [grade(sign * math.log(odds)) for odds, sign in [(3, 1), (3.1, -1), (30, 1), (99, 1)]]
    assert words == ["barely worth mentioning", "substantial", "strong", "very strong"]
    assert grade(-math.inf) == "decisive"


def t_factor(fit, null):
    point, free = map(weigh, ttest.hypotheses(fit, under_null(fit, null), null))
    return free.log_evidence - point.log_evidence


def jzs(t, df, size):
    """The usual integral over g, which is inverse gamma."""

    def ratio(log_g):
        g = math.exp(log_g)
        shrunk = (1 + t * t / ((1 + size * g) * df)) / (1 + t * t / df)
        weight = stats.invgamma.pdf(g, 0.5, scale=0.25) * g
        return weight * shrunk ** (-(df + 1) / 2) / math.sqrt(1 + size * g)

    return math.log(integrate.quad(ratio, -12, 40, points=[-2, 2, 8])[0])


def test_the_default_t_test():
    one = t_factor(lk.fit_sample("normal", FINCHES), {"mu": 0})
    assert math.exp(one) == pytest.approx(0.539920, abs=1e-6)
    paired = lk.fit_groups("normal", *SLEEP, design="paired")
    expected = jzs(stats.ttest_rel(*SLEEP).statistic, 9, 10)
    assert t_factor(paired, {"difference": 0}) == pytest.approx(expected, abs=1e-5)
    two = lk.fit_groups("normal", SLEEP[0], SLEEP[1, :7])
    expected = jzs(stats.ttest_ind(SLEEP[0], SLEEP[1, :7] - 0.5).statistic, 15, 70 / 17)
    assert t_factor(two, {"difference": 0.5}) == pytest.approx(expected, abs=1e-5)
    with pytest.raises(InputError, match="one normal mean"):
        t_factor(lk.fit_sample("cauchy", FINCHES), {"location": 0})


@pytest.mark.parametrize(("n", "shift"), [(2, 0.3), (2, 900), (4, 60), (400, 1.2), (20000, 0.01)])
def test_the_t_test_at_any_size_and_effect(n, shift):
    values = np.random.default_rng(n).normal(shift, 1, n)
    expected = jzs(stats.ttest_1samp(values, 0).statistic, n - 1, n)
    assert t_factor(lk.fit_sample("normal", values), {"mu": 0}) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("at", ["mode", "mle"])
def test_laplace_against_algebra(at):
    """For Poisson counts under a gamma prior, the integrand is a gamma density."""
    counts = [2, 0, 3, 1]
    fit = lk.fit_sample("poisson", counts)
    found = lk.evidence(fit, {"rate": lk.prior("gamma", shape=3, rate=5)})
    rate = {"mode": 8 / 9, "mle": 1.5}[at]
    height = stats.poisson.logpmf(counts, rate).sum() + stats.gamma.logpdf(rate, 3, scale=0.2)
    expected = height + math.log(math.sqrt(math.tau / 8) * rate)
    assert laplace(found.problem, at).log_evidence == pytest.approx(expected, abs=1e-5)


def test_laplace_in_two_parameters():
    fit = lk.fit_sample("normal", FINCHES)
    found = lk.evidence(fit, {"mu": flat(5), "sigma": lk.prior("uniform", low=0, high=10)})
    expected = fit.log_likelihood + math.log(math.tau * np.var(FINCHES) / math.sqrt(50) / 100)
    assert found.log_laplace == pytest.approx(expected, abs=1e-4)


def test_laplace_says_why_it_has_no_answer():
    zero = lk.fit_sample("binomial", [0], trials=[10])
    for shape in (0.5, 1):
        found = lk.evidence(zero, {"p": lk.prior("beta", a=shape, b=shape)})
        assert found.log_laplace is None and "end of a parameter's range" in found.laplace.obstacle
    kinked = lk.evidence(
        lk.fit_sample("laplace", FINCHES, fixed={"scale": 1}), {"location": flat(9)}
    )
    assert "no curvature" in kinked.laplace.obstacle
    assert "rules out the best value" in laplace(finch_odds(0.5).second.problem, "mle").obstacle


@pytest.mark.parametrize("prior", [flat(20), lk.prior("normal", mean=0, sd=10)])
def test_both_modes_are_found(prior):
    fit = lk.fit_sample("cauchy", [-5, -4.8, 4.9, 5.3], fixed={"scale": 1})
    assert lk.evidence(fit, {"location": prior}).laplace.modes == 2


def test_one_curve_gives_the_evidence_at_every_width():
    fit = lk.fit_sample("normal", FINCHES)
    priors = {"mu": flat(5), "sigma": lk.prior("log_uniform", low=0.1, high=10)}
    found = lk.evidence(fit, priors)
    curve = marginal(found.problem, "mu", (-3, 5), [0.0])
    sweep = across_widths(curve, found.problem.axes[0], [0.001, 0.2, 30, 1e4], found.log_evidence)
    exact = [lk.evidence(fit, priors | {"mu": flat(width)}).log_evidence for width in sweep.widths]
    assert list(sweep.log_evidence) == pytest.approx(exact, abs=2e-3)
    assert curve.at(0.0) == pytest.approx(
        against(fit, {"mu": 0}, priors).first.log_evidence, abs=2e-3
    )


def test_the_curve_does_not_overshoot_in_a_steep_tail():
    fit = lk.fit_sample("poisson", [0, 1, 0, 2] * 50)
    found = lk.evidence(fit, {"rate": lk.prior("log_uniform", low=1e-8, high=1e8)})
    curve = marginal(found.problem, "rate", (0.58, 0.95))
    assert curve.top == pytest.approx(fit.log_likelihood, abs=1e-3)
    assert curve.average(found.problem.axes[0]) == pytest.approx(found.log_evidence, abs=1e-3)


def test_at_one_likelihood_ratio_the_odds_for_the_null_grow_as_root_n():
    found = finch_odds(5).second
    curve = marginal(found.problem, "mu", (-0.4, 2.4), [0.0])
    changes = across_sizes(curve, found.problem.axes[0], 0.0, np.array([1, 100, 1e6]))
    assert list(np.exp(-changes)) == pytest.approx([1, 10, 1000], rel=1e-3)


def by_default(fit):
    return lk.evidence(fit, default_priors(fit))


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_default_for_a_polynomial_ignores_where_x_has_its_zero(degree):
    """It is a g-prior of scale 5 (the spread of y, rounded up), plus a level of scale 10."""
    basis = np.linalg.qr(np.vander(YEARS - 2006, degree + 1))[0]
    shared = 25 * 12 * basis @ basis.T + 100

    def marginal_likelihood(sigmas):
        return np.array(
            [
                stats.multivariate_normal(cov=shared + s * s * np.eye(12)).logpdf(TREND)
                for s in sigmas
            ]
        )

    sigma = {"kind": "log_uniform", "low": 0.01, "high": 10}
    expected = brute_force.log_evidence(marginal_likelihood, [sigma], [(0, 99)], [[]], 6, 2)
    found = [
        by_default(lk.fit_curve(lk.polynomial(degree), x, TREND)) for x in (YEARS, YEARS - 2000)
    ]
    assert [each.log_evidence for each in found] == pytest.approx([expected] * 2, abs=1e-3)
    assert found[0].log_laplace == pytest.approx(found[1].log_laplace, abs=0.01)
    assert abs(found[1].log_laplace - expected) < 1


def test_terms_that_rounding_cannot_tell_apart_are_refused():
    with pytest.raises(InputError, match="Subtract a value near the middle"):
        by_default(lk.fit_curve(lk.polynomial(6), YEARS, TREND))


def test_a_default_takes_only_round_figures_from_the_data():
    for shift, centre in ((0, 0), (40, 40), (1e9 + 3, 1e9 + 5)):
        found = default_priors(lk.fit_sample("normal", np.add(FINCHES, shift)))["mu"]
        assert (found.prior, found.source) == (lk.prior("normal", mean=centre, sd=5), "data")
    clumps = lk.fit_sample("cauchy", [-5, -4.8, 4.9, 5.3], fixed={"scale": 1})
    assert default_priors(clumps)["location"].prior == lk.prior("normal", mean=0, sd=10)
    coin = default_priors(lk.fit_sample("binomial", [8], trials=[10]))["p"]
    assert (coin.prior, coin.source) == (lk.prior("uniform", low=0, high=1), "range")
