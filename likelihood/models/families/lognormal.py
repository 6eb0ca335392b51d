"""The lognormal distribution: a normal for the logarithms."""

import numpy as np

from likelihood.model import Array, LinearForm, Mask, Parameter, Theta
from likelihood.models.arrays import pack
from likelihood.models.families.base import TINY, need_spread, positive
from likelihood.models.families.normal import Normal, moments
from likelihood.numerics.special import log_ratio


class Lognormal(Normal):
    name = "lognormal"
    title = "Lognormal"
    parameters = (
        Parameter("mu", "μ", r"\mu", "the mean of the logarithms"),
        positive("sigma", "σ", r"\sigma", "the standard deviation of the logarithms"),
    )
    latex = (
        r"-\frac{n}{2}\ln(2\pi\sigma^2) - \sum_i \ln x_i"
        r" - \frac{1}{2\sigma^2}\sum_i (\ln x_i - \mu)^2"
    )
    support = "only values above 0"
    table_scale = "log"
    variable = r"\ln x_i"

    def allows(self, x: Array) -> Mask:
        return x > 0

    def log_density(self, theta: Theta, x: Array) -> Array:
        logs = np.log(x)
        return super().log_density(theta, logs) - logs

    def log_survival(self, theta: Theta, x: Array) -> Array:
        return super().log_survival(theta, np.log(x))

    def draw(self, theta: Theta, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        return np.maximum(np.exp(super().draw(theta, rng, shape)), TINY)

    def check(self, x: Array, fixed: Theta) -> None:
        if "sigma" not in fixed and fixed.get("mu") in (None, np.log(x[0])):
            need_spread(x)

    def summarise(self, x: Array, censored: Mask | None = None) -> Array:
        n, anchor = x.shape[-1], np.log(x[..., 0])
        offset, sd = moments(log_ratio(x, x[..., :1]))
        return pack(n, anchor, offset, sd, -n * (anchor + offset))

    def linear_form(self, x: Array) -> LinearForm | None:
        """None, since a linear form's likelihood would be that of the logarithms."""
        return None
