"""How often each method rejects a false null, over the true value and over n."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from likelihood.errors import InputError
from likelihood.inference.simulation.empirical import Rate, power, power_at_size
from likelihood.inference.simulation.methods import METHODS, Method, Scenario, simulate_statistics
from likelihood.inference.simulation.rates import by_method, error_rates, resized, statistics_over
from likelihood.inference.simulation.runner import Columns, Progress, between, unmeasured
from likelihood.inference.simulation.traces import window
from likelihood.model import Array

Path = Callable[[float], Scenario]
"""The scenario in which the tested parameter has a given true value."""

_PILOT = 60
_DOUBLINGS, _HALVINGS = 6, 40
_SIDE_POINTS = 7
_SIZE_POINTS = 8
_NULL_STREAM = 1


@dataclass(frozen=True, eq=False)
class Curves:
    """Power at each place, for each method."""

    as_is: dict[Method, dict[float, Rate]]
    equal_size: dict[Method, dict[float, Rate]]
    """With each cut-off moved so that the method's true error rate is α."""


@dataclass(frozen=True, eq=False)
class Runs:
    """At each place: its scenario, its statistics, and statistics simulated under its null."""

    places: Sequence[float]
    scenarios: Sequence[Scenario]
    statistics: Sequence[Columns]
    under_null: Sequence[Columns]

    def at(self, scenario: Scenario, statistics: Columns) -> "Runs":
        """One more true value, for runs over the true value."""
        (name,) = scenario.null
        return Runs([scenario.truth[name]], [scenario], [statistics], self.under_null[:1])

    def sizes(self, alpha: float) -> dict[Method, Rate]:
        """The true error rates at the first place."""
        return error_rates(self.scenarios[0], self.under_null[0], alpha)


def run_values(
    path: Path,
    values: Array,
    methods: Sequence[Method],
    replicates: int,
    seed: int = 1,
    *,
    progress: Progress | None = None,
) -> Runs:
    """The null's own run is four times as long, since every point's equal size depends on it."""
    scenarios = [path(value) for value in values.tolist()]
    (null,) = scenarios[0].null.values()
    share = 4 / (len(values) + 4)
    under_null = simulate_statistics(
        path(null), methods, 4 * replicates, seed, stream=_NULL_STREAM,
        progress=between(progress, 0, share),
    )  # fmt: skip
    rest = between(progress, share, 1)
    false = [each for value, each in zip(values, scenarios, strict=True) if value != null]
    found = iter(statistics_over(false, replicates, seed, methods=methods, progress=rest))
    runs = [under_null if value == null else next(found) for value in values]
    return Runs(values.tolist(), scenarios, runs, [under_null] * len(runs))


def run_sizes(
    scenario: Scenario,
    null_truth: Mapping[str, float],
    sizes: Sequence[int],
    methods: Sequence[Method],
    replicates: int,
    seed: int = 1,
    *,
    progress: Progress | None = None,
) -> Runs:
    scenarios = resized(scenario, sizes)
    runs = statistics_over(
        scenarios, replicates, seed, methods=methods, progress=between(progress, 0, 1 / 3)
    )
    nulls = statistics_over(
        [each.where(null_truth) for each in scenarios], 2 * replicates, seed, methods=methods,
        stream=_NULL_STREAM, progress=between(progress, 1 / 3, 1),
    )  # fmt: skip
    return Runs([each.model.size for each in scenarios], scenarios, runs, nulls)


def curves(runs: Runs, alpha: float) -> Curves:
    as_is, equal = [], []
    critical: dict[int, dict[Method, float]] = {}  # It changes with n, but not with the truth.
    for each, run, null in zip(runs.scenarios, runs.statistics, runs.under_null, strict=True):
        present = [method for method in METHODS if method in run]
        if (size := each.model.size) not in critical:
            critical[size] = {m: each.critical(m, alpha) for m in present}
        as_is.append({m: power(run[m], critical[size][m]) for m in present})
        equal.append({m: power_at_size(run[m], null[m], alpha) for m in present})
    return Curves(by_method(runs.places, as_is), by_method(runs.places, equal))


def needed(curve: Mapping[float, Rate], target: float) -> float:
    """The n at which a curve over n reaches `target`; infinite if it never does.

    The probit of power is close to a straight line in √n, so the points near the crossing are
    pooled by one. It has two digits. A curve that starts above the target gives its first n.
    """
    sizes = np.array(list(curve), dtype=float)
    shares = np.array([(rate.hits + 0.5) / (rate.total + 1) for rate in curve.values()])
    probits, goal = special.ndtri(shares), float(special.ndtri(target))
    if not np.any(probits >= goal):
        return math.inf
    first = int(np.argmax(probits >= goal))
    if first == 0:
        return float(sizes[0])
    near = np.abs(probits - goal) < 1
    near[first - 1 : first + 1] = True
    slope, intercept = np.polyfit(np.sqrt(sizes[near]), probits[near], 1)
    if slope <= 0:
        return float(sizes[first])
    size = max((goal - intercept) / slope, 0) ** 2
    whole = math.ceil(np.clip(size, sizes[max(first - 2, 0)], sizes[-1]))
    return float(f"{whole:.2g}")


