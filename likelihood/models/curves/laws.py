"""The exact laws of the likelihood ratio for a curve that is linear, with normal noise."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from likelihood.model import Law
from likelihood.models.curves.mean import Mean
from likelihood.models.curves.noise import Noise
from likelihood.models.families.normal import role
from likelihood.models.laws import normal_law


def curve_law(
    mean: Mean, noise: Noise, null: Mapping[str, float], fixed: Mapping[str, float]
) -> Law | None:
    free = [p for p in mean.parameters if p.name not in fixed]
    if not mean.is_linear([p.name for p in free]):
        return None
    sigma = role(noise.sigma, null, fixed) if noise.sigma else "known"
    law = normal_law(len(noise.weights), sum(p.name in null for p in free), len(free), sigma)
    bounded = [p for p in free if p.boundaries]
    if law is None or not bounded:
        return law
    if len(null) > 1 or [null.get(p.name) for p in bounded] != [bounded[0].low]:
        return None

    def half(statistic: Any) -> Any:
        return np.where(np.less_equal(statistic, 1e-9), 1.0, law.tail(statistic) / 2)

    return Law(f"half the tail of {law.name}, since the null is on a boundary", half, False)
