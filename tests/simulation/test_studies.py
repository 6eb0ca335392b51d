"""Error rates, coverage, power and the rest, against what theory gives for the normal."""

import math

import numpy as np
import pytest
from scipy import special, stats

from likelihood.inference.fit import fit
from likelihood.inference.intervals import interval
from likelihood.inference.simulation import power, rates, traces
from likelihood.inference.simulation.empirical import Rate, error_rate, power_at_size
from likelihood.inference.simulation.estimators import Estimator, sampling_distribution
from likelihood.inference.simulation.joint import joint_study, three_tests
from likelihood.inference.simulation.methods import METHODS, Batch, Scenario, simulate_statistics
from likelihood.inference.simulation.neyman_pearson import Duel, duel, power_curve, rejected
from likelihood.inference.simulation.runner import replicate
from likelihood.samples import sample_model

SIGMA = 2.22755
MODEL, FINCHES = sample_model(
    "normal", [0.01009121, 3.63415088, -1.40851589, 3.70573177, -0.94145782]
)
NORMAL = Scenario(MODEL, {"mu": 0, "sigma": SIGMA}, {"mu": 0}, assumed={"sigma": 1})


def near(expected, count, errors=4):
    return pytest.approx(expected, abs=errors * math.sqrt(expected * (1 - expected) / count))


def samples(scenario, count):
    return replicate(scenario.model, scenario.truth, lambda data: {"d": data}, count)["d"]


def t_power(mean, n):
    cut, shift = stats.t.isf(0.025, n - 1), mean / SIGMA * math.sqrt(n)
    return stats.ncf.sf(cut**2, 1, n - 1, shift**2) if shift else 0.05


def test_each_methods_statistic_for_the_finches():
    batch = Batch(NORMAL, FINCHES[None])
    found = [batch.statistic(method)[0] for method in METHODS]
    assert found == pytest.approx([5.0, 1.00766, 0.91799, 1.00766, 0.83865, 0.91799], abs=2e-5)


@pytest.mark.parametrize(
    ("n", "profile", "plug_in"),
    [
        (5, 0.09794, 0.15447),
        (10, 0.07026, 0.09591),
        (30, 0.05605, 0.06383),
        (100, 0.05175, 0.05399),
    ],
)
def test_the_normals_error_rates(n, profile, plug_in):
    scenario, count = NORMAL.resized(n), 40_000
    found = rates.error_rates(scenario, simulate_statistics(scenario, METHODS, count), 0.05)
    expected = {
        "assumed": 0.37893,
        "plug_in": plug_in,
        "profile": profile,
        "wald": plug_in,
        "score": stats.beta.sf(3.841459 / n, 0.5, (n - 1) / 2),
        "exact": 0.05,
    }
    for method, rate in expected.items():
        assert found[method].value == near(rate, count), method
        assert found[method].failures == 0


def test_a_method_that_does_not_exist_is_left_out_with_a_reason():
    uniform = Scenario(sample_model("uniform", [1, 2, 3])[0], {"upper": 4}, {"upper": 4})
    assert uniform.methods == ("profile", "exact")
    assert all(uniform.left_out[method] for method in ("assumed", "plug_in", "wald", "score"))
    found = rates.error_rates(uniform, simulate_statistics(uniform, ["profile"], 10_000), 0.05)
    assert found["profile"].value == near(0.05, 10_000)  # Against χ² with 2 df.


def test_samples_with_no_wald_interval_count_as_misses():
    model, _ = sample_model("binomial", [2], trials=[10])
    scenario = Scenario(model, {"p": 0.2}, {"p": 0.2})
    found = rates.error_rates(scenario, simulate_statistics(scenario, ["wald"], 20_000), 0.05)
    shares = np.arange(11) / 10
    covers = abs(shares - 0.2) < 1.959964 * np.sqrt(shares * (1 - shares) / 10)
    assert found["wald"].opposite.value == near(
        stats.binom.pmf(range(11), 10, 0.2) @ covers, 20_000
    )
    assert found["wald"].failures / 20_000 == near(0.8**10, 20_000)


