"""From typed text to a tree. The text is only ever parsed: nothing in it is executed."""

import ast
import difflib
import math
import re
from dataclasses import dataclass

from likelihood.errors import InputError
from likelihood.models.curves.expression import FUNCTIONS, Node
from likelihood.models.curves.typeset import GREEK, name_latex
from likelihood.phrases import LOWERED, RAISED, TO_BASELINE

MAX_LENGTH = 600
MAX_PIECES = 300
"""Numbers, names, operators and brackets. This is also the cap on the work for one point."""
MAX_DEPTH = 60
MAX_PARAMETERS = 16
MAX_NAME = 24

_ALIASES = {
    "log": "ln",
    "atan": "arctan",
    "asin": "arcsin",
    "acos": "arccos",
    "expit": "logistic",
    "pnorm": "Phi",
    "Φ": "Phi",
    "√": "sqrt",
}
_SIGNS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/"}
_SIGNS |= dict.fromkeys("[{", "(") | dict.fromkeys("]}", ")")
_PLAIN = TO_BASELINE | str.maketrans("µϕ", "μφ")
_LETTER = "A-Za-zΑ-ΡΣ-Ωα-ωµϕ"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>√|[{_LETTER}][{_LETTER}0-9_{LOWERED}]*)"
    rf"|(?P<raised>⁻?[{RAISED[:-1]}]+)"
    r"|(?P<sign>\*\*|\S)"
)
_LEFT_SIDE = re.compile(rf"\s*[{_LETTER}]\w*\s*(\(\s*x\s*\))?\s*[=~]")
_HINTS = {
    ",": "Write decimals with a point, as in 2.5; each function takes one argument.",
    ".": "Write functions by their plain names, as in exp(x).",
    "=": "Type only the right-hand side, or start with y =.",
    "|": "Write abs(x) for an absolute value.",
    "\\": "Type plain text, as in exp(-x/tau), not LaTeX.",
}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


class FormulaError(InputError):
    """Says which characters are at fault, so that a page can point at them."""

    def __init__(self, cause: str, start: int, end: int) -> None:
        super().__init__(f"At character {start + 1} of the formula: {cause}")
        self.cause, self.start, self.end = cause, start, end


@dataclass(frozen=True)
class _Token:
    kind: str
    """One of "number", "name" and "function", or the operator or bracket itself."""
    text: str
    start: int
    end: int

    def error(self, cause: str) -> FormulaError:
        return FormulaError(cause, self.start, self.end)


