"""Formulas and their names as LaTeX and as plain symbols."""

import re

from likelihood.models.curves.expression import Node
from likelihood.phrases import TO_LOWERED

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega"
)
GREEK = dict(zip(_NAMES.split(), "αβγδεζηθικλμνξρστυφχψωΓΔΘΛΞΣΦΨΩ", strict=True))
_COMMANDS = {letter: rf"\{name}" for name, letter in GREEK.items()}
_FUNCTIONS = {"log10": r"\log_{10}", "log2": r"\log_{2}", "Phi": r"\Phi"}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def _split(name: str) -> tuple[str, str]:
    """A name's stem, with a Greek word as its letter, and its subscript: tau_1 is τ and 1."""
    match = re.fullmatch(r"(.+?)(?:_(.+)|([0-9]+))", name)
    stem, index = (match[1], match[2] or match[3]) if match else (name, "")
    return GREEK.get(stem, stem), index


def symbol(name: str) -> str:
    stem, index = _split(name)
    return stem + (index.translate(TO_LOWERED) if index.isdigit() else f"_{index}" if index else "")


def name_latex(name: str) -> str:
    stem, index = _split(name)
    return _word(stem) + (f"_{{{_word(GREEK.get(index, index))}}}" if index else "")


def _word(word: str) -> str:
    if len(word) == 1 or word.isdigit():
        return _COMMANDS.get(word, word)
    return r"\mathrm{" + word.replace("_", r"\_") + "}"


def latex(node: Node) -> str:
    return _set(node)[0]


def _set(node: Node) -> tuple[str, int]:
    """The LaTeX, and how tightly it holds together."""
    if node.kind == "x":
        return "x", _ATOM
    if node.kind == "name":
        return name_latex(node.text), _ATOM
    if node.kind == "number":
        return _number(node.text)
    first, last = node.children[0], node.children[-1]
    match node.kind:
        case "neg":
            return "-" + _operand(first, _PRODUCT), _PRODUCT
        case "+" | "-":
            right = _operand(last, _SUM if node.kind == "+" else _PRODUCT)
            return f"{latex(first)} {node.kind} {right}", _SUM
        case "*":
            right = _operand(last, _PRODUCT)
            dot = r" \cdot " if re.match(r"[0-9.]|\\frac", right) else r"\,"
            return _within(first, _PRODUCT) + dot + right, _PRODUCT
        case "/" if first.kind == "neg":
            return rf"-\frac{{{latex(first.children[0])}}}{{{latex(last)}}}", _PRODUCT
        case "/":
            return rf"\frac{{{latex(first)}}}{{{latex(last)}}}", _POWER
        case "^":
            return f"{_within(first, _ATOM)}^{{{latex(last)}}}", _POWER
        case "sqrt":
            return rf"\sqrt{{{latex(first)}}}", _POWER
        case "abs":
            return rf"\left|{latex(first)}\right|", _ATOM
    function = _FUNCTIONS.get(node.kind, rf"\operatorname{{{node.kind}}}")
    return function + _bracketed(latex(first)), _POWER


def _number(text: str) -> tuple[str, int]:
    if text in ("pi", "e"):
        return r"\pi" if text == "pi" else r"\mathrm{e}", _ATOM
    digits, _, exponent = text.lower().partition("e")
    return (rf"{digits} \times 10^{{{int(exponent)}}}", _PRODUCT) if exponent else (digits, _ATOM)


def _within(node: Node, tightness: int) -> str:
    text, own = _set(node)
    return text if own >= tightness else _bracketed(text)


def _operand(node: Node, tightness: int) -> str:
    """What follows an operator, where a leading minus sign needs brackets too."""
    text = _within(node, tightness)
    return _bracketed(text) if text.startswith("-") else text


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"
