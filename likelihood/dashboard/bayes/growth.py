"""The contest replayed on the first few observations, then on more, under the same priors."""

import contextlib
import dataclasses
import math
from dataclasses import dataclass
from functools import partial

from likelihood.dashboard.bayes import sides
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.bayes.sides import Side
from likelihood.errors import InputError
from likelihood.inference.bayes import ttest
from likelihood.inference.bayes.integrate import BRISK, ROUGH
from likelihood.inference.bayes.problem import under_null
from likelihood.inference.fit import Fit
from likelihood.inference.growth import growing, head
from likelihood.inference.simulation.runner import Progress


@dataclass(frozen=True)
class Stage:
    size: int
    log_factor: float
    p_value: float | None


def _refitted(side: Side, found: Fit) -> Side:
    return sides.fitted_side(side.label, found, side.beliefs, side.identity)


def _earlier(contest: Contest, free: Fit) -> Contest:
    """The contest over the observations to which the second side has the fit `free`."""
    size = free.model.size
    point = under_null(free, contest.null) if contest.null else head(contest.first.fit, size)
    if contest.kind == "t":
        problems = ttest.hypotheses(free, point, contest.null, contest.focus.prior)
        first, second = (
            dataclasses.replace(side, fit=found, problem=problem)
            for side, found, problem in zip(contest.sides, (point, free), problems, strict=True)
        )
    else:
        first, second = _refitted(contest.first, point), _refitted(contest.second, free)
    return dataclasses.replace(contest, first=first, second=second)


def stages(contest: Contest, log_factor: float, progress: Progress) -> tuple[Stage, ...]:
    """Sizes at which there is no fit are left out. The last is all the data, at `log_factor`."""
    whole, most = contest.second.fit, max(side.fit.k for side in contest.sides)
    count, found = {0: 16, 1: 16, 2: 16, 3: 8}.get(most, 5), []
    for index, free in enumerate(growing(whole, count, most + 1)):
        if free is whole:
            break
        with contextlib.suppress(InputError):
            earlier, pause = _earlier(contest, free), partial(progress, index / count)
            first, second = (
                side.evidence(pause, ROUGH if most > 2 else BRISK).log_evidence
                for side in earlier.sides
            )
            found.append(_stage(earlier, first - second))
    found.append(_stage(contest, log_factor))
    return tuple(stage for stage in found if math.isfinite(stage.log_factor))


def _stage(contest: Contest, log_factor: float) -> Stage:
    test = contest.test()
    return Stage(contest.second.fit.model.size, log_factor, test.p_value if test else None)