def test_wilsons_bounds():
    for hits in (0, 7, 50):
        expected = stats.binomtest(hits, 50).proportion_ci(method="wilson")
        assert Rate(hits, 50).bounds == pytest.approx(tuple(expected))
    assert error_rate(np.array([0, 5, np.nan, np.inf]), 3.84) == Rate(3, 4, 1)


def test_a_ladder_holds_the_textbook_intervals():
    found = traces.trace(NORMAL, METHODS, np.linspace(-12, 12, 97), 40)
    data = samples(NORMAL, 40)
    halves = {
        "assumed": 1.959964 / math.sqrt(5),
        "wald": 1.959964 * stats.sem(data, axis=1, ddof=0),
        "exact": stats.t.isf(0.025, 4) * stats.sem(data, axis=1),
    }
    for method, half in halves.items():
        ladder = traces.ladder(found, method, NORMAL.critical(method, 0.05))
        assert ladder.lows == pytest.approx(data.mean(axis=1) - half, abs=0.01)
        assert ladder.highs == pytest.approx(data.mean(axis=1) + half, abs=0.01)
        assert np.array_equal(ladder.covers, abs(data.mean(axis=1)) < half)


def test_a_ladder_agrees_with_the_interval_routine_for_a_skewed_model():
    model, _ = sample_model("gamma", np.arange(1.0, 21))
    scenario = Scenario(model, {"shape": 3, "rate": 2}, {"shape": 3})
    found = traces.trace(scenario, ["profile"], np.linspace(0.3, 15, 100), 10)
    ladder = traces.ladder(found, "profile", 3.841459)
    singly = [interval(fit(model, data), "shape") for data in samples(scenario, 10)]
    assert ladder.lows == pytest.approx([each.low for each in singly], rel=0.005)
    assert ladder.highs == pytest.approx([each.high for each in singly], rel=0.005)


def test_the_power_bought_by_assuming_or_plugging_in_is_not_real():
    values, count = np.array([0.0, 1.0, 3.0]), 10_000
    runs = power.run_values(lambda mu: NORMAL.where({"mu": mu}), values, METHODS[:3], count)
    curves = power.curves(runs, 0.05)
    for mu in values:
        for method in ("plug_in", "profile"):
            assert curves.equal_size[method][mu].value == near(t_power(mu, 5), count, 6)
        known = stats.ncx2.sf(3.841459 / SIGMA**2, 1, 5 * (mu / SIGMA) ** 2 + 1e-12)
        assert curves.as_is["assumed"][mu].value == near(known, count)
    assert curves.as_is["plug_in"][1.0].value > t_power(1, 5) + 0.1


def test_a_coin_at_the_cutoff_gives_a_discrete_statistic_its_exact_size():
    null, other = np.repeat([0.0, 1, 2], [80, 18, 2]), np.repeat([0.0, 1, 2], [10, 60, 30])
    assert power_at_size(null, null, 0.05).value == pytest.approx(0.05)
    assert power_at_size(other, null, 0.05).value == pytest.approx(0.4)
    assert power_curve((null, other), np.array([0.02, 0.05])) == pytest.approx([0.3, 0.4])


def test_the_n_needed_is_the_t_tests():
    scenario = NORMAL.where({"mu": 1})
    sizes = power.size_grid(scenario, 0.05, 5000)
    runs = power.run_sizes(scenario, {"mu": 0}, sizes, ["profile"], 5000)
    curve = power.curves(runs, 0.05).equal_size["profile"]
    for target in (0.5, 0.8, 0.95):
        exact = next(n for n in range(3, 200) if t_power(1, n) >= target)
        assert power.needed(curve, target) == pytest.approx(exact, rel=0.06)


def test_true_values_reach_to_high_power_on_both_sides():
    grid = power.value_grid(lambda mu: NORMAL.where({"mu": mu}), 0.0, 1e-1, 0.05)
    assert 0 in grid
    assert all(0.8 < t_power(end, 5) < 0.99999 for end in grid[[0, -1]])


