"""Where models and inference meet: what a model must offer, and what it may.

One data set is a flat vector whose layout only its model knows, so a batch of data sets is an
array of shape (..., m). Parameter values have the batch's shape (...), or any shape that
broadcasts with it.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import special

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Theta = Mapping[str, Any]
"""Parameter values by name: floats, or arrays that broadcast together."""


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str
    """As plain text, such as μ."""
    latex: str
    meaning: str
    """A short noun phrase, such as "the mean"."""
    low: float = -math.inf
    high: float = math.inf
    boundaries: tuple[float, ...] = ()
    """The ends, finite or not, at which the model still exists: p = 0, or an infinite size."""
    null: float | None = None
    """The value that is conventionally tested, if there is one."""
    df: int = 1
    """The χ² degrees of freedom that its likelihood ratio follows: 2 for an end of the support."""
    irregular: str = ""
    """Why the log-likelihood has no useful derivatives in this parameter, if it has none."""

    @property
    def scale(self) -> Literal["linear", "log", "logit"]:
        """The scale on which the parameter has no bounds."""
        if math.isinf(self.low):
            return "linear"
        return "log" if math.isinf(self.high) else "logit"

    def allows(self, value: float) -> bool:
        return self.low < value < self.high or value in self.boundaries

    def unbound(self, value: Any) -> Any:
        """Map a value to `scale`."""
        if self.scale == "linear":
            return value
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.scale == "log":
                return np.log(value - self.low)
            return special.logit((value - self.low) / (self.high - self.low))

    def bound(self, value: Any) -> Any:
        """Undo `unbound`."""
        if self.scale == "linear":
            return value
        with np.errstate(over="ignore"):
            if self.scale == "log":
                return self.low + np.exp(value)
            return self.low + (self.high - self.low) * special.expit(value)


@dataclass(frozen=True)
class Solution:
    """A model's own maximum over the parameters that are not fixed."""

    estimate: Theta
    log_likelihood: Any = None
    """Given where the model has it more cheaply or more precisely than by evaluation."""
    converged: Mask | bool = True


@dataclass(frozen=True)
class Law:
    """The distribution of the likelihood-ratio statistic under a null."""

    name: str
    """A few plain words, such as "t with 4 df"."""
    tail: Callable[[Any], Any]
    """P(LR ≥ s), for a float or an array. Ties within rounding count as at least as large."""
    pivotal: bool = True
    """Whether the law is the same at every null value, so that it gives an exact interval."""


@dataclass(frozen=True)
class Part:
    """Observations as they are drawn: a sample, one of two groups, or the points of a curve."""

    label: str
    values: Array
    rows: NDArray[np.intp]
    """Each value's position in `Model.terms`."""
    discrete: bool = False
    censored: Mask | None = None
    x: Array | None = None
    """Given for a curve, whose values are then on the scale of its mean."""
    errors: Array | None = None


@dataclass(frozen=True)
class LinearForm:
    """Says that response = design · coefficients + independent normal noise."""

    coefficients: tuple[str, ...]
    design: Array
    response: Array
    noise: str | Array
    """The name of the common standard deviation, or the known ones."""


