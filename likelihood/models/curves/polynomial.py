"""Zero, a constant and polynomials, solved in a basis that keeps its digits."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.lazy import lazy
from likelihood.model import Array, Parameter, Theta
from likelihood.models.curves.expression import Slopes
from likelihood.models.curves.mean import Cases, Mean, Split, limited
from likelihood.models.curves.typeset import name_latex, symbol
from likelihood.phrases import TO_RAISED

MAX_DEGREE = 10
_TITLES = {-1: "Zero", 0: "Constant", 1: "Line", 2: "Quadratic", 3: "Cubic"}
_MOST_CANCELLATION = 1e7


def title_of(degree: int) -> str:
    return _TITLES.get(degree, f"Degree {degree}")


@dataclass(frozen=True)
class Polynomial(Mean):
    degree: int
    """−1 for the curve y = 0."""
    may_move: bool = False
    """Whether to count x from the middle of the data where its own powers would cancel."""
    origin: float = 0.0
    centre: float = 0.0
    """The basis is the powers of (x − origin − centre)/reach."""
    reach: float = 1.0
    limits: tuple[float, float] = (-math.inf, math.inf)

    @property
    def title(self) -> str:
        return title_of(self.degree)

    @property
    def variable(self) -> str:
        sign = "-" if self.origin > 0 else "+"
        return f"(x {sign} {abs(self.origin):.15g})" if self.origin else "x"

    @property
    def latex(self) -> str:
        powers = ["", self.variable, *(f"{self.variable}^{{{k}}}" for k in range(2, 11))]
        terms = [p.latex + power for p, power in zip(self._rising, powers, strict=False)]
        return " + ".join(terms if len(terms) < 5 else [*terms[:2], r"\dots", terms[-1]]) or "0"

    @property
    def note(self) -> str:
        if not self.origin:
            return ""
        return (
            f"x is counted from {self.origin:.15g}. The curve is the same, but this far from 0 "
            "the powers of x itself would cancel almost entirely."
        )

    @lazy
    def _rising(self) -> tuple[Parameter, ...]:
        variable = self.variable.replace(" - ", " − ")
        intercept = f"the value at x = {self.origin:.15g}"
        found = []
        for k in range(self.degree + 1):
            name = f"{'c' if self.origin else 'b'}{k}"
            power = str(k).translate(TO_RAISED) if k > 1 else ""
            meaning = f"the coefficient of {variable}{power}" if k else intercept
            limits = self.limits if self.degree == 0 else (-math.inf, math.inf)
            null = 0.0 if math.isinf(limits[0]) else None
            found.append(limited(name, symbol(name), name_latex(name), meaning, limits, null))
        return tuple(found)

    @lazy
    def parameters(self) -> tuple[Parameter, ...]:
        """The highest power comes first: it is the one whose need is in question."""
        return self._rising[::-1]

    @lazy
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self._rising)

    @property
    def terms(self) -> tuple[tuple[str, ...], ...]:
        return tuple((name,) for name in self.names)

    def over(self, x: Array, limits: tuple[float, float]) -> "Polynomial":
        middle, half = float(x.max() + x.min()) / 2, float(np.ptp(x)) / 2
        far = abs(middle) + half
        if any(size and abs(math.log10(size)) * self.degree > 140 for size in (far, half)):
            raise InputError(f"x is too large or too small for degree {self.degree}. Rescale it.")
        origin = 0.0
        if self.may_move and half and (2 * far / half) ** self.degree > _MOST_CANCELLATION:
            origin = round(middle, -math.floor(math.log10(half)))
        centre = middle - origin if abs(middle - origin) > half / 2 else 0.0
        reach = float(np.abs(x - origin - centre).max()) or abs(centre) or 1.0
        return replace(self, origin=origin, centre=centre, reach=reach, limits=limits)

    def is_linear(self, names: Collection[str]) -> bool:
        return True

    def columns(self, x: Array) -> tuple[Array, Array]:
        unit = (x - self.origin - self.centre) / self.reach
        return np.zeros(len(x)), np.vander(unit, self.degree + 1, increasing=True).T

    def evaluate(self, values: Theta, x: Array, wanted: Collection[str] = ()) -> tuple[Any, Slopes]:
        slopes = {name: (x - self.origin) ** self.names.index(name) for name in wanted}
        if self.degree < 0:
            return 0.0, slopes
        each = np.broadcast_arrays(*(np.atleast_1d(values[name]) for name in self.names))
        coefficients = np.concatenate(each, axis=-1)
        return coefficients @ self._to_basis @ self.columns(x)[1], slopes

    @lazy
    def _to_basis(self) -> Array:
        return self.split(self.names).held.T

    def split(self, held: Collection[str]) -> Split:
        powers = np.arange(self.degree + 1)
        fixed = np.array([name in held for name in self.names], bool)
        if self.centre:
            vectors, recipes = _reduced(tuple(fixed.tolist()))
            vectors = vectors * (self.reach / self.centre) ** powers[:, None]
        else:
            vectors = recipes = np.eye(len(powers))
        size = (self.centre or self.reach) ** powers
        recipes = recipes[~fixed] / size[~fixed, None]
        return Split(
            vectors[:, ~fixed],
            vectors[:, fixed] * size[fixed],
            recipes[:, ~fixed],
            recipes[:, fixed] * size[fixed],
        )

    def special_cases(self) -> Cases:
        return {
            title_of(lower): dict.fromkeys(self.names[lower + 1 :], 0.0)
            for lower in range(-1, self.degree)
        }


@lru_cache(maxsize=256)
def _reduced(fixed: tuple[bool, ...]) -> tuple[Array, Array]:
    """Each power of 1 + z, less as much of the free powers as clears its lowest powers of z.

    The columns of the first matrix are the results, in powers of z; those of the second say how
    much of each power of 1 + z they hold. The cancellation is vast, so it is done in fractions.
    """
    count = len(fixed)
    rows = [
        [Fraction(math.comb(p, j)) for j in range(count)] + [Fraction(p == j) for j in range(count)]
        for p in range(count)
    ]
    free = [p for p in range(count) if not fixed[p]]
    for place, pivot in enumerate(free):
        for p in range(count):
            if fixed[p] or p > pivot:
                share = rows[p][place] / rows[pivot][place]
                rows[p] = [a - share * b for a, b in zip(rows[p], rows[pivot], strict=True)]
    table = np.array(rows, dtype=float).reshape(count, 2 * count).T
    return table[:count], table[count:]
