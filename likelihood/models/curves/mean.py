"""What a curve's mean must offer."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from likelihood.lazy import lazy
from likelihood.model import Array, Mask, Parameter, Theta
from likelihood.models.curves.expression import Slopes
from likelihood.models.curves.points import Points, Starts

Cases = Mapping[str, Mapping[str, float]]


class Split(NamedTuple):
    """A linear mean with some coefficients held at v, and new unknowns a for the rest.

    The weights of `Mean.columns` are free·a + held·v. The free coefficients are own·a + shift·v.
    """

    free: Array
    held: Array
    own: Array
    shift: Array


class Mean:
    """The curve f(x). The defaults suit one with nothing special about it."""

    reciprocal: tuple[str, ...] = ()
    """Parameters that `evaluate` takes as 1/value, so that a search can reach infinity."""
    confined = False
    """Whether the parameters' ranges make sure that the likelihood has a maximum."""
    scans = False
    """Whether `scan` knows where to look. Otherwise starts are guessed, with the next hints."""
    places: tuple[str, ...] = ()
    """Parameters that are subtracted from x."""
    periodic = False
    kinked = False
    work = 8
    """About how many array operations one evaluation takes."""

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def latex(self) -> str:
        raise NotImplementedError

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        raise NotImplementedError

    @property
    def note(self) -> str:
        """A sentence on whatever `over` settled that a user should know."""
        return ""

    @property
    def terms(self) -> tuple[tuple[str, ...], ...]:
        """The parameters of each term of the sum that the curve is."""
        return (self.names,)

    def evaluate(self, values: Theta, x: Array, wanted: Collection[str] = ()) -> tuple[Any, Slopes]:
        """The curve and its `wanted` derivatives. Values end in an axis of length 1, for x."""
        raise NotImplementedError

    def is_linear(self, names: Collection[str]) -> bool:
        """Whether the curve is linear in all of these together."""
        raise NotImplementedError

    def over(self, x: Array, limits: tuple[float, float]) -> "Mean":
        """This mean with its ranges set, for data at x and a noise that limits it."""
        return self

    def scan(self, points: Points, held: Theta, count: int, *, wide: bool) -> Starts:
        """Starts near the best maxima of `count` rows; with `wide`, the lesser ones too."""
        raise NotImplementedError

    def details(self, points: Points, held: Theta, count: int) -> Starts | None:
        """More starts, for features of long data that are too fine for `scan` to see."""
        return None

    def strides(self, values: Theta) -> Theta:
        """How far one step of a search may move each parameter, where that is known."""
        return {}

    def has_pole(self, values: Theta, x: Array) -> Mask | bool:
        """Whether the curve goes to infinity between two of the x."""
        return False

    def idle(self, held: Theta) -> tuple[str, ...]:
        """For a confined mean: the parameters that `held` leaves with no effect."""
        return ()

    def special_cases(self) -> Cases:
        return {}

    @lazy
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    def own(self, values: Theta) -> dict[str, Any]:
        """The values of the mean's parameters, in their order, without the noise's."""
        return {name: values[name] for name in self.names if name in values}

    def linear_among(self, names: Collection[str]) -> tuple[str, ...]:
        """As many of `names` as can be solved for exactly, given the others."""
        chosen: tuple[str, ...] = ()
        for name in names:
            if self.is_linear((*chosen, name)):
                chosen += (name,)
        return chosen

    def searched(self, theta: Theta) -> dict[str, Any]:
        """Parameter values as `evaluate` takes them, and also the way back."""
        with np.errstate(divide="ignore", over="ignore"):
            return {
                name: np.divide(1.0, theta[name]) if name in self.reciprocal else theta[name]
                for name in self.names
                if name in theta
            }

    def at(self, theta: Theta, x: Array, wanted: Collection[str] = ()) -> tuple[Array, Array]:
        """The curve (..., n) and its derivatives (..., wanted, n) in the parameters themselves."""
        values = {name: np.asarray(v, float)[..., None] for name, v in self.searched(theta).items()}
        shape = np.broadcast_shapes(x.shape, *(value.shape for value in values.values()))
        with np.errstate(all="ignore"):
            curve, slopes = self.evaluate(values, x, wanted)
            for name in slopes.keys() & self.reciprocal:
                slopes[name] = -slopes[name] * values[name] ** 2
        return np.broadcast_to(curve, shape), stacked(slopes, wanted, shape)

    def columns(self, x: Array) -> tuple[Array, Array]:
        """For a linear mean: the curve with every coefficient at 0, and a basis (k, n)."""
        return self.at(dict.fromkeys(self.names, 0.0), x, self.names)

    def split(self, held: Collection[str]) -> Split:
        eye = np.eye(len(self.names))
        fixed = np.array([name in held for name in self.names], bool)
        return Split(eye[:, ~fixed], eye[:, fixed], eye[~fixed][:, ~fixed], eye[~fixed][:, fixed])


def stacked(slopes: Slopes, names: Collection[str], shape: tuple[int, ...]) -> Array:
    """Derivatives as one array. A NaN among them comes of 0 × ∞ where the curve is flat."""
    table = np.empty((*shape[:-1], len(names), shape[-1]))
    for i, name in enumerate(names):
        table[..., i, :] = slopes.get(name, 0.0)
    lost = ~np.isfinite(table)
    if lost.any():
        table[lost] = 0.0
    return table


def limited(
    name: str, symbol: str, latex: str, meaning: str, limits: tuple[float, float], null: Any = None
) -> Parameter:
    """A parameter whose finite limits are values that it may take."""
    ends = tuple(end for end in limits if np.isfinite(end))
    return Parameter(name, symbol, latex, meaning, *limits, boundaries=ends, null=null)
