"""Two binomial groups, compared by a difference, a ratio or an odds ratio."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Law, Parameter, Solution, Theta
from likelihood.models.arrays import floats, matrix, quiet, unpack
from likelihood.models.families.base import Number, Values, positive
from likelihood.models.families.binomial import shortfall
from likelihood.models.groups.base import TwoGroups
from likelihood.numerics.roots import falling_root

FIRST_CHANCE = Parameter("p1", "p₁", "p_1", "the first group's chance", 0.0, 1.0, (0.0, 1.0))
_ROUNDING = 4e-16


class Proportions(TwoGroups):
    contrast: ClassVar[Parameter]
    second_latex: ClassVar[str]
    contrast_latex: ClassVar[str]

    @abstractmethod
    def second_chance(self, contrast: Any, p1: Any) -> Any: ...

    @abstractmethod
    def between(self, p1: Any, p2: Any) -> Any:
        """The contrast of two unequal chances."""

    @abstractmethod
    def constrained(self, contrast: Any, x1: Any, n1: Any, x2: Any, n2: Any) -> tuple[Any, ...]:
        """The best p₁ for a contrast, then 1 − p₁, p₂ and 1 − p₂, each with all its digits."""

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.contrast, FIRST_CHANCE

    @property
    def latex(self) -> str:
        return (
            r"\sum_{g=1,2} \big(x_g\ln p_g + (n_g - x_g)\ln(1 - p_g)\big) + \text{const},"
            rf" \quad p_2 = {self.second_latex}"
        )

    def each(self, theta: Theta) -> tuple[Theta, Theta]:
        p2 = self.second_chance(theta[self.contrast.name], theta["p1"])
        kept = np.clip(p2, 0, 1)
        return {"p": theta["p1"]}, {"p": np.where(np.abs(p2 - kept) <= _ROUNDING, kept, np.nan)}

    @quiet
    def check(self, data: Array, fixed: Theta) -> None:
        if len(fixed) == 2 and np.isnan(self.each(floats(fixed))[1]["p"]):
            raise InputError("These fixed values put the second group's chance outside 0 to 1.")
        super().check(data, fixed)

    @quiet
    def touches(self, theta: Theta) -> Any:
        p2 = self.each(floats(theta))[1]["p"]
        return (p2 <= _ROUNDING) | (p2 >= 1 - _ROUNDING)

    def best(self, first: Array, second: Array, fixed: Theta) -> Solution:
        (x1, n1, top1), (x2, n2, top2) = unpack(first), unpack(second)
        name = self.contrast.name
        if name in fixed:
            p1, q1, p2, q2 = self.constrained(fixed[name], x1, n1, x2, n2)
            loss = shortfall(x1, n1, p1, q1) + shortfall(x2, n2, p2, q2)
            return Solution({"p1": p1}, top1 + top2 - loss)
        p1, p2 = fixed.get("p1", x1 / n1), x2 / n2
        contrast = np.where(p1 == p2, self.contrast.null or 0.0, self.between(p1, p2))
        return Solution({name: contrast, "p1": p1}, top1 + top2 - shortfall(x1, n1, p1))

    @quiet
    def law(self, null: Values, fixed: Values) -> Law | None:
        if "p1" not in fixed:
            return None
        p2 = float(self.each(floats({**fixed, **null}))[1]["p"])
        return None if np.isnan(p2) else self.second.law({"p": p2}, {})

    @quiet
    def working(self, data: Array, number: Number) -> Sequence[str]:
        (x1, n1, _), (x2, n2, _) = (unpack(half) for half in self.halves(self.summarise(data)))
        lines = [
            rf"\hat p_{i} = \frac{{{x:.0f}}}{{{n:.0f}}} = {number(x / n)}"
            for i, x, n in ((1, x1, n1), (2, x2, n2))
        ]
        if np.isfinite(value := self.between(x1 / n1, x2 / n2)):
            lines.append(rf"\hat{self.contrast.latex} = {self.contrast_latex} = {number(value)}")
        return lines


class RiskDifference(Proportions):
    contrast = Parameter(
        "difference",
        "δ",
        r"\delta",
        "the second chance minus the first",
        -1.0,
        1.0,
        (-1.0, 1.0),
        0.0,
    )
    second_latex = r"p_1 + \delta"
    contrast_latex = r"\hat p_2 - \hat p_1"

    def second_chance(self, contrast: Any, p1: Any) -> Any:
        return p1 + contrast

    def between(self, p1: Any, p2: Any) -> Any:
        return p2 - p1

    def jacobians(self, theta: Theta) -> tuple[Array, Array]:
        return matrix([0, 1]), matrix([1, 1])

    def room(self, name: str, others: Theta) -> tuple[Any, Any]:
        if name == "p1":
            return np.maximum(-others["difference"], 0.0), np.minimum(1 - others["difference"], 1.0)
        return -others["p1"], 1 - others["p1"]

    def constrained(self, contrast: Any, x1: Any, n1: Any, x2: Any, n2: Any) -> tuple[Any, ...]:
        """ℓ is concave in p₁, so its top is at an end of p₁'s room or where its slope is 0."""
        up, down, room = np.maximum(contrast, 0), np.maximum(-contrast, 0), 1 - np.abs(contrast)
        counts = (x1, n1 - x1, x2, n2 - x2)

        def chances(t: Any) -> tuple[Any, ...]:
            below, above = room / (1 + np.exp(-t)), room / (1 + np.exp(t))
            return down + below, up + above, up + below, down + above

        def equation(t: Any) -> tuple[Array, Array]:
            at = chances(t)
            pulls = [np.where(c == 0, 0, c / p) for c, p in zip(counts, at, strict=True)]
            bend = sum(pull / p for pull, p in zip(pulls, at, strict=True))
            return pulls[0] - pulls[1] + pulls[2] - pulls[3], bend * room / (2 + 2 * np.cosh(t))

        lowest, highest = equation(-np.inf)[0] <= 0, equation(np.inf)[0] >= 0
        done = lowest | highest | (room == 0)

        def interior(t: Array) -> tuple[Array, Array]:
            slope, fall = equation(t)
            return np.where(done, 0, slope), np.where(done, 1, fall)

        start = np.log((x1 + x2 + 0.5) / (n1 + n2 - x1 - x2 + 0.5))
        t = falling_root(interior, start, -60.0, 60.0)
        return chances(np.where(lowest, -np.inf, np.where(highest, np.inf, t)))


