"""A mean with noise around it, as a `Model`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from likelihood.errors import InputError
from likelihood.lazy import lazy
from likelihood.model import Array, Law, LinearForm, Mask, Model, Parameter, Part, Solution, Theta
from likelihood.models.curves import laws, words
from likelihood.models.curves.limits import touching
from likelihood.models.curves.mean import Cases, Mean
from likelihood.models.curves.noise import Noise
from likelihood.models.curves.solver import Solver, solver_of
from likelihood.models.curves.structure import breakdown, redundant, without_effect
from likelihood.models.curves.typeset import name_latex, symbol
from likelihood.models.families.normal import usual_sigma


@dataclass(frozen=True, eq=False)
class Curve(Model):
    """One data set is the y of each point: for a binomial, the successes."""

    mean: Mean
    x: Array = field(repr=False)
    noise: Noise = field(repr=False)
    starts: Mapping[str, float] = field(default_factory=dict)

    @property
    def solver(self) -> Solver:
        return solver_of(self, self.mean, self.x, self.noise, self.starts)

    @property
    def title(self) -> str:
        return self.mean.title

    @lazy
    def parameters(self) -> tuple[Parameter, ...]:
        name = self.noise.sigma
        if not name:
            return self.mean.parameters
        meaning = "the standard deviation about the curve"
        return (
            *self.mean.parameters,
            Parameter(name, symbol(name), name_latex(name), meaning, 0.0),
        )

    @property
    def size(self) -> int:
        return len(self.x)

    @property
    def measure(self) -> str:
        return self.noise.measure

    @property
    def latex(self) -> str:
        return rf"{self.noise.latex(name_latex(self.noise.sigma))},\quad f(x) = {self.mean.latex}"

    @property
    def scheme(self) -> str:
        kept = "x and its number of trials" if self.noise.limits[1] == 1 else "x"
        kept = "x and its error" if self._known_errors else kept
        return f"Each simulated point keeps its {kept}; another n is spread over the same range."

    @property
    def _known_errors(self) -> bool:
        return not self.noise.counts and not self.noise.sigma

    def _sigma(self, theta: Theta) -> Any:
        return np.asarray(theta[self.noise.sigma], float) if self.noise.sigma else np.float64(1)

    def predict(self, theta: Theta, part: int, at: Array) -> Array:
        curve = self.mean.at(theta, np.asarray(at, float))[0]
        return (
            curve
            + np.zeros_like(self._sigma(theta) if self.noise.sigma in theta else 0.0)[..., None]
        )

    def terms(self, theta: Theta, data: Array) -> Array:
        with np.errstate(all="ignore"):
            curve = self.mean.at(theta, self.x)[0]
            terms = self.noise.terms(curve, self._sigma(theta)[..., None], data)
        return np.where(np.isnan(terms) | self._outside(theta)[..., None], -np.inf, terms)

    def _outside(self, theta: Theta) -> Any:
        outside = np.False_
        for p in self.mean.parameters:
            if p.boundaries:
                outside = outside | (theta[p.name] < p.low) | (theta[p.name] > p.high)
        return np.asarray(outside)

    def summarise(self, data: Array) -> Array:
        return self.solver.squares.summarise(data) if self.solver.squares else data

    def work(self, summary: Array) -> int:
        """One long data set is condensed, and what is left the solver takes a block at a time."""
        return min(summary.shape[-1], 1024) if summary.ndim == 1 else summary.shape[-1]

    def summary_log_likelihood(self, theta: Theta, summary: Array) -> Array:
        with np.errstate(all="ignore"):
            deviance = self.solver.best(summary, theta).deviance
            height = self._height(deviance, self._sigma(theta), summary)
        return np.where(np.isnan(height) | self._outside(theta), -np.inf, height)

    def _height(self, deviance: Any, sigma: Any, summary: Array) -> Array:
        if self.noise.counts:
            saturated = partial(self.noise.saturated, summary)
            if summary.ndim == 1:
                return (
                    self.solver.remembered(self.noise.values(summary), "top", saturated)
                    - deviance / 2
                )
            return saturated() - deviance / 2
        misfit = np.where(deviance == 0, 0.0, deviance / (2 * sigma**2))
        height = self.noise.log_constant - self.size * np.log(sigma) - misfit
        return np.where(np.isinf(misfit) | np.isinf(deviance), -np.inf, height)

    def solve(self, summary: Array, fixed: Theta, near: Theta | None = None) -> Solution:
        with np.errstate(all="ignore"):
            estimate, deviance, converged = self.solver.best(summary, fixed, near)
            if self.noise.sigma and self.noise.sigma not in fixed:
                estimate = {**estimate, self.noise.sigma: np.sqrt(deviance / self.size)}
            height = self._height(deviance, self._sigma({**estimate, **fixed}), summary)
        return Solution(estimate, height, converged)

    @property
    def stays_near(self) -> bool:
        return not (self.solver.linear or self.mean.scans)

    def start(self, data: Array, fixed: Theta) -> Sequence[Theta]:
        return [self.solve(self.summarise(data), fixed).estimate]

    def check(self, data: Array, fixed: Theta) -> None:
        free = [p for p in self.mean.parameters if p.name not in fixed]
        idle = self.unidentified(fixed) if fixed.keys() & self.mean.names else ()
        needed = [p for p in free if p.name not in idle]
        places = len(np.unique(self.x))
        if places < len(needed):
            raise InputError(words.too_few(len(needed), places))
        linear = self.solver.linear
        tangled = not linear and self.unidentified({}) and self.unidentified(fixed)
        held = self.mean.own(fixed)
        # A curve with no usable values has no derivatives, which looks like redundancy.
        broken = breakdown(self.mean, self.x, held) if held or tangled else None
        if broken and (tangled or self._overflows(data, fixed)):
            raise InputError(words.broken(self, held, *broken))
        if tangled and held and (flat := without_effect(self.mean, self.x, held)):
            raise InputError(words.without_effect(self, held, flat))
        if tangled:
            raise InputError(words.redundant(self, self.unidentified(fixed)))
        if linear and linear.rank(fixed) < len(free):
            raise InputError(words.redundant(self, redundant(self.mean, self.x, fixed)))
        if self.noise.counts and not free and self.log_likelihood(fixed, data) == -np.inf:
            row = int(self.terms(fixed, data).argmin())
            height = self.predict(fixed, 0, self.x)[row]
            raise InputError(words.impossible(self.noise, self.x[row], height, data[row]))

    def _overflows(self, data: Array, fixed: Theta) -> bool:
        """Whether the search ends at ℓ = −∞. One that fails is explained by `words.trouble`."""
        found = self.solve(self.summarise(data), fixed)
        return bool(found.converged and not found.log_likelihood > -np.inf)

    def unidentified(self, held: Mapping[str, float]) -> tuple[str, ...]:
        held = self.mean.own(held)
        if self.solver.linear:
            return ()
        if self.mean.confined:
            return self.mean.idle(held)
        key = "unidentified", *held.items()
        return self.solver.remembered(self.x, key, lambda: redundant(self.mean, self.x, held))

    def overflow(self, held: Mapping[str, float]) -> str:
        held = self.mean.own(held)
        factors = self.mean.linear_among([name for name in self.mean.names if name not in held])
        if factors and (broken := breakdown(self.mean, self.x, held)):
            return words.broken(self, held, *broken)
        # With normal noise, any curve that has values gives the data some likelihood.
        return words.unstorable(self, held) if factors and not self.noise.counts else ""

    def landmarks(self, name: str, data: Array, fixed: Theta) -> Array:
        if self.solver.linear or name not in self.mean.names or self.mean.is_linear([name]):
            return np.empty(0)
        minima = self.solver.survey(self.noise.values(data), fixed).minima
        places = np.unique([self.mean.searched(minimum)[name] for minimum in minima])
        return places[np.isfinite(places)] if len(minima) > 1 else np.empty(0)

    def law(self, null: Mapping[str, float], fixed: Mapping[str, float]) -> Law | None:
        return None if self.noise.counts else laws.curve_law(self.mean, self.noise, null, fixed)

    def touches(self, theta: Theta) -> Mask | bool:
        return self.noise.counts and touching(self.mean, self.x, self.noise.limits[1], theta)

    def information(self, theta: Theta) -> Array:
        names = [parameter.name for parameter in self.mean.parameters]
        curve, slopes = self.mean.at(theta, self.x, names)
        sigma = self._sigma(theta)
        with np.errstate(all="ignore"):
            weights = self.noise.weights / self.noise.variance(curve) / sigma[..., None] ** 2
            weighted = np.where(slopes == 0, 0.0, slopes * weights[..., None, :])
            block = weighted @ np.swapaxes(slopes, -1, -2)
            if not self.noise.sigma:
                return block
            whole = np.zeros((*block.shape[:-2], len(names) + 1, len(names) + 1))
            whole[..., :-1, :-1], whole[..., -1, -1] = block, 2 * self.size / sigma**2
        return whole

    def corrected(self, estimate: Theta, fixed: Theta) -> Mapping[str, tuple[str, Any]]:
        name = self.noise.sigma
        return usual_sigma(name, estimate, fixed, self.size, self.mean.names) if name else {}

    def linear_form(self, data: Array) -> LinearForm | None:
        if not self.solver.squares:
            return None
        offset, design = self.mean.at(dict.fromkeys(self.mean.names, 0.0), self.x, self.mean.names)
        noise = self.noise.sigma or self.noise.weights**-0.5
        return LinearForm(self.mean.names, design.T, data - offset, noise)

    def special_cases(self) -> Cases:
        return self.mean.special_cases()

    def working(self, data: Array, number: Callable[[float], str]) -> Sequence[str]:
        return words.working(self, data, number)

    def simulate(self, theta: Theta, rng: np.random.Generator, count: int) -> Array:
        curve = self.mean.at(theta, self.x)[0]
        invalid = self.noise.invalid(curve)
        if invalid.any():
            at = int(invalid.argmax())
            raise InputError(words.invalid(self.noise, self.x[at], curve[at]))
        return self.noise.draw(curve, self._sigma(theta), rng, count)

    def resized(self, size: int) -> "Curve":
        size = max(size, min(len(self.parameters), self.size))
        if size == self.size:
            return self
        order = np.argsort(self.x, kind="stable")
        places = np.linspace(0, self.size - 1, size)
        weights = self.noise.weights[order[np.rint(places).astype(int)]]
        x = np.interp(places, np.arange(self.size), self.x[order])
        return replace(self, x=x, noise=self.noise.reweighted(weights))

    def head(self, data: Array, size: int) -> tuple["Curve", Array]:
        """Not the first rows but points from all over the range, each set within the next."""
        if size >= self.size:
            return self, data
        order = np.argsort(self.x, kind="stable")[_spread(self.size)]
        rows = np.sort(order[: max(size, len(self.parameters))])
        noise = self.noise.reweighted(self.noise.weights[rows])
        return replace(self, x=self.x[rows], noise=noise), data[..., rows]

    def parts(self, data: Array) -> tuple[Part, ...]:
        errors = self.noise.weights**-0.5 if self._known_errors else None
        values, rows = self.noise.values(data), np.arange(self.size)
        return (Part("data", values, rows, self.noise.counts, x=self.x, errors=errors),)

    def scatter(self, theta: Theta) -> Array:
        """Each point's standard deviation about the curve, on the mean's scale."""
        variance = self.noise.variance(self.mean.at(theta, self.x)[0])
        return self._sigma(theta) * np.sqrt(variance / self.noise.weights)

    def tangents(self, theta: Theta, fixed: Theta, at: Array) -> Array:
        """A basis (k, len(at)) for the small changes that the free parameters make to the curve."""
        if self.solver.linear:
            return self.mean.split(fixed).free.T @ self.mean.columns(at)[1]
        return self.mean.at(theta, at, [name for name in self.mean.names if name not in fixed])[1]

    def residuals(self, theta: Theta, data: Array) -> tuple[Array, str]:
        """Each point's departure from the curve, and what kind of residual that is."""
        curve, values = self.mean.at(theta, self.x)[0], self.noise.values(data)
        if self.noise.sigma:
            return values - curve, "residual"
        with np.errstate(all="ignore"):
            size = np.sqrt(self.noise.weights * np.abs(self.noise.deviances(curve, values)))
        label = "deviance residual" if self.noise.counts else "residual ÷ error"
        return np.sign(values - curve) * size, label

    @property
    def limits(self) -> tuple[float, float]:
        return self.noise.limits

    @property
    def additive(self) -> bool:
        return len(self.mean.terms) > 1

    @property
    def noise_parameter(self) -> str:
        return self.noise.sigma


def _spread(count: int) -> Any:
    """0 … count − 1 in an order whose every beginning covers the range: the ends, then halves."""
    bits = max(count - 1, 1).bit_length()
    steps = np.arange(2**bits)
    shares = sum(((steps >> bit) & 1) * 0.5 ** (bit + 1) for bit in range(bits))
    places = np.concatenate([[0, count - 1], np.rint(shares * (count - 1))]).astype(int)
    return places[np.sort(np.unique(places, return_index=True)[1])]