def parse(text: str) -> Node:
    """Raises `InputError`, and `FormulaError` where the fault has a place."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH}.")
    left = _LEFT_SIDE.match(text)
    tokens = _with_products(_tokens(text, left.end() if left else 0))
    if not tokens:
        raise InputError("Type a formula in x, such as a*x/(b + x).")
    if len(tokens) > MAX_PIECES:
        raise tokens[MAX_PIECES].error(f"a formula may have at most {MAX_PIECES} pieces.")
    _check_order(tokens)
    # Python sees only operators, brackets and stand-ins, so its keywords and literals play no part.
    source = " ".join(
        f"t{i}" if token.kind in ("number", "name", "function") else token.kind.replace("^", "**")
        for i, token in enumerate(tokens)
    )
    leaves = _leaves(tokens)
    tree = _tree(ast.parse(source, mode="eval").body, leaves, 0)
    if len(tree.names) > MAX_PARAMETERS:
        raise InputError(
            f"The formula has {len(tree.names)} parameters; the limit is {MAX_PARAMETERS}."
        )
    if len(tree.names) > 1 and all(node.kind != "x" for node in tree.walk()):
        raise InputError("The formula has no x. Call the variable x: other names are parameters.")
    return tree


def _tokens(text: str, start: int) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(text, start):
        kind, word = match.lastgroup or "", match.group().translate(_PLAIN)
        if kind == "raised":
            tokens.append(_Token("^", "", *match.span()))
            kind = "number"
        elif kind == "sign":
            kind = _SIGNS.get(word, word)
            if kind not in "+-*/^()":
                shown = f"“{word}”" if word.isprintable() else "this character"
                hint = _HINTS.get(word, "Use numbers, names, brackets and + - * / ^.")
                raise FormulaError(f"{shown} cannot be used. {hint}", *match.span())
        elif kind == "name":
            function = _ALIASES.get(word, word)
            if function in FUNCTIONS and (word not in ("Phi", "Φ") or _opens(text, match.end())):
                kind, word = "function", function
        tokens.append(_Token(kind, word, *match.span()))
    for power, after in zip(tokens, tokens[2:], strict=False):
        if power.kind == after.kind == "^" and not power.text:
            raise after.error("this power could be read two ways. Write (x^2)^3 or x^(2^3).")
    return tokens


def _opens(text: str, at: int) -> bool:
    return text[at:].lstrip()[:1] in ("(", "[", "{")


def _with_products(tokens: list[_Token]) -> list[_Token]:
    """Write out the multiplications in 2x and a(1 + x), unless they could be read two ways."""
    result: list[_Token] = []
    last_operator = [""]
    for token in tokens:
        before = result[-1] if result else _Token("(", "", 0, 0)
        if before.kind in ("number", "name", ")") and token.kind not in "+-*/^)":
            _check_product(before, token, last_operator[-1])
            result.append(_Token("*", "*", token.start, token.end))
            last_operator[-1] = "*"
        if token.kind == "(":
            if len(last_operator) > MAX_DEPTH:
                raise token.error(f"brackets may be nested at most {MAX_DEPTH} deep.")
            last_operator.append("")
        elif token.kind == ")":
            if len(last_operator) == 1:
                raise token.error("this bracket closes nothing.")
            last_operator.pop()
        elif token.kind in "+-" and before.kind in "*/^":
            pass
        elif token.kind in "+-*/" or (token.kind == "^" and last_operator[-1] != "/"):
            # A superscript, which has no text, leaves no doubt where the power ends.
            last_operator[-1] = token.kind if token.text else ""
        result.append(token)
    return result


def _check_product(before: _Token, token: _Token, operator: str) -> None:
    named = before.kind == "name" and token.kind == "("
    if named and not re.fullmatch(r".(_?[0-9]*|_.+)", before.text) and not _is_greek(before.text):
        close = difflib.get_close_matches(before.text.lower(), [*FUNCTIONS, "log"], 1)
        hint = f"Did you mean {close[0]}?" if close else f"Known: {', '.join(FUNCTIONS)}."
        raise before.error(f"there is no function {before.text}. {hint} To multiply, write *.")
    if token.kind == "number":
        raise token.error("an operator is missing before this number, such as * or ^.")
    if operator == "/":
        raise token.error("this could be above or below the line. Write 1/(2*x) or (1/2)*x.")
    if operator == "^":
        raise token.error("this could be in the power or after it. Write e^(2*x) or (e^2)*x.")


def _is_greek(name: str) -> bool:
    return name.rstrip("0123456789") in (*GREEK, "pi")


def _check_order(tokens: list[_Token]) -> None:
    """Everything that Python's parser would refuse, in a student's words."""
    opened: list[_Token] = []
    wants_value = True
    for token, after in zip(tokens, [*tokens[1:], None], strict=True):
        if token.kind == "function" and (after is None or after.kind != "("):
            raise token.error(f"{token.text} needs brackets, as in {token.text}(x).")
        if wants_value and token.kind in "*/^)":
            raise token.error(f"a number or a name is missing before “{token.kind}”.")
        if token.kind == "(":
            opened.append(token)
        elif token.kind == ")":
            opened.pop()
        wants_value = token.kind not in ("number", "name", ")")
    if wants_value:
        raise tokens[-1].error(f"a number or a name is missing after “{tokens[-1].text}”.")
    if opened:
        raise opened[-1].error("this bracket is never closed.")


def _leaves(tokens: list[_Token]) -> dict[str, Node]:
    leaves = {}
    spellings: dict[str, str] = {}
    euler = None
    for i, token in enumerate(tokens):
        word = token.text
        if token.kind == "function":
            leaves[f"t{i}"] = Node(word)
        elif token.kind == "number":
            if math.isinf(float(word)):
                raise token.error("this number is too large.")
            leaves[f"t{i}"] = Node("number", text=word, value=float(word))
        elif token.kind != "name":
            continue
        elif word == "x":
            leaves[f"t{i}"] = Node("x")
        elif word in ("pi", "π"):
            leaves[f"t{i}"] = Node("number", text="pi", value=math.pi)
        elif word == "e" and i + 1 < len(tokens) and tokens[i + 1].kind == "^":
            leaves[f"t{i}"] = Node("number", text="e", value=math.e)
            euler = token
        else:
            _check_name(token)
            # Names that are typeset alike, as tau_1 and τ1 are, are one parameter.
            leaves[f"t{i}"] = Node("name", text=spellings.setdefault(name_latex(word), word))
    if euler and "e" in spellings:
        raise euler.error("e is 2.718… here but a parameter elsewhere. Write exp(…) here.")
    return leaves


def _check_name(token: _Token) -> None:
    word = token.text
    if len(word) > MAX_NAME:
        raise token.error(f"a name may have at most {MAX_NAME} characters.")
    if re.fullmatch(r".[0-9]*x", word):
        raise token.error(
            f"{word} would be one name. Write {word[:-1]}*x to multiply, or {word[:-1]}_x."
        )
    if word == "y":
        raise token.error("y is what the formula predicts, so it cannot appear in it.")
    if word == "X":
        raise token.error("write the variable as a small x.")


def _tree(node: ast.expr, leaves: dict[str, Node], depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise InputError(f"The formula chains more than {MAX_DEPTH} operations. Shorten it.")
    match node:
        case ast.Name(id=name):
            return leaves[name]
        case ast.UnaryOp(op=ast.UAdd(), operand=inner):
            return _tree(inner, leaves, depth + 1)
        case ast.UnaryOp(op=ast.USub(), operand=inner):
            return Node("neg", (_tree(inner, leaves, depth + 1),))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            children = (_tree(left, leaves, depth + 1), _tree(right, leaves, depth + 1))
            return Node(_OPERATORS[type(op)], children)
        case ast.Call(func=ast.Name(id=name), args=[inner], keywords=[]):
            return Node(leaves[name].kind, (_tree(inner, leaves, depth + 1),))
    raise InputError("The formula may hold only numbers, names, functions and + - * / ^.")
