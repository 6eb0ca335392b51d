"""How the evidence moves with the prior's width and with n: the two faces of Lindley's paradox."""

import contextlib
import dataclasses
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.bayes.axis import Axis
from likelihood.inference.bayes.evidence import weigh
from likelihood.inference.bayes.integrate import ROUGH
from likelihood.inference.bayes.marginal import Marginal
from likelihood.model import Array


@dataclass(frozen=True)
class Sweep:
    axes: tuple[Axis, ...]
    """From the narrowest prior to the widest."""
    log_evidence: Array
    here: int
    """The index of the prior as it stands."""

    @property
    def widths(self) -> Array:
        return np.array([axis.prior.width for axis in self.axes])


def _log_evidence(curve: Marginal, axis: Axis) -> float:
    if curve.entangled is None:
        return curve.average(axis)
    return weigh(curve.entangled.with_axis(axis), ROUGH).log_evidence


def across_widths(curve: Marginal, axis: Axis, factors: Iterable[float], exact: float) -> Sweep:
    """ln Z with the prior widened by each factor that leaves it usable, and by 1.

    The sweep is made to pass through `exact`, the finite ln Z under the prior as it stands.
    """
    axes = [axis]
    for factor in factors:
        with contextlib.suppress(InputError):
            wider = dataclasses.replace(axis, prior=axis.prior.widened(factor))
            # Once a prior has spilled over both ends of the range, more width changes nothing.
            spilled = factor > 1 and axis.parameter.scale == "logit" and wider.weight < 0.4
            if abs(factor - 1) > 1e-3 and not spilled:
                axes.append(wider)
    logs = np.array([_log_evidence(curve, each) for each in axes])
    logs = np.maximum(logs + (exact - logs[0]), exact - 1e12)
    ranks = np.argsort([each.prior.width for each in axes])
    return Sweep(tuple(axes[rank] for rank in ranks), logs[ranks], int(ranks.argmin()))


def across_sizes(curve: Marginal, axis: Axis, null: float, multiples: Array) -> Array:
    """The change in ln Z with that many times the data, if they gave the same likelihood ratio.

    The peak would be narrower by the square root, and as many standard errors from the null.
    """
    scale = axis.parameter
    if not scale.low < null < scale.high:
        scale = dataclasses.replace(scale, low=-math.inf, high=math.inf)
    origin = scale.unbound(null)
    distances = scale.unbound(curve.values) - origin
    shrunk = (scale.bound(origin + distances / math.sqrt(multiple)) for multiple in multiples)
    logs = [dataclasses.replace(curve, values=values).average(axis) for values in shrunk]
    return np.array(logs) - curve.average(axis)
