"""Worked examples whose answers are known from outside the code."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from likelihood.inference.fit import Status
from likelihood.inference.intervals import drop_for, exact_interval, interval
from likelihood.inference.profile import grid, held, plug_in, profile, span
from likelihood.inference.references import chi2_tail, critical_value
from likelihood.inference.remarks import remarks
from likelihood.inference.testing import lr_test
from likelihood.inference.wald import covariance, score, wald
from likelihood.samples import fit_sample

# From Mark Holder's likelihood course notes, University of Kansas.
FINCHES = np.array([0.01009121, 3.63415088, -1.40851589, 3.70573177, -0.94145782])
FIT = fit_sample("normal", FINCHES)


def ends(found):
    return found.low, found.high


def test_finch_estimates():
    assert FIT.estimate == approx({"mu": 1, "sigma": 2.22755}, abs=5e-6)
    assert FIT.refit({"mu": np.array([-1, 0])}).estimate["sigma"] == approx(
        [2.99366, 2.44172], abs=5e-6
    )


@pytest.mark.parametrize(
    ("hold", "null", "heights", "statistic", "chi2", "exact", "within"),
    [
        (
            {"sigma": 1},
            {"mu": 0},
            (-19.49962, -16.99962),
            5,
            0.025347,
            0.025347,
            (0.123477, 1.876523),
        ),
        (
            {"sigma": FIT.estimate["sigma"]},
            {"mu": 0},
            (-11.60303, -11.0992),
            1.00766,
            0.315463,
            None,
            (-0.952496, 2.952497),
        ),
        ({}, {"mu": 0}, (-11.5582, -11.0992), 0.91799, 0.338003, 0.420024, (-1.395086, 3.395086)),
        (
            {},
            {"sigma": 1},
            (-16.99962, -11.0992),
            11.80085,
            0.000592,
            0.00387,
            (1.331988, 4.853664),
        ),
        ({}, {"mu": 0, "sigma": 1}, (-19.49962, -11.0992), 16.80085, 0.000225, 0.001148, None),
    ],
)
def test_finch_nulls(hold, null, heights, statistic, chi2, exact, within):
    fit = held(FIT, hold)
    test = lr_test(fit, null)
    assert (test.null_fit.log_likelihood, fit.log_likelihood) == approx(heights, abs=5e-6)
    assert (test.statistic, test.df) == approx((statistic, len(null)), abs=5e-6)
    assert test.chi2_p_value == approx(chi2, abs=5e-7)
    if exact:
        assert test.exact
        assert test.p_value == approx(exact, abs=5e-7)
    if within:
        assert ends(interval(fit, *null)) == approx(within, abs=5e-7)


def test_finch_wald_score_and_t():
    assert wald(FIT, "mu", 0).statistic == approx(1.00766, abs=5e-6)
    assert score(FIT, "mu", 0).statistic == approx(0.83865, abs=5e-6)
    assert ends(exact_interval(FIT, "mu")) == approx((-2.092333, 4.092333), abs=5e-7)
    variance = FINCHES.var()
    np.testing.assert_allclose(covariance(FIT), np.diag([variance / 5, variance / 10]), atol=1e-6)
    on_logs = wald(FIT, "sigma", 1, scale="log")
    assert on_logs.statistic == approx(10 * math.log(FINCHES.std()) ** 2, rel=1e-6)
    assert on_logs.high == approx(FINCHES.std() * math.exp(1.959964 / math.sqrt(10)), rel=1e-6)


@pytest.mark.parametrize(
    ("fixed", "k", "aic", "aicc", "bic"),
    [
        ({"mu": 0, "sigma": 1}, 0, 38.9992, 38.9992, 38.9992),
        ({"sigma": 1}, 1, 35.9992, 37.3326, 35.6087),
        ({"mu": 0}, 1, 25.1164, 26.4497, 24.7258),
        ({}, 2, 26.1984, 32.1984, 25.4173),
    ],
)
def test_finch_criteria(fixed, k, aic, aicc, bic):
    fit = fit_sample("normal", FINCHES, fixed=fixed)
    assert (fit.k, fit.aic, fit.aicc, fit.bic) == approx((k, aic, aicc, bic), abs=5e-5)


def test_aicc_needs_spare_observations():
    assert fit_sample("normal", [1, 2, 4]).aicc is None


@pytest.mark.parametrize(
    ("n", "rate"), [(5, 0.09794), (10, 0.07026), (30, 0.05605), (100, 0.05175)]
)
def test_true_error_rate_of_the_usual_cut_off(n, rate):
    law = lr_test(fit_sample("normal", np.arange(n)), {"mu": 0}).law
    assert law.tail(2 * drop_for(0.95)) == approx(rate, abs=5e-6)
    t = stats.t.ppf(0.975, n - 1)
    assert critical_value(law, 0.05) == approx(n * math.log1p(t * t / (n - 1)), rel=1e-10)


def test_single_nulls_can_fall_while_the_joint_one_stands():
    fit = fit_sample("normal", [-0.11, 1.12, 0.51, 0.20, 0.81])
    nulls = ({"mu": 0}, {"sigma": 1}, {"mu": 0, "sigma": 1})
    assert [lr_test(fit, n).statistic for n in nulls] == approx([4.2896, 4.2857, 5.5659], abs=5e-5)
    assert (drop_for(0.95), drop_for(0.95, 2)) == approx((1.920729410347062, 2.995732273553991))


def test_curves_and_surface_are_the_normal_log_density():
    mus, sigmas = np.linspace(-2, 3, 4), np.array([1.0, 2, 5])
    heights = stats.norm.logpdf(FINCHES, mus[:, None], sigmas[:, None, None]).sum(axis=-1)
    assert FIT.refit({"mu": mus, "sigma": sigmas[:, None]}).log_likelihood == approx(heights)
    plugged = stats.norm.logpdf(FINCHES, mus[:, None], FINCHES.std()).sum(axis=-1)
    assert plug_in(FIT, "mu", list(mus)) == approx(plugged)
    assert profile(FIT, "sigma", [-1, 0, 1]) == approx([-np.inf, -np.inf, -16.99962], abs=5e-6)


def test_an_offset_of_a_billion_leaves_a_smooth_curve():
    fit = fit_sample("normal", FINCHES + 1e9)
    assert fit.estimate["sigma"] == approx(2.22755, abs=5e-6)
    at = np.linspace(-3, 5, 129)
    assert profile(fit, "mu", at + 1e9) == approx(profile(FIT, "mu", at), abs=1e-6)
    assert wald(fit, "mu", 1e9).statistic == approx(1.00766, abs=5e-6)


def test_no_successes():
    fit = fit_sample("binomial", [0], trials=10)
    found = interval(fit, "p")
    assert (fit.estimate["p"], fit.status) == (0, Status.BOUNDARY)
    assert ends(found) == approx((0, 0.174753), abs=5e-7)
    assert (found.low_status, found.high_status) == (Status.BOUNDARY, Status.CONVERGED)
    assert "edge" in wald(fit, "p", 0.1)
    assert covariance(fit) is None
    assert score(fit, "p", 0.1).statistic == approx(1 / 0.9, rel=1e-6)
    assert "edge of its range" in remarks(fit, found)[0]
    assert lr_test(fit, {"p": 0}).p_value == 1
    assert lr_test(fit, {"p": 1}).p_value == 0


def test_eight_of_ten():
    assert lr_test(fit_sample("binomial", 8, trials=10), {"p": 0.5}).p_value == approx(0.109375)


def test_all_zero_counts():
    fit = fit_sample("poisson", [0, 0, 0])
    assert (fit.estimate["rate"], *ends(interval(fit, "rate"))) == approx(
        (0, 0, 0.640243), abs=5e-7
    )
    spread = fit_sample("negative_binomial", [0, 0, 0])
    assert ends(interval(spread, "mean")) == (0, math.inf)
    assert lr_test(spread, {"mean": 0}).p_value is None


def test_cauchy_interval_in_two_pieces():
    fit = fit_sample("cauchy", [-5, -4.8, 4.9, 5.3], fixed={"scale": 1})
    found = interval(fit, "location")
    assert fit.estimate["location"] == approx(-4.795846, abs=5e-7)
    assert np.ravel(found.pieces) == approx([-5.966342, -3.24474, 3.439661, 6.166771], abs=5e-7)
    assert 0 not in found
    assert "2 pieces" in remarks(fit, found)[0]
    assert "more than one peak" in remarks(fit, interval(fit, "location", drop=0.01))[0]


def test_cauchy_maximum_is_the_highest_one():
    fit = fit_sample("cauchy", [-6, -5.9, 3.9, 4, 4.1], fixed={"scale": 1})
    assert fit.estimate["location"] == approx(3.931572, abs=5e-7)
    assert lr_test(fit, {"location": 4}).statistic == approx(0.027173, abs=5e-7)


def test_two_cauchy_values_make_a_level_ridge():
    fit = fit_sample("cauchy", [1, 3])
    assert fit.estimate == approx({"location": 2, "scale": 1})
    assert fit.log_likelihood == approx(-2 * math.log(2 * math.pi))
    found = interval(fit, "scale", drop=2)
    # Beyond a scale of 1 the best location is 2, where the likelihood falls as s²/(1 + s²)².
    assert ends(found) == approx((0, math.e + math.sqrt(math.e**2 - 1)))
    assert found.low_status == Status.UNBOUNDED


def test_underdispersed_counts_reach_the_poisson():
    fit = fit_sample("negative_binomial", [3, 4, 3, 4, 3, 4])
    assert (fit.estimate["size"], fit.status) == (math.inf, Status.BOUNDARY)
    assert fit.log_likelihood == approx(-9.601418, abs=5e-7)
    assert lr_test(fit, {"size": math.inf}).p_value == 1
    found = interval(fit, "size")
    assert "open" in remarks(fit, found)[-1]
    low, high = span(fit, "size", 4)
    assert 0 < low < found.low < high < math.inf


def test_a_null_on_the_boundary_halves_the_tail():
    test = lr_test(fit_sample("negative_binomial", [0, 1, 9, 2, 4, 0]), {"size": math.inf})
    assert test.p_value == approx(stats.chi2.sf(test.statistic, 1) / 2)
    assert test.law.tail(3) == approx(0.0416, abs=5e-5)


@pytest.mark.parametrize("unit", [1, 1e6])
def test_gamma_shape_has_no_units(unit):
    fit = fit_sample("gamma", np.array([1.2, 3.4, 2.2, 7.9, 4.1]) * unit)
    assert fit.estimate["shape"] == approx(2.787894, abs=5e-7)


def test_uniform_has_two_degrees_of_freedom():
    fit = fit_sample("uniform", [0.3, 2, 1.1, 0.9])
    assert ends(interval(fit, "upper")) == approx((2, 2 * 0.05**-0.25))
    assert ends(interval(fit, "upper", drop=1)) == approx((2, 2 * math.exp(0.25)))
    test = lr_test(fit, {"upper": 3})
    assert (test.p_value, test.df) == approx(((2 / 3) ** 4, 1))
    assert test.chi2_p_value == approx(stats.chi2.sf(8 * math.log(1.5), 1))
    assert (lr_test(fit, {"upper": 1.9}).statistic, lr_test(fit, {"upper": 1.9}).p_value) == (
        math.inf,
        0,
    )
    at = grid(fit, "upper", *span(fit, "upper", 4))
    assert at[0] < 2
    assert {2, np.nextafter(2, 0)} <= set(at)
    assert isinstance(score(fit, "upper", 3), str)


def test_laplace_top_is_flat_for_even_n():
    fit = fit_sample("laplace", [1, 2, 6, 9])
    assert fit.estimate == {"location": 4, "scale": 3}
    assert profile(fit, "location", [2, 3, 6]) == approx(-4 * (math.log(6) + 1))
    # Past 6 the total distance is 2θ until θ = 9; before 2 it is 16 − 2θ until θ = 1.
    assert ends(interval(fit, "location", drop=4 * math.log(13 / 12))) == approx((1.5, 6.5))
    assert "corner" in wald(fit, "location", 0)


def test_tiny_p_values_are_not_zero():
    assert chi2_tail(100, 1) == approx(1.524e-23, rel=1e-3, abs=0)
    values = np.random.default_rng(0).normal(30, 1, 40)
    test = lr_test(fit_sample("normal", values), {"mu": 0})
    assert test.p_value == approx(stats.ttest_1samp(values, 0).pvalue, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(12))
def test_exact_p_values_for_counts_by_enumeration(seed):
    rng = np.random.default_rng(seed)
    n, p, totals = int(rng.integers(1, 30)), rng.choice([0.1, 0.25, 0.5]), np.arange(3000)
    for family, name, law, best in (
        ("binomial", "p", lambda v: stats.binom(n, v), np.minimum(totals / n, 1)),
        ("poisson", "rate", lambda v: stats.poisson(n * v), totals / n),
        ("geometric", "p", lambda v: stats.nbinom(n, v), n / (n + totals)),
    ):
        seen, chances = int(rng.integers(0, n + 1)), law(p).pmf(totals)
        with np.errstate(invalid="ignore"):
            statistics = 2 * (law(best).logpmf(totals) - law(p).logpmf(totals))
        test = lr_test(fit_sample(family, np.arange(n) < seen), {name: p})
        assert test.statistic == approx(statistics[seen], abs=1e-9)
        assert test.p_value == approx(
            chances[statistics >= statistics[seen] - 1e-9].sum(), rel=1e-9, abs=0
        )


def test_frequencies_and_exposures():
    kicks = fit_sample("poisson", [0, 1, 2, 3, 4, 5], frequency=[109, 65, 22, 3, 1, 0])
    assert (kicks.estimate["rate"], kicks.model.size) == approx((0.61, 200))
    assert kicks.model.head(kicks.data, 40)[1].mean() == approx(0.61, abs=0.1)
    fit = fit_sample("poisson", [3, 0, 9], exposure=[1.5, 0.5, 4])
    assert fit.log_likelihood == approx(stats.poisson.logpmf([3, 0, 9], [3, 1, 8]).sum())


def test_no_failures_at_all():
    fit = fit_sample("exponential", [2, 3, 5], censored=True)
    assert (fit.estimate["rate"], *ends(interval(fit, "rate", drop=2))) == approx((0, 0, 0.2))
    known = fit_sample("weibull", [2, 3, 6], censored=True, fixed={"shape": 2})
    assert (known.estimate["scale"], known.status) == (math.inf, Status.UNBOUNDED)
    assert ends(interval(known, "scale", drop=1)) == approx((7, math.inf))
    logs = fit_sample("lognormal", [1], censored=True, fixed={"sigma": 1})
    assert ends(interval(logs, "mu", drop=math.log(2))) == approx((0, math.inf), abs=1e-7)


@pytest.mark.parametrize(
    ("family", "values", "null", "p_value"),
    [
        ("poisson", [10**15] * 3, {"rate": 1e15 + 2e7}, stats.chi2.sf(3 * 2e7**2 / 1e15, 1)),
        ("poisson", [1e15, 3e15, 9e15], {"rate": 1e16}, 0),
        ("poisson", [1, 2], {"rate": 1e12}, 0),
        ("poisson", [1, 2], {"rate": 1e300}, 0),
        ("geometric", [1, 2], {"p": 1e-300}, 0),
        ("geometric", [1e12, 1e12], {"p": 1e-12}, 1),
        ("geometric", [1e15, 3e15, 2e12], {"p": 0.5}, 0),
        ("geometric", [1, 2], {"p": 1e-15}, 0),
    ],
)
def test_counts_beyond_what_floats_can_count_get_an_answer(family, values, null, p_value):
    test = lr_test(fit_sample(family, values), null)
    assert test.p_value == approx(p_value, abs=1e-5)
    assert 3 < critical_value(test.law, 0.05) < 4.5
