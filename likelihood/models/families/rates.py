"""The likelihood that counts over an exposure and exponential waiting times have in common."""

from likelihood.model import Array, Solution, Theta
from likelihood.models.arrays import unpack
from likelihood.models.families.base import Family
from likelihood.numerics.special import deviance


class RateFamily(Family):
    """Its summary is the number of events, the total exposure, and the maximum of ℓ."""

    def total(self, theta: Theta, summary: Array) -> Array:
        events, exposure, top = unpack(summary)
        return top - deviance(events, theta["rate"] * exposure)

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        events, exposure, top = unpack(summary)
        return Solution({"rate": events / exposure}, top)