def projected(curve: Mapping[float, Rate], target: float, alpha: float) -> float:
    """Where the trend of a curve that ends below `target` would reach it, to two digits.

    Infinite if its last power is too near `alpha` to show a trend.
    """
    start, last = special.ndtri(alpha / 2), max(curve)
    reached = special.ndtri(curve[last].value) - start
    if not reached > 0.8:
        return math.inf
    return float(f"{last * ((special.ndtri(target) - start) / reached) ** 2:.2g}")


def value_grid(
    path: Path, null: float, step: float, alpha: float, progress: Progress | None = None
) -> Array:
    """True values on both sides of the null, out to where the power is nearly 1.

    `step` is a first guess at that distance.
    """
    scenario = path(null)
    parameter = scenario.model.parameter(next(iter(scenario.null)))
    if math.isinf(null):
        return step * np.geomspace(1 / 30, 30, 2 * _SIDE_POINTS + 1)
    ends = [end for end in (parameter.low, parameter.high) if end != null]
    reaches = [sure_value(path, null, end, step, alpha, progress) for end in ends]
    return np.unique([np.linspace(null, far, _SIDE_POINTS + 1) for far in reaches])


def sure_value(
    path: Path, null: float, end: float, step: float, alpha: float, progress: Progress | None = None
) -> float:
    """About the nearest true value, on the way from `null` to `end`, with a power close to 1."""
    under_null = path(null)
    critical, room = _critical(under_null, alpha, progress), abs(end - null)

    def at(distance: float) -> float:
        """Slows on the way to a finite end, so as never to pass it."""
        moved = distance if math.isinf(room) else -0.999 * room * math.expm1(-distance / room)
        return null + math.copysign(moved, end - null)

    def strong(distance: float) -> bool | None:
        return _strong(path(at(distance)), critical, progress)

    distance = _reach(strong, step)
    if not step / 2**_HALVINGS < distance < step * 2**_DOUBLINGS:
        # The search ran out: the power levels off, or `step` is on another scale than this truth.
        spread = max(abs(edge - null) for edge in window(under_null, progress) or [null])
        if spread > 4 * step or (spread and distance < step):
            distance = _reach(strong, spread)
    return at(distance)


def size_grid(
    scenario: Scenario, alpha: float, largest: int, progress: Progress | None = None
) -> list[int]:
    """Sizes up to where the power is nearly 1, or to `largest`."""
    least = scenario.smallest
    critical = _critical(scenario.where(scenario.null), alpha, progress)

    def strong(size: float) -> bool | None:
        if size > largest:
            return None
        sized = scenario.resized(max(round(size), least))
        return _strong(sized, critical, progress)

    start = min(max(8.0 * least, scenario.model.size / 2), largest)
    top = min(max(1.2 * _reach(strong, start, doublings=20), 4 * least), largest)
    top = largest if top > 0.8 * largest else top
    roots = np.linspace(math.sqrt(least), math.sqrt(top), _SIZE_POINTS)
    return sorted({round(root**2) for root in roots})


def _critical(under_null: Scenario, alpha: float, progress: Progress | None) -> float:
    """A rough cut-off for the pilot runs, simulated where χ² would be far too low."""
    usual = under_null.critical("profile", alpha)
    if under_null.has_reference:
        return usual
    hook = unmeasured(progress)
    found = simulate_statistics(under_null, ["profile"], 2 * _PILOT, 0, progress=hook)["profile"]
    return max(usual, float(np.quantile(np.nan_to_num(found), 1 - alpha)))


def _strong(scenario: Scenario, critical: float, progress: Progress | None) -> bool | None:
    """Whether a small run nearly always rejects. None if the model cannot be simulated there."""
    hook = unmeasured(progress)
    try:
        found = simulate_statistics(scenario, ["profile"], _PILOT, 0, progress=hook)["profile"]
    except InputError:
        return None
    rate = power(found, critical)
    return None if rate.failures > _PILOT / 2 else rate.hits + rate.failures >= _PILOT - 1


def _reach(
    strong: Callable[[float], bool | None], start: float, doublings: int = _DOUBLINGS
) -> float:
    """About the least distance that is strong, or the greatest that can be tried."""
    weak, far, verdict = 0.0, start, strong(start)
    for _ in range(doublings):
        if verdict is not False:
            break
        weak, far = far, 2 * far
        verdict = strong(far)
    for _ in range(_HALVINGS):
        if verdict is False or weak >= 0.7 * far:
            break
        middle = math.sqrt(weak * far) if weak else far / 2
        found = strong(middle)
        if found is False:
            weak = middle
        else:
            far, verdict = middle, found
    return weak if verdict is None else far
