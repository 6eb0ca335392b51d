"""One hypothesis with its priors, and its evidence. /compare weighs its candidates through this."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from likelihood.dashboard import cache, text
from likelihood.dashboard.analysis import Analysis, remembered_span
from likelihood.dashboard.bayes import beliefs
from likelihood.dashboard.bayes.beliefs import Belief
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.state import State
from likelihood.errors import InputError
from likelihood.inference.bayes.defaults import Default, default_priors
from likelihood.inference.bayes.evidence import Evidence, weigh
from likelihood.inference.bayes.integrand import carry_on
from likelihood.inference.bayes.integrate import BRISK, Effort
from likelihood.inference.bayes.problem import Problem, fitted
from likelihood.inference.bayes.ttest import TTest
from likelihood.inference.fit import Fit
from likelihood.model import Parameter

_SURPRISING = 0.005

WORST_ERROR = 0.7
"""An evidence that may be out by more than a factor of two is not shown."""


@dataclass(frozen=True)
class Side:
    label: str
    fit: Fit
    beliefs: tuple[Belief, ...]
    problem: Problem
    identity: bytes
    """Stands for the data and the hypothesis, without the priors."""

    def key(self, *parts: object, without: Belief | None = None) -> bytes:
        priors = [
            (beliefs.stored(each.prior), each.ties and each.ties.root)
            for each in self.beliefs
            if each != without
        ]
        return cache.key("bayes", self.identity, priors, *parts)

    @property
    def words(self) -> str:
        """The priors, and where each came from."""
        return beliefs.in_words(self.beliefs)

    def span(self, name: str) -> tuple[float, float]:
        """About three standard errors on either side of a parameter's estimate."""
        if isinstance(self.problem, TTest):
            return self.problem.statistic.span
        return remembered_span(self.identity, self.fit, name)

    def conflicts(self) -> list[str]:
        """A sentence for each prior that puts next to no weight where the likelihood is high."""
        said = []
        for axis in self.problem.axes if math.isfinite(self.problem.best) else ():
            first, last = axis.quantile([_SURPRISING, 1 - _SURPRISING])
            estimate = self.problem.estimate[axis.name]
            if first <= estimate <= last:
                continue
            low, high = self.span(axis.name)
            if (high < first) if estimate < first else (low > last):
                said.append(
                    f"The prior for {axis.parameter.symbol} conflicts with the data. Under "
                    f"{self.label} they put it near {text.number(estimate, scale=high - low)}, "
                    f"but the prior expects {text.interval(first, last)}, so the odds say more "
                    "about this prior than about the model."
                )
        return said

    def evidence(self, pause: Callable[[], None] = carry_on, effort: Effort = BRISK) -> Evidence:
        """Not cached: keep it under `key()`. Raises `InputError` if it cannot be trusted."""
        found = weigh(self.problem, effort, pause=pause)
        if not found.error <= WORST_ERROR:
            raise InputError(
                f"The evidence for {self.label} could not be found to within a factor of 2. "
                "Give it priors that lie nearer to values that could have produced these data, "
                "or fix a parameter."
            )
        return found


def fitted_side(label: str, fit: Fit, held: tuple[Belief, ...], identity: bytes) -> Side:
    mine = tuple(belief for belief in held if belief.parameter.name not in fit.fixed)
    priors = {
        b.parameter.name: Default(b.prior, "data", b.ties) if b.ties else b.prior for b in mine
    }
    return Side(label, fit, mine, fitted(fit, priors), identity)


def defaults_for(analysis: Analysis) -> dict[Parameter, Default]:
    found = analysis.remember(lambda: default_priors(analysis.fit), "priors")
    return {parameter: found[parameter.name] for parameter in analysis.fit.free}


def parent(state: State, choice: Choice) -> Analysis:
    """The model that a candidate is a null of: it keeps only the sidebar's fixed values.

    Its priors serve the candidate, so that two models have the same odds in every view.
    """
    kept = dict(choice.fixed.items() & state.model.fixed.items())
    freed = Analysis(replace(state, model=replace(choice, fixed=kept)))
    try:
        defaults_for(freed)
    except InputError:
        return Analysis(replace(state, model=choice))
    return freed


def short(label: str) -> str:
    """A candidate's label as the settings hold it: a typed formula may be very long."""
    return label if len(label) <= 60 else f"{label[:40]}…{label[-19:]}"


def candidate_side(state: State, choice: Choice, fit: Fit, label: str, twin: bool = False) -> Side:
    """A candidate model under the priors that /bayes shows for it. May raise `InputError`.

    A `twin` is a second copy of a model, which shares no edits with the first.
    """
    source, sidebar = parent(state, choice), Analysis(state)
    kin = not twin and source.model.title == sidebar.model.title and source.fixed == sidebar.fixed
    scope = "" if kin and dict(fit.fixed) == sidebar.fixed else short(label)
    held = beliefs.in_force(state.bayes, defaults_for(source), scope, inherit=kin)
    return fitted_side(short(label), fit, held, cache.key(state.dataset.digest, choice))
