"""From evidences to odds and probabilities, all in logs."""

import bisect
from dataclasses import dataclass

import numpy as np

from likelihood.inference.bayes.evidence import Evidence

JEFFREYS_CUTS = (3, 10, 30, 100)
JEFFREYS_GRADES = ("barely worth mentioning", "substantial", "strong", "very strong", "decisive")


def grade(log_odds: float) -> str:
    """Jeffreys's words for odds in favour of whichever model leads."""
    return JEFFREYS_GRADES[bisect.bisect_left(np.log(JEFFREYS_CUTS).tolist(), abs(log_odds))]


@dataclass(frozen=True)
class Odds:
    """For the first model against the second."""

    first: Evidence
    second: Evidence
    log_prior: float = 0.0

    @property
    def log_factor(self) -> float:
        """ln of the Bayes factor."""
        return self.first.log_evidence - self.second.log_evidence

    @property
    def log_best_fits(self) -> float:
        return self.first.problem.best - self.second.problem.best

    @property
    def log_ockham(self) -> float:
        return self.first.log_ockham - self.second.log_ockham

    @property
    def log_posterior(self) -> float:
        return self.log_prior + self.log_factor

    @property
    def error(self) -> float:
        return self.first.error + self.second.error
