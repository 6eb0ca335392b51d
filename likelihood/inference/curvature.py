"""The log-likelihood's slopes and information at a batch of points."""

import math
from collections.abc import Sequence

import numpy as np

from likelihood.inference.fit import fit_batch
from likelihood.inference.solving import (
    batch_shape,
    flat_rows,
    flat_values,
    free_parameters,
    objective,
    pick,
)
from likelihood.model import Array, Model, Theta
from likelihood.numerics.derivatives import Function, Local, Rows, expand, positive_inverse

_MOST_INFLATION = 1e8
"""How many times the other parameters may multiply a variance before its digits are in doubt."""


def derivatives(model: Model, summary: Array, theta: Theta, names: Sequence[str]) -> Local:
    """ℓ's `.value`, `.gradient` and `.covariance` in `names`, for a batch of points."""
    shape = batch_shape(summary, theta)
    function = objective(
        model,
        flat_rows(summary, shape),
        flat_values(theta, shape),
        lambda x: {name: x[..., i] for i, name in enumerate(names)},
    )
    return _expanded(function, theta, names, shape)


def _profiled(model: Model, data: Array, summary: Array, held: Theta, names: list[str]) -> Local:
    """`derivatives`, with the parameters that `held` lacks at their best."""
    shape = batch_shape(summary, held)
    data, summary, flat = (
        flat_rows(data, shape),
        flat_rows(summary, shape),
        flat_values(held, shape),
    )

    def heights(x: Array, rows: Rows) -> Array:
        theta = pick(flat, rows[:, None]) | {name: x[..., i] for i, name in enumerate(names)}
        own, short = (a[rows, None, :] if a.ndim > 1 else a for a in (data, summary))
        return fit_batch(model, own, theta, summary=short).log_likelihood

    return _expanded(heights, held, names, shape)


def _expanded(
    function: Function, theta: Theta, names: Sequence[str], shape: tuple[int, ...]
) -> Local:
    x = np.stack([np.broadcast_to(theta[name], shape).ravel() for name in names], axis=-1)
    local = expand(function, x.astype(float))
    fields = (local.value, local.steps, local.slope, local.bend)
    return Local(*(array.reshape(shape + array.shape[1:]) for array in fields))


def scores(
    model: Model, data: Array, summary: Array, theta: Theta, tested: Sequence[str], fixed: Theta
) -> tuple[Array, Array]:
    """The tested slopes, and their block of the inverse information: the expected, if known."""
    names = [parameter.name for parameter in free_parameters(model, fixed)]
    at = [names.index(name) for name in tested]
    with np.errstate(all="ignore"):
        information = model.information(theta)
        if information is not None:
            kept = [i for i, parameter in enumerate(model.parameters) if parameter.name in names]
            information = information[..., kept, :][..., kept]
            spread = positive_inverse(information)
            if _entangled(information, spread, _MOST_INFLATION):
                # With normal noise a linear model's profile curves by the expected information.
                linear = model.linear_form(data.reshape(-1, data.shape[-1])[0]) is not None
                if linear or _entangled(information, spread, math.inf):
                    return _profile_scores(model, data, summary, theta, tested, names, information)
        local = derivatives(model, summary, theta, names)
        if information is None:
            spread = local.covariance
        block = spread[..., at, :][..., at]
        # The others' slopes are 0 but for rounding, which cancels only if they are kept.
        step = np.matvec(spread, local.gradient)[..., at]
        return np.matvec(positive_inverse(block), step), block


def _entangled(information: Array, spread: Array, limit: float) -> bool:
    """Whether, for most of a batch, the other parameters multiply a variance by `limit` or more."""
    own = np.diagonal(information, axis1=-2, axis2=-1)
    inflation = (own * np.diagonal(spread, axis1=-2, axis2=-1)).max(axis=-1)
    usable = ((own > 0) & (own < np.inf)).all(axis=-1)
    return bool(np.mean(usable & ~(inflation < limit)) > 0.5)


def _profile_scores(
    model: Model,
    data: Array,
    summary: Array,
    theta: Theta,
    tested: Sequence[str],
    names: Sequence[str],
    information: Array,
) -> tuple[Array, Array]:
    """`scores` from the profile, whose solver keeps the digits that an inverse would lose.

    A parameter that shares no information with the rest, such as a curve's σ, is held and keeps
    its own entry.
    """
    shared = np.asarray(np.nan_to_num(information).reshape(-1, len(names), len(names)).any(axis=0))
    apart = [name for i, name in enumerate(names) if shared[..., i].sum() == 1]
    moving = set(names) - {*apart, *tested}
    held = {name: value for name, value in theta.items() if name not in moving}
    shape = batch_shape(summary, theta)
    slopes, spread = np.zeros((*shape, len(tested))), np.zeros((*shape, len(tested), len(tested)))
    for i, name in enumerate(tested):
        if name in apart:
            slopes[..., i] = _profiled(model, data, summary, held, [name]).gradient[..., 0]
            spread[..., i, i] = 1 / information[..., names.index(name), names.index(name)]
    if rest := [i for i, name in enumerate(tested) if name not in apart]:
        local = _profiled(model, data, summary, held, [tested[i] for i in rest])
        slopes[..., rest] = local.gradient
        spread[..., np.array(rest)[:, None], rest] = local.covariance
    return slopes, spread
