"""Windows, tables and contours, against the normal's closed forms."""

import math

import numpy as np
import pytest
from scipy import stats

import likelihood as lk
from likelihood.data.examples import EXAMPLES
from likelihood.inference import climb, landscape
from likelihood.inference.growth import growing
from likelihood.inference.landscape import contour, ridge, sheet, turned, without_edges
from likelihood.inference.window import window
from likelihood.numerics.contours import loops

FINCHES = np.array(EXAMPLES["finches"].dataset.values)


def table_of(fit, across, up):
    return sheet(fit, window(fit, across), window(fit, up))


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1e9, 1), (0, 1e-20)])
def test_a_contour_lies_on_its_level_and_its_shadows_are_the_intervals(shift, unit):
    values = FINCHES * unit + shift
    table = table_of(lk.fit_sample("normal", values), "mu", "sigma")
    mu, sigma = contour(table, 1.920729)
    mu, sigma = (mu - shift) / unit, sigma / unit
    heights = stats.norm.logpdf(FINCHES, mu[:, None], sigma[:, None]).sum(axis=1)
    assert heights == pytest.approx(-11.09920 - 1.920729, abs=2e-3)
    assert (mu.min(), mu.max()) == pytest.approx((-1.395086, 3.395086), abs=0.01)
    assert (sigma.min(), sigma.max()) == pytest.approx((1.331988, 4.853664), abs=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_a_thin_slanting_ridge_is_one_region_with_the_right_area(seed):
    rng = np.random.default_rng(seed)
    x = 10.0 ** (seed + 1) + np.arange(12)
    fit = lk.fit_curve(lk.polynomial(1), x, x + rng.normal(size=12), errors=np.ones(12))
    table = table_of(fit, "b0", "b1")
    a, b = contour(table, 3.0)
    assert np.isfinite(a).all(), "one loop"
    a, b = a - a[0], b - b[0]
    area = abs(np.sum(a[:-1] * b[1:] - a[1:] * b[:-1])) / 2
    assert area == pytest.approx(6 * math.pi / math.sqrt(12 * 12 * x.var()), rel=0.01)
    other = turned(table)
    places = other.x[10:30], other.y[10:30, 20] / 2 + other.y[10:30, 21] / 2
    assert other.interpolated(*places) == pytest.approx(other.height(*places), abs=1e-3)


def test_a_table_that_is_too_dear_to_fill_is_interpolated_faithfully(monkeypatch):
    values = np.random.default_rng(1).weibull(2, 3000)
    fit = lk.fit_sample("weibull", values)
    monkeypatch.setattr(landscape, "WORK", 1)
    table = table_of(fit, "shape", "scale")
    assert not table.exact
    shape, scale = contour(table, 3.0)
    heights = stats.weibull_min.logpdf(values, shape[:, None], scale=scale[:, None]).sum(axis=1)
    assert heights == pytest.approx(fit.log_likelihood - 3, abs=0.01)
    curve = ridge(fit, table.across)
    exact = lk.profile(fit, "shape", curve.x) - fit.log_likelihood
    assert curve.heights == pytest.approx(exact, abs=1e-3)


def test_an_open_region_is_not_closed_by_the_window():
    fit = lk.fit_sample("negative_binomial", [3, 4, 3, 4, 3, 4])
    table = table_of(fit, "mean", "size")
    x, y = contour(table, 3.0)
    along_the_top = without_edges(table, x, y) == table.up.limits[1]
    assert (y == table.up.limits[1]).sum() > 10
    assert 2 <= along_the_top.sum() <= 3


def test_islands_and_holes_are_loops_of_their_own():
    inside = np.zeros((9, 5), dtype=bool)
    inside[1:4, 1:4] = inside[7, 2] = True
    inside[2, 2] = False
    assert sorted(len(path) - 1 for path in loops(inside)) == [4, 4, 12]


def test_a_window_takes_in_a_near_value_and_leaves_a_far_one():
    found = window(lk.fit_sample("normal", FINCHES), "mu")
    assert 12 not in found
    assert 12 in found.taking_in([12])
    assert found.taking_in([12]) == found.taking_in([12.1]), "the axis holds still"
    assert found.taking_in([1e6, math.inf]) == found


def test_newton_takes_one_step_up_a_parabola_where_gradient_ascent_crawls():
    def height(at):
        x, y = at[..., 0], at[..., 1]
        return -(10 * (x - y) ** 2 + 0.1 * (x + y) ** 2)

    start = np.array([3.0, 2.0])
    fast, slow = climb.newton(height, start), climb.gradient_ascent(height, start, np.full(2, 8.0))
    assert (fast.ending, fast.moves) == ("top", ("full",))
    assert fast.points[-1] == pytest.approx([0, 0], abs=1e-5)
    assert slow.ending == "unfinished"
    assert (np.diff(slow.heights) > 0).all()
    dx, dy = slow.points[1] - start
    assert dy / dx == pytest.approx(19 / -21), "along the gradient"


def test_a_climb_says_where_it_ended():
    def peaks(at):
        return np.maximum(-((at[..., 0] - 2) ** 2), -1 - (at[..., 0] + 2) ** 2)

    def kink(at):
        return -1 - np.abs(at[..., 0])

    assert climb.newton(peaks, np.array([-3.0])).ending == "lower peak"
    assert climb.newton(peaks, np.array([1.0])).ending == "top"
    assert climb.gradient_ascent(kink, np.array([0.0]), np.ones(1)).ending == "stuck"


def test_growing_fits_the_first_values_and_skips_those_with_no_maximum():
    values = [2.0, 2.0, 2.0, 5.0, 1.0, 7.0]
    stages = list(growing(lk.fit_sample("normal", values), 16))
    assert [stage.model.size for stage in stages] == [4, 5, 6]
    assert [stage.estimate["mu"] for stage in stages] == pytest.approx([2.75, 2.4, 19 / 6])
