"""The two textbook ways up a log-likelihood, a step at a time, to be watched.

Fitting does not use these. They are kept plain so that their habits show: gradient ascent crawls
along a ridge, and Newton's method overshoots where the surface is far from a parabola.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from likelihood.model import Array
from likelihood.numerics.derivatives import Local, expand

Height = Callable[[Array], Array]
"""ℓ less its maximum at points (..., k); −inf or NaN where there is none."""
Ending = Literal["top", "lower peak", "stuck", "unfinished"]
Move = Literal["full", "shortened", "turned"]
"""A step is shortened if it would go downhill. Newton's is turned where ℓ does not curve down."""

MOST_STEPS = 30
NEAR_ENOUGH = 1e-3
"""The distance in ℓ below the maximum that counts as the top."""
_HALVINGS = 0.5 ** np.arange(32)
_LEAST_GAIN = 1e-7
_RATE = 1 / 120
"""A third of the way to the top of a round hill that falls by 5 across half of each width."""


@dataclass(frozen=True, eq=False)
class Path:
    points: Array
    """The start, and the place after each step."""
    heights: Array
    moves: tuple[Move, ...]
    ending: Ending

    @property
    def steps(self) -> int:
        return len(self.moves)


Stepper = Callable[[Array, Local], tuple[Array, Move]]


def gradient_ascent(height: Height, start: Array, widths: Array) -> Path:
    """Each step is a rate times the slope. A step that would go downhill halves the rate for good.

    "Uphill" depends on the units. Here each coordinate is measured in its `widths`, and no step
    is longer than a quarter of them.
    """
    rate = _RATE

    def step(here: Array, local: Local) -> tuple[Array, Move]:
        nonlocal rate
        slope = local.gradient[0] * widths
        capped = min(rate, 0.25 / float(np.linalg.norm(slope) or 1.0))
        there, halvings = _uphill(height, here, capped * widths * slope, local)
        if halvings:
            rate = capped * _HALVINGS[halvings]
        return there, "shortened" if halvings else "full"

    return _walk(height, start, step)


def newton(height: Height, start: Array) -> Path:
    """Each step goes to the top of the parabola that matches ℓ where it stands."""

    def step(here: Array, local: Local) -> tuple[Array, Move]:
        curvatures, axes = np.linalg.eigh(local.bend[0])
        full = local.steps[0] @ axes @ (local.slope[0] @ axes / np.abs(curvatures))
        there, halvings = _uphill(height, here, full, local)
        return there, "turned" if curvatures[0] <= 0 else "shortened" if halvings else "full"

    return _walk(height, start, step)


def _uphill(height: Height, here: Array, step: Array, local: Local) -> tuple[Array, int]:
    """The end of the step, halved until it is higher than here, and how often it was halved."""
    for tries in (_HALVINGS[:1], _HALVINGS):
        tried = here + tries[:, None] * step
        higher = height(tried) > local.value[0]
        if higher.any():
            return tried[higher.argmax()], int(higher.argmax())
    return here, 0


def _walk(height: Height, start: Array, step: Stepper) -> Path:
    points = [np.asarray(start, dtype=float)]
    moves: list[Move] = []
    ending: Ending = "unfinished"
    with np.errstate(all="ignore"):
        heights, steps = [float(height(points[0][None])[0])], None
        while len(moves) < MOST_STEPS and not heights[-1] > -NEAR_ENOUGH:
            here = points[-1]
            local = expand(lambda x, _: height(x), here[None], steps)
            if steps is not None and not local.finite[0]:
                local = expand(lambda x, _: height(x), here[None])
            steps = local.steps
            left = local.gradient[0] @ local.covariance[0] @ local.gradient[0] / 2
            if left < NEAR_ENOUGH / 2 < -heights[-1] / 10 and _smooth(height, local, here):
                ending = "lower peak"
                break
            if not local.finite[0]:
                ending = "stuck"
                break
            there, move = step(here, local)
            reached = float(height(there[None])[0])
            if not reached > heights[-1] + _LEAST_GAIN:
                ending = "stuck"
                break
            points.append(there)
            heights.append(reached)
            moves.append(move)
    ending = "top" if heights[-1] > -NEAR_ENOUGH else ending
    return Path(np.array(points), np.array(heights), tuple(moves), ending)


def _smooth(height: Height, local: Local, here: Array) -> bool:
    """Whether the parabola still holds ten steps out. On a kink it looks like a peak, but fails."""
    steps = 10 * local.steps[0].T
    fall = 2 * local.value[0] - height(here + steps) - height(here - steps)
    return bool(np.allclose(fall, 100 * np.diag(local.bend[0]), rtol=0.3, atol=0))
