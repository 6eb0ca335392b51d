"""Where the estimates themselves fall, from sample to sample."""

import math
from dataclasses import dataclass

import numpy as np

from likelihood.inference.fit import fit_batch
from likelihood.inference.simulation.empirical import Z_95
from likelihood.inference.simulation.methods import Scenario
from likelihood.inference.simulation.runner import Progress, replicate
from likelihood.model import Array


@dataclass(frozen=True, eq=False)
class Estimator:
    """One estimator's simulated values. The moments are of the finite ones."""

    values: Array
    truth: float
    label: str = ""
    """Empty for the maximum-likelihood estimate."""

    @property
    def finite(self) -> Array:
        return self.values[np.isfinite(self.values)]

    @property
    def failures(self) -> int:
        return int(np.isnan(self.values).sum())

    @property
    def infinite(self) -> int:
        return int(np.isinf(self.values).sum())

    @property
    def mean(self) -> float:
        return self.truth + self.bias

    @property
    def bias(self) -> float:
        return _mean(self.finite - self.truth)

    @property
    def spread(self) -> float:
        return _root_mean_square(self.finite - self.mean)

    @property
    def bias_margin(self) -> float:
        """How far chance alone may have moved `bias`, with 95% confidence."""
        return Z_95 * self.spread / math.sqrt(max(len(self.finite) - 1, 1))

    @property
    def error(self) -> float:
        """The root of the mean squared error."""
        return _root_mean_square(self.finite - self.truth)

    @property
    def median(self) -> float:
        known = self.values[~np.isnan(self.values)]
        with np.errstate(invalid="ignore"):  # Halved, so that two huge values have a mean.
            return 2 * float(np.median(known / 2)) if known.size else math.nan

    @property
    def squared(self) -> "Estimator":
        with np.errstate(over="ignore"):
            return Estimator(self.values**2, self.truth * self.truth, self.label)


def sampling_distribution(
    scenario: Scenario, replicates: int, seed: int = 1, *, progress: Progress | None = None
) -> dict[str, list[Estimator]]:
    """For each free parameter, its maximum-likelihood estimator and then any customary rival."""
    model, labels = scenario.model, dict[str, str]()

    def measure(data: Array) -> dict[str, Array]:
        estimate = fit_batch(model, data, scenario.fixed).estimate
        found = {p.name: estimate[p.name] for p in scenario.free}
        for name, (label, values) in model.corrected(estimate, scenario.fixed).items():
            labels[name], found[f"{name} corrected"] = label, values
        return found

    columns = replicate(model, scenario.truth, measure, replicates, seed, progress=progress)
    found = {p.name: [Estimator(columns[p.name], scenario.truth[p.name])] for p in scenario.free}
    for name in labels.keys() & found.keys():
        rival = Estimator(columns[f"{name} corrected"], scenario.truth[name], labels[name])
        found[name].append(rival)
    return found


def _mean(values: Array) -> float:
    return float(np.sum(values / len(values))) if values.size else math.nan


def _root_mean_square(values: Array) -> float:
    """Scaled first, so that values near the ends of the floats' range can be squared."""
    size = float(np.max(np.abs(values), initial=0.0)) or 1.0
    return size * math.sqrt(_mean((values / size) ** 2))
