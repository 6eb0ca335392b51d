"""The priors in force: the user's where one has been given, and the defaults elsewhere."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from likelihood.dashboard import text
from likelihood.dashboard.bayes.settings import Settings
from likelihood.errors import InputError
from likelihood.inference.bayes.axis import ONE_SIGMA, Axis
from likelihood.inference.bayes.defaults import Default, Source, round_up
from likelihood.inference.bayes.priors import KINDS, Prior
from likelihood.inference.bayes.ties import Ties
from likelihood.model import Parameter

_ORIGINS = {
    "data": "The default for {} takes its rough place and scale from these data.",
    "range": "The default for {} spans all possible values.",
    "convention": "The default for {} is the customary one.",
    "user": "You chose the prior for {}.",
}
_TIED = (
    "Until edited, the default for {} is tied to the other coefficients, as in Zellner's g-prior, "
    "so a hypothesis that fixes one of them gives the rest their prior given that value."
)


@dataclass(frozen=True)
class Belief:
    key: str
    """Where an edit is kept in the settings."""
    parameter: Parameter
    prior: Prior
    source: Source | Literal["user"]
    ties: Ties | None = None

    @property
    def words(self) -> str:
        """Such as "normal (mean 0, sd 2)"."""
        prior, axis = self.prior, Axis(self.parameter, self.prior)
        if "low" in prior.settings:
            said = f"{prior.title} from {text.interval(*prior.support)}"
        else:
            scales = {name: prior.width for name in prior.settings if name not in prior.positive}
            numbers = (
                f"{name} {text.number(value, scale=scales.get(name))}"
                for name, value in prior.settings.items()
            )
            said = f"{prior.title} ({', '.join(numbers)})"
        if axis.weight < 1 - 1e-6:
            said += f", kept to the part from {text.interval(*axis.support)} and rescaled"
        return said


def in_force(
    settings: Settings,
    defaults: Mapping[Parameter, Default],
    scope: str = "",
    inherit: bool = False,
) -> tuple[Belief, ...]:
    """Edits are kept under `scope`. With `inherit`, those to the sidebar's model apply too.

    Raises `InputError` for an edited prior that is improper.
    """
    beliefs = []
    for parameter, default in defaults.items():
        key = f"{scope}:{parameter.name}" if scope else parameter.name
        if edited := settings.priors.get(key) or (inherit and settings.priors.get(parameter.name)):
            kind, *values = edited
            beliefs.append(Belief(key, parameter, KINDS[kind](*values), "user"))
        else:
            beliefs.append(Belief(key, parameter, default.prior, default.source, default.ties))
    return tuple(beliefs)


def stored(prior: Prior) -> tuple[Any, ...]:
    """A prior as the settings, and cache keys, hold it."""
    return (prior.kind, *prior.settings.values())


def in_words(beliefs: tuple[Belief, ...]) -> str:
    """Sentences that give every prior, and say where each came from."""
    said = [f"{b.parameter.symbol} is {b.words}" for b in beliefs]
    said = ["; ".join(said) + "." if said else "No parameter is free."]
    for source, origin in _ORIGINS.items():
        if symbols := [b.parameter.symbol for b in beliefs if b.source == source]:
            said.append(origin.format(", ".join(symbols)))
    if symbols := [b.parameter.symbol for b in beliefs if b.ties and len(b.ties.names) > 1]:
        said.append(_TIED.format(", ".join(symbols)))
    return " ".join(said)


def with_width(prior: Prior, width: float) -> Prior:
    """The prior after a drag, in figures that are short enough to read out."""
    exact = prior.widened(float(f"{width:.3g}") / prior.width)
    short = [
        float(f"{value:.{4 if name in exact.positive else 14}g}")
        for name, value in exact.settings.items()
    ]
    with contextlib.suppress(InputError):
        if math.isclose((rounded := KINDS[exact.kind](*short)).width, exact.width, rel_tol=0.01):
            return rounded
    return exact


def recast(belief: Belief, kind: str) -> Prior:
    """A prior of another kind in about the same place, as a start for editing."""
    first, middle, last = Axis(belief.parameter, belief.prior).quantile(ONE_SIGMA)
    spread = round_up((last - first) / 2)
    centre = float(f"{middle:.12g}") if abs(middle) > 1e-9 * spread else 0.0
    size = round_up(centre if centre > 0 else spread)
    low, high = belief.parameter.low, belief.parameter.high
    settings: dict[str, tuple[float, ...]] = {
        "uniform": (max(centre - spread, low), min(centre + spread, high)),
        "log_uniform": (size / 10, min(size * 10, high)),
        "normal": (centre, spread),
        "cauchy": (centre, spread),
        "beta": (1.0, 1.0),
        "gamma": (2.0, 2 / size),
    }
    return KINDS[kind](*settings[kind])
