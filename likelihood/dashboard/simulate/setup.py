"""From the data's fit and the page's settings to what is simulated, and how much of it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from likelihood.dashboard import cache, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.simulate.settings import MAX_N
from likelihood.dashboard.simulate.truth import Truth
from likelihood.inference.fit import checked
from likelihood.inference.intervals import several_peaks
from likelihood.inference.simulation.methods import Method, Scenario
from likelihood.inference.simulation.runner import width
from likelihood.lazy import lazy
from likelihood.model import Model, Parameter
from likelihood.phrases import listed

MAX_WIDTH = 5_000
"""The most values in a simulated sample. Only the bootstrap goes beyond it."""
MAX_VALUES = 20_000_000
"""The most values in one run on this page."""
FEWEST = 100

_MOST_PER_POINT = 10_000
_SHORT = 12


class Setup:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.settings = analysis.state.simulate
        self.fit = analysis.fit
        self.seed = self.settings.seed
        self.truth = Truth(analysis, self.settings.truth)

    def testing(self, *parameters: Parameter) -> "Setup":
        """The same, with a null about just these parameters."""
        names = [parameter.name for parameter in parameters]
        return Setup(Analysis(self.analysis.state.changed({"question.tested": names})))

    @property
    def focus(self) -> Parameter:
        return self.analysis.tested[0]

    @property
    def sizes(self) -> tuple[int, int]:
        """The least and the greatest n. A count of many trials is still one value."""
        per_value = max(1, self.fit.model.size // len(self.fit.data))
        return self.fit.k + (self.fit.k > 1), min(MAX_WIDTH * per_value, MAX_N)

    @lazy
    def model(self) -> Model:
        own, (least, most) = self.fit.model, self.sizes
        # A row of many trials is one value, and so is a value with its censoring flag.
        if not self.settings.n and min(len(self.fit.data), own.size) <= MAX_WIDTH:
            return own
        size = min(max(self.settings.n or most, least), most)
        resized = self.analysis.remember(lambda: own.resized(size), "resized", size)
        return own if own.size in (size, resized.size) else resized

    @property
    def own_design(self) -> bool:
        """Whether simulated samples are like the data, in n as in all else."""
        return self.model is self.fit.model

    @lazy
    def null(self) -> dict[str, float]:
        return checked(self.fit.model, self.analysis.null)

    def scenario(
        self, tested: Mapping[str, float] | None = None, null: Mapping[str, float] | None = None
    ) -> Scenario:
        given = self.analysis.assumed
        possible = all(p.allows(given[p.name]) for p in self.analysis.nuisance)
        assumed = given if possible else {}
        return Scenario(self.model, self.truth(tested), null or self.null, self.fit.fixed, assumed)

    @lazy
    def under_null(self) -> Scenario:
        return self.scenario(self.null)

    @lazy
    def step(self) -> float:
        """Roughly three standard errors of the first tested parameter, at the simulated n."""
        low, high = self.analysis.span(self.focus.name)
        return (high - low) / 2 * math.sqrt(self.fit.model.size / self.model.size)

    @lazy
    def replicates(self) -> int:
        count = self._replicates(self.model, *self._usual)
        return count if self.settings.replicates else max(count, 5 * FEWEST)

    @property
    def bootstrap_replicates(self) -> int:
        return self._replicates(self.fit.model, 2_000, MAX_VALUES)

    def per_point(self, largest: Model) -> int:
        """The replicates at each point of a curve, whose largest samples come from this model."""
        whole = self._replicates(largest, *self._usual)
        return min(max(whole // 4, FEWEST), _MOST_PER_POINT)

    @property
    def largest_swept(self) -> int:
        """Where a search for the n needed gives up, and goes by the trend instead."""
        most = self.sizes[1]
        quick = most * self._usual[1] // (2 * FEWEST * MAX_WIDTH)
        return min(max(quick, 2 * self.fit.model.size), most)

    @property
    def duel_replicates(self) -> int:
        """Point hypotheses need little fitting, and a tail's cut-off needs many samples."""
        usual, usual_values = self._usual
        return max(self._replicates(self.model, 4 * usual, usual_values), self.replicates)

    def _replicates(self, model: Model, usual: int, usual_values: int) -> int:
        """The user's number within the cap on work, or else one that is quick."""
        values = len(self.fit.data) if model is self.fit.model else width(model, self.truth.fitted)
        if self.settings.replicates:
            return max(FEWEST, min(self.settings.replicates, MAX_VALUES // values))
        return max(2 * FEWEST, min(usual, int(float(f"{usual_values / values:.1g}"))))

    @lazy
    def _usual(self) -> tuple[int, int]:
        """The replicates and values of a quick run, by the signs of what one fit costs."""
        fit = self.fit
        if self.analysis.dataset.kind == "curve":
            if fit.model.linear_form(fit.data) is not None:
                return 10_000, 500_000
            return (1_000, 50_000) if fit.k <= 3 else (500, 25_000)
        if len(fit.summary) <= _SHORT:
            return 10_000, 1_000_000
        # Two parameters of counts need a search over log-gammas of every value.
        counts = fit.k > 1 and fit.model.parts(fit.data)[0].discrete
        return (1_000, 50_000) if counts or several_peaks(fit) else (4_000, 200_000)

    def key(self, name: str, scenario: Scenario, *parts: Any) -> bytes:
        """Stands for this scenario's world and null, and for `parts`."""
        told = scenario.model.size, scenario.truth, scenario.null
        return cache.key(self.analysis.key, name, told, parts)

    def run_key(
        self, name: str, scenario: Scenario, methods: Sequence[Method], count: int, *parts: Any
    ) -> bytes:
        """Stands for `count` samples from the seed as well, and what `methods` make of them."""
        assumed = scenario.assumed if "assumed" in methods else None
        return self.key(name, scenario, methods, assumed, count, self.seed, *parts)

    def caption(self, scenario: Scenario, replicates: int) -> str:
        """What was simulated."""
        said = [
            f"{replicates:,} samples of n = {scenario.model.size:,} were simulated with "
            f"{self.values(scenario.truth)}.",
            scenario.model.scheme,
        ]
        if replicates < self.settings.replicates and replicates == self.replicates:
            said.append(f"One run may simulate at most {MAX_VALUES:,} values.")
        if not self.settings.n and not self.own_design:
            said.append(f"Simulated samples hold at most {MAX_WIDTH:,} values, fewer than yours.")
        return " ".join(filter(None, said))

    def values(self, values: Mapping[str, float]) -> str:
        """As in "μ = 0 and σ = 2.228", without any value that the others leave meaningless."""
        idle = {
            name for pair in values.items() for name in self.fit.model.unidentified(dict([pair]))
        }
        return listed(
            [
                f"{p.symbol} = {self.number(p, values[p.name])}"
                for p in self.fit.model.parameters
                if p.name in values and p.name not in idle
            ]
        )

    def number(self, parameter: Parameter, value: float) -> str:
        """With more digits where a value is large beside its uncertainty."""
        if parameter != self.focus or not abs(value) > 100 * self.step:
            return text.number(value)
        return text.number(value, scale=10 * self.step)
