"""What each name in a lesson's text stands for. Each asks the code that the page itself asks."""

import math
from collections.abc import Callable, Mapping
from typing import TypeVar

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.bayes import results
from likelihood.dashboard.bayes.contest import contest
from likelihood.dashboard.compare.field import field
from likelihood.dashboard.null_test import calibration, methods
from likelihood.dashboard.simulate import bootstrap, errors
from likelihood.dashboard.simulate.setup import Setup
from likelihood.dashboard.surface.three_tests import ThreeTests
from likelihood.errors import InputError
from likelihood.inference.bayes.odds import Odds
from likelihood.inference.comparison.criteria import rank
from likelihood.inference.fit import Fit
from likelihood.inference.intervals import Interval
from likelihood.inference.simulation.rates import error_rates
from likelihood.inference.wald import Wald

T = TypeVar("T")


def _pick(options: Mapping[str, T], name: str) -> T:
    if name not in options:
        raise InputError(f"Choose from: {'; '.join(options)}.")
    return options[name]


def _method(analysis: Analysis, name: str) -> methods.Method:
    return methods.method(analysis, _pick({key: key for key in methods.NAMES}, name))


def _pieces(found: Interval | None) -> str | None:
    return None if found is None else " and ".join(_bracketed(*piece) for piece in found.pieces)


def _bracketed(low: float, high: float) -> str:
    """In a sentence, "from a to b to c to d" would be no way to compare two intervals."""
    return f"[{', '.join(text.ends(low, high))}]"


def _p(value: float | None) -> str | None:
    return None if value is None else text.p_value(value, 2)


def _true_rate(analysis: Analysis) -> str | None:
    """How often the χ² rule rejects a true null at the simulated n, where that is known exactly."""
    scenario = Setup(analysis).under_null
    if "exact" not in scenario.methods:
        return None
    critical = scenario.critical("profile", analysis.alpha)
    return text.percent(float(scenario.law("exact").tail(critical)), 2)


def _simulated_rate(analysis: Analysis, name: str) -> float:
    setup = Setup(analysis)
    scenario = setup.under_null
    statistics = errors.statistics_of(setup, scenario, scenario.methods)
    rates = error_rates(scenario, statistics, analysis.alpha)
    return _pick({str(method): rate.value for method, rate in rates.items()}, name)


def _wald(analysis: Analysis) -> Wald:
    tests = ThreeTests(analysis)
    found = tests.wald(tests.scale)
    if isinstance(found, str):
        raise InputError(found)
    return found


def _candidate(analysis: Analysis, label: str) -> Fit:
    if not label:
        return analysis.fit
    return _pick({entry.label: entry.fit for entry in field(analysis).entries}, label)


def _weight(analysis: Analysis, label: str) -> str | None:
    fits, criterion = field(analysis), analysis.state.compare.criterion
    if criterion == "evidence":
        return None
    weights = dict(zip(fits.labels, rank(fits.fits, criterion).weights.tolist(), strict=True))
    return text.percent(_pick(weights, label), 2)


def _odds(analysis: Analysis) -> Odds:
    return results.odds(contest(analysis), analysis.state.bayes.prior_odds)


NUMBERS: Mapping[str, Callable[..., str | float | None]] = {
    "n": lambda a: f"{a.model.size:,}",
    "estimate": lambda a, name: _pick(a.fit.estimate, name),
    "null_estimate": lambda a, name: _pick(a.test.null_fit.estimate, name),
    "likelihood": lambda a: text.from_log(a.fit.log_likelihood, 3),
    "null_likelihood": lambda a: text.from_log(a.test.null_fit.log_likelihood, 3),
    "likelihood_ratio": lambda a: text.from_log(a.test.statistic / 2, 3),
    "lr": lambda a, name="profile": _method(a, name).test.statistic,
    "p": lambda a, name="profile": _p(_method(a, name).test.p_value),
    "chi2_p": lambda a, name="profile": text.p_value(
        _method(a, name).test.effective_chi2_p_value, 3
    ),
    "interval": lambda a, name="profile": _pieces(_method(a, name).interval),
    "exact_interval": lambda a: _pieces(_method(a, "profile").exact_interval),
    "drop": lambda a: text.decimals(a.drop),
    "cutoff": lambda a: text.decimals(2 * a.drop),
    "alpha": lambda a: text.percent(a.alpha),
    "level": lambda a: text.percent(1 - a.alpha),
    "wald": lambda a: _wald(a).statistic,
    "wald_interval": lambda a: _bracketed(_wald(a).low, _wald(a).high),
    "true_rate": _true_rate,
    "simulated_rate": lambda a, name: text.percent(_simulated_rate(a, name), 2),
    "simulated_coverage": lambda a, name: text.percent(1 - _simulated_rate(a, name), 2),
    "bootstrap_p": lambda a: _p(bootstrap.calibrate(a).p_value),
    "bootstrap_cutoff": lambda a: bootstrap.calibrate(a).cutoff(a.alpha),
    "bootstrap_rate": lambda a: calibration.rejection_rate(a, bootstrap.calibrate(a)),
    "log_likelihood": lambda a, label="": text.decimals(_candidate(a, label).log_likelihood),
    "aic": lambda a, label="": text.decimals(_candidate(a, label).aic),
    "bic": lambda a, label="": text.decimals(_candidate(a, label).bic),
    "ln_n": lambda a: math.log(a.model.size),
    "weight": _weight,
    "odds_for_null": lambda a: text.from_log(_odds(a).log_factor, 3),
    "odds_against_null": lambda a: text.from_log(-_odds(a).log_factor, 3),
    "ockham_penalty": lambda a: text.from_log(_odds(a).log_ockham, 3),
}
