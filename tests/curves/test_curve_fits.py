"""Fits, intervals and tests of curves, against values from elsewhere."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

import likelihood as lk
from likelihood.curves import mean_named
from likelihood.data.examples import EXAMPLES
from likelihood.errors import InputError
from likelihood.inference.band import band, residuals
from likelihood.inference.fit import Status
from likelihood.inference.intervals import exact_interval
from likelihood.inference.wald import wald
from likelihood.models.curves import words

X = np.arange(1.0, 13)
NOISE = np.random.default_rng(0).standard_normal(12)
YEARS_Y = [3.1, 4.0, 3.6, 5.2, 6.9, 6.1, 7.7, 9.4, 8.2, 10.8, 11.1, 13.0]
RISING = np.array([0, 0, 0, 0, 1, 0, 2, 3, 5, 4, 9, 8.0])


def example(name, mean, **options):
    data = EXAMPLES[name].dataset
    return lk.fit_curve(mean, data.x, data.values, **options)


@pytest.mark.parametrize("mean", [lk.polynomial(6), mean_named("polynomial", 6)])
def test_degree_six_in_years(mean):
    fit = lk.fit_curve(mean, X + 2000, YEARS_Y)
    assert 12 * fit.estimate["sigma"] ** 2 == pytest.approx(4.458359, abs=1e-6)
    assert fit.log_likelihood == pytest.approx(-11.086507, abs=1e-6)
    quartic = np.polynomial.Polynomial.fit(X, YEARS_Y, 4, full=True)[1][0][0]
    test = lk.lr_test(fit, {p.name: 0 for p in fit.free[:2]})
    assert test.statistic == pytest.approx(12 * math.log(quartic / 4.458359), abs=1e-5)


def test_a_menu_polynomial_far_from_zero_can_be_drawn():
    fit = lk.fit_curve(mean_named("polynomial", 6), X + 2000, YEARS_Y)
    expected = np.polynomial.Polynomial.fit(X, YEARS_Y, 6)(X)
    np.testing.assert_allclose(band(fit, X + 2000).mean, expected, rtol=1e-10)
    assert "counted from 2006" in fit.model.mean.note


@pytest.mark.parametrize("held", [{"b0": 1.0}, {"b1": 0.2, "b3": 0.0}, {"b2": -0.1}])
@pytest.mark.parametrize("shift", [-6.0, 0.0, 30.0])
def test_any_coefficients_can_be_held(held, shift):
    x, free = X + shift, [k for k in range(4) if f"b{k}" not in held]
    rest = YEARS_Y - sum(value * x ** int(name[1]) for name, value in held.items())
    expected = np.linalg.lstsq(x[:, None] ** free, rest)[0]
    fit = lk.fit_curve(lk.polynomial(3), x, YEARS_Y, fixed=held)
    assert [fit.estimate[f"b{k}"] for k in free] == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("mean", [lk.polynomial(1), "b0 + b1*x"])
def test_a_line_gets_students_t(mean):
    fit, data = example("cars", mean), EXAMPLES["cars"].dataset
    line = stats.linregress(data.x, data.values)
    test = lk.lr_test(fit, {"b1": 0})
    assert test.exact
    assert test.p_value == pytest.approx(line.pvalue, rel=1e-9)
    t = stats.t.ppf(0.975, 48)
    assert exact_interval(fit, "b1").high == pytest.approx(line.slope + t * line.stderr)
    at_zero = band(fit, [0.0])
    assert at_zero.low[0] == pytest.approx(line.intercept - t * line.intercept_stderr)
    assert "exact" in at_zero.text


def test_several_terms_get_the_f_test():
    squares = [np.polyfit(X, YEARS_Y, degree, full=True)[1][0] for degree in (1, 3)]
    ratio = (squares[0] - squares[1]) / 2 / (squares[1] / 8)
    test = lk.lr_test(lk.fit_curve(lk.polynomial(3), X, YEARS_Y), {"b2": 0, "b3": 0})
    assert test.p_value == pytest.approx(stats.f.sf(ratio, 2, 8))
    assert not lk.lr_test(example("puromycin", "a*x/(b + x)"), {"a": 200}).exact


def test_michaelis_menten_as_in_bates_and_watts():
    fit = example("puromycin", "a*x/(b + x)")
    assert fit.estimate["a"] == pytest.approx(212.7, abs=0.05)
    assert fit.estimate["b"] == pytest.approx(0.0641, abs=5e-5)
    assert fit.model.corrected(fit.estimate, {})["sigma"][1] == pytest.approx(10.93, abs=0.005)


def test_known_errors_weigh_the_points():
    data = EXAMPLES["decay"].dataset
    fit = example("decay", "decay", errors=data.error)
    x, y = np.array(data.x), np.array(data.values)
    (a, tau), _ = optimize.curve_fit(lambda x, a, t: a * np.exp(-x / t), x, y, (90, 3), data.error)
    assert fit.estimate == pytest.approx({"amplitude": a, "tau": tau}, rel=1e-5)
    curve = a * np.exp(-x / tau)
    assert fit.log_likelihood == pytest.approx(stats.norm.logpdf(y, curve, data.error).sum())
    np.testing.assert_allclose(residuals(fit).values, (y - curve) / data.error, atol=1e-4)


def test_empty_bins_add_minus_their_expected_count():
    fit = lk.fit_curve("exp(a + b*x)", X, RISING, noise="poisson")
    curve = np.exp(fit.estimate["a"] + fit.estimate["b"] * X)
    assert [(RISING - curve).sum(), (RISING - curve) @ X] == pytest.approx([0, 0], abs=1e-4)
    assert fit.log_likelihood == pytest.approx(stats.poisson.logpmf(RISING, curve).sum())
    assert fit.model.terms(fit.estimate, fit.data)[:4] == pytest.approx(-curve[:4])
    assert residuals(fit).values[:4] == pytest.approx(-np.sqrt(2 * curve[:4]))


def test_logistic_regression_and_its_band():
    successes = np.minimum(RISING, 7)
    fit = lk.fit_curve("logistic(a + b*x)", X, successes, noise="binomial", trials=8)
    design = np.stack([X**0, X], axis=1)
    logit = design @ [fit.estimate["a"], fit.estimate["b"]]
    p = 1 / (1 + np.exp(-logit))
    assert (successes - 8 * p) @ design == pytest.approx([0, 0], abs=1e-4)
    assert fit.log_likelihood == pytest.approx(stats.binom.logpmf(successes, 8, p).sum())
    covariance = np.linalg.inv(design.T * 8 * p * (1 - p) @ design)
    reach = stats.norm.ppf(0.95) * np.sqrt(np.diag(design @ covariance @ design.T))
    np.testing.assert_allclose(band(fit, X, 0.9).high, 1 / (1 + np.exp(-logit - reach)))


def test_a_line_of_counts_stops_at_zero():
    """Held to 0 at x = 1, the line is b(x − 1), and b is the total count over Σ(x − 1)."""
    fit = lk.fit_curve(lk.polynomial(1), X, RISING, noise="poisson")
    assert fit.estimate == pytest.approx({"b1": 32 / 66, "b0": -32 / 66}, rel=1e-5)
    assert fit.log_likelihood == pytest.approx(
        stats.poisson.logpmf(RISING, (X - 1) * 32 / 66).sum()
    )
    assert fit.status == Status.BOUNDARY
    assert isinstance(wald(fit, "b1", 0.3), str)
    assert band(fit, X).low is None
    assert lk.plug_in(fit, "b0", [-0.6])[0] == -np.inf


def test_a_constant_can_lie_on_its_boundary():
    empty = lk.fit_curve("constant", [1, 2, 3], [0, 0, 0], noise="poisson")
    assert (empty.status, empty.estimate["b0"]) == (Status.BOUNDARY, 0)
    assert lk.interval(empty, "b0").high == pytest.approx(0.640243, abs=1e-6)
    none = lk.fit_curve("constant", [1, 2], [0, 0], noise="binomial", trials=5)
    assert lk.interval(none, "b0").high == pytest.approx(0.174753, abs=1e-6)


def test_growth_is_a_decay_that_takes_for_ever():
    fit = lk.fit_curve("decay", X, YEARS_Y)
    assert (fit.status, fit.estimate["tau"]) == (Status.BOUNDARY, math.inf)
    assert fit.estimate["amplitude"] == pytest.approx(np.mean(YEARS_Y))


@pytest.mark.parametrize(
    ("mean", "y", "expected"),
    [
        (lk.polynomial(2), 1 + 0.1 * X, {"b0": 1, "b1": 0.1, "b2": 0}),
        ("a*exp(-x/tau)", 3 * np.exp(-X / 4), {"a": 3, "tau": 4}),
        (
            "lorentzian",
            1 + 3 / (1 + (X - 5.3) ** 2 / 4),
            {"amplitude": 3, "centre": 5.3, "width": 2, "background": 1},
        ),
    ],
)
def test_a_perfect_fit_keeps_its_coefficients(mean, y, expected):
    fit = lk.fit_curve(mean, X, y)
    assert fit.estimate == pytest.approx(expected | {"sigma": 0}, rel=1e-9, abs=0)
    assert (fit.status, fit.log_likelihood) == (Status.UNBOUNDED, math.inf)
    assert "σ is 0" in band(fit, X).text


@pytest.mark.parametrize(
    ("mean", "y", "options"),
    [
        ("a*x/(b + x)", 2 * X, {}),
        ("logistic(a + b*x)", X > 6, {"noise": "binomial"}),
        ("exp(a + b*x)", 0 * X, {"noise": "poisson"}),
        ("decay", np.append(5, -0.1 * np.abs(NOISE[1:])), {}),
    ],
)
def test_a_fit_that_runs_away_is_a_failure(mean, y, options):
    fit = lk.fit_curve(mean, X, y, **options)
    assert fit.status == Status.FAILED
    assert np.isnan([fit.log_likelihood, *fit.estimate.values()]).all()
    assert words.trouble(fit.model, fit.data, {})


@pytest.mark.parametrize(
    ("mean", "x", "y", "options", "hint"),
    [
        ("a*b*x", X, X, {}, "cannot be told apart"),
        ("a + b + c*x", X, X, {}, "cannot be told apart"),
        ("a*exp(b*x + c)", X, X, {}, "cannot be told apart"),
        (lk.polynomial(3), [1, 2, 3, 3], [1, 5, 2, 3], {}, "only 3 different"),
        ("a*ln(x)", X - 1, X, {}, r"x = 0 \(position 1\)"),
        ("zero", X, X, {"noise": "poisson"}, "impossible"),
        ("a*x", X, X / 2, {"noise": "poisson"}, "position 1 is 0.5"),
        ("a*x", X, X, {"noise": "binomial"}, "trials"),
        ("a*x", X, X, {"noise": "binomial", "trials": 5}, "position 6"),
        ("a*x", X, X, {"errors": X - 1}, "above 0"),
        ("a*x", X, X[1:], {}, "11 of y"),
        ("a*x", X, X * np.nan, {}, "finite"),
        ("a*x", X, X, {"start": {"q": 1}}, "no parameter called 'q'"),
        ("a*x", X, X, {"noise": "gamma"}, "noise must be"),
    ],
)
def test_refusals(mean, x, y, options, hint):
    with pytest.raises(InputError, match=hint):
        lk.fit_curve(mean, x, y, **options)


@pytest.mark.parametrize(
    ("mean", "fixed", "cause"),
    [
        # The largest float is exp(709.78), and the smallest exp(−744.4).
        ("a*exp(b) + c*x", {"b": 710}, "b = 710 held fixed, the curve overflows"),
        ("a*exp(b*x + c)", {"c": 1000}, "c = 1000 held fixed, the curve overflows"),
        ("a*exp(b*x)", {"a": 1, "b": 100}, "overflows or is infinite at x = 8"),
        ("a*x + b", {"a": 1e200}, "the fit overflows"),
        ("a*exp(1000 + b*x)", {}, "^The curve overflows"),
        ("a*x/b", {"b": 0}, "b = 0 held fixed, the curve overflows or is infinite"),
        ("a*x*ln(b)", {"b": -1}, "b = -1 held fixed, the curve has no value"),
        ("a*exp(b) + c*x", {"b": -1000}, "does not depend on a:"),
        ("a*b*x + exp(c)", {"c": 1}, "cannot be told apart"),
    ],
)
def test_a_fixed_value_that_breaks_the_curve_is_named(mean, fixed, cause):
    with pytest.raises(InputError, match=cause):
        lk.fit_curve(mean, X, X + NOISE, fixed=fixed)


@pytest.mark.parametrize(
    ("b", "cause"),
    [(100, "overflows or is infinite at x = 8"), (40, "so large at x = 12 that the fit overflows")],
)
def test_a_search_that_a_fixed_value_defeats_names_it(b, cause):
    fit = lk.fit_curve("a*exp(b*x)", X, X + NOISE, fixed={"b": b})
    assert fit.status == Status.FAILED
    assert f"b = {b} held fixed, the curve" in (
        said := words.trouble(fit.model, fit.data, fit.fixed)
    )
    assert cause in said


@pytest.mark.parametrize("b", [150, 1e5])
def test_a_null_that_overflows_has_no_statistic(b):
    """It is not infinite: the null allows a = 0, whose likelihood is not 0."""
    with pytest.raises(InputError, match="the curve overflows"):
        lk.lr_test(lk.fit_curve("a*exp(b*x)", X, X + NOISE), {"b": b})


YEARS = np.arange(2000.0, 2020)


def yearly(rate):
    return 2 * np.exp(rate * (YEARS - 2000)) * np.random.default_rng(0).normal(1, 0.02, 20)


@pytest.mark.parametrize(("rate", "null"), [(0.1, 0.19), (0.17, 0.3), (-0.1, -0.19), (-0.1, -0.3)])
def test_growth_by_calendar_year_is_tested_as_if_centred(rate, null):
    y = yearly(rate)

    def squares(b):
        return np.linalg.lstsq(np.exp(b * (YEARS - 2000))[:, None], y)[1][0]

    fit = lk.fit_curve("a*exp(b*x)", YEARS, y)
    least = optimize.minimize_scalar(squares, (rate, rate + 0.01)).fun
    assert lk.lr_test(fit, {"b": null}).statistic == pytest.approx(
        20 * np.log(squares(null) / least)
    )
    assert 10 * np.log(squares(lk.interval(fit, "b", drop=2).high) / least) == pytest.approx(
        2, 1e-4
    )


def test_what_calendar_years_put_beyond_floats_gets_no_number():
    with pytest.raises(InputError, match=r"too large to store.*\(x - 2000\)"):
        lk.lr_test(lk.fit_curve("a*exp(b*x)", YEARS, yearly(-0.1)), {"b": -0.36})
    fit = lk.fit_curve("a*exp(b*x) + c*(x - 1999)^d", YEARS, yearly(0.1) + (YEARS - 1999) ** 0.5)
    assert np.isnan(lk.lr_test(fit, {"b": 0.19}).statistic)
    fit = lk.fit_curve("a*exp(b*x)", YEARS, yearly(0.3))
    assert "(x - 2000)" in words.trouble(fit.model, fit.data, {})


def test_an_overflow_that_the_formula_absorbs_is_no_fault():
    y = X + NOISE
    step = lk.fit_curve("c + a/(1 + exp(-b*(x - 5.5)))", X, y, fixed={"b": 1e5})
    assert step.estimate["c"] == pytest.approx(y[:5].mean())
    assert step.estimate["a"] == pytest.approx(y[5:].mean() - y[:5].mean())


def test_fixing_a_parameter_tells_the_others_apart():
    fit = lk.fit_curve("a*b*x", X, X + NOISE, fixed={"a": 2})
    assert fit.estimate["b"] == pytest.approx((X + NOISE) @ X / (X @ X) / 2)


def test_a_formula_may_have_its_own_sigma():
    y = 5 * np.exp(-((X - 5) ** 2) / 4.5) + 0.01 * NOISE
    fit = lk.fit_curve("A*exp(-(x - mu)^2/(2*sigma^2))", X, y)
    assert fit.estimate["sigma"] == pytest.approx(1.5, abs=0.01)
    assert fit.estimate["sigma_y"] < 0.02


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-9, 1e-20), (1e12, 1e40)])
@pytest.mark.parametrize("mean", ["decay", "amplitude*exp(-x/tau)"])
def test_units_do_not_matter(mean, x_unit, y_unit):
    y = 5 * np.exp(-X / 3) + 0.1 * NOISE
    plain, scaled = lk.fit_curve(mean, X, y), lk.fit_curve(mean, X * x_unit, y * y_unit)
    assert scaled.estimate["tau"] / x_unit == pytest.approx(plain.estimate["tau"], rel=1e-6)
    assert scaled.log_likelihood + 12 * math.log(y_unit) == pytest.approx(plain.log_likelihood)


SIGMOID_X, SIGMOID_Y = np.arange(1.0, 9), np.array([0.1, 0.3, 0.8, 2.1, 3.4, 3.8, 4.1, 3.9])


@pytest.mark.parametrize(
    ("formula", "fixed"),
    [
        ("a/b*(1-exp(-b*x))", {"b": 0}),
        ("a*x^n/(K^n+x^n)", {"K": -1, "n": 2.5}),
    ],
)
def test_held_values_that_leave_a_formula_no_value_give_no_fit(formula, fixed):
    found = lk.fit_curve(formula, SIGMOID_X, SIGMOID_Y, fixed=fixed)
    assert found.status == Status.FAILED
    assert "give the curve a value" in words.trouble(found.model, found.data, fixed)


def test_held_values_that_overflow_are_refused():
    with pytest.raises(InputError):
        lk.fit_curve("a*x^b/c^b", SIGMOID_X, SIGMOID_Y, fixed={"c": 2, "b": 2000})


def test_a_logistic_of_no_width_is_a_step():
    held = lk.fit_curve("a*logistic((x-m)/s)", SIGMOID_X, SIGMOID_Y, fixed={"s": 0, "m": 3.5})
    assert held.estimate["a"] == pytest.approx(SIGMOID_Y[3:].mean())


@pytest.mark.parametrize(
    ("x", "tau"),
    [(np.linspace(100, 140, 401), 0.2), (np.arange(1900.0, 2601, 2), 4), (np.arange(-500.0, 1), 1)],
)
def test_a_quick_decay_far_from_zero(x, tau):
    def decay(x, amplitude, tau):
        return amplitude * np.exp(-(x - x[0]) / tau)

    y = decay(x, 100, tau) + np.random.default_rng(0).normal(0, 0.5, len(x))
    found = lk.fit_curve("decay", x, y).estimate
    expected = optimize.curve_fit(decay, x, y, (100, tau))[0]
    assert [found["amplitude"], found["tau"]] == pytest.approx(expected, rel=1e-5)
