"""The verdict in words: exact at rest, and from look-ups while something is dragged."""

import math
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Choice, Lookup, Number, Readout, Text, Value
from likelihood.dashboard.chart.values import Live
from likelihood.dashboard.null_test.methods import Method, equations
from likelihood.dashboard.question import Cutoff
from likelihood.inference.references import chi2_tail
from likelihood.inference.simulation.bootstrap import Bootstrap
from likelihood.model import Array, Law

_STATISTICS = np.linspace(0, 1, 160) ** 4 * 1400
"""Where a tail is tabulated: closest near 0, where it is steepest."""
_TINY = 1e-320


@dataclass(frozen=True)
class Ruling:
    """One method's decision on the null."""

    statistic: float
    p_value: float | None
    p_name: str
    rejected: bool | None
    """None where there is nothing to judge by."""


@dataclass(frozen=True, eq=False)
class Moving:
    """The parts of a verdict as they follow a drag."""

    claim: Text
    statistic: Live
    log_p: Live
    drop: Value
    alpha: Value
    log_alpha: Value
    special: Value = 0.0
    """1 at null values that need a test of their own, which only a release can give."""


def ruling(analysis: Analysis, method: Method, bootstrap: Bootstrap | None = None) -> Ruling:
    """A level is judged by the best p-value to hand. A drop is judged as it stands."""
    statistic, p_value = method.test.statistic, method.test.p_value
    p_name = "exact p" if method.test.exact else "large-sample p"
    if bootstrap and not method.test.exact:
        p_value, p_name = bootstrap.p_value, "bootstrap p"
    if math.isnan(statistic):
        rejected = None
    elif analysis.cutoff.given_as != "level":
        rejected = statistic > 2 * analysis.drop
    else:
        rejected = None if p_value is None else p_value <= analysis.alpha
    return Ruling(statistic, p_value, p_name, rejected)


def rule_name(analysis: Analysis) -> str:
    drop = text.number(analysis.drop, 3)
    return "the 1.92 rule" if drop == "1.92" else f"the cut-off at a drop of {drop}"


def sentence(analysis: Analysis, method: Method, found: Ruling) -> str:
    claim = equations(analysis.model, analysis.null)
    claim = f"The joint null {claim}" if len(analysis.null) > 1 else claim
    if math.isnan(found.statistic):
        return f"There is no verdict on {claim}: the best fit under it could not be found."
    if math.isinf(found.statistic):
        return f"{claim} is rejected: under it, these data could not have occurred."
    figures = f"LR {text.number(found.statistic)}"
    if found.p_value is not None:
        figures += f", {found.p_name} {text.p_value(found.p_value, 3)}"
    if found.rejected is None:
        return f"There is no verdict on {claim}: no formula gives its p-value ({figures})."
    bar = _bar(
        analysis.cutoff,
        text.percent(analysis.alpha),
        text.number(analysis.drop, 3),
        text.number(math.exp(-analysis.drop), 3),
    )
    decision = "rejected" if found.rejected else "not rejected"
    return f"{claim} is {decision} {''.join(map(str, bar))}{method.condition} ({figures})."


def _bar(cutoff: Cutoff, alpha: Text, drop: Text, ratio: Text) -> list[Text]:
    bars: dict[str, list[Text]] = {
        "level": ["at the ", alpha, " level"],
        "drop": ["by a drop of ", drop],
        "ratio": ["at a relative likelihood of ", ratio],
    }
    return bars[cutoff.given_as]


def dissent(analysis: Analysis, methods: list[Method], found: Ruling) -> str:
    """What the χ² rule and the lesser methods say, where they say otherwise."""
    said = []
    if found.rejected is None:
        return ""
    by_rule = found.statistic > 2 * analysis.drop
    if found.p_value is not None and by_rule != (found.p_value <= analysis.alpha):
        name = rule_name(analysis)
        plain = text.p_value(methods[-1].test.effective_chi2_p_value, 3)
        rule = f"{name} (χ² p {plain})" if methods[-1].test.law else f"{name}, not valid here,"
        yes, no = (rule, f"the {found.p_name}") if by_rule else (f"the {found.p_name}", rule)
        said.append(f"The verdicts differ: {yes} rejects it, but {no} does not.")
    others = [m for m in methods[:-1] if ruling(analysis, m).rejected == (not found.rejected)]
    if others:
        would = "would not" if found.rejected else "would"
        said.append(f"It {would} be rejected{', or'.join(m.condition for m in others)}.")
    return " ".join(said)


def readout(
    analysis: Analysis, methods: list[Method], found: Ruling, moving: Moving | None = None
) -> Readout:
    said = f"{sentence(analysis, methods[-1], found)} {dissent(analysis, methods, found)}".strip()
    live = _live(analysis, methods[-1], found, moving) if moving else ""
    return Readout(said, live, verdict=True)


def _live(analysis: Analysis, method: Method, found: Ruling, moving: Moving) -> Text:
    if analysis.cutoff.given_as == "level":
        decision = Choice(moving.log_p - moving.log_alpha, [1e-7], ["rejected", "not rejected"])
    else:
        decision = Choice(moving.statistic * 0.5, [moving.drop], ["not rejected", "rejected"])
    log_ratio = -moving.drop if isinstance(moving.drop, Live) else -analysis.drop
    bar = _bar(
        analysis.cutoff,
        Number(moving.alpha, "percent", 3),
        Number(moving.drop, digits=3),
        Number(log_ratio, "from_log", 3),
    )
    # A bootstrap was run for one null only, so it cannot follow the null.
    name = "p" if found.p_name == "bootstrap p" else found.p_name
    p_value = Choice(moving.log_p, [-690], ["< 10⁻³⁰⁰", Number(moving.log_p, "from_log", 3)])
    figures: Text = [" (LR ", Number(moving.statistic), f", {name} ", p_value, ")."]
    usual: Text = [moving.claim, " is ", decision, " ", bar, method.condition, figures]
    special: Text = [
        moving.claim,
        " is on a boundary, and has a test of its own. Let go to see it.",
    ]
    return Choice(moving.special, [0.5], [usual, special])


def logged(p_value: Array | float | None) -> Array:
    return np.log(np.maximum(math.nan if p_value is None else p_value, _TINY))


def log_p_of(statistic: Live, law: Law | None, df: int, found: Ruling) -> Lookup:
    """The p-value's logarithm as it follows the statistic. With no law, χ² stands in."""
    tail = law.tail(_STATISTICS) if law else chi2_tail(_STATISTICS, df)
    return Lookup(logged(tail), (statistic, _STATISTICS), rest=logged(found.p_value))
