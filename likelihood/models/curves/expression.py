"""A formula as a tree, with its values, its derivatives and the names that it is linear in."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

Slopes = dict[str, Any]

FUNCTIONS: Mapping[str, tuple[Callable[[Any], Any], Callable[[Any, Any], Any]]] = {
    "exp": (np.exp, lambda u, f: f),
    "ln": (np.log, lambda u, f: 1 / u),
    "log10": (np.log10, lambda u, f: 1 / (u * math.log(10))),
    "log2": (np.log2, lambda u, f: 1 / (u * math.log(2))),
    "sqrt": (np.sqrt, lambda u, f: 0.5 / f),
    "abs": (np.abs, lambda u, f: np.sign(u)),
    "sin": (np.sin, lambda u, f: np.cos(u)),
    "cos": (np.cos, lambda u, f: -np.sin(u)),
    "tan": (np.tan, lambda u, f: 1 + f * f),
    "arcsin": (np.arcsin, lambda u, f: 1 / np.sqrt(1 - u * u)),
    "arccos": (np.arccos, lambda u, f: -1 / np.sqrt(1 - u * u)),
    "arctan": (np.arctan, lambda u, f: 1 / (1 + u * u)),
    "sinh": (np.sinh, lambda u, f: np.cosh(u)),
    "cosh": (np.cosh, lambda u, f: np.sinh(u)),
    "tanh": (np.tanh, lambda u, f: 1 - f * f),
    "erf": (special.erf, lambda u, f: np.exp(-u * u) * 2 / math.sqrt(math.pi)),
    "logistic": (special.expit, lambda u, f: f * special.expit(-u)),
    "Phi": (special.ndtr, lambda u, f: np.exp(-u * u / 2) / math.sqrt(2 * math.pi)),
}
"""Each function, and its derivative from its argument and its value."""


@dataclass(frozen=True)
class Node:
    kind: str
    """One of "number", "name", "x", "neg", + - * / ^, or a function's name."""
    children: tuple["Node", ...] = ()
    text: str = ""
    """A name, or a number as it was typed."""
    value: float = 0.0

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def names(self) -> tuple[str, ...]:
        """The parameters, in the order in which they first appear."""
        return tuple(dict.fromkeys(node.text for node in self.walk() if node.kind == "name"))


def evaluate(
    node: Node, values: Mapping[str, Any], x: Any, wanted: Collection[str] = ()
) -> tuple[Any, Slopes]:
    """The value, and its derivative in each `wanted` name that it depends on."""
    if node.kind == "number":
        return np.float64(node.value), {}
    if node.kind == "x":
        return x, {}
    if node.kind == "name":
        # A Python float would raise at 1/0 and at overflow, and turn complex at (−1)^0.5.
        value = np.asarray(values[node.text], dtype=float)[()]
        return value, {node.text: 1.0} if node.text in wanted else {}
    u, du = evaluate(node.children[0], values, x, wanted)
    if node.kind == "neg":
        return -u, _times(du, -1.0)
    if node.kind in FUNCTIONS:
        function, derivative = FUNCTIONS[node.kind]
        f = function(u)
        return f, _times(du, derivative(u, f)) if du else {}
    v, dv = evaluate(node.children[1], values, x, wanted)
    if node.kind == "+":
        return u + v, _plus(du, dv)
    if node.kind == "-":
        return u - v, _plus(du, _times(dv, -1.0))
    if node.kind == "*":
        return u * v, _plus(_times(du, v), _times(dv, u))
    if node.kind == "/":
        f = u / v
        return f, _plus(_times(du, 1 / v) if du else {}, _times(dv, -f / v) if dv else {})
    f = _power(u, v)
    by_base = _times(du, v * _power(u, v - 1)) if du else {}
    return f, _plus(by_base, _times(dv, special.xlogy(f, u)) if dv else {})


def _power(base: Any, exponent: Any) -> Any:
    """Squares, roots and reciprocals are quick only where the exponent is a Python float."""
    return base ** (float(exponent) if np.ndim(exponent) == 0 else exponent)


def _times(slopes: Slopes, factor: Any) -> Slopes:
    return {name: slope * factor for name, slope in slopes.items()}


def _plus(first: Slopes, second: Slopes) -> Slopes:
    shared = {name: first[name] + second[name] for name in first.keys() & second.keys()}
    return first | second | shared


def degree(node: Node, names: Collection[str]) -> int:
    """0 if `node` is free of `names`, 1 if it is linear in them together, and otherwise 2."""
    if node.kind == "name":
        return int(node.text in names)
    degrees = [degree(child, names) for child in node.children]
    if node.kind in ("+", "-", "neg"):
        return max(degrees)
    if node.kind == "*":
        return min(sum(degrees), 2)
    if node.kind == "/" and degrees[1] == 0:
        return degrees[0]
    return 2 if any(degrees) else 0


def divisors(node: Node) -> list[Node]:
    """The parts whose zeros are the formula's poles."""
    return [part.children[1] for part in node.walk() if part.kind == "/"]


def terms(node: Node) -> list[Node]:
    """What is added or subtracted at the top of the tree."""
    if node.kind in ("+", "-"):
        return [term for child in node.children for term in terms(child)]
    return [node]


def places(node: Node) -> tuple[str, ...]:
    """The names that are compared with x, as c is in x − c."""
    pairs = (part for part in node.walk() if part.kind == "-")
    return tuple(
        part.names[0] for part in pairs if {child.kind for child in part.children} == {"x", "name"}
    )
