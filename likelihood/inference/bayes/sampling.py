"""Quasi-Monte Carlo importance sampling, for more parameters than quadrature can take.

The proposal is a mixture of long-tailed frames: one on each peak, more where a pilot run finds
weight that they miss, and one as wide as the prior. It is then frozen, so that independent
random shifts of a lattice give unbiased estimates, whose scatter measures the error.
"""

import math
from dataclasses import dataclass

import numpy as np

from likelihood.inference.bayes.ascent import Summits
from likelihood.inference.bayes.frames import STUDENT, Frames
from likelihood.inference.bayes.integrand import Integral, Integrand
from likelihood.inference.bayes.peaks import axis_order, even_points, prior_frame
from likelihood.model import Array
from likelihood.numerics.special import log_sum

METHOD = "importance sampling"

_GENERATOR = 17797
_REPEATS = 16
_STANDARD_ERRORS = 3.0
"""The error is this many: weights are skewed, and their scatter is itself estimated."""

_SLOTS = 64
"""A frame's share of the points is a whole number of these."""

_PRIOR_SLOTS = 8
_MOST_FRAMES = 20


def _lattice(count: int, k: int) -> Array:
    """A Korobov lattice, ordered so that each leading 2ᵐ points are a lattice too.

    It does as well here as SciPy's Sobol points, which take a second and 70 MB to import.
    """
    order = np.zeros(1)
    while len(order) < count:
        order = np.append(order, order + 0.5 / len(order))
    return np.outer(order, [pow(_GENERATOR, axis, 2**24) for axis in range(k)]) % 1


@dataclass(frozen=True)
class Proposal:
    """The last frame is the prior's."""

    frames: Frames
    slots: Array

    @classmethod
    def of(cls, frames: Frames, shares: Array, prior: Frames) -> "Proposal":
        slots = np.maximum(np.round(shares / shares.sum() * (_SLOTS - _PRIOR_SLOTS)), 1)
        # Lattice points are even only in runs whose length is a power of 2.
        slots = 2 ** np.round(np.log2(np.append(slots, _PRIOR_SLOTS)))
        centre = np.concatenate([frames.centre, prior.centre])
        lower = np.concatenate([frames.lower, prior.lower])
        return cls(Frames(centre, lower, frames.order, frames.limits), slots)

    def draw(self, cube: Array, each: int) -> Array:
        """`each` points a slot, from the start of a sequence in the cube."""
        return np.concatenate(
            [
                self.frames[[index]].from_cube(cube[None, : int(slots) * each], STUDENT)[0][0]
                for index, slots in enumerate(self.slots)
            ]
        )

    def log_parts(self, points: Array) -> Array:
        """Each frame's part of the density, in shape (frames, points)."""
        shares = np.log(self.slots / self.slots.sum())[:, None]
        return self.frames.log_density(points[None], STUDENT) + shares

    def log_weights(self, integrand: Integrand, points: Array) -> Array:
        step = 30_000 // len(self.slots)
        density = np.concatenate(
            [log_sum(self.log_parts(points[i : i + step]), 0) for i in range(0, len(points), step)]
        )
        return integrand(points) - np.where(np.isfinite(density), density, np.inf)


def _refitted(proposal: Proposal, points: Array, weights: Array) -> tuple[Frames, Array]:
    """Move each frame onto the weight that it serves, and add frames where weight is ill served."""
    frames, k = proposal.frames, points.shape[1]
    parts = proposal.log_parts(points)
    duty = np.exp(parts - np.maximum(log_sum(parts, 0), -1e300)) * weights
    # The heaviest points each found a new frame, half the size of the one that reached them.
    founders = np.argsort(-weights)[:4]
    parents = np.append(np.arange(len(duty)), duty[:, founders].argmax(axis=0))
    shrink = np.where(np.arange(len(parents)) < len(duty), 1.0, 0.5)[:, None, None]
    centre = np.concatenate([frames.centre, points[founders]])
    frames = Frames(centre, frames.lower[parents] * shrink, frames.order, frames.limits)
    shares = np.append(duty.sum(axis=1), np.maximum(weights[founders], 0.03))
    for _ in range(3):
        parts = frames.log_density(points[None], STUDENT) + np.log(shares + 1e-12)[:, None]
        duty = np.exp(parts - np.maximum(log_sum(parts, 0), -1e300)) * weights
        shares = duty.sum(axis=1) + 1e-100
        duty /= shares[:, None]
        # A frame that few points vouch for stays much as it was.
        trust = 1 / (1 + (k + 2) * (duty**2).sum(axis=1) + 1e3 * (shares < 1e-12))
        drift = np.einsum("fp,fpk->fk", duty, points[None] - frames.centre[:, None])
        centre = frames.centre + trust[:, None] * drift
        scatter = (points[None] - centre[:, None]) * np.sqrt(0.8 * trust[:, None] * duty)[..., None]
        before = frames.lower[:, np.argsort(frames.order)] * np.sqrt(1 - trust)[:, None, None]
        basis = np.concatenate([scatter.swapaxes(1, 2), before], axis=2)
        frames = Frames.around(centre, basis, frames.order, frames.limits)
    kept = np.argsort(-shares)[:_MOST_FRAMES]
    kept = kept[shares[kept] > 1e-3]
    return frames[kept], shares[kept]


