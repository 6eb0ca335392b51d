"""One colour and one dash for each meaning, on every page. The colours are Okabe and Ito's."""

from likelihood.dashboard.chart import Style

BLUE = "#0072b2"
VERMILION = "#d55e00"
GREEN = "#009e73"
ORANGE = "#e69f00"
SKY = "#56b4e9"
PURPLE = "#cc79a7"
INK = "#22252b"
GREY = "#767b85"

DARK = {BLUE: "#3d9be0", VERMILION: "#f5803a", INK: "#f0f2f5", GREY: "#9aa0ab"}
"""What the browser puts in each colour's place in the dark theme, tints included."""

PROFILE = Style(VERMILION, width=3)
ASSUMED = Style(BLUE, "dash", symbol="square")
PLUG_IN = Style(GREEN, "dashdot", symbol="diamond")
WALD = Style(PURPLE, "longdash", symbol="triangle-up")
SCORE = Style(ORANGE, "longdashdot", symbol="cross")
EXACT = Style(SKY, "dot", width=3, symbol="x")
BOOTSTRAP = Style(SKY, "dash", symbol="circle-open")

NULL = Style(INK, "dash", width=2, symbol="diamond", size=12)
THRESHOLD = Style(GREY, "dot", width=2)
MLE = Style(VERMILION, symbol="cross", size=12)
FITTED = PROFILE
POINT = Style(BLUE, size=14)
"""The parameter value that the user holds, and whatever follows from it."""
TRUTH = Style(INK, width=2)
REFERENCE = Style(INK, width=2)
"""A theoretical curve, such as the χ² density."""
GUIDE = Style(GREY, width=1)
DATA = Style(INK, width=1.5, size=9, opacity=0.8)
HISTOGRAM = Style(GREY, width=1, fill=0.35)
REJECTED = Style(VERMILION, symbol="x", fill=0.35)

LIKELIHOOD = PROFILE
PRIOR = Style(BLUE, "dash")
POSTERIOR = Style(GREEN, "dashdot")
LAPLACE = WALD

SERIES = (
    Style(VERMILION),
    Style(BLUE, "dash", symbol="square"),
    Style(GREEN, "dashdot", symbol="diamond"),
    Style(PURPLE, "longdash", symbol="triangle-up"),
    Style(ORANGE, "dot", symbol="cross"),
    Style(SKY, "longdashdot", symbol="x"),
    Style(GREY, symbol="circle-open"),
)


def series(index: int) -> Style:
    """For things with no meaning of their own, such as candidate models."""
    return SERIES[index % len(SERIES)]


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"


def crowded(look: Style, count: int) -> Style:
    """Smaller and fainter dots, the more of them there are."""
    if count <= 40:
        return look
    return look.but(size=6, opacity=0.6) if count <= 300 else look.but(size=4, opacity=0.35)
