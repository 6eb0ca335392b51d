"""Three ways to deal with the other parameters: assume them, plug them in, or profile them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Style
from likelihood.dashboard.figures import style
from likelihood.dashboard.null_test.settings import MethodId
from likelihood.inference.fit import Fit
from likelihood.inference.intervals import Interval, exact_interval, interval
from likelihood.inference.profile import held
from likelihood.inference.references import chi2_law
from likelihood.inference.testing import Test, lr_test
from likelihood.model import Model, Parameter
from likelihood.phrases import listed

NAMES: Mapping[MethodId, str] = {"assumed": "Assumed", "plug_in": "Plug-in", "profile": "Profile"}
"""From the least trustworthy to the most."""


@dataclass(frozen=True, eq=False)
class Method:
    id: MethodId
    label: str
    """Names its curve and its row."""
    condition: str
    """Qualifies a verdict, with a leading space: " if σ = 1 is assumed"."""
    style: Style
    fit: Fit
    """The fit whose profile is this method's curve."""
    test: Test
    interval: Interval | None
    """None for a null of several parameters."""
    exact_interval: Interval | None


def equations(model: Model, values: Mapping[str, float]) -> str:
    """Values that the user gave, to the digits given: "μ = 0 and σ = 1"."""
    return listed(text.equations(model, values))


def switched_on(analysis: Analysis) -> list[MethodId]:
    """The curves to draw. With nothing else to deal with, all three are the same one."""
    if not analysis.nuisance or len(analysis.tested) > 1:
        return ["profile"]
    chosen = analysis.state.test.curves
    if chosen is not None:
        return [name for name in NAMES if name in chosen]
    if analysis.tested[0] != analysis.fit.free[0] or analysis.dataset.kind != "sample":
        return ["profile"]
    conventional = all(p.null is not None for p in analysis.nuisance)
    return list(NAMES) if conventional else ["plug_in", "profile"]


def method(analysis: Analysis, name: MethodId) -> Method:
    others = analysis.nuisance
    holding = {
        "assumed": analysis.assumed if name == "assumed" else {},
        "plug_in": {p.name: analysis.fit.estimate[p.name] for p in others},
        "profile": {},
    }[name]
    fit, test = analysis.fit, analysis.test
    if name == "assumed":
        analysis.check(holding, "assumed")
    if holding:
        fit = analysis.remember(lambda: held(analysis.fit, holding), "held", holding)
        test = analysis.remember(
            lambda: lr_test(fit, analysis.null), "test", holding, analysis.null
        )
    if name == "plug_in":
        test = _by_chi2(test)
    found = exact = None
    if len(analysis.tested) == 1:
        tested, drop, level = analysis.tested[0].name, analysis.drop, 1 - analysis.alpha
        if holding:
            found = analysis.remember(
                lambda: interval(fit, tested, drop=drop), "held interval", tested, holding, drop
            )
        else:
            found = analysis.interval(tested)
        if name != "plug_in" and level < 1:
            exact = analysis.remember(
                lambda: exact_interval(fit, tested, level), "exact interval", tested, holding, level
            )
    label, condition = _words(name, analysis.model, others, holding)
    look = {"assumed": style.ASSUMED, "plug_in": style.PLUG_IN, "profile": style.PROFILE}[name]
    return Method(name, label, condition, look, fit, test, found, exact)


def _by_chi2(test: Test) -> Test:
    """A plugged-in value is not a known one, so no law for known values is the plug-in's."""
    law = chi2_law(test.effective_df)
    p_value = test.effective_chi2_p_value
    return replace(test, p_value=p_value, reference=law.name, exact=False, law=law)


def _words(
    name: MethodId, model: Model, others: Sequence[Parameter], holding: Mapping[str, float]
) -> tuple[str, str]:
    if not others:
        return "likelihood", ""
    few = len(others) <= 2
    symbols = listed([p.symbol for p in others]) if few else "the other parameters"
    if name == "profile":
        return "profile", f" once {symbols} may vary"
    if name == "plug_in":
        return "plug-in", f" with {symbols} plugged in"
    values = equations(model, holding)
    label = f"assumed {values}" if len(others) == 1 else "assumed"
    return label, f" if {values} {'is' if len(others) == 1 else 'are'} assumed"
