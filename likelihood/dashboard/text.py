"""Numbers as people read them, and the one place where users' text is escaped."""

import csv
import html as _html
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence

from likelihood.model import Model
from likelihood.phrases import TO_BASELINE, TO_RAISED

MINUS = "−"
UNDEFINED = "—"
DIGITS = 4
MAX_DIGITS = 15

_POWER = re.compile(" × 10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, :icons: and arrows after it has undone Markdown's own escapes.
_ACTIVE = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)
_NUMERAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?%?", re.IGNORECASE)
_TEX = {"\\": r"\textbackslash ", "^": r"\textasciicircum ", "~": r"\textasciitilde "}


def number(value: float | None, digits: int = DIGITS, *, scale: float | None = None) -> str:
    """`digits` significant digits, without trailing zeros.

    `scale` is a spread that the reader must be able to see, such as a standard error. It adds
    digits where the value is large beside it, and rounding noise far below it reads as 0.

    >>> number(-0.917994), number(1.524e-23), number(1e9 + 1.25, scale=2)
    ('−0.918', '1.524 × 10⁻²³', '1000000001.25')
    """
    if value is None or math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else MINUS + "∞"
    if value == 0:
        return "0"
    if scale and math.isfinite(scale):
        if abs(value) < 1e-9 * abs(scale):
            return "0"
        digits = max(digits, min(_magnitude(value) - _magnitude(scale) + digits - 1, MAX_DIGITS))
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(power)
    if not -4 <= exponent < max(6, digits):
        return _scientific(mantissa, exponent)
    return _trim(f"{value:.{max(digits - 1 - exponent, 0)}f}")


def given(value: float) -> str:
    """A value that the user gave, to the digits given."""
    return number(value, 12)


def equations(model: Model, values: Mapping[str, float | str]) -> list[str]:
    """Such as "μ = 0", in the model's order, for values as given or already formatted."""
    shown = {name: v if isinstance(v, str) else given(v) for name, v in values.items()}
    return [f"{p.symbol} = {shown[p.name]}" for p in model.parameters if p.name in shown]


def decimals(value: float | None, places: int = 2) -> str:
    """A fixed number of decimals, for log-likelihoods and criteria, where differences count."""
    if value is None or not abs(value) < 1e12:
        return number(value)
    return f"{value:z.{places}f}".replace("-", MINUS)


def ends(low: float, high: float) -> tuple[str, str]:
    """Two numbers with as many digits as it takes to tell them apart."""
    scale = high - low
    if math.isfinite(scale) and 0 < abs(scale) < 0.1 * max(abs(low), abs(high)):
        return number(low, scale=10 * scale), number(high, scale=10 * scale)
    return number(low), number(high)


def interval(low: float, high: float) -> str:
    """
    >>> interval(-1.395086, 3.395086)
    '−1.395 to 3.395'
    """
    return " to ".join(ends(low, high))


def pieces(parts: Iterable[tuple[float, float]]) -> str:
    """An interval that may be in several pieces."""
    return " and ".join(interval(low, high) for low, high in parts) or UNDEFINED


def p_value(value: float | None, digits: int = DIGITS) -> str:
    """A p-value that has underflowed is never shown as 0."""
    if value is not None and value < 1e-300:
        return "< 10⁻³⁰⁰"
    return number(value, digits)


def percent(share: float | None, digits: int = 3) -> str:
    """A share that is not 1 never reads as 100%.

    >>> percent(0.09794), percent(0.95), percent(0.9999)
    ('9.79%', '95%', '99.99%')
    """
    if share is None or math.isnan(share):
        return UNDEFINED
    while share < 1 and digits < 8 and number(100 * share, digits) == "100":
        digits += 1
    return number(100 * share, digits) + "%"


def from_log(log_value: float, digits: int = DIGITS) -> str:
    """exp(log_value), however large or small.

    >>> from_log(630.2038 * math.log(10))
    '1.599 × 10⁶³⁰'
    """
    if not math.isfinite(log_value) or abs(log_value) < 700:
        return number(math.exp(log_value), digits)
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, _, carry = f"{10**fraction:.{digits - 1}e}".partition("e")
    return _scientific(mantissa, int(exponent) + int(carry))


def count(how_many: int, noun: str) -> str:
    """
    >>> count(1, "value"), count(2000, "value")
    ('1 value', '2,000 values')
    """
    return f"{how_many:,} {noun if how_many == 1 else noun + 's'}"


def described(symbol: str, meaning: str) -> str:
    """An axis's title: "μ, the mean". A meaning that is long, or names the symbol, is left out."""
    return symbol if len(meaning) > 36 or symbol in meaning.split() else f"{symbol}, {meaning}"


def latex(shown: float | str) -> str:
    """A number, or the result of any format above, for use inside a formula."""
    plain = shown if isinstance(shown, str) else number(shown)
    plain = _POWER.sub(lambda m: rf" \times 10^{{{m[1].translate(TO_BASELINE)}}}", plain)
    for old, new in (
        ("10⁻³⁰⁰", "10^{-300}"),
        (MINUS, "-"),
        ("∞", r"\infty"),
        ("%", r"\%"),
        (" to ", r"\text{ to }"),
        (" and ", r"\text{ and }"),
        (UNDEFINED, r"\text{undefined}"),
    ):
        plain = plain.replace(old, new)
    return plain


def latex_text(plain: str) -> str:
    """Users' text inside a formula."""
    return r"\text{" + re.sub(r"[\\^~{}$&#_%]", lambda m: _TEX.get(m[0], "\\" + m[0]), plain) + "}"


def markdown(plain: str) -> str:
    """Users' text for anything that Streamlit reads as Markdown: labels, options, messages."""
    inert = _ACTIVE.sub("\N{WORD JOINER}", " ".join(plain.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", inert)


def html(plain: str) -> str:
    """Users' text for an HTML element or attribute."""
    return _html.escape(plain)


def plotly(plain: str) -> str:
    """Users' text for a Plotly title, name or hover text, which would render tags and %{fields}."""
    return _html.escape(plain, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def spreadsheet(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which formatted numbers are numbers again and no cell can run as a formula."""
    out = io.StringIO()
    csv.writer(out).writerows([_cell(cell) for cell in row] for row in rows)
    return out.getvalue()


def _cell(cell: object) -> str:
    shown = "" if cell is None else str(cell)
    numeral = _POWER.sub(lambda m: "e" + m[1].translate(TO_BASELINE), shown).replace(MINUS, "-")
    if _NUMERAL.fullmatch(numeral):
        return numeral
    runs = shown.startswith(("\t", "\r")) or shown.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return "'" + shown if runs else shown


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _trim(numeral: str) -> str:
    return (numeral.rstrip("0").rstrip(".") if "." in numeral else numeral).replace("-", MINUS)


def _scientific(mantissa: str, exponent: int) -> str:
    return f"{_trim(mantissa)} × 10{str(exponent).translate(TO_RAISED)}"
