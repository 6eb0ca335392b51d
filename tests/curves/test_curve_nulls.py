"""A null's best fit may lie far from the free one."""

import numpy as np
import pytest

import likelihood as lk

X = np.linspace(0.3, 10, 16)


@pytest.mark.parametrize("seed", range(4))
def test_a_far_null_is_searched_widely(seed):
    y = 5 * np.exp(-X / 3) + 1 + np.random.default_rng(seed).normal(0, 0.25, X.size)
    fit = lk.fit_curve("a*exp(-x/b) + c", X, y, errors=0.25)
    rests = y - 10 * np.exp(-X / np.geomspace(0.05, 200, 20_000)[:, None])
    best = X.size * rests.var(axis=1).min() / 0.25**2
    top = -X.size * np.log(0.25 * np.sqrt(2 * np.pi)) - best / 2
    assert lk.lr_test(fit, {"a": 10}).null_fit.log_likelihood == pytest.approx(top, abs=1e-3)


def test_a_null_does_not_swap_two_terms():
    y = 5 * np.exp(-X) + 3 * np.exp(-0.1 * X) + np.random.default_rng(0).normal(0, 0.05, X.size)
    fit = lk.fit_curve("a*exp(-b*x) + c*exp(-d*x)", X, y, start={"b": 1, "d": 0.1})
    test = lk.lr_test(fit, {"a": fit.estimate["c"]})
    assert test.statistic > 10 and test.null_fit.estimate["b"] > test.null_fit.estimate["d"]
