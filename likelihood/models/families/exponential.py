"""The exponential distribution."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special

from likelihood.errors import InputError
from likelihood.model import Array, Law, Mask, Theta
from likelihood.models.arrays import matrix, pack
from likelihood.models.families.base import Number, Values, positive
from likelihood.models.families.rates import RateFamily
from likelihood.models.laws import scale_law


class Exponential(RateFamily):
    name = "exponential"
    title = "Exponential"
    parameters = (positive("rate", "λ", r"\lambda", "the rate"),)
    latex = r"n\ln\lambda - \lambda\sum_i x_i"
    support = "only values of 0 or more"
    censoring = "own"

    def allows(self, x: Array) -> Mask:
        return x >= 0

    def log_density(self, theta: Theta, x: Array) -> Array:
        return np.log(theta["rate"]) - theta["rate"] * x

    def log_survival(self, theta: Theta, x: Array) -> Array:
        return -theta["rate"] * x

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return rng.standard_exponential(shape) / theta["rate"]

    def check(self, x: Array, fixed: Theta) -> None:
        if not fixed and not x.any():
            raise InputError(
                "Every time is 0, so the likelihood has no maximum: it keeps growing with the rate."
            )

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        events = x.shape[-1] - (0 if censored is None else censored.sum(axis=-1))
        time = x.sum(axis=-1)
        return pack(events, time, special.xlogy(events, events / time) - events)

    def law(self, n: int, null: Values, fixed: Values) -> Law:
        return scale_law(f"gamma with shape {n} for the total", n, n)

    def information(self, theta: Theta, n: int) -> Array:
        return matrix([n / theta["rate"] ** 2])

    def corrected(self, estimate: Theta, fixed: Theta, n: int) -> Mapping[str, tuple[str, Any]]:
        return {} if fixed or n < 2 else {"rate": ("(n − 1) / Σx", estimate["rate"] * (n - 1) / n)}

    def working(self, x: Array, number: Number) -> Sequence[str]:
        return self.censored_working(x, len(x), number)

    def censored_working(self, x: Array, events: int, number: Number) -> Sequence[str]:
        above = "n" if events == len(x) else r"\text{exact values}"
        return (
            rf"\hat\lambda = \frac{{{above}}}{{\sum_i x_i}}"
            rf" = \frac{{{events}}}{{{number(x.sum())}}} = {number(events / x.sum())}",
        )