class Model(Protocol):
    """An immutable design (n, x, trials, known errors, censoring scheme) with no observations.

    Subclass it to inherit the defaults, each of which sends inference down its general path.
    """

    @property
    def title(self) -> str:
        """A name that tells this model from others of the same data, such as "Weibull"."""

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The one most often of interest comes first."""

    @property
    def size(self) -> int:
        """n: the observations, a binomial's trials or a curve's points."""

    @property
    def measure(self) -> str:
        """What the likelihood is of, such as "a density of the values". Only equals compare."""

    @property
    def latex(self) -> str:
        """The right-hand side of ℓ = …, in the parameters' symbols."""

    def terms(self, theta: Theta, data: Array) -> Array:
        """Each observation's log-likelihood along the last axis; −inf where it is impossible."""

    def start(self, data: Array, fixed: Theta) -> Sequence[Theta]:
        """Places to climb from: several where there may be several maxima."""

    def simulate(self, theta: Theta, rng: np.random.Generator, count: int) -> Array:
        """`count` data sets from one truth, in shape (count, m)."""

    def resized(self, size: int) -> "Model":
        """The like design with about `size` observations."""

    def head(self, data: Array, size: int) -> tuple["Model", Array]:
        """The model and data of about the first `size` observations of one data set."""

    def parts(self, data: Array) -> tuple[Part, ...]:
        """One data set, ready to draw."""

    def predict(self, theta: Theta, part: int, at: Array) -> Array:
        """A part's density or probability at the values `at`, or a curve's mean at those x.

        `at` is one-dimensional, and becomes the result's last axis.
        """

    def parameter(self, name: str) -> Parameter:
        return {parameter.name: parameter for parameter in self.parameters}[name]

    def log_likelihood(self, theta: Theta, data: Array) -> Array:
        """ℓ with every constant kept."""
        return self.terms(theta, data).sum(axis=-1)

    def check(self, data: Array, fixed: Theta) -> None:
        """Raise `InputError` if one data set leaves the free parameters with no maximum."""
        return None

    def summarise(self, data: Array) -> Array:
        """Shortcut: all that the likelihood needs of the data, along the last axis."""
        return data

    def summary_log_likelihood(self, theta: Theta, summary: Array) -> Array:
        """Shortcut: `log_likelihood`, from what `summarise` gave."""
        return self.log_likelihood(theta, summary)

    def work(self, summary: Array) -> int:
        """About how many numbers one evaluation of `summary` touches, for sizing batches."""
        return summary.shape[-1]

    def solve(self, summary: Array, fixed: Theta, near: Theta | None = None) -> Solution | None:
        """Shortcut: the maximum, if the model has its own way to it. `near` is a good guess."""
        return None

    @property
    def stays_near(self) -> bool:
        """Whether `solve` searches less widely when it is given `near`."""
        return False

    def room(self, name: str, others: Theta) -> tuple[Any, Any] | None:
        """The range left to a parameter by all the others' values, where they can narrow it."""
        return None

    def touches(self, theta: Theta) -> Mask | bool:
        """Whether `theta` is on an edge that no single parameter's range shows: a mean of 0."""
        return False

    def landmarks(self, name: str, data: Array, fixed: Theta) -> Array:
        """Values at which a curve over `name` may have a kink, a jump or another peak."""
        return np.empty(0)

    def law(self, null: Mapping[str, float], fixed: Mapping[str, float]) -> Law | None:
        """The exact law of the statistic for `null`, where it is known."""
        return None

    def unidentified(self, held: Mapping[str, float]) -> tuple[str, ...]:
        """The parameters that `held` leaves meaningless, such as the place of a peak of size 0."""
        return ()

    def overflow(self, held: Mapping[str, float]) -> str:
        """Why a maximum of −∞ under `held` may be the floats' doing, and not the model's."""
        return ""

    def information(self, theta: Theta) -> Array | None:
        """The expected information, (..., k, k) in the order of `parameters`, where it is known."""
        return None

    def corrected(self, estimate: Theta, fixed: Theta) -> Mapping[str, tuple[str, Any]]:
        """Customary rivals to the estimates, as a label and a value: σ with divisor n − 1."""
        return {}

    def linear_form(self, data: Array) -> LinearForm | None:
        return None

    def special_cases(self) -> Mapping[str, Mapping[str, float]]:
        """The titles of other models that this one becomes, each with the values that do it."""
        return {}

    def working(self, data: Array, number: Callable[[float], str]) -> Sequence[str]:
        """LaTeX lines that reach the estimates from one data set, its figures set by `number`."""
        return ()

    @property
    def scheme(self) -> str:
        """A sentence on how `simulate` makes data, where a user could not take it for granted."""
        return ""
