"""The numerical routines, and the engine's handling of models that misbehave."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from likelihood.inference import solving
from likelihood.inference.fit import Status, fit, fit_batch
from likelihood.inference.intervals import interval
from likelihood.inference.profile import span
from likelihood.inference.remarks import remarks
from likelihood.inference.testing import lr_batch, lr_test
from likelihood.inference.wald import wald, wald_batch
from likelihood.model import Model, Parameter, Solution
from likelihood.models.families.base import Family
from likelihood.models.families.normal import Normal
from likelihood.numerics import derivatives, least_squares
from likelihood.numerics.derivatives import expand
from likelihood.numerics.maximise import maximise
from likelihood.numerics.roots import falling_root, first_true
from likelihood.samples import fit_sample

DATA = np.zeros(1)


@dataclass
class Drawn(Model):
    """A log-likelihood given as a function of one parameter, t."""

    height: object
    parameters: tuple = (Parameter("t", "t", "t", "t"),)
    size: int = 1
    marks: tuple = ()
    lost_above: float = math.inf

    def terms(self, theta, data):
        t = np.asarray(theta["t"], dtype=float)[..., None]
        return np.where(t > self.lost_above, np.nan, self.height(t)) + data

    def start(self, data, fixed):
        return [{"t": 0.3}]

    def landmarks(self, name, data, fixed):
        return np.array(self.marks)


def two_peaks(t):
    return np.maximum(-t * t, 1 - (t - 10) ** 2)


def test_maximiser_climbs_a_curved_valley_from_anywhere():
    starts = np.random.default_rng(0).uniform(-3, 3, (40, 2))
    found = maximise(
        lambda x, _: -100 * (x[..., 1] - x[..., 0] ** 2) ** 2 - (1 - x[..., 0]) ** 2, starts
    )
    assert found.converged.all()
    assert not found.runaway.any()
    np.testing.assert_allclose(found.x, 1, atol=1e-5)


def test_maximiser_leaves_a_minimum_and_survives_a_bad_row():
    found = maximise(lambda x, _: -((x[..., 0] ** 2 - 1) ** 2), np.array([[0.0], [np.nan], [5.0]]))
    assert list(found.converged) == [True, False, True]
    assert np.abs(found.x[[0, 2], 0]) == approx(1)


def test_derivatives_of_a_dozen_entangled_parameters():
    rng = np.random.default_rng(0)
    root = np.vander(np.linspace(0, 1, 30), 12) * 10.0 ** rng.integers(-6, 6, 12)
    local = expand(lambda x, _: -((x @ root.T) ** 2).sum(axis=-1) / 2, np.zeros((1, 12)))
    back = np.linalg.inv(np.linalg.qr(root).R)
    assert np.diag(local.covariance[0]) == approx(np.diag(back @ back.T), rel=1e-4, abs=0)


def test_roots_from_far_starts_and_at_the_ends():
    levels = np.array([1e-200, 1, 1e200, -1, np.nan])
    with np.errstate(all="ignore"):
        roots = falling_root(lambda t: (levels - np.exp(t), np.exp(t)), np.zeros(5))
    assert roots == approx([-200 * math.log(10), 0, 200 * math.log(10), -700, np.nan], nan_ok=True)


def test_general_path_reaches_a_boundary():
    bounded = (Parameter("t", "t", "t", "t", low=0.0, boundaries=(0.0,)),)
    found = fit(Drawn(lambda t: -((t + 1) ** 2), bounded), DATA)
    assert (found.estimate["t"], found.log_likelihood, found.status) == (0, -1, Status.BOUNDARY)
    assert np.ravel(interval(found, "t", drop=3).pieces) == approx([0, 1])


def test_a_limit_is_not_passed_off_as_a_maximum():
    found = fit(Drawn(lambda t: -np.exp(-t)), DATA)
    assert (found.estimate["t"], found.status) == (math.inf, Status.UNBOUNDED)
    assert found.log_likelihood == approx(0, abs=1e-8)


def test_a_failed_fit_has_no_numbers():
    class Broken(Drawn):
        def solve(self, summary, fixed, near=None):
            return Solution({"t": 1.0}, -1.0, converged=False)

    model = Broken(lambda t: -t * t)
    found = fit(model, DATA)
    within, test = interval(found, "t"), lr_test(found, {"t": 0})
    numbers = found.estimate["t"], found.aic, within.low, test.statistic, test.chi2_p_value
    assert found.status == within.high_status == Status.FAILED
    assert np.isnan(numbers).all()
    assert test.p_value is None
    assert wald(found, "t", 0) == "No maximum could be found."
    assert "No maximum" in remarks(found, within)[0]
    assert np.isnan(fit_batch(model, np.zeros((2, 1))).log_likelihood).all()


def test_an_end_that_cannot_be_computed_is_not_called_open():
    class Lost(Drawn):
        def solve(self, summary, fixed, near=None):
            return Solution({"t": 0.0})

    found = interval(fit(Lost(lambda t: -t * t, lost_above=1), DATA), "t", drop=4)
    assert (found.low, found.high) == approx((-2, math.nan), nan_ok=True)
    assert found.high_status == Status.FAILED


def test_a_plateau_is_an_open_end():
    found = interval(
        fit(Drawn(lambda t: np.where(t > 0, np.expm1(-t * t), -t * t)), DATA), "t", drop=4
    )
    assert (found.low, found.high, found.high_status) == (approx(-2), math.inf, Status.UNBOUNDED)


@pytest.mark.parametrize("clearance", [0.5, 1e-3])
def test_a_piece_that_barely_clears_the_cut_off_is_found(clearance):
    model = Drawn(lambda t: np.maximum(-t * t, clearance - 2 - (t - 10) ** 2), marks=(0, 11.37))
    half = math.sqrt(clearance)
    pieces = interval(fit(model, DATA), "t", drop=2).pieces
    assert np.ravel(pieces) == approx([-math.sqrt(2), math.sqrt(2), 10 - half, 10 + half])


def test_a_null_above_the_free_fit_restarts_it():
    model = Drawn(two_peaks)
    test = lr_test(fit(model, DATA), {"t": 9.5})
    assert (test.fit.estimate["t"], test.statistic) == approx((10, 0.5))
    assert lr_batch(model, np.zeros((2, 1)), {"t": 9.5})[0] == approx(0.5)


@pytest.mark.parametrize("shortcut", [True, False])
def test_chunks_change_nothing(monkeypatch, shortcut):
    if not shortcut:
        monkeypatch.setattr(Normal, "solve_censored", Family.solve_censored)
    found = fit_sample("lognormal", [1, 2, 4, 9], censored=[0, 0, 1, 0])
    grids = {"mu": np.linspace(0, 2, 5), "sigma": np.linspace(0.5, 2, 3)[:, None]}
    data = found.model.simulate(found.estimate, np.random.default_rng(0), 6).reshape(2, 3, -1)

    def results():
        held = fit_batch(found.model, data, {"mu": np.array([0.5, 1, 2])})
        return found.refit(grids).log_likelihood, held.log_likelihood, held.status

    whole = results()
    monkeypatch.setattr(solving, "CHUNK", 9)
    for one, other in zip(whole, results(), strict=True):
        assert one == approx(other)


def test_joint_wald_statistics_of_the_normal():
    model = fit_sample("normal", np.arange(8)).model
    data = np.random.default_rng(0).normal(size=(50, 8))
    found = wald_batch(model, data, fit_batch(model, data), {"mu": 0, "sigma": 1})
    mean, sd = data.mean(axis=1), data.std(axis=1)
    assert found == approx(8 * (mean**2 + 2 * (sd - 1) ** 2) / sd**2, rel=1e-5)


def test_rounding_noise_does_not_shatter_an_interval():
    found = fit(Drawn(lambda t: -t * t + 1e-5 * np.sin(1e9 * t) * (np.abs(t) > 1)), DATA)
    assert np.ravel(interval(found, "t", drop=4).pieces) == approx([-2, 2], abs=1e-4)


@pytest.mark.parametrize("family", ["gamma", "weibull", "cauchy"])
def test_a_drop_near_the_rounding_error_gives_one_piece(family):
    found = fit_sample(family, [1.2, 3.4, 2.2, 7.9, 4.1])
    for name in found.estimate:
        assert len(interval(found, name, level=1e-6).pieces) == 1


def test_a_large_batch_of_2_by_2_matrices_is_decomposed_as_lapack_does():
    rng = np.random.default_rng(3)
    halves = rng.normal(size=(500, 2, 2)) * 10.0 ** rng.integers(-6, 6, (500, 2, 2))
    halves[:20, 0, 1] = halves[:20, 1, 0] = 0
    halves[10:30, 0, 0] = halves[10:30, 1, 1]
    matrices = halves + halves.mT
    values, vectors = derivatives._eigen(matrices)
    size = np.abs(matrices).max(axis=(1, 2), keepdims=True)
    assert np.abs((values - np.linalg.eigvalsh(matrices)) / size[:, 0]).max() < 1e-14
    assert np.abs((vectors * values[:, None] @ vectors.mT - matrices) / size).max() < 1e-14


def test_the_first_whole_number_at_which_a_condition_holds():
    answers = np.array([0.0, 1, 2, 31, 32, 33, 1000, 2**40 + 1, 2**41])
    found = first_true(lambda t: t >= answers, answers * 0 - 1, answers * 0 + 2**41)
    assert found.tolist() == answers.tolist()
    assert first_true(lambda t: t < -5, np.float64(3), np.float64(9)) == 9


@pytest.mark.parametrize("largest", [0, 3, 255, 256, 10**9])
def test_a_batch_of_counts_has_the_poissons_log_likelihood(largest):
    rng = np.random.default_rng(largest)
    counts = np.minimum(rng.poisson(0.98 * largest, (40, 7)), largest).astype(float)
    counts[0, 0], exposure = largest, rng.uniform(0.5, 2, 7)
    model = fit_sample("poisson", counts[0], exposure=exposure).model
    means = counts.sum(axis=1, keepdims=True) / exposure.sum() * exposure
    expected = stats.poisson.logpmf(counts, means).sum(axis=1)
    digits = 1e-11 if largest < 999 else 1e-6  # SciPy's own formula cancels for large counts.
    assert fit_batch(model, counts, {}).log_likelihood == approx(expected, rel=digits)


@pytest.mark.parametrize("family", ["normal", "gamma", "weibull", "cauchy", "laplace", "lognormal"])
def test_the_range_of_an_axis_is_nearly_the_interval(family):
    found = fit_sample(family, np.random.default_rng(2).gamma(3, size=12))
    for p in found.free:
        exact = interval(found, p.name, drop=4.5)
        near = approx((exact.low, exact.high), abs=0.02 * (exact.high - exact.low))
        assert span(found, p.name, 4.5) == near


def test_a_failed_step_that_left_a_limited_coordinate_alone_does_not_freeze_it():
    def local(point, rows):
        a, b = point.T
        misses = np.stack([np.exp(a) - 200, a * (b - 3)], axis=-1)
        slopes = np.array([[np.exp(a), 0 * a], [b - 3, a]]).transpose(2, 0, 1)
        small, reach = np.full(len(a), 1e-14), np.full(point.shape, [np.inf, 1.0])
        cost, gradient = np.vecdot(misses, misses), np.vecmat(misses, slopes)
        return least_squares.Local(point, cost, gradient, slopes.mT @ slopes, small, small, reach)

    far = np.full(2, np.inf)
    found = least_squares.descend(
        local, np.zeros((1, 2)), -far, far, exact=np.zeros(2, bool), steps=200
    )
    assert found.point[0] == approx([math.log(200), 3])
