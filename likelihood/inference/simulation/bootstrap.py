"""The parametric bootstrap: the statistic's distribution under the null's own best fit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.fit import Fit, Status
from likelihood.inference.simulation.empirical import Rate, from_top, most_rejections, slack
from likelihood.inference.simulation.runner import Progress, replicate, stated
from likelihood.inference.testing import checked_null, lr_batch, lr_test
from likelihood.model import Array


@dataclass(frozen=True)
class Bootstrap:
    statistic: float
    """The likelihood-ratio statistic of the real data."""
    simulated: Array
    """Each replicate's statistic; NaN where a fit failed."""
    truth: Mapping[str, float]
    scheme: str

    @property
    def replicates(self) -> int:
        return len(self.simulated)

    @property
    def failures(self) -> int:
        """Replicates with no statistic. They count as extreme, so they can only raise p."""
        return int(np.isnan(self.simulated).sum())

    @property
    def extreme(self) -> int:
        """Replicates at least as extreme as the data, with the ties and the failures."""
        return self.replicates - int(
            np.sum(self.simulated < self.statistic - slack(self.statistic))
        )

    @property
    def p_value(self) -> float:
        """The data count as one more replicate, so p is never 0."""
        return (self.extreme + 1) / (self.replicates + 1)

    @property
    def p_bounds(self) -> tuple[float, float]:
        """Where endless replicates would put p, with 95% confidence."""
        return Rate(self.extreme, self.replicates).bounds

    def cutoff(self, alpha: float = 0.05) -> float:
        """The value that a statistic must exceed for p ≤ `alpha`; infinite if none can."""
        allowed = most_rejections(alpha, self.replicates + 1)
        return from_top(self.simulated, allowed, math.inf) if allowed > 0 else math.inf


def bootstrap_test(
    fit: Fit,
    null: Mapping[str, float],
    replicates: int = 2000,
    seed: int = 1,
    *,
    progress: Progress | None = None,
) -> Bootstrap:
    """Test `null` against data sets simulated from its best fit, each fitted as the data were."""
    null = checked_null(fit, null)
    test = lr_test(fit, null)
    if Status.FAILED in (fit.status, test.null_fit.status) or math.isnan(test.statistic):
        raise InputError("The fit did not converge, so there is no statistic to calibrate.")
    if test.null_fit.log_likelihood == -math.inf and len(null) < fit.k:
        raise InputError(
            "The data are impossible under this null, so it has no best fit to simulate from, "
            "and needs none to be rejected."
        )
    model, truth = fit.model, dict(test.null_fit.estimate)
    columns = replicate(
        model,
        truth,
        lambda data: {"statistic": lr_batch(model, data, null, fit.fixed)[0]},
        replicates,
        seed,
        progress=progress,
    )
    if not np.isfinite(columns["statistic"]).any():
        raise InputError(
            f"No data set simulated with {stated(model, truth)} has a finite statistic, so there "
            "is no bootstrap p-value. Values this extreme may overflow, or lose their spread to "
            "rounding."
        )
    return Bootstrap(test.statistic, columns["statistic"], truth, model.scheme)