def _proposal(
    integrand: Integrand, peaks: Summits, points: int, rng: np.random.Generator
) -> Proposal:
    """The frames on the peaks, improved by pilot runs for as long as they waste most points."""
    peaks = peaks[:_MOST_FRAMES]
    order, k = axis_order(integrand, peaks), len(integrand.axes)
    prior = prior_frame(integrand, order)
    frames = Frames.around(peaks.place, peaks.basis, order, integrand.limits)
    shares = np.exp((peaks.log_mass - peaks.log_mass[0]) / 2)
    proposal = Proposal.of(frames, shares, prior)
    each = max(min(points // (16 * _SLOTS), 64), 4)
    for turn in range(6):
        cube = (even_points(_SLOTS * each, k) + rng.uniform(1, 3, k)) % 2 - 1
        drawn = proposal.draw(cube, each)
        logs = proposal.log_weights(integrand, drawn)
        if not np.isfinite(logs).any():
            break
        weights = np.exp(logs - log_sum(logs))
        efficiency = 1 / (len(weights) * (weights**2).sum())
        if efficiency > (0.5 if turn == 0 else 0.3) * 0.93 ** max(k - 4, 0):
            break
        heavy = weights > 1e-3 / len(weights)
        proposal = Proposal.of(*_refitted(proposal, drawn[heavy], weights[heavy]), prior)
    return proposal


def sample(
    integrand: Integrand, peaks: Summits, tolerance: float, bearable: float, points: int, seed: int
) -> Integral:
    """Take more points until the error is within `tolerance`, or about `points` are spent.

    An error above `bearable` is worth eight times as many.
    """
    rng = np.random.default_rng(seed)
    proposal = _proposal(integrand, peaks, points, rng)
    shifts = rng.random((_REPEATS, len(integrand.axes)))
    per_slot = _REPEATS * int(proposal.slots.sum())
    each = 2 ** max(min(int(math.log2(points / per_slot)), 3), 0)
    while True:
        estimates, heaviest = [], -math.inf
        lattice = _lattice(int(proposal.slots.max()) * each, len(integrand.axes))
        for shift in shifts:
            # Folding makes the integrand periodic, which is what a lattice is good at.
            cube = np.abs(4 * ((lattice + shift) % 1) - 2) - 1
            logs = proposal.log_weights(integrand, proposal.draw(cube, each))
            estimates.append(log_sum(logs) - math.log(len(logs)))
            heaviest = max(heaviest, float(logs.max()))
        value = float(log_sum(np.array(estimates))) - math.log(_REPEATS)
        if value == -math.inf:
            return Integral(value, math.inf, METHOD)
        scatter = float(np.exp(np.array(estimates) - value).std(ddof=1))
        error = _STANDARD_ERRORS * scatter / math.sqrt(_REPEATS)
        # Where a few points carry the sum, a heavier one may be waiting that no scatter shows.
        error += 2 * math.exp(heaviest - value) / (each * per_slot)
        allowed = points * (8 if error > bearable else 1)
        if error <= tolerance or 2 * each * per_slot > allowed:
            return Integral(value, error, METHOD)
        each *= 2 ** min(int(math.log2(allowed / (each * per_slot))), 3)
