"""The beta distribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from likelihood.model import Array, Mask, Solution, Theta
from likelihood.models.arrays import matrix, pack, unpack
from likelihood.models.families.base import TINY, Family, Number, need_spread, positive
from likelihood.numerics.roots import falling_root
from likelihood.numerics.special import digamma_gap, excess, gamma_peak, trigamma_gap


class Beta(Family):
    name = "beta"
    title = "Beta"
    parameters = (
        positive("a", "a", "a", "the beta's first shape", null=1.0),
        positive("b", "b", "b", "the beta's second shape", null=1.0),
    )
    latex = r"-n\ln B(a, b) + (a - 1)\sum_i \ln x_i + (b - 1)\sum_i \ln(1 - x_i)"
    support = "only values strictly between 0 and 1"

    def allows(self, x: Array) -> Mask:
        return (x > 0) & (x < 1)

    def log_density(self, theta: Theta, x: Array) -> Array:
        return _kernel(theta["a"], theta["b"], x, 1 - x) - np.log(x) - np.log1p(-x)

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return np.clip(rng.beta(theta["a"], theta["b"], shape), TINY, np.nextafter(1, 0))

    def check(self, x: Array, fixed: Theta) -> None:
        if not fixed:
            need_spread(x)

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        """n, the means of x and 1 − x, and how far the log of each exceeds its mean log."""
        mean, rest = x.mean(axis=-1), (1 - x).mean(axis=-1)
        gaps = (excess(y, m[..., None]).mean(axis=-1) for y, m in ((x, mean), (1 - x, rest)))
        return pack(x.shape[-1], mean, rest, *gaps)

    def total(self, theta: Theta, summary: Array) -> Array:
        n, mean, rest, gap_a, gap_b = unpack(summary)
        a, b = theta["a"], theta["b"]
        logs = np.log(mean) + np.log(rest)
        return n * (_kernel(a, b, mean, rest) - (a - 1) * gap_a - (b - 1) * gap_b - logs)

    def solve(self, summary: Array, fixed: Theta, near: Theta | None) -> Solution:
        _, mean, rest, gap_a, gap_b = unpack(summary)
        if "a" in fixed:
            return Solution({"b": _partner(fixed["a"], rest, mean, gap_b)})
        if "b" in fixed:
            return Solution({"a": _partner(fixed["b"], mean, rest, gap_a)})

        def equation(t: Array) -> tuple[Array, Array]:
            """The profile's slope in ln b, taken along the ridge on which a and b grow together."""
            b = np.exp(t)
            a = _partner(b, mean, rest, gap_a)
            slope = a * (digamma_gap(a) - gap_a) + b * (digamma_gap(b) - gap_b)
            slope = slope - (a + b) * digamma_gap(a + b) - _misfit(a, b, mean, rest)
            ta, tb, both = trigamma_gap(a), trigamma_gap(b), trigamma_gap(a + b)
            determinant = (
                ta * tb - both * (ta + tb + 1 / a + 1 / b) + (ta * a / b + tb * b / a) / (a + b)
            )
            return slope, b * b * determinant / _drop(a, b)

        b = np.exp(falling_root(equation, np.log(0.5 + rest / (2 * (mean * gap_a + rest * gap_b)))))
        return Solution({"a": _partner(b, mean, rest, gap_a), "b": b})

    def information(self, theta: Theta, n: int) -> Array:
        a, b = theta["a"], theta["b"]
        both = trigamma_gap(a + b) + 1 / (a + b)
        return n * matrix([_drop(a, b), -both], [-both, _drop(b, a)])

    def working(self, x: Array, number: Number) -> Sequence[str]:
        a, b = self.estimates(x)
        first, second = float(np.log(x).mean()), float(np.log1p(-x).mean())
        return (
            rf"\psi(\hat a) - \psi(\hat a + \hat b) = \overline{{\ln x}} = {number(first)}",
            rf"\psi(\hat b) - \psi(\hat a + \hat b) = \overline{{\ln(1 - x)}} = {number(second)}",
            rf"\hat a = {number(a)}, \quad \hat b = {number(b)} \text{{ (solved numerically)}}",
        )


def _misfit(a: Any, b: Any, x: Any, rest: Any) -> Any:
    return a * excess(x, a / (a + b)) + b * excess(rest, b / (a + b))


def _kernel(a: Any, b: Any, x: Any, rest: Any) -> Any:
    """ln(xᵃ (1 − x)ᵇ / B(a, b))."""
    return gamma_peak(a) + gamma_peak(b) - gamma_peak(a + b) - _misfit(a, b, x, rest)


def _drop(a: Any, b: Any) -> Any:
    """ψ′(a) − ψ′(a + b)."""
    return trigamma_gap(a) - trigamma_gap(a + b) + b / (a + b) / a


def _partner(b: Any, mean: Any, rest: Any, gap: Any) -> Array:
    """The best a for a given b: the root of ψ(a + b) − ψ(a) = −mean(ln x)."""
    target = gap - np.where(mean < 0.5, np.log(mean), np.log1p(-rest))

    def equation(t: Array) -> tuple[Array, Array]:
        a = np.exp(t)
        rise = np.log1p(b / a) + digamma_gap(a) - digamma_gap(a + b)
        return np.log(rise / target), a * _drop(a, b) / rise

    return np.exp(
        falling_root(equation, np.log(b / np.expm1(target) + np.minimum(b, 1) / (1 + target)))
    )