class RiskRatio(Proportions):
    contrast = positive(
        "ratio", "ρ", r"\rho", "the second chance divided by the first", boundaries=(0.0,), null=1.0
    )
    second_latex = r"\rho\,p_1"
    contrast_latex = r"\hat p_2 / \hat p_1"

    def second_chance(self, contrast: Any, p1: Any) -> Any:
        return contrast * p1

    def between(self, p1: Any, p2: Any) -> Any:
        return p2 / p1

    def jacobians(self, theta: Theta) -> tuple[Array, Array]:
        return matrix([0, 1]), matrix([theta["p1"], theta["ratio"]])

    def unidentified(self, held: Values) -> tuple[str, ...]:
        return ("ratio",) if held.get("p1") == 0 else ()

    @quiet
    def room(self, name: str, others: Theta) -> tuple[Any, Any]:
        if name == "p1":
            return 0.0, 1 / np.maximum(others["ratio"], 1.0)
        return 0.0, np.divide(1.0, others["p1"])

    def constrained(self, contrast: Any, x1: Any, n1: Any, x2: Any, n2: Any) -> tuple[Any, ...]:
        """The smaller root of a quadratic in the larger of the two chances."""
        w1, w2 = np.minimum(1 / contrast, 1), np.minimum(contrast, 1)
        one, two = w1 * (n1 + x2), w2 * (n2 + x1)
        root = np.sqrt((one - two) ** 2 + 4 * w1 * w2 * (n1 - x1) * (n2 - x2))
        larger = np.minimum(2 * (x1 + x2) / (one + two + root), 1)
        return w1 * larger, 1 - w1 * larger, w2 * larger, 1 - w2 * larger


class OddsRatio(Proportions):
    contrast = positive(
        "odds_ratio",
        "ψ",
        r"\psi",
        "the second odds divided by the first",
        boundaries=(0.0,),
        null=1.0,
    )
    second_latex = r"\frac{\psi p_1}{1 - p_1 + \psi p_1}"
    contrast_latex = r"\frac{\hat p_2/(1 - \hat p_2)}{\hat p_1/(1 - \hat p_1)}"

    def second_chance(self, contrast: Any, p1: Any) -> Any:
        return 1 / (1 + (1 - p1) / (contrast * p1))

    def between(self, p1: Any, p2: Any) -> Any:
        return p2 * (1 - p1) / (p1 * (1 - p2))

    def jacobians(self, theta: Theta) -> tuple[Array, Array]:
        ratio, p1 = theta["odds_ratio"], theta["p1"]
        square = (1 - p1 + ratio * p1) ** 2
        return matrix([0, 1]), matrix([p1 * (1 - p1) / square, ratio / square])

    def unidentified(self, held: Values) -> tuple[str, ...]:
        return ("odds_ratio",) if held.get("p1") in (0, 1) else ()

    def constrained(self, contrast: Any, x1: Any, n1: Any, x2: Any, n2: Any) -> tuple[Any, ...]:
        """The fitted successes add up to the observed ones: a quadratic in either group's odds."""
        successes, failures = x1 + x2, n1 + n2 - x1 - x2

        def odds(ratio: Any, own: Any, other: Any) -> Any:
            w1, w2 = np.minimum(1 / ratio, 1), np.minimum(ratio, 1)
            b = w1 * (own - successes) + w2 * (other - successes)
            root = np.sqrt(b * b + 4 * w1 * w2 * successes * failures)
            found = np.where(
                b > 0, 2 * w1 * successes / (root + b), (root - b) / (2 * w2 * failures)
            )
            return np.where(root == 0, np.where((w2 == 0) | (failures == 0), np.inf, 0), found)

        one, two = odds(contrast, n1, n2), odds(1 / contrast, n2, n1)
        return 1 / (1 + 1 / one), 1 / (1 + one), 1 / (1 + 1 / two), 1 / (1 + two)
