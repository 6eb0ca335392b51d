"""The true values to simulate from: the user's, and for the rest, sensible ones from the fit."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from likelihood.dashboard.analysis import Analysis
from likelihood.inference.fit import Fit
from likelihood.inference.profile import held, span
from likelihood.inference.wald import covariance
from likelihood.lazy import lazy
from likelihood.model import Parameter

_ENTANGLED = 0.5
_ORTHOGONAL = 1e-4
"""A correlation that is no more than the error of its derivatives."""
_NEAR = 0.5
"""The fall in ℓ at one standard error."""


class Truth:
    def __init__(self, analysis: Analysis, given: Mapping[str, float]) -> None:
        self._analysis, self._fit = analysis, analysis.fit
        self.chosen = {
            p.name: given[p.name]
            for p in self._fit.free
            if p.name in given and math.isfinite(given[p.name]) and p.allows(given[p.name])
        }
        """The true values that the user has set, without any that this model cannot use."""

    def __call__(self, tested: Mapping[str, float] | None = None) -> dict[str, float]:
        """Every true value, given the tested parameters' (by default the user's or the fit's)."""
        analysis, fit, given = self._analysis, self._fit, self.chosen | dict(tested or {})
        values = self.fitted | given
        at = {p.name: values[p.name] for p in analysis.tested}
        followers = [p for p in self._followers if p.name not in given]
        if followers and any(at[name] != fit.estimate[name] for name in at):
            best = analysis.remember(lambda: held(fit, at).estimate, "best given", at)
            values |= {p.name: best[p.name] for p in followers if p.low < best[p.name] < p.high}
        return self._with_room(values, given)

    @lazy
    def fitted(self) -> dict[str, float]:
        """The estimates. One at the edge of its range moves inside, or no two samples differ."""
        values = dict(self._fit.estimate)
        for p in self._fit.free:
            if not p.low < values[p.name] < p.high:
                inside = self._analysis.round_value(p)
                if inside == self._analysis.null_value(p):
                    inside = (
                        2 * inside if math.isinf(values[p.name]) else (inside + values[p.name]) / 2
                    )
                values[p.name] = inside
        return self._with_room(values, ())

    def _with_room(self, values: dict[str, float], kept: Collection[str]) -> dict[str, float]:
        """Move any value, but those `kept`, to within the range that the others leave it."""
        for p in (*self._analysis.nuisance, *self._analysis.tested):
            room, value = _room(self._fit, p, values), values[p.name]
            if p.name not in kept and room and not _within(value, room):
                values = values | {p.name: self._moved_in(p, values, room)}
        return values

    def _moved_in(
        self, parameter: Parameter, values: Mapping[str, float], room: tuple[float, float]
    ) -> float:
        """About a standard error from the parameter's best value, given all the others."""
        if not room[0] < room[1]:
            return room[0]
        name, fit = parameter.name, self._fit
        others = {p.name: values[p.name] for p in fit.free if p != parameter}

        def ends() -> tuple[float, ...]:
            best = held(fit, others)
            return span(best, name, _NEAR) if math.isfinite(best.log_likelihood) else ()

        near = self._analysis.remember(ends, "span given", name, others)
        inside = [end for end in near if _within(end, room)]
        return min(inside, key=lambda end: abs(end - values[name]), default=sum(room) / 2)

    @lazy
    def _followers(self) -> list[Parameter]:
        """Nuisance parameters whose estimates make no sense at another value of the tested ones,
        as an intercept's does not at another slope."""
        analysis, fit = self._analysis, self._fit

        def find() -> list[Parameter]:
            tied = _correlated(fit, analysis.tested, analysis.nuisance)
            return [p for p in analysis.nuisance if p in tied or _room(fit, p, self.fitted)]

        return analysis.remember(find, "followers", [p.name for p in analysis.tested])


def _room(
    fit: Fit, parameter: Parameter, values: Mapping[str, float]
) -> tuple[float, float] | None:
    with np.errstate(all="ignore"):
        room = fit.model.room(parameter.name, values)
    return room and (float(room[0]), float(room[1]))


def _within(value: float, room: tuple[float, float]) -> bool:
    """By more than rounding."""
    return room[0] < value < room[1] and not any(math.isclose(value, end) for end in room)


def _correlated(
    fit: Fit, tested: Collection[Parameter], others: Collection[Parameter]
) -> list[Parameter]:
    """Those of `others` whose estimates are entangled with that of a tested parameter."""
    if not others:
        return []
    # A contrast leaves the first group as it is, so the groups' common level would otherwise depend
    # on which comes first. There, any correlation counts, and an estimate at an edge too.
    grouped = len(fit.model.parts(fit.data)) > 1
    if (matrix := covariance(fit)) is not None:
        errors = np.sqrt(np.diag(matrix))
        tie = np.abs(matrix / errors / errors[:, None])[[fit.free.index(p) for p in tested]]
        least = _ORTHOGONAL if grouped else _ENTANGLED
        return [p for p in others if tie[:, fit.free.index(p)].max() > least]
    if grouped:
        return list(others)

    def fall(values: Mapping[str, float]) -> float:
        return fit.log_likelihood - held(fit, values).log_likelihood

    # With no parabola to read it from: holding one of correlation ρ divides a fall by 1 − ρ².
    places = [{p.name: end} for p in tested for end in span(fit, p.name, _NEAR) if p.allows(end)]
    bounds = [(at, fall(at) / (1 - _ENTANGLED**2) + 1e-6) for at in places]
    return [
        p
        for p in others
        if any(fall(at | {p.name: fit.estimate[p.name]}) > most for at, most in bounds)
    ]
