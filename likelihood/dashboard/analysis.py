"""What a state implies: the model, the fit, the null. Each is worked out once, when asked for."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from likelihood.dashboard import cache
from likelihood.dashboard.choice import build
from likelihood.dashboard.figures.observed import Observed, observe
from likelihood.dashboard.state import State
from likelihood.errors import InputError
from likelihood.inference.fit import Fit, Status, checked, fit
from likelihood.inference.intervals import Interval, interval
from likelihood.inference.profile import span
from likelihood.inference.testing import Test, lr_test
from likelihood.lazy import lazy
from likelihood.model import Array, Model, Parameter

T = TypeVar("T")

_SPAN_DROP = 4.5


def remembered_span(
    identity: bytes, found: Fit, name: str, drop: float = _SPAN_DROP
) -> tuple[float, float]:
    """A finite range over which the profile falls by about `drop`. `identity` names the fit."""
    return cache.remember(cache.key(identity, "span", name, drop), lambda: span(found, name, drop))


class Analysis:
    """A property raises `InputError` where the state cannot give it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.dataset = state.dataset
        self.cutoff = state.question.cutoff
        self.key = cache.key(self.dataset.digest, state.model)
        """Stands for the data, the model and its fixed values."""

    def remember(self, compute: Callable[[], T], *parts: Any) -> T:
        """Cache a result that depends on `key` and on `parts`, the first of which names it."""
        return cache.remember(cache.key(self.key, *parts), compute)

    @lazy
    def _built(self) -> tuple[Model, Array]:
        return self.remember(lambda: build(self.state.model, self.dataset), "model")

    @property
    def model(self) -> Model:
        return self._built[0]

    @property
    def data(self) -> Array:
        return self._built[1]

    @lazy
    def fixed(self) -> dict[str, float]:
        given = self.state.model.fixed
        return {p.name: given[p.name] for p in self.model.parameters if p.name in given}

    @lazy
    def raw_fit(self) -> Fit:
        """The fit, whatever its status."""
        return self.remember(lambda: fit(self.model, self.data, self.fixed), "fit")

    @lazy
    def fit(self) -> Fit:
        """A fit that can be shown as the maximum."""
        found = self.raw_fit
        if found.status is Status.FAILED:
            raise InputError(
                "The search for the maximum did not converge, so there is no fit to show. "
                "Try other start values, fix a parameter, or choose a simpler model."
            )
        if not math.isfinite(found.log_likelihood):
            estimates = ", ".join(f"{p.symbol} = {found.estimate[p.name]:.6g}" for p in found.free)
            raise InputError(
                f"The model fits these data perfectly ({estimates}), so the likelihood has no "
                "finite maximum and there is nothing to test."
            )
        return found

    @lazy
    def observed(self) -> Observed:
        """The data as they are drawn."""
        return self.remember(lambda: observe(self.model, self.data, self.fit.estimate), "observed")

    @lazy
    def tested(self) -> tuple[Parameter, ...]:
        """The parameters that the null fixes, in the model's order."""
        free = self.fit.free
        if not free:
            raise InputError(
                "Every parameter is fixed, so there is nothing to estimate or test. "
                "Free one under Model."
            )
        return tuple(p for p in free if p.name in self.state.question.tested) or free[:1]

    @property
    def nuisance(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.fit.free if p not in self.tested)

    def null_value(self, parameter: Parameter) -> float:
        """The user's value, else the conventional one, else a round one near the estimate."""
        given = self.state.question.values.get(parameter.name, parameter.null)
        return self.round_value(parameter) if given is None else given

    @lazy
    def null(self) -> dict[str, float]:
        return {p.name: self.null_value(p) for p in self.tested}

    @lazy
    def assumed(self) -> dict[str, float]:
        """The nuisance parameters' values for the method that takes them as known."""
        given = self.state.question.assumed
        return {
            p.name: given[p.name] if p.name in given else self.assumable(p) for p in self.nuisance
        }

    def assumable(self, parameter: Parameter) -> float:
        value = self.conventional(parameter)
        return self.round_value(parameter) if value is None else value

    def conventional(self, parameter: Parameter) -> float | None:
        """The usual value, unless it is so far off that no chart could show its curve."""
        value, estimate = parameter.null, self.fit.estimate[parameter.name]
        if value is None or not parameter.low < value < parameter.high:
            return None
        if estimate / 4 <= value <= 4 * estimate:
            return value
        low, high = self.span(parameter.name)
        return value if low <= value <= high else None

    def round_value(self, parameter: Parameter) -> float:
        """The number with the fewest digits that the data find plausible."""
        if parameter.name in self.fixed:  # The fit says nothing of it.
            return float(parameter.bound(0.0))
        low, high = self.span(parameter.name, 2.0)
        estimate = min(max(self.fit.estimate[parameter.name], low), high)
        digits = -math.floor(math.log10(max(abs(low), abs(high)) or 1.0))
        for target in (estimate, (low + high) / 2):
            for places in range(digits, digits + 17):
                if low < (value := round(target, places)) < high:
                    return value
        return estimate

    def check(self, values: Mapping[str, float], role: str) -> None:
        """Refuse values outside their parameters' ranges, naming the field that holds them."""
        try:
            checked(self.model, values)
        except InputError as error:
            raise InputError(f"Change the {role} value: {error}") from error

    def span(self, name: str, drop: float = _SPAN_DROP) -> tuple[float, float]:
        return remembered_span(self.key, self.fit, name, drop)

    @property
    def df(self) -> int:
        """The degrees of freedom at which a level becomes a cut-off for the null."""
        return sum(p.df for p in self.tested)

    @property
    def drop(self) -> float:
        return self.cutoff.drop_at(self.df)

    @property
    def alpha(self) -> float:
        return self.cutoff.alpha_at(self.df)

    @lazy
    def test(self) -> Test:
        self.check(self.null, "null")
        return self.remember(lambda: lr_test(self.fit, self.null), "test", self.null)

    def interval(self, name: str) -> Interval:
        """The profile-likelihood interval at the user's cut-off."""
        drop = self.cutoff.drop_at(self.model.parameter(name).df)
        return self.remember(lambda: interval(self.fit, name, drop=drop), "interval", name, drop)
