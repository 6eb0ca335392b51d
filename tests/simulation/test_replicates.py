"""The runner and the bootstrap."""

import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from likelihood.curves import fit_curve
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.state import State
from likelihood.errors import InputError
from likelihood.inference.fit import fit
from likelihood.inference.simulation.bootstrap import Bootstrap, bootstrap_test
from likelihood.inference.simulation.runner import MAX_REPLICATES, replicate
from likelihood.inference.testing import lr_batch, lr_test
from likelihood.samples import fit_sample

FINCHES = [0.01009121, 3.63415088, -1.40851589, 3.70573177, -0.94145782]


def example(name):
    return Analysis(State().with_example(name))


def raw(found, replicates, seed=1, **options):
    made = replicate(found.model, found.estimate, lambda d: {"d": d}, replicates, seed, **options)
    return made["d"]


def within_chance(share, expected, count):
    return abs(share - expected) < 4 * math.sqrt(expected * (1 - expected) / count)


@pytest.mark.parametrize("name", ["finches", "remission", "berkeley", "bump"])
def test_samples_depend_on_neither_the_chunks_nor_the_length_of_the_run(name):
    found = example(name).fit
    whole = raw(found, 1200)
    for options in ({"chunk": 1}, {"chunk": 499}, {"progress": lambda share: None}):
        assert np.array_equal(raw(found, 1200, **options), whole)
    assert np.array_equal(raw(found, 7), whole[:7])
    assert not np.array_equal(raw(found, 7, seed=2), whole[:7])
    assert not np.array_equal(raw(found, 7, stream=1), whole[:7])


@pytest.mark.parametrize("name", ["rainfall", "remission", "absences", "puromycin"])
def test_statistics_do_not_depend_on_the_chunks(name):
    analysis = example(name)
    model, truth = analysis.model, analysis.fit.estimate

    def run(chunk):
        def measure(data):
            return {"lr": lr_batch(model, data, analysis.null, analysis.fixed)[0]}

        return replicate(model, truth, measure, 60, chunk=chunk)["lr"]

    assert run(7) == pytest.approx(run(60), abs=1e-7)


def test_progress_rises_to_one_and_can_stop_a_run():
    found, shares = fit_sample("normal", FINCHES), []
    raw(found, 100, progress=shares.append, chunk=25)
    assert shares == [0.25, 0.5, 0.75, 1.0]

    def stop(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        raw(found, MAX_REPLICATES, progress=stop)


def test_memory_does_not_grow_with_the_values_simulated():
    found = fit_sample("normal", np.arange(20_000.0))
    tracemalloc.start()
    bootstrap_test(found, {"mu": 0}, replicates=500)  # 80 MB, if held at once
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"replicates": 0}, "replicates"),
        ({"replicates": 2.5}, "whole number"),
        ({"replicates": 10**9}, "1,000,000"),
        ({"replicates": 10**6}, "at most 500,000 replicates"),
        ({"seed": -1}, "seed"),
    ],
)
def test_impossible_runs_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        bootstrap_test(fit_sample("normal", np.arange(1000.0)), {"mu": 0}, **options)


@pytest.mark.parametrize(
    ("null", "exact"),
    [({"mu": 0}, 0.420024), ({"sigma": 1}, 0.003870), ({"mu": 0, "sigma": 1}, 0.001148)],
)
def test_the_bootstrap_finds_the_finches_exact_p_values(null, exact):
    found = bootstrap_test(fit_sample("normal", FINCHES), null, replicates=50_000)
    assert within_chance(found.p_value, exact, 50_000)
    assert found.failures == 0


def test_the_calibrated_cutoff_is_the_t_tests():
    found = bootstrap_test(fit_sample("normal", FINCHES), {"mu": 0}, replicates=50_000)
    assert found.cutoff(0.05) == pytest.approx(
        5 * math.log1p(stats.t.isf(0.025, 4) ** 2 / 4), rel=0.03
    )


def test_ties_count_as_extreme():
    found = bootstrap_test(fit_sample("binomial", [8], trials=[10]), {"p": 0.5}, replicates=20_000)
    assert within_chance(found.p_value, 0.109375, 20_000)  # 0.021 without the ties


def test_fits_on_a_boundary_count():
    found = bootstrap_test(fit_sample("binomial", [0], trials=[10]), {"p": 0.15}, replicates=20_000)
    counts = np.arange(11)
    ratios = 2 * (
        stats.binom.logpmf(counts, 10, counts / 10) - stats.binom.logpmf(counts, 10, 0.15)
    )
    exact = stats.binom.pmf(counts, 10, 0.15)[ratios >= ratios[0]].sum()
    assert found.failures == 0
    assert within_chance(found.p_value, exact, 20_000)


