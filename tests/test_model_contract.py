"""What every model promises. Each route to a number is checked against another."""

from itertools import combinations

import numpy as np
import pytest

from likelihood.inference.curvature import derivatives
from likelihood.inference.fit import Status, fit, fit_batch
from likelihood.inference.intervals import interval
from likelihood.inference.profile import grid, held, plug_in, profile, span
from likelihood.inference.remarks import remarks
from likelihood.inference.solving import newton
from likelihood.inference.testing import lr_batch
from tests.model_cases import CASES

pytestmark = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


class Plain:
    """A case's model with no shortcuts: only its terms, and the truth as a start."""

    def __init__(self, case):
        self.parameters, self.truth = case.model.parameters, case.truth
        self.summary_log_likelihood = case.model.log_likelihood

    def start(self, data, fixed):
        return [self.truth]

    def work(self, summary):
        return summary.shape[-1]


def subsets(case):
    """Ways to hold parameters at their true values: every one, up to two at a time."""
    names = [p.name for p in case.fit.free]
    chosen = [some for count in range(3) for some in combinations(names, count)]
    return [{**case.fixed, **{name: case.truth[name] for name in some}} for some in chosen]


def test_summary_gives_the_sum_of_the_terms(case):
    model, rng = case.model, np.random.default_rng(0)
    theta = {name: value * rng.uniform(0.9, 1.1, (3, 1)) for name, value in case.truth.items()}
    terms = model.terms(theta, case.batch)
    assert terms.shape[:2] == (3, 4)
    short = model.summary_log_likelihood(theta, model.summarise(case.batch))
    np.testing.assert_allclose(short, terms.sum(axis=-1), rtol=1e-10)


def test_shortcut_equals_the_general_path(case):
    model = case.model
    for fixed in subsets(case):
        found = fit(model, case.data, fixed)
        assert found.status == Status.CONVERGED
        assert model.log_likelihood(found.estimate, case.data) == pytest.approx(
            found.log_likelihood
        )
        if any(p.irregular for p in found.free):
            continue
        with np.errstate(all="ignore"):
            general = newton(Plain(case), case.data, case.data, fixed)
        assert general.converged
        assert general.log_likelihood == pytest.approx(found.log_likelihood, abs=1e-8)
        for name, value in found.estimate.items():
            assert general.estimate[name] == pytest.approx(value, rel=1e-5, abs=1e-6)


def test_batch_equals_loop(case):
    for fixed in subsets(case)[:3]:
        fits = fit_batch(case.model, case.batch, fixed)
        for row, data in enumerate(case.batch):
            one = fit(case.model, data, fixed)
            assert fits.status[row] == one.status
            assert fits.log_likelihood[row] == pytest.approx(one.log_likelihood, abs=1e-8)
            for name, value in one.estimate.items():
                assert fits.estimate[name][row] == pytest.approx(value, rel=1e-5, abs=1e-7)


def test_profile_lies_between_plug_in_and_maximum_and_meets_its_interval(case):
    found = case.fit
    for parameter in found.free:
        name = parameter.name
        at = grid(found, name, *span(found, name, 4), 25)
        heights = profile(found, name, at)
        assert heights.max() == pytest.approx(found.log_likelihood, abs=1e-8)
        assert (heights >= plug_in(found, name, at) - 1e-8).all()
        within = interval(found, name, drop=2)
        assert [value in within for value in at] == list(heights >= found.log_likelihood - 2)
        for end, status in ((within.low, within.low_status), (within.high, within.high_status)):
            if status == Status.CONVERGED:
                fall = found.log_likelihood - held(found, {name: end}).log_likelihood
                assert fall == pytest.approx(2, abs=1e-6)
        assert all(sentence.endswith(".") for sentence in remarks(found, within))


def test_information_is_the_variance_of_the_score(case):
    model = case.model
    information = model.information(case.truth)
    if information is None:
        return
    data = model.simulate(case.truth, np.random.default_rng(2), 3000)
    names = [parameter.name for parameter in model.parameters]
    scores = derivatives(model, model.summarise(data), case.truth, names).gradient
    size = np.sqrt(np.diag(information))
    np.testing.assert_allclose(scores.mean(axis=0) / size, 0, atol=0.08)
    seen = np.atleast_2d(np.cov(scores.T))
    np.testing.assert_allclose((seen - information) / np.outer(size, size), 0, atol=0.12)


def test_exact_laws_match_simulation(case):
    model, count, data = case.model, 10_000, None
    for fixed in subsets(case):
        for more in subsets(case):
            null = {name: value for name, value in more.items() if name not in case.fixed}
            law = model.law(null, fixed) if null and not set(null) & set(fixed) else None
            if law is None:
                continue
            if data is None:
                data = model.simulate(case.truth, np.random.default_rng(3), count)
                summary = model.summarise(data)
            statistics = lr_batch(model, data, null, fixed, summary=summary)[0]
            at = np.quantile(statistics, [0, 0.2, 0.5, 0.9, 0.99], method="lower")
            seen = (statistics >= at[:, None] - 1e-9).mean(axis=1)
            tails = law.tail(at)
            assert (np.abs(tails - seen) < 4.5 * np.sqrt(seen * (1 - seen) / count) + 1e-3).all()
            assert law.tail(at[2]) == pytest.approx(tails[2])
            assert law.tail(0.0) == pytest.approx(1)
            assert law.tail(np.inf) == pytest.approx(0, abs=1e-100)


def test_designs_can_be_resized_cut_and_drawn(case):
    model, rng = case.model, np.random.default_rng(4)
    larger = model.resized(3 * model.size)
    assert larger.size == pytest.approx(3 * model.size, rel=0.1)
    assert larger.parameters == model.parameters
    assert np.isfinite(larger.log_likelihood(case.truth, larger.simulate(case.truth, rng, 2))).all()
    smaller, start = model.head(case.data, model.size // 2)
    assert smaller.size == pytest.approx(model.size / 2, rel=0.2)
    assert np.isfinite(smaller.log_likelihood(case.truth, start))

    parts = model.parts(case.data)
    rows = np.concatenate([part.rows for part in parts])
    assert sorted(rows) == list(range(model.terms(case.truth, case.data).shape[-1]))
    for index, part in enumerate(parts):
        if part.x is None:
            at = np.arange(400.0) if part.discrete else np.sinh(np.linspace(-12, 12, 40_001))
            heights = model.predict(case.truth, index, at)
            area = heights.sum() if part.discrete else np.trapezoid(heights, at)
            assert area == pytest.approx(1, abs=2e-3)


def test_linear_form_and_working_agree_with_the_fit(case):
    model, found = case.model, fit(case.model, case.data)
    lines = model.working(case.data, lambda value: f"{value:.4g}")
    assert lines
    assert all(line.count("{") == line.count("}") for line in (*lines, model.latex))
    form = model.linear_form(case.data)
    if form is not None:
        weights = 1 if isinstance(form.noise, str) else 1 / form.noise
        best = np.linalg.lstsq((form.design.T * weights).T, form.response * weights)[0]
        assert best == pytest.approx([found.estimate[name] for name in form.coefficients])
