"""The page's heavy results: each is worked out once, in turns with other visitors' work."""

import math

from likelihood.dashboard import cache, turns
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.bayes.sides import Side
from likelihood.errors import InputError
from likelihood.inference.bayes.evidence import Evidence
from likelihood.inference.bayes.laplace import Centre, Laplace, laplace
from likelihood.inference.bayes.marginal import Marginal, marginal
from likelihood.inference.bayes.odds import Odds
from likelihood.inference.simulation.runner import Progress
from likelihood.inference.testing import Test


class _Creep:
    """An adaptive method cannot say how far it has got, so its bar closes in on the end."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._calls = progress, 0

    def __call__(self) -> None:
        self._calls += 1
        self._progress(self._calls / (self._calls + 500))


def evidence(side: Side) -> Evidence:
    label = f"Averaging the likelihood for {side.label}"
    return turns.run(side.key(), lambda progress: side.evidence(_Creep(progress)), label)


def odds(contest: Contest, prior_odds: float) -> Odds:
    first, second = map(evidence, contest.sides)
    if first.log_evidence == second.log_evidence == -math.inf:
        raise InputError(
            "These data are impossible under both hypotheses, so there are no odds between them. "
            "Widen the priors."
        )
    return Odds(first, second, math.log(prior_odds))


def curve(contest: Contest) -> Marginal:
    """It outlives any change to the prior in focus, unless it depends on that prior."""
    owner, name = contest.owner, contest.axis.name
    marks = [] if contest.point is None else [contest.point]

    def work(progress: Progress) -> Marginal:
        return marginal(owner.problem, name, owner.span(name), marks, _Creep(progress))

    key = owner.key("curve", name, marks, without=None if contest.entangled else contest.focus)
    return turns.run(key, work, "Averaging over the other parameters")


def gaussian(side: Side, at: Centre) -> Laplace:
    def work(progress: Progress) -> Laplace:
        return laplace(side.problem, at, _Creep(progress))

    return turns.run(side.key("laplace", at), work, f"Fitting a Gaussian for {side.label}")


def test(contest: Contest) -> Test | None:
    key = cache.key("bayes test", contest.first.identity, contest.second.identity)
    return cache.remember(key, contest.test)
