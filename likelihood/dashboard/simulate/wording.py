"""What the methods are called, how they are drawn, and how their rates are put into words."""

from collections.abc import Mapping

from likelihood.dashboard import text
from likelihood.dashboard.chart import Style
from likelihood.dashboard.figures import style
from likelihood.dashboard.null_test import methods as curves
from likelihood.inference.simulation.empirical import Rate
from likelihood.inference.simulation.methods import METHODS, Method, Scenario
from likelihood.phrases import LOWERED, listed

NAMES: dict[Method, str] = {
    **{method: curves.NAMES[method] for method in curves.NAMES},
    "wald": "Wald",
    "score": "Score",
    "exact": "Exact",
}
STYLES: dict[Method, Style] = {
    "assumed": style.ASSUMED,
    "plug_in": style.PLUG_IN,
    "profile": style.PROFILE,
    "wald": style.WALD,
    "score": style.SCORE,
    "exact": style.EXACT,
}
TERMS = {
    "Assumed": "The likelihood ratio with the other parameters taken as known.",
    "Plug-in": "The likelihood ratio with the other parameters held at their estimates.",
    "Profile": "The likelihood ratio with the other parameters refitted, judged by χ².",
    "Wald": "The squared distance from the estimate to the null, in standard errors.",
    "Score": "The squared slope of the log-likelihood at the null, over the information.",
    "Exact": "The profile statistic, judged by its exact distribution.",
    "Monte Carlo range": "Where endless simulation would put the rate, with 95% confidence.",
    "No answer": "Samples for which the method gives no result. They count against it.",
}


def lower(method: Method) -> str:
    """The name inside a sentence."""
    return NAMES[method] if method == "wald" else NAMES[method].lower()


def share(value: float) -> str:
    """A simulated share, to a tenth of a percent unless it is tiny."""
    return text.percent(value, 3 if value >= 0.0995 else 2)


def margin(rate: Rate) -> str:
    return " to ".join(share(end) for end in rate.bounds)


def standing(errors: Rate, alpha: float) -> int:
    """1 or −1 for an error rate that is clearly, and more than slightly, above or below `alpha`."""
    low, high = errors.bounds
    return int(low > 1.05 * alpha) - int(high < 0.95 * alpha)


def sorted_out(
    errors: Mapping[Method, Rate], shown: Mapping[Method, Rate], alpha: float, heads: list[str]
) -> str:
    """The methods under three heads: too many errors, too few, and as promised."""
    said = []
    for side, head in zip((1, -1, 0), heads, strict=True):
        members = [m for m, rate in errors.items() if standing(rate, alpha) == side]
        if members:
            said.append(f"{head}: {listed([_quoted(m, shown[m]) for m in members])}.")
    return " ".join(said)


def _quoted(method: Method, rate: Rate) -> str:
    silent = rate.failures / rate.total
    aside = f", with no answer in {share(silent)}" if silent >= 0.005 else ""
    return f"{lower(method)} ({share(rate.value)}{aside})"


def left_out(reasons: Mapping[Method, str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for method in METHODS:
        if method in reasons:
            by_reason.setdefault(reasons[method], []).append(lower(method))
    return " ".join(
        f"No {' or '.join(names)} method: {_inside(why)}" for why, names in by_reason.items()
    )


def no_answers(rates: Mapping[Method, Rate]) -> str:
    failing = [f"{lower(m)} in {rate.failures:,}" for m, rate in rates.items() if rate.failures]
    if not failing:
        return ""
    return f"Some samples give no answer, which counts against the method: {listed(failing)}."


def statistic_name(method: Method) -> str:
    return {"wald": "Wald statistic", "score": "score statistic"}.get(method, "LR")


def null_words(scenario: Scenario) -> str:
    return curves.equations(scenario.model, scenario.null)


def hat(symbol: str) -> str:
    """An estimate's symbol."""
    if len(symbol.rstrip(LOWERED)) != 1:
        return f"estimated {symbol}"
    return f"{symbol[0]}\N{COMBINING CIRCUMFLEX ACCENT}{symbol[1:]}"


def _inside(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:] if sentence[1:2].islower() else sentence
