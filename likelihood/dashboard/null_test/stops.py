"""Where a dragged line may stop. Its readout is worked out exactly for each stop."""

import math
from dataclasses import dataclass

import numpy as np

from likelihood.dashboard.question import Cutoff
from likelihood.inference.intervals import drop_for
from likelihood.inference.profile import allowed
from likelihood.inference.references import chi2_tail
from likelihood.inference.window import Window
from likelihood.model import Array

_LEVELS = np.r_[50:80:5, 80:99, 99:99.95:0.1].round(1) / 100
_DROPS = np.union1d(np.arange(1, 121) / 10, [1.92])
_RATIOS = np.union1d(np.r_[1:20, 20:95:5] / 100, [1 / 8, 1 / 16, 1 / 32, 1 / 64, 0.005])


def null_stops(window: Window, most: int) -> Array:
    """Round values across the window: between 0.4 times `most` and `most` of them."""
    low, high = window.limits
    if window.log:
        values = [float(f"{value:.2g}") for value in np.geomspace(low, high, most)]
    else:
        places = -math.floor(math.log10((high - low) / most))
        step = next(
            m * 10.0**-places for m in (1, 2, 5, 10) if (high - low) / (m * 10.0**-places) <= most
        )
        steps = np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float)
        values = [round(value, places) for value in (step * steps).tolist()]
    stops = np.unique([*values, *window.parameter.boundaries])
    stops = stops[allowed(window.parameter, stops) & (stops >= low) & (stops <= high)]
    return stops if len(stops) > 1 else np.array([low, high])


@dataclass(frozen=True, eq=False)
class CutoffStops:
    """Cut-offs in the user's own terms, from the largest drop to the smallest."""

    field: str
    settings: Array
    drops: Array
    alphas: Array


def cutoff_stops(cutoff: Cutoff, df: int, deepest: float) -> CutoffStops:
    if cutoff.given_as == "level":
        field, settings = "level", np.round(_LEVELS[::-1], 4)
        drops = np.array([drop_for(level, df) for level in settings])
    else:
        drops = _DROPS[::-1] if cutoff.given_as == "drop" else -np.log(_RATIOS)
        field, settings = "drop", drops
    kept = drops <= deepest
    alphas = chi2_tail(2 * drops, df)
    return CutoffStops(field, settings[kept], drops[kept], alphas[kept])