def test_neyman_pearson():
    count = 50_000
    found = duel(MODEL, {"mu": 0, "sigma": 1}, "mu", 1.0, count)
    size, strength = (rejected(side, np.array([0.73560]))[0] for side in found.estimates)
    assert found.direction == 1
    assert (size, strength) == (near(0.05, count), near(0.72281, count))
    alphas = np.array([0.05, 0.01, 0.2, 0.5])
    curves = {name: power_curve(pair, alphas) for name, pair in found.statistics.items()}
    assert curves["ratio"][0] == near(0.72281, count, 6)
    assert curves["first"][0] == near(0.25951, count, 6)
    assert all((curves["ratio"] > curves[rival]).all() for rival in ("two_sided", "vote", "first"))


def test_the_estimate_stands_in_for_the_ratio_only_where_it_may():
    assert duel(MODEL, {"mu": 0, "sigma": 1}, "mu", -1.0, 300).direction == -1
    cauchy, _ = sample_model("cauchy", FINCHES)
    assert duel(cauchy, {"location": 0, "scale": 1}, "location", 1.0, 300).direction == 0


def test_the_bias_of_sigma_and_of_its_rival():
    found = sampling_distribution(NORMAL, 50_000)
    (mean,), (mle, rival) = found["mu"], found["sigma"]
    c4 = math.sqrt(2 / 4) * special.gamma(2.5) / special.gamma(2)
    assert abs(mean.bias) < 2 * mean.bias_margin
    assert mean.spread == pytest.approx(SIGMA / math.sqrt(5), rel=0.02)
    assert mle.mean == pytest.approx(SIGMA * c4 * math.sqrt(4 / 5), abs=2 * mle.bias_margin)
    assert rival.mean == pytest.approx(SIGMA * c4, abs=2 * rival.bias_margin)
    assert abs(rival.squared.bias) < 2 * rival.squared.bias_margin


def test_two_single_nulls_can_fall_while_the_joint_one_stands():
    scenario = Scenario(MODEL, {"mu": 0, "sigma": 1}, {"mu": 0, "sigma": 1})
    tests, data = three_tests(scenario), np.array([[-0.11, 1.12, 0.51, 0.20, 0.81]])
    found = [Batch(each, data).statistic("profile")[0] for each in tests]
    critical = np.array([each.critical("profile", 0.05) for each in tests])
    assert found == pytest.approx([4.2896, 4.2857, 5.5659], abs=1e-4)
    assert critical == pytest.approx([3.8415, 3.8415, 5.9915], abs=1e-4)
    first, second, both = joint_study(scenario, 20_000).rejections(critical).T
    assert first.mean() == near(0.09794, 20_000)
    assert (first & second & ~both).any()
    assert (both & ~first & ~second).any()


@pytest.mark.parametrize("sigma", [1e-20, 300, 1e6])
def test_a_power_curve_nears_one_whatever_the_truths_scale(sigma):
    grid = power.value_grid(lambda mu: NORMAL.where({"mu": mu, "sigma": sigma}), 0.0, 4.0, 0.05)
    assert all(0.8 < t_power(end * SIGMA / sigma, 5) < 0.99999 for end in grid[[0, -1]])


def test_an_alpha_that_is_rounded_down_loses_no_rejection():
    values, alpha, limits = np.arange(500.0), 1 - 0.9, (0.0, 500.0)
    found = Duel({"ratio": (values, values)}, (values, values), 0)
    assert found.rates(np.array([found.cutoff_for(alpha, limits)]), limits)[0][0] == 0.1
    assert power_at_size(values, values, alpha).hits == pytest.approx(50)


def test_a_boundary_null_is_judged_by_the_mixture_though_its_exact_law_is_known():
    model = sample_model("binomial", [3], trials=[10])[0]
    scenario = Scenario(model, {"p": 0.0}, {"p": 0.0})
    assert "exact" in scenario.methods
    assert scenario.critical("profile", 0.05) == pytest.approx(stats.chi2.isf(0.1, 1))


def test_the_median_of_an_even_number_lies_between_the_middle_two():
    assert Estimator(np.array([4, 1, math.nan, 2, math.inf]), 0.0).median == 3
