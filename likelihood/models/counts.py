"""Poisson draws that stay true at very large means."""

from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array

_NORMAL_FROM = 1e11
"""NumPy's sampler loses digits as the mean grows: its variance is 4% too high at 1e15, and 40% at
1e16. From here on a rounded normal is within 1e-6 of the Poisson's distribution function."""
_LARGEST_MEAN = 1e20
"""Further on, the rounding of a long sample's total nears its standard deviation."""


def poisson_counts(mean: Any, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
    large = np.greater(mean, _NORMAL_FROM)
    if not large.any():
        return rng.poisson(mean, shape).astype(float)
    if np.max(mean) > _LARGEST_MEAN:
        raise InputError(
            f"Counts near {np.max(mean):.2g} are too large to simulate: beyond "
            f"{_LARGEST_MEAN:g}, rounding distorts their scatter. Choose a smaller mean."
        )
    small = rng.poisson(np.where(large, 0.0, mean), shape)
    return np.where(large, np.rint(rng.normal(mean, np.sqrt(mean), shape)), small)
