"""Typed formulas: what they mean, how they are set, and what is refused."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likelihood.errors import InputError
from likelihood.models.curves import expression, formula
from likelihood.models.curves.formula import FormulaError, parse
from likelihood.models.curves.typeset import latex, symbol

X = 0.7
VALUES = {"a": 1.3, "b": 0.6, "c": 2.1, "e": 5.0, "lambda": 0.4, "λ": 0.4, "τ": 3.0, "b1": 1.7}
SEEDED = settings(derandomize=True, max_examples=250, deadline=None, database=None)


def value(text, values=VALUES):
    with np.errstate(all="ignore"):
        arrays = {name: np.float64(number) for name, number in values.items()}
        return float(expression.evaluate(parse(text), arrays, np.float64(X))[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a*x/(b + x)", 1.3 * 0.7 / 1.3),
        ("y = a x^2", 1.3 * 0.49),
        ("f(x) = 2x + 3(x - 1)", 1.4 - 0.9),
        ("y ~ a(1 + x)(1 - x)", 1.3 * 0.51),
        ("-x^2", -0.49),
        ("2^3^2", 512),
        ("2**-x", 2**-0.7),
        ("x/2/2", 0.175),
        ("a*exp(-lambda*x)", 1.3 * math.exp(-0.28)),
        ("λ + lambda*x", 0.68),
        ("e^(−x/τ)", math.exp(-0.7 / 3)),
        ("a + e*x", 1.3 + 3.5),
        ("b₁ x²", 1.7 * 0.49),
        ("x⁻¹ × π ÷ 2", math.pi / 1.4),
        ("2pi x", 1.4 * math.pi),
        ("1e-3x + .5", 0.5007),
        ("ln(x) - log(x) + log10(100)", 2),
        ("arctan(x) + atan[x]", 2 * math.atan(0.7)),
        ("√(x)", math.sqrt(0.7)),
        ("logistic(x) + Phi(0)", 1 / (1 + math.exp(-0.7)) + 0.5),
        ("007*x", 4.9),
    ],
)
def test_reads_what_people_type(text, expected):
    assert value(text) == pytest.approx(expected)


def test_python_keywords_are_only_names():
    assert parse("if*x + None + import + lambda").names == ("if", "None", "import", "lambda")


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("a*exq(x)", "exq", "Did you mean exp"),
        ("a*(x + 1", "(", "never closed"),
        ("a*x)", ")", "closes nothing"),
        ("a*x +", "+", "missing after"),
        ("a + * x", "*", "missing before"),
        ("sin x", "sin", "needs brackets"),
        ("a + bx", "bx", "b*x"),
        ("1/2x", "x", "above or below"),
        ("e^2x", "x", "in the power"),
        ("x 2", "2", "operator is missing"),
        ("2,5*x", ",", "decimals with a point"),
        ("np.exp(x)", ".", "plain names"),
        ("|x|", "|", "abs(x)"),
        ("a*y + x", "y", "predicts"),
        ("e^x + 2*e", "e", "exp("),
        ("1e999*x", "1e999", "too large"),
        ("__import__('os')", "_", "cannot be used"),
        ("open(x)", "open", "no function open"),
        ("lambda: x", ":", "cannot be used"),
    ],
)
def test_errors_point_at_the_place(text, place, hint):
    with pytest.raises(FormulaError) as caught:
        parse(text)
    error = caught.value
    assert (error.start, text[error.start : error.end]) == (text.index(place), place)
    assert f"character {error.start + 1}" in str(error)
    assert hint in str(error)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("", "Type a formula"),
        ("a*exp(-t/tau)", "no x"),
        ("x" + " " * formula.MAX_LENGTH, "characters"),
        ("(" * 100 + "x" + ")" * 100, "nested"),
        ("-" * 200 + "x", "chains"),
        ("x" + "^x" * 140, "chains"),
        ("+".join("x" * 200), "pieces"),
        ("+".join(f"p{i}*x" for i in range(17)), "17 parameters"),
    ],
)
def test_limits(text, hint):
    with pytest.raises(InputError, match=hint):
        parse(text)


def test_towers_of_powers_overflow_instead_of_running():
    assert value("9^9^9^9^9*x") == math.inf


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a*x/(b + x)", r"\frac{a\,x}{b + x}"),
        ("A_0*exp(-x/tau)", r"A_{0}\,\operatorname{exp}\left(-\frac{x}{\tau}\right)"),
        ("a - (b - x)", r"a - \left(b - x\right)"),
        ("(a*x)^2*2", r"\left(a\,x\right)^{2} \cdot 2"),
        ("(-x)^2 + -a", r"\left(-x\right)^{2} + \left(-a\right)"),
        ("Vmax*1e-3*λ1*x", r"\mathrm{Vmax} \cdot 1 \times 10^{-3}\,\lambda_{1}\,x"),
    ],
)
def test_typesetting(text, expected):
    assert latex(parse(text)) == expected


def test_symbols():
    assert [symbol(name) for name in ("b10", "tau", "omega_0", "K_m")] == ["b₁₀", "τ", "ω₀", "K_m"]


@pytest.mark.parametrize("name", expression.FUNCTIONS)
def test_derivatives_match_differences(name):
    text = f"({name}(a*x/2) + 2)^b/(c + x) - c^a"
    slopes = expression.evaluate(parse(text), VALUES, X, "abc")[1]
    for key in "abc":
        up, down = (value(text, VALUES | {key: VALUES[key] + step}) for step in (1e-6, -1e-6))
        assert slopes[key] == pytest.approx((up - down) / 2e-6, rel=1e-6)


def _combined(parts):
    """A text with the fewest brackets that it needs, its tightness, and its value."""

    def within(part, tightness):
        return part[0] if part[1] >= tightness else f"({part[0]})"

    def binary(sign, left, right):
        tight = {"+": 0, "-": 0, "*": 1, "/": 1, "^": 3}[sign]
        work = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
        lean = (1, 0) if sign == "^" else (0, 1)
        text = f"{within(left, tight + lean[0])} {sign} {within(right, tight + lean[1])}"
        return text, tight, work[sign](left[2], right[2])

    return st.one_of(
        st.builds(binary, st.sampled_from("+-*/^"), parts, parts),
        st.builds(lambda part: (f"-{within(part, 2)}", 2, -part[2]), parts),
        st.builds(lambda part: (f"arctan({part[0]})", 4, np.arctan(part[2])), parts),
    )


_LEAVES = [("x", X), ("a", 1.3), ("b", 0.6), ("lambda", 0.4), ("2", 2.0), ("1.5e-1", 0.15)]
TREES = st.recursive(
    st.sampled_from([(text, 4, np.float64(number)) for text, number in _LEAVES]),
    _combined,
    max_leaves=10,
)


@SEEDED
@given(st.data())
def test_any_formula_has_the_value_of_its_parts(data):
    with np.errstate(all="ignore"):
        text, _, expected = data.draw(TREES)
    if np.isfinite(expected):
        assert value(f"{text} + 0*x") == pytest.approx(expected, rel=1e-9)


_PIECES = [*"xabe2.+-*/^()[]=, _²λ√'\\$\n{}<", "exp", "**", "1e", "lambda", "sin(", "y="]


@SEEDED
@given(st.one_of(st.text(max_size=20), st.lists(st.sampled_from(_PIECES)).map("".join)))
def test_any_text_is_read_or_refused_in_words(text):
    try:
        tree = parse(text)
    except FormulaError as error:
        assert 0 <= error.start < error.end <= len(text)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        shown = latex(tree)
        assert shown.count("{") == shown.count("}")
        assert not {"$", "<", "\n"} & set(shown)


@pytest.mark.parametrize("text", ["x²^3", "x²**3", "a*x² ³"])
def test_a_power_of_a_superscript_is_refused(text):
    with pytest.raises(FormulaError, match="two ways"):
        parse(text)


def test_names_that_look_alike_are_one_parameter():
    assert parse("b0 + b_0*x + b₀*x^2 + tau_1/(τ1 + x)").names == ("b0", "tau_1")
