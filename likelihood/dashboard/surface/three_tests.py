"""The likelihood-ratio, Wald and score tests of one parameter, on the scale that the user chose."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from likelihood.dashboard.analysis import Analysis
from likelihood.inference.intervals import Interval
from likelihood.inference.landscape import Ridge, affordable, ridge
from likelihood.inference.testing import Test, lr_test
from likelihood.inference.wald import Scale, Score, Wald, score, score_batch, wald
from likelihood.inference.window import Window, window
from likelihood.lazy import lazy
from likelihood.model import Array, Parameter

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ThreeTests:
    """The first parameter under test, with all others profiled out."""

    analysis: Analysis

    @property
    def parameter(self) -> Parameter:
        return self.analysis.tested[0]

    @property
    def null(self) -> float:
        return self.analysis.null[self.parameter.name]

    @property
    def estimate(self) -> float:
        return self.analysis.fit.estimate[self.parameter.name]

    @property
    def can_rescale(self) -> bool:
        """Whether there is another scale, and the estimate has a place on it."""
        p = self.parameter
        return p.scale != "linear" and p.low < self.estimate < p.high

    @property
    def scale(self) -> Scale:
        wanted = self.analysis.state.surface.scale == "unbounded"
        return self.parameter.scale if wanted and self.can_rescale else "linear"

    def symbol(self, scale: Scale) -> str:
        return {"linear": "", "log": "ln ", "logit": "logit "}[scale] + self.parameter.symbol

    def there(self, values: Any) -> Any:
        """Parameter values on the axis's scale."""
        return values if self.scale == "linear" else self.parameter.unbound(np.asarray(values))

    def back(self, place: float) -> float:
        """The parameter's value for a place on the axis, no more exact than a drag is."""
        if self.scale == "linear":
            return place
        p = self.parameter
        value = float(p.bound(place))
        room = min(value - p.low, p.high - value, self.window.width)
        return round(value, 2 - math.floor(math.log10(room))) if room > 0 else value

    def _remember(self, compute: Callable[[], T], *parts: Any) -> T:
        return self.analysis.remember(compute, "three tests", self.parameter.name, *parts)

    @property
    def drop(self) -> float:
        return self.analysis.cutoff.drop_at(self.parameter.df)

    @lazy
    def window(self) -> Window:
        depth = max(3, math.ceil(1.5 * self.drop))
        found = self._remember(lambda: window(self.analysis.fit, self.parameter.name, depth), depth)
        return found.taking_in([self.null])

    @lazy
    def profile(self) -> Ridge:
        fit, within = self.analysis.fit, self.window
        return self._remember(lambda: ridge(fit, within), "ridge", within.core, within.limits)

    @property
    def interval(self) -> Interval:
        return self.analysis.interval(self.parameter.name)

    @lazy
    def ratio(self) -> Test:
        null = {self.parameter.name: self.null}
        return self.analysis.remember(lambda: lr_test(self.analysis.fit, null), "test", null)

    @property
    def is_regular(self) -> bool:
        """Whether χ² with one degree of freedom is the large-sample law under this null."""
        p = self.parameter
        return p.df == 1 and p.low < self.null < p.high and self.ratio.p_value is not None

    def wald(self, scale: Scale) -> Wald | str:
        level = min(1 - self.analysis.cutoff.alpha_at(1), 1 - 1e-15)
        given = self.parameter.name, self.null, level, scale
        return self._remember(lambda: wald(self.analysis.fit, *given), "wald", given)

    @lazy
    def score(self) -> Score | str:
        given = self.parameter.name, self.null
        return self._remember(lambda: score(self.analysis.fit, *given), "score", given)

    @lazy
    def scores(self) -> tuple[Array, Array]:
        """Null values across the window, and the score statistic at each."""

        def compute() -> tuple[Array, Array]:
            fit = self.analysis.fit
            points = min(affordable(fit, 0, share=0.5), 500_000 // fit.data.size, 60)
            grid = self.window.grid(max(points, 7))
            null = {self.parameter.name: grid}
            fits = fit.refit(null)
            return grid, score_batch(
                fit.model, fit.data, fits, null, fit.fixed, summary=fit.summary
            )

        return self._remember(compute, "scores", self.window.core, self.window.limits)
