"""What a curve says for itself: why it cannot be fitted, and the working."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from likelihood.model import Array, Theta
from likelihood.models.curves.noise import Noise
from likelihood.models.curves.structure import breakdown
from likelihood.models.curves.typed import Typed
from likelihood.models.curves.typeset import name_latex
from likelihood.phrases import listed

if TYPE_CHECKING:
    from likelihood.models.curves.model import Curve

_SQUARES = r"\sum_i (y_i - \hat f(x_i))^2"


def described(curve: "Curve") -> str:
    """What the curve stands for where that needs saying, and what was settled for the user."""
    noise, said = curve.noise, ""
    if noise.counts:
        said = f"f(x) is {noise.mean_is}."
        if curve.solver.linear and len(curve.mean.names) > 1:
            bounded = np.isfinite(noise.limits[1])
            kind, link = ("logistic", "logistic") if bounded else ("log-linear", "exp")
            said += f" For a {kind} model, use the formula {link}(a + b*x)."
    elif not noise.sigma:
        said = "Each y has its known error."
    return f"{said} {curve.mean.note}".strip()


def too_few(parameters: int, places: int) -> str:
    have = "only one value of x" if places == 1 else f"only {places} different values of x"
    return (
        f"This curve has {parameters} parameters, but the data have {have}, so they cannot be "
        "told apart. Choose a simpler curve, or fix a parameter."
    )


def _listed(curve: "Curve", names: Sequence[str]) -> str:
    return listed([curve.parameter(name).symbol for name in names])


def redundant(curve: "Curve", names: Sequence[str]) -> str:
    if not names:
        return (
            "At these values of x the parameters cannot be told apart: different values give the "
            "same curve. Drop a term, or if x is far from 0, subtract a round number from it."
        )
    return (
        f"The parameters cannot be told apart: whatever {_listed(curve, names)} can do to the "
        f"curve, the others can undo. Remove {'it' if len(names) == 1 else 'them'} or fix a value."
    )


def _holding(curve: "Curve", held: Theta) -> str:
    values = listed([f"{curve.parameter(name).symbol} = {v:g}" for name, v in held.items()])
    return f"With {values} held fixed"


def without_effect(curve: "Curve", held: Theta, names: Sequence[str]) -> str:
    return (
        f"{_holding(curve, held)}, the curve does not depend on {_listed(curve, names)}: look for "
        "a factor that is 0, or too small to store. Change the fixed value or the formula."
    )


def broken(curve: "Curve", held: Theta, x: float, value: float) -> str:
    subject = f"{_holding(curve, held)}, the curve" if held else "The curve"
    if np.isfinite(value):
        fault = f"is so large at x = {x:g} that the fit overflows"
    elif np.isinf(value):
        fault = f"overflows or is infinite at x = {x:g}"
    else:
        fault = (
            f"has no value at x = {x:g}: look for overflow, a division by 0, or a logarithm or "
            "root of a negative number"
        )
    advice = f"Change {'the fixed value or ' * bool(held)}the formula."
    return f"{subject} {fault}. {advice}{_recentre(curve)}"


def unstorable(curve: "Curve", held: Theta) -> str:
    return f"{_holding(curve, held)}, the fit needs numbers too large to store.{_recentre(curve)}"


def _recentre(curve: "Curve") -> str:
    low = float(curve.x.min())
    if not (isinstance(curve.mean, Typed) and low > 10 * np.ptp(curve.x)):
        return ""
    return f" As x lies far from 0, it may help to write (x - {low:.12g}) in its place."


def invalid(noise: Noise, x: float, value: float) -> str:
    if not np.isfinite(value):
        return f"With these values the curve has no value at x = {x:g}, so no data can be drawn."
    return (
        f"With these values the curve is {value:.4g} at x = {x:g}, which {noise.mean_is} cannot "
        "be, so no data can be drawn."
    )


def impossible(noise: Noise, x: float, value: float, count: float) -> str:
    return (
        f"This curve makes the data impossible: at x = {x:g} it puts {noise.mean_is} at "
        f"{value:.4g}, and the count there is {count:g}."
    )


def trouble(curve: "Curve", data: Array, fixed: Theta) -> str:
    """Why the search for a maximum failed; empty if it did not."""
    if curve.solver.linear:
        return ""
    survey = curve.solver.survey(curve.noise.values(data), fixed)
    held = curve.mean.own(fixed)
    fault = breakdown(curve.mean, curve.x, held) if held and not survey.sound else None
    cause = broken(curve, held, *fault) if fault else ""
    if np.isinf(survey.deviance):
        valid = f"a value that {curve.noise.mean_is} can take" if curve.noise.counts else "a value"
        none = f"No parameter values were found that give the curve {valid} at every x."
        return f"{none} {cause}".strip()
    if cause:
        return cause
    if survey.doubtful:
        return (
            f"These data do not settle {_listed(curve, survey.doubtful)}: quite different values "
            "fit as well, or the fit keeps improving as they run off. Try a simpler curve, or fix "
            f"a parameter.{_recentre(curve)}"
        )
    failed = f"The search did not converge. Try other start values.{_recentre(curve)}"
    return "" if survey.converged else failed


def working(curve: "Curve", data: Array, number: Callable[[float], str]) -> Sequence[str]:
    found = curve.solve(curve.summarise(data), {})
    if not (np.all(found.converged) and found.log_likelihood > -np.inf):
        return ()
    noise, estimate = curve.noise, {name: float(v) for name, v in found.estimate.items()}
    lines = [f"f(x) = {curve.mean.latex}"]
    if curve.mean.names:
        lines.append(rf"\frac{{\partial \ell}}{{\partial \theta}} = {noise.score} = 0")
        if curve.solver.squares:
            weight = "" if noise.sigma else "W"
            lines.append(rf"\hat\theta = (X^\top {weight} X)^{{-1}} X^\top {weight} y")
    values = [
        rf"\hat{{{curve.parameter(name).latex}}} = {number(estimate[name])}"
        for name in curve.mean.names
    ]
    lines += [r",\quad ".join(values[first : first + 3]) for first in range(0, len(values), 3)]
    if noise.sigma:
        sigma = estimate[noise.sigma]
        squares = number(curve.size * sigma**2)
        lines.append(
            rf"\hat{{{name_latex(noise.sigma)}}} = \sqrt{{\frac{{1}}{{n}} {_SQUARES}}}"
            rf" = \sqrt{{\frac{{{squares}}}{{{curve.size}}}}} = {number(sigma)}"
        )
    return lines
