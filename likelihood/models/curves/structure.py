"""Which of a mean's parameters could be told apart by any data at all."""

import numpy as np

from likelihood.model import Array, Mask, Theta
from likelihood.models.curves.guesses import guesses
from likelihood.models.curves.mean import Mean, stacked
from likelihood.models.curves.noise import Noise
from likelihood.models.curves.points import Points

_DRAWS = 24
_LARGEST = 1e150
"""Beyond this, a sum of squares may overflow."""


def redundant(mean: Mean, x: Array, held: Theta) -> tuple[str, ...]:
    """The free parameters that change nothing which the others could not change as well.

    They are found from the derivatives at random values, where only the form can make them agree.
    """
    free = [name for name in mean.names if name not in held]
    # Of parameters that trade off, the nonlinear ones are those that lose their meaning.
    free.sort(key=lambda name: not mean.is_linear([name]))
    if not free:
        return ()
    rng, size = np.random.default_rng(0), (_DRAWS, len(free))
    among = np.quantile(x, np.linspace(0, 1, 48))
    among += rng.uniform(0, 0.01, 48) * (np.ptp(x) or 1.0)
    points = Points(among, np.ones((1, 48)), Noise(np.ones(48)))
    fewest = tuple(free)
    for at, draws in (
        (np.geomspace(0.05, 6, 48), np.exp(rng.uniform(-1, 1.2, size))),
        (among, guesses(mean, free, points, rng, 8 * _DRAWS)),
    ):
        values = mean.searched(held) | {name: draws[:, i, None] for i, name in enumerate(free)}
        with np.errstate(all="ignore"):
            slopes = stacked(mean.evaluate(values, at, free)[1], free, (len(draws), len(at)))
            lost = _dependent(slopes)
        names = tuple(free[i] for i in np.flatnonzero(lost[lost.sum(axis=1).argmin()]))
        fewest = min(fewest, names, key=len)
        if not fewest:
            break
    return fewest


def breakdown(mean: Mean, x: Array, held: Theta) -> tuple[float, float] | None:
    """An x and the curve's unusable value there, if it has one at nearly any free values."""
    free = [name for name in mean.names if name not in held]
    plain = mean.at(dict.fromkeys(free, 1.0) | dict(held), x)[0]
    if (np.abs(plain) < _LARGEST).all():
        return None
    worst = int(np.abs(plain).argmax())  # The first NaN, if there is one.
    if free:
        at = np.append(np.quantile(x, np.linspace(0, 1, 48), method="nearest"), x[worst])
        curves = mean.at(_guessed(mean, at, held), at)[0]
        # A wild guess may offset a huge fixed value, so a few usable curves prove nothing.
        if (np.abs(curves) < _LARGEST).all(axis=-1).mean() > 0.05:
            return None
    return float(x[worst]), float(plain[worst])


def without_effect(mean: Mean, x: Array, held: Theta) -> tuple[str, ...]:
    """The free parameters that `held` multiplies by 0, or by a number that underflows to it."""
    free = [name for name in mean.names if name not in held]
    at = np.quantile(x, np.linspace(0, 1, 48), method="nearest")
    slopes = mean.at(_guessed(mean, at, held), at, free)[1]
    return tuple(name for i, name in enumerate(free) if not slopes[:, i].any())


def _guessed(mean: Mean, x: Array, held: Theta) -> Theta:
    """`held`, and many guesses at each of the other parameters."""
    free = [name for name in mean.names if name not in held]
    points = Points(x, np.ones((1, len(x))), Noise(np.ones(len(x))))
    draws = guesses(mean, free, points, np.random.default_rng(0), 8 * _DRAWS)
    return dict(zip(free, draws.T, strict=True)) | dict(held)


def _dependent(vectors: Array) -> Mask:
    """For sets of vectors (sets, k, n), which ones lie in the span of those before them."""
    basis = np.zeros_like(vectors)
    for i in range(vectors.shape[1]):
        rest = vectors[:, i] / np.abs(vectors[:, i]).max(axis=-1, keepdims=True)
        for _ in range(2):
            rest = rest - np.einsum("sk,skn->sn", np.vecdot(basis, rest[:, None]), basis)
        size = np.linalg.norm(rest, axis=-1, keepdims=True)
        basis[:, i] = np.where(size > 1e-8, rest / size, 0.0)
    return np.vecdot(basis, basis) == 0
