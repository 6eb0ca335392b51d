"""The same model fitted to more and more of the data."""

import math
from collections.abc import Iterator

import numpy as np

from likelihood.errors import InputError
from likelihood.inference.fit import Fit, Status, fit


def simulated(truth: Fit, size: int, seed: int = 1) -> Fit:
    """The fit to about `size` observations that are simulated from another fit."""
    model = truth.model.resized(size)
    data = model.simulate(truth.estimate, np.random.default_rng(seed), 1)[0]
    return _maximum(fit(model, data, truth.fixed), "The data that were simulated from this fit")


def head(whole: Fit, size: int) -> Fit:
    """The fit to about the first `size` observations. Raises `InputError` if they have none."""
    return _maximum(fit(*whole.model.head(whole.data, size), whole.fixed), "These few observations")


def _maximum(found: Fit, subject: str) -> Fit:
    if found.status == Status.FAILED or not math.isfinite(found.log_likelihood):
        raise InputError(f"{subject} have no maximum to show.")
    return found


def growing(whole: Fit, stages: int, fewest: int = 1) -> Iterator[Fit]:
    """Fits to the first few observations, to more, and last to all, in about even ratios.

    A stage that has no maximum, such as three equal values, is left out.
    """
    total, done = whole.model.size, 0
    fewest = min(max(2 * whole.k + 1 if whole.k > 2 else whole.k + 1, fewest), total)
    for size in np.unique(np.geomspace(fewest, total, stages).round()).astype(int)[:-1]:
        try:
            found = head(whole, int(size))
        except InputError:
            continue
        if done < found.model.size < total:
            done = found.model.size
            yield found
    yield whole
