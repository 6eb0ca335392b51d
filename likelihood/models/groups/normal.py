"""Two normal groups: with one σ, with a σ each, or as pairs."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.model import Array, Law, LinearForm, Parameter, Solution, Theta
from likelihood.models.arrays import floats, impossible, matrix, quiet, unpack
from likelihood.models.families.base import Number, Values, positive
from likelihood.models.families.normal import Normal, normal_total, role, usual_sigma
from likelihood.models.groups.base import TwoGroups
from likelihood.models.laws import normal_law

DIFFERENCE = Parameter("difference", "δ", r"\delta", "the second mean minus the first", null=0.0)
FIRST_MEAN = Parameter("mu1", "μ₁", r"\mu_1", "the first group's mean")
_NO_MAXIMUM = "so the likelihood has no maximum: it grows without limit as σ shrinks."


class Paired(Normal):
    """The differences within pairs, as one sample."""

    title = "Normal, paired"
    parameters = (
        DIFFERENCE,
        positive("sigma", "σ", r"\sigma", "the standard deviation of the differences"),
    )
    latex = r"-\frac{n}{2}\ln(2\pi\sigma^2) - \frac{1}{2\sigma^2}\sum_i (d_i - \delta)^2"
    variable = "d_i"

    @property
    def measure(self) -> str:
        return "a density of the differences within pairs"

    def check(self, x: Array, fixed: Theta) -> None:
        if "sigma" not in fixed and x.min() == x.max() == fixed.get("difference", x[0]):
            raise InputError(
                f"Every pair differs by {x[0]:.12g}: there is no spread, {_NO_MAXIMUM}"
            )


class SharedSigma(TwoGroups):
    @property
    def title(self) -> str:
        return "Normal, shared σ"

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        sigma = positive("sigma", "σ", r"\sigma", "the standard deviation within groups")
        return DIFFERENCE, FIRST_MEAN, sigma

    @property
    def latex(self) -> str:
        return (
            r"-\frac{n}{2}\ln(2\pi\sigma^2) - \frac{1}{2\sigma^2}"
            r"\Big(\sum_i (x_i - \mu_1)^2 + \sum_j (y_j - \mu_1 - \delta)^2\Big)"
        )

    def _ratio(self, theta: Theta) -> Any:
        """The second σ over the first; None if it is free."""
        return 1.0

    def each(self, theta: Theta) -> tuple[Theta, Theta]:
        mu, sigma = theta["mu1"], theta["sigma"]
        second = {"mu": mu + theta["difference"], "sigma": sigma * self._ratio(theta)}
        return {"mu": mu, "sigma": sigma}, second

    def jacobians(self, theta: Theta) -> tuple[Array, Array]:
        k = len(self.parameters)
        first = matrix([0, 1, 0, 0], [0, 0, 1, 0])
        second = matrix([1, 1, 0, 0], [0, 0, self._ratio(theta), theta["sigma"]])
        return first[..., :k], second[..., :k]

    @quiet
    def check(self, data: Array, fixed: Theta) -> None:
        if self.solve(self.summarise(data), fixed).log_likelihood < math.inf:
            return
        flat = [part.label for part in self.parts(data) if np.ptp(part.values) == 0]
        where = "either group" if len(flat) == 2 else f"the group “{''.join(flat)}”"
        raise InputError(f"There is no spread within {where}, {_NO_MAXIMUM}")

    @quiet
    def summary_log_likelihood(self, theta: Theta, summary: Array) -> Array:
        """Through `best`, which never adds a small difference to a large mean."""
        return impossible(self.best(*self.halves(summary), floats(theta)).log_likelihood, theta)

    def best(self, first: Array, second: Array, fixed: Theta) -> Solution:
        n1, anchor1, offset1, sd1, _ = unpack(first)
        n2, anchor2, offset2, sd2, _ = unpack(second)
        ratio, observed = self._ratio(fixed), (anchor2 - anchor1) + (offset2 - offset1)
        # u and v are how far each group's own mean lies above the model's.
        u = anchor1 - fixed["mu1"] + offset1 if "mu1" in fixed else 0.0
        v = observed - fixed["difference"] + u if "difference" in fixed else 0.0
        if "difference" in fixed and "mu1" not in fixed:
            if ratio is None:
                share = _share(n1, n2, fixed.get("sigma", sd1), sd2, v, "sigma" not in fixed)
            else:
                share = n2 / (n1 * ratio * ratio + n2)
            u, v = -v * share, v * (1 - share)
        one, two = np.hypot(sd1, u), np.hypot(sd2, v)
        if ratio is None:
            sigma = fixed.get("sigma", one)
            ratio, height = two / sigma, normal_total(n1, one, sigma) + normal_total(n2, two, two)
        else:
            pooled = np.hypot(np.sqrt(n1) * one, np.sqrt(n2) * two / ratio) / np.sqrt(n1 + n2)
            sigma = fixed.get("sigma", pooled)
            height = normal_total(n1 + n2, pooled, sigma) - n2 * np.log(ratio)
        values = (observed + u - v, anchor1 + (offset1 - u), sigma, ratio)
        return Solution({p.name: x for p, x in zip(self.parameters, values, strict=False)}, height)

    def law(self, null: Values, fixed: Values) -> Law | None:
        if self._ratio(fixed) is None:
            return None
        means = ("difference", "mu1")
        tested, estimated = sum(m in null for m in means), sum(m not in fixed for m in means)
        return normal_law(self.size, tested, estimated, role("sigma", null, fixed))

    def corrected(self, estimate: Theta, fixed: Theta) -> Mapping[str, tuple[str, Any]]:
        return usual_sigma("sigma", estimate, fixed, self.size, ("difference", "mu1"))

    def linear_form(self, data: Array) -> LinearForm | None:
        design = np.ones((self.size, 2))
        design[: self.first.n, 0] = 0
        return LinearForm(("difference", "mu1"), design, data, "sigma")

    def working(self, data: Array, number: Number) -> Sequence[str]:
        found = {k: float(v) for k, v in self.solve(self.summarise(data), {}).estimate.items()}
        first, difference = found["mu1"], found["difference"]
        return (
            rf"\hat\mu_1 = \bar x = {number(first)}, \qquad \bar y = {number(first + difference)}",
            rf"\hat\delta = \bar y - \bar x = {number(difference)}",
            self._spread_working(found, number),
        )

    def _spread_working(self, found: Values, number: Number) -> str:
        sigma = found["sigma"]
        return (
            r"\hat\sigma = \sqrt{\frac{\sum_i (x_i - \bar x)^2 + \sum_j (y_j - \bar y)^2}{n}}"
            rf" = \sqrt{{\frac{{{number(self.size * sigma * sigma)}}}{{{self.size}}}}}"
            rf" = {number(sigma)}"
        )


class SeparateSigmas(SharedSigma):
    """The second σ is a multiple of the first, so that equal spreads are a null like any other."""

    @property
    def title(self) -> str:
        return "Normal, separate σ"

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (
            DIFFERENCE,
            FIRST_MEAN,
            positive("sigma", "σ₁", r"\sigma_1", "the first group's standard deviation"),
            positive("sigma_ratio", "ρ", r"\rho", "the second σ divided by the first", null=1.0),
        )

    @property
    def latex(self) -> str:
        return (
            r"-\frac{n}{2}\ln(2\pi\sigma_1^2) - n_2\ln\rho - \sum_i \frac{(x_i - \mu_1)^2}"
            r"{2\sigma_1^2} - \sum_j \frac{(y_j - \mu_1 - \delta)^2}{2\rho^2\sigma_1^2}"
        )

    def _ratio(self, theta: Theta) -> Any:
        return theta.get("sigma_ratio")

    def corrected(self, estimate: Theta, fixed: Theta) -> Mapping[str, tuple[str, Any]]:
        return {} if fixed else self.first.corrected(estimate, {})

    def linear_form(self, data: Array) -> LinearForm | None:
        return None

    def special_cases(self) -> Mapping[str, Values]:
        return {super().title: {"sigma_ratio": 1.0}}

    def _spread_working(self, found: Values, number: Number) -> str:
        sigma, ratio = found["sigma"], found["sigma_ratio"]
        return (
            rf"\hat\sigma_1 = \sqrt{{\tfrac{{1}}{{n_1}}\sum_i (x_i - \bar x)^2}} = {number(sigma)},"
            rf" \qquad \hat\rho = \frac{{\hat\sigma_2}}{{\hat\sigma_1}}"
            rf" = \frac{{{number(sigma * ratio)}}}{{{number(sigma)}}} = {number(ratio)}"
        )


def _share(n1: Any, n2: Any, sd1: Any, sd2: Any, gap: Any, first_free: bool) -> Array:
    """The part of a misfit between the means that the first group takes, the σs being separate.

    The slope is a cubic with up to two maxima, which Newton's method meets from the two ends.
    """
    unit = np.hypot(gap, np.hypot(sd1, sd2))
    a, b, g2 = (sd1 / unit) ** 2, (sd2 / unit) ** 2, (gap / unit) ** 2
    g1 = g2 * first_free
    t = np.stack([np.zeros_like(unit), np.ones_like(unit)])
    way = 1 - 2 * t
    for _ in range(100):
        s = 1 - t
        one, two = a + g1 * t * t, b + g2 * s * s
        fall = n2 * one + n1 * two - 2 * t * s * (n2 * g1 + n1 * g2)
        step = (n2 * s * one - n1 * t * two) / fall
        ahead = np.clip(t + np.where(step * way > 0, step, 0), 0, 1)
        moved, t = np.abs(ahead - t), ahead
        if not np.any(moved > 1e-10 * np.minimum(t, 1 - t) + 1e-16 * t):
            break
    first = np.log(a + g2 * t * t) if first_free else g2 * t * t / a
    loss = n1 * first + n2 * np.log(b + g2 * (1 - t) ** 2)
    return np.where(loss[1] < loss[0], t[1], t[0])
