"""The two hypotheses that the page sets against each other."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from likelihood.dashboard import cache, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.bayes import beliefs, sides
from likelihood.dashboard.bayes.beliefs import Belief
from likelihood.dashboard.bayes.settings import Settings
from likelihood.dashboard.bayes.sides import Side
from likelihood.dashboard.compare.field import Entry, field
from likelihood.errors import InputError
from likelihood.inference.bayes import ttest
from likelihood.inference.bayes.axis import Axis
from likelihood.inference.bayes.defaults import Default
from likelihood.inference.bayes.problem import entangled, under_null
from likelihood.inference.comparison.nesting import null_between
from likelihood.inference.fit import Fit, Status
from likelihood.inference.testing import Test, lr_test

T = TypeVar("T")


@dataclass(frozen=True)
class Contest:
    """Odds are for the first side against the second."""

    kind: str
    first: Side
    second: Side
    focus: Belief
    """The prior that is drawn and dragged."""
    null: Mapping[str, float] = dataclasses.field(default_factory=dict)
    """The values that make the second side into the first, unless they are two models."""

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.first, self.second

    @property
    def beliefs(self) -> tuple[Belief, ...]:
        return tuple(dict.fromkeys(self.second.beliefs + self.first.beliefs))

    @property
    def owner(self) -> Side:
        """The side whose parameter is in focus."""
        return self.second if self.focus in self.second.beliefs else self.first

    @property
    def rival(self) -> Side:
        return self.own_first(*self.sides)[1]

    @property
    def sign(self) -> int:
        """How a rise in the owner's ln Z moves ln of the odds."""
        return 1 if self.owner is self.first else -1

    def own_first(self, first: T, second: T) -> tuple[T, T]:
        """Things of the first and second side, as the owner's and the rival's."""
        return (first, second) if self.owner is self.first else (second, first)

    @property
    def axis(self) -> Axis:
        name = self.focus.parameter.name
        return next(axis for axis in self.owner.problem.axes if axis.name == name)

    @property
    def entangled(self) -> bool:
        """Whether the curve in focus holds only under the present prior for its parameter."""
        return entangled(self.owner.problem, self.axis.name) is not None

    @property
    def point(self) -> float | None:
        """The null's place on the curve in focus, if its evidence is the curve's height there."""
        if self.kind == "t":
            return 0.0
        return self.null.get(self.axis.name) if len(self.null) == 1 and not self.entangled else None

    def pair_key(self, *parts: object) -> bytes:
        """Stands for both hypotheses and their priors."""
        return cache.key(self.first.key(), self.second.key(), *parts)

    def key(self, *parts: object) -> bytes:
        """Stands for how they are drawn, too."""
        return self.pair_key([side.label for side in self.sides], self.focus.key, *parts)

    def test(self) -> Test | None:
        """The likelihood-ratio test, if one side is a special case of the other."""
        small, large = sorted((self.first.fit, self.second.fit), key=lambda fit: fit.k)
        null = self.null or null_between(small, large)
        return lr_test(large, null) if null else None


def has_t_test(analysis: Analysis) -> bool:
    def find() -> bool:
        return ttest.t_statistic(analysis.fit, analysis.null) is not None

    return bool(analysis.fit.free) and analysis.remember(find, "has t", list(analysis.null))


def kind_of(analysis: Analysis) -> str:
    """The contest that was asked for, if these data and this model allow it."""
    asked = analysis.state.bayes.contest
    return "null" if asked == "t" and not has_t_test(analysis) else asked


def contest(analysis: Analysis) -> Contest:
    settings, kind = analysis.state.bayes, kind_of(analysis)
    if kind == "models":
        return _of_models(analysis)
    fit, null = analysis.fit, analysis.null
    null_fit = analysis.remember(lambda: under_null(fit, null), "bayes null", null)
    if null_fit.status is Status.FAILED:
        raise InputError("The best fit under this null could not be found. Try another value.")
    fixed = (f"{p.symbol} = {text.number(null[p.name], 10)}" for p in analysis.tested)
    labels = ", ".join(fixed), "a free " + " and ".join(p.symbol for p in analysis.tested)
    identities = cache.key(analysis.key, null), analysis.key
    if kind == "t":
        return t_contest(settings, fit, null_fit, null, labels, identities[0])
    held = beliefs.in_force(settings, sides.defaults_for(analysis))
    first, second = map(sides.fitted_side, labels, (null_fit, fit), (held, held), identities)
    focus = _focus(settings, [belief for belief in held if belief.key in null])
    return Contest(kind, first, second, focus, null)


def t_contest(
    settings: Settings,
    fit: Fit,
    null_fit: Fit,
    null: Mapping[str, float],
    labels: Sequence[str],
    identity: bytes,
) -> Contest:
    held = beliefs.in_force(settings, {ttest.EFFECT: Default(ttest.DEFAULT, "convention")})
    point, free = ttest.hypotheses(fit, null_fit, null, held[0].prior)
    first = Side(labels[0], null_fit, (), point, cache.key(identity, "t null"))
    second = Side(labels[1], fit, held, free, cache.key(identity, "t"))
    return Contest("t", first, second, held[0], null)


def chosen_pair(analysis: Analysis) -> tuple[Entry, Entry]:
    """The user's two candidates, or else the two that AIC likes best, the simpler one first."""
    entries, settings = field(analysis).entries, analysis.state.bayes
    if not entries:
        raise InputError("No candidate model fits these data. Choose some under Compare models.")
    best = sorted(entries, key=lambda entry: entry.fit.aic)[:2]
    best.sort(key=lambda entry: (entry.fit.k, -entry.fit.aic))
    named = {sides.short(entry.label): entry for entry in entries}
    return named.get(settings.first, best[0]), named.get(settings.second, best[-1])


def _of_models(analysis: Analysis) -> Contest:
    state, (one, other) = analysis.state, chosen_pair(analysis)
    first = sides.candidate_side(state, one.choice, one.fit, one.label)
    # A model may face itself, under priors of its own.
    label = f"{other.label} (2)" if other is one else other.label
    second = sides.candidate_side(state, other.choice, other.fit, label, twin=other is one)
    names = {belief.parameter.name for belief in first.beliefs}
    own = sorted(second.beliefs, key=lambda belief: belief.parameter.name in names)
    own += first.beliefs
    if not own:
        raise InputError("Neither model has a free parameter, so neither needs a prior.")
    return Contest("models", first, second, _focus(state.bayes, own))


def _focus(settings: Settings, choices: Sequence[Belief]) -> Belief:
    return next((belief for belief in choices if belief.key == settings.focus), choices[0])