@pytest.mark.parametrize("mean", [1e12, 8e15, 1e16, 9e19])
def test_huge_poisson_counts_give_the_statistic_its_chi_squared_law(mean):
    counts = [3, 4, 3, 4]
    for found, null in [
        (fit_sample("poisson", counts), {"rate": mean}),
        (fit_sample("negative_binomial", counts, fixed={"size": math.inf}), {"mean": mean}),
        (fit_curve("constant", range(4), counts, noise="poisson"), {"b0": mean}),
    ]:
        made = bootstrap_test(found, null, 4999)
        assert (made.p_value, made.failures) == (1 / 5000, 0)
        assert stats.kstest(made.simulated, stats.chi2(1).cdf).pvalue > 1e-3


def test_huge_negative_binomial_counts_have_the_p_value_of_their_gamma_limit():
    counts, size, mean = np.array([1e15, 3e15, 9e15]), 2, 1e16
    found = fit_sample("negative_binomial", counts, fixed={"size": size})
    # The sample's mean over the true one is a gamma variable, here on a grid of its quantiles.
    ratios = stats.gamma(3 * size, scale=1 / (3 * size)).ppf(np.arange(0.5, 20_000) / 20_000)
    seen = counts.mean() / mean
    exact = np.mean(ratios - np.log(ratios) >= seen - np.log(seen))
    made = bootstrap_test(found, {"mean": mean}, 10_000)
    assert made.failures == 0
    assert within_chance(made.p_value, exact, 10_000)


@pytest.mark.parametrize(
    ("family", "null", "cause"),
    [
        ("poisson", {"rate": 1e21}, "too large to simulate"),
        ("negative_binomial", {"mean": 1e21}, "too large to simulate"),
        ("lognormal", {"mu": 1000}, "values overflow"),
        ("normal", {"mu": 1e20, "sigma": 1}, "spread to rounding"),
    ],
)
def test_a_null_whose_data_cannot_be_stored_is_refused(family, null, cause):
    with pytest.raises(InputError, match=cause):
        bootstrap_test(fit_sample(family, [1, 2, 3]), null)


@pytest.mark.parametrize("family", ["poisson", "negative_binomial"])
def test_only_simulated_counts_may_pass_the_largest_exact_one(family):
    with pytest.raises(InputError, match=r"at most 9e15, but the one at position 2 is 1e\+16"):
        fit_sample(family, [1, 1e16])


def test_p_is_never_zero():
    assert bootstrap_test(fit_sample("normal", FINCHES), {"mu": 1e4}, 99).p_value == 0.01


def test_failures_are_counted_and_can_only_raise_p_and_the_cutoff():
    sound = Bootstrap(90.5, np.arange(1.0, 100), {}, "")
    assert (sound.p_value, sound.cutoff(0.05), sound.failures) == (0.1, 95, 0)
    assert sound.cutoff(0.001) == math.inf
    failing = replace(sound, simulated=np.where(sound.simulated <= 3, np.nan, sound.simulated))
    assert (failing.p_value, failing.cutoff(0.05), failing.failures) == (0.13, 98, 3)


def test_the_cutoff_and_the_p_value_give_one_verdict():
    rng = np.random.default_rng(0)
    for _ in range(200):
        simulated = rng.poisson(3, rng.integers(1, 60)).astype(float)
        found, alpha = Bootstrap(float(rng.integers(9)), simulated, {}, ""), rng.uniform(0, 0.5)
        assert (found.p_value <= alpha) == (found.statistic > found.cutoff(alpha))


def test_censored_data_state_their_scheme():
    analysis = example("remission")
    assert "censor" in bootstrap_test(analysis.fit, analysis.null, 50).scheme.lower()


def test_each_replicate_of_a_peak_search_is_searched_as_the_data_were():
    analysis = example("bump")
    found = bootstrap_test(analysis.fit, analysis.null, replicates=400)
    assert np.mean(found.simulated > 3.8415) > 0.4
    samples = replicate(analysis.model, found.truth, lambda data: {"d": data}, 8)["d"]
    singly = [lr_test(fit(analysis.model, d, analysis.fixed), analysis.null) for d in samples]
    assert found.simulated[:8] == pytest.approx([test.statistic for test in singly], abs=1e-5)


def test_a_curve_can_be_bootstrapped():
    x, y = np.arange(8.0), np.array([0.3, -0.2, 0.9, 0.1, 1.4, 0.2, 0.8, 1.1])
    found = bootstrap_test(fit_curve("a + b*x", x, y), {"b": 0}, replicates=10_000)
    assert within_chance(found.p_value, stats.linregress(x, y).pvalue, 10_000)
