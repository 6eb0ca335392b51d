"""The ratio of two rates: of Poisson counts, or of exponential waiting times."""

from collections.abc import Sequence

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Law, Parameter, Solution, Theta
from likelihood.models.arrays import matrix, quiet, unpack
from likelihood.models.families.base import Number, Values, positive
from likelihood.models.groups.base import TwoGroups
from likelihood.models.laws import share_law


class RateRatio(TwoGroups):
    @property
    def parameters(self) -> tuple[Parameter, ...]:
        ends = self.first.parameters[0].boundaries
        meaning = "the second rate divided by the first"
        return (
            positive("ratio", "ρ", r"\rho", meaning, boundaries=ends, null=1.0),
            positive("rate1", "λ₁", r"\lambda_1", "the first group's rate", boundaries=ends),
        )

    @property
    def latex(self) -> str:
        return (
            r"d_1\ln\lambda_1 - \lambda_1 T_1 + d_2\ln(\rho\lambda_1) - \rho\lambda_1 T_2"
            + (r" + \text{const}" if self.first.family.discrete else "")
            + r" \quad (d \text{ events in a total exposure } T)"
        )

    def each(self, theta: Theta) -> tuple[Theta, Theta]:
        return {"rate": theta["rate1"]}, {"rate": theta["ratio"] * theta["rate1"]}

    def jacobians(self, theta: Theta) -> tuple[Array, Array]:
        return matrix([0, 1]), matrix([theta["rate1"], theta["ratio"]])

    def check(self, data: Array, fixed: Theta) -> None:
        for part, summary in zip(self.parts(data), self.halves(self.summarise(data)), strict=True):
            if summary[1] == 0:
                raise InputError(
                    f"Every time in the group “{part.label}” is 0, so its rate has no estimate."
                )
        super().check(data, fixed)

    def best(self, first: Array, second: Array, fixed: Theta) -> Solution:
        (d1, t1, _), (d2, t2, _) = unpack(first), unpack(second)
        if "ratio" in fixed:
            ratio, rate1 = fixed["ratio"], (d1 + d2) / (t1 + fixed["ratio"] * t2)
            rate2 = np.where(np.isinf(ratio), (d1 + d2) / t2, ratio * rate1)
        else:
            rate1, rate2 = fixed.get("rate1", d1 / t1), d2 / t2
            ratio = np.where(rate1 == rate2, 1.0, rate2 / rate1)
        height = self.total({"rate": rate1}, {"rate": rate2}, first, second)
        return Solution({"ratio": ratio, "rate1": rate1}, height)

    def law(self, null: Values, fixed: Values) -> Law | None:
        if "rate1" in fixed:
            return self.second.law({"rate": null["ratio"] * fixed["rate1"]}, {})
        continuous = self.first.law({"rate": 1.0}, {})
        if "rate1" in null or fixed or continuous is None or not continuous.pivotal:
            return None
        n1, n2 = self.first.n, self.second.n
        return share_law(f"F with {2 * n1} and {2 * n2} df", n1, n2)

    def unidentified(self, held: Values) -> tuple[str, ...]:
        return ("ratio",) if held.get("rate1") == 0 else ()

    @quiet
    def working(self, data: Array, number: Number) -> Sequence[str]:
        (d1, t1, _), (d2, t2, _) = (unpack(half) for half in self.halves(self.summarise(data)))
        lines = [
            rf"\hat\lambda_{i} = \frac{{d_{i}}}{{T_{i}}} = \frac{{{d:.0f}}}{{{number(t)}}}"
            rf" = {number(d / t)}"
            for i, d, t in ((1, d1, t1), (2, d2, t2))
        ]
        if d1:
            lines.append(
                rf"\hat\rho = \hat\lambda_2 / \hat\lambda_1 = {number(d2 / t2 / (d1 / t1))}"
            )
        return lines
