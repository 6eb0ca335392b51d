"""The contest replayed on the first few observations, then on more, under the same priors."""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Mapping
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


def _most(contest: Contest) -> int:
    return max(side.fit.k for side in contest.sides)


def _weighed(
    contest: Contest, progress: Progress, side_at: Callable[[Fit], Side]
) -> dict[int, float]:
    """One side's ln Z at each size short of all the data, where it has one."""
    most, found = _most(contest), {}
    count, effort = {0: 16, 1: 16, 2: 16, 3: 8}.get(most, 5), ROUGH if most > 2 else BRISK
    for index, free in enumerate(growing(contest.second.fit, count, most + 1)):
        if free is not contest.second.fit:
            with contextlib.suppress(InputError):
                weighed = side_at(free).evidence(partial(progress, index / count), effort)
                found[free.model.size] = weighed.log_evidence
    return found


def second_key(contest: Contest) -> bytes:
    return contest.second.key("stages", _most(contest))


def second_evidences(contest: Contest, progress: Progress) -> dict[int, float]:
    """Apart from the first side's, since a new null leaves them as they are."""
    if contest.kind == "t":
        return _weighed(contest, progress, lambda free: _earlier(contest, free).second)
    return _weighed(contest, progress, partial(_refitted, contest.second))


def stages(
    contest: Contest, second: Mapping[int, float], log_factor: float, progress: Progress
) -> tuple[Stage, ...]:
    """Sizes at which there is no fit are left out. The last is all the data, at `log_factor`."""
    earlier: dict[int, Contest] = {}

    def first_at(free: Fit) -> Side:
        earlier[free.model.size] = _earlier(contest, free)
        return earlier[free.model.size].first

    first = _weighed(contest, progress, first_at)
    found = [_stage(earlier[n], first[n] - second[n]) for n in first if n in second]
    found.append(_stage(contest, log_factor))
    return tuple(stage for stage in found if math.isfinite(stage.log_factor))


def _stage(contest: Contest, log_factor: float) -> Stage:
    test = contest.test()
    return Stage(contest.second.fit.model.size, log_factor, test.p_value if test else None)
