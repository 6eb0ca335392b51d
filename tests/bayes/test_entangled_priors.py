"""Priors that change with other parameters' values, so that no one curve serves every prior."""

import math

import numpy as np
import pytest
from scipy import special, stats

from likelihood.dashboard import turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.bayes import results
from likelihood.dashboard.bayes.contest import contest
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.inference.bayes.sensitivity import across_widths

GROUPS = State(
    data=Dataset((2.0, 8.0), group=(0, 1), trials=(10.0, 10.0)),
    model=Choice(family="binomial", contrast="difference"),
)


@pytest.fixture(autouse=True)
def without_a_page(monkeypatch):
    stored = {}
    monkeypatch.setattr(
        turns, "run", lambda key, work, label: stored.setdefault(key, work(lambda share: None))
    )


def about_p1(*prior):
    changes = {"question.tested": ["p1"], "question.values.p1": 0.5, "bayes.priors.p1": prior}
    return contest(Analysis(GROUPS.changed(changes)))


def log_evidence(law):
    """δ is uniform, and p₁ follows `law` within the room that δ leaves it."""
    middles = (np.arange(200) + 0.5) / 200
    difference = 2 * middles[:, None] - 1
    low, high = law.sf(np.minimum(1 - difference, 1)), law.sf(np.maximum(-difference, 0))
    p1 = law.isf(low + (high - low) * middles)
    heights = stats.binom.logpmf(2, 10, p1) + stats.binom.logpmf(
        8, 10, np.clip(p1 + difference, 0, 1)
    )
    return special.logsumexp(np.where(high > low, heights, -np.inf)) - 2 * math.log(200)


def test_the_curve_of_a_confined_chance_follows_its_prior():
    results.curve(about_p1("uniform", 0.0, 1.0))
    edited = about_p1("beta", 2.0, 20.0)
    expected = log_evidence(stats.beta(2, 20))
    assert results.curve(edited).average(edited.axis) == pytest.approx(expected, abs=0.01)


def test_a_narrower_prior_for_a_confined_chance_is_weighed_afresh():
    found = about_p1("uniform", 0.0, 1.0)
    sweep = across_widths(results.curve(found), found.axis, [0.2], log_evidence(stats.uniform()))
    assert sweep.log_evidence[0] == pytest.approx(log_evidence(stats.uniform(0.4, 0.2)), abs=0.02)


def test_a_null_is_put_on_the_curve_only_where_that_gives_its_evidence():
    assert about_p1("uniform", 0.0, 1.0).point is None
    found = contest(Analysis(GROUPS))
    p = np.linspace(0, 1, 2001)
    expected = np.trapezoid(stats.binom.pmf(2, 10, p) * stats.binom.pmf(8, 10, p), p)
    assert results.curve(found).at(found.point) == pytest.approx(math.log(expected), abs=0.01)
