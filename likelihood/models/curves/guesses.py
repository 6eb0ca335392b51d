"""Random starts for a formula, drawn at the scales that its parameters are likely to have."""

from collections.abc import Sequence

import numpy as np

from likelihood.model import Array
from likelihood.models.curves.mean import Mean
from likelihood.models.curves.points import Points


def guesses(
    mean: Mean,
    names: Sequence[str],
    points: Points,
    rng: np.random.Generator,
    count: int,
    *,
    any_rhythm: bool = False,
) -> Array:
    """Each number is a pure number, a place, a width, a rate, a level or anything at all."""
    x, y, size = points.x, points.y[0], (count, len(names))
    far = float(np.abs(x).max()) or 1.0
    span = float(np.ptp(x)) or far
    level = float(np.abs(y).max()) or 1.0
    # A unit, the range of powers of ten around it, and how often it is drawn.
    scales = np.array(
        [
            (1.0, -1.0, 1.2, 5),
            (span, -2.2, 1.2, 4),
            (1 / span, -1.2, 2.2, 4),
            (span * span, -3.0, 0.5, 0.7),
            (1 / far / far, -1.0, 3.0, 1),
            (1 / far / far / far, -1.0, 2.0, 0.5),
            (level, -1.5, 1.0, 1),
            (1 / level, -1.5, 1.0, 0.7),
            (1.0, -7.0, 7.0, 1),
        ]
    )
    kind = rng.choice(len(scales), size, p=scales[:, 3] / scales[:, 3].sum())
    values = scales[kind, 0] * 10 ** rng.uniform(scales[kind, 1], scales[kind, 2])
    values *= np.where(rng.random(size) < 0.25, -1, 1)
    places = np.quantile(x, rng.random(size))
    values = np.where(
        rng.random(size) < np.where(np.isin(names, mean.places), 0.7, 0.08), places, values
    )
    if mean.periodic:
        most = max(len(np.unique(x)) / 2, 2)
        cycles = (
            rng.uniform(0.5, most, size) if any_rhythm else rng.choice(_rhythms(x, y, most), size)
        )
        turns = 2 * np.pi * cycles / span
        # The ways in which a formula may write a frequency.
        ways = [turns, turns, turns / 2, turns / (2 * np.pi), 2 * np.pi / turns, 1 / turns]
        written = np.choose(rng.integers(len(ways), size=size), ways)
        values = np.where(rng.random(size) < (0.7 if any_rhythm else 0.3), written, values)
    return values


def _rhythms(x: Array, y: Array, most: float) -> Array:
    """The periodogram's highest peaks, in cycles over the range of x."""
    place = (x - x.min()) / (np.ptp(x) or 1.0)
    line = np.vander(place, 2)
    rest = y - line @ np.linalg.lstsq(line, y)[0]
    cycles = np.arange(0.5, most, 0.125)
    power = np.abs(np.exp(2j * np.pi * cycles[:, None] * place) @ rest)
    padded = np.pad(power, 1)
    peaks = np.flatnonzero((power >= padded[:-2]) & (power >= padded[2:]))
    return cycles[peaks[np.argsort(-power[peaks])[:4]]]
