"""The folded sections: the working in the user's own numbers, and why the curves differ."""

import streamlit as st

from likelihood.dashboard import controls, show, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.chart import Board
from likelihood.dashboard.null_test import reference, traces
from likelihood.dashboard.null_test.methods import Method
from likelihood.dashboard.tables import Sentence
from likelihood.inference.fit import Fit


def render(analysis: Analysis, methods: list[Method]) -> None:
    controls.fold("The working", "working", lambda: _working(analysis, methods))
    if len(analysis.tested) <= 2:
        controls.fold("The χ² distribution", "chi2", lambda: _chi2(analysis, methods[-1]))
    if len(analysis.tested) == 1 and analysis.nuisance and not traces.wanted(analysis):
        controls.fold("Why the curves differ", "why", lambda: _why(analysis))


def _number(value: float) -> str:
    return text.latex(text.number(value, 6))


def _at(fit: Fit, analysis: Analysis) -> str:
    """ℓ at a fit's values, as in ℓ(μ = 1, σ = 2.22755) = −11.0992."""
    values = [
        f"{p.latex} = "
        + text.latex(
            text.given(fit.estimate[p.name])
            if p.name in fit.fixed and p.name in analysis.null
            else text.number(fit.estimate[p.name], 6, scale=_spread(analysis, p.name))
        )
        for p in analysis.fit.free
    ]
    inside = ",\\ ".join(values) if len(values) <= 4 else r"\dots"
    return rf"\ell({inside}) = {text.latex(text.decimals(fit.log_likelihood, 4))}"


def _spread(analysis: Analysis, name: str) -> float | None:
    if analysis.fit.k > 4:
        return None
    low, high = analysis.span(name)
    return high - low


def lines(analysis: Analysis, method: Method) -> list[str]:
    """From the two maxima to the p-value, in LaTeX."""
    test = method.test
    top, null = (text.latex(text.decimals(f.log_likelihood, 4)) for f in (test.fit, test.null_fit))
    statistic = text.latex(test.statistic)
    made = [
        rf"\hat\ell = {_at(test.fit, analysis)}",
        rf"\hat\ell_0 = {_at(test.null_fit, analysis)}",
        rf"\mathrm{{LR}} = 2(\hat\ell - \hat\ell_0) = 2\bigl({top} - ({null})\bigr) = {statistic}",
    ]
    plain = text.latex(text.p_value(test.effective_chi2_p_value))
    if test.law:
        made.append(rf"P(\chi^2_{{{test.effective_df}}} \ge {statistic}) = {plain}")
    if test.law and (test.exact or not test.law.pivotal):
        better, law = (
            text.latex(text.p_value(test.p_value)),
            text.latex_text(test.law.name),
        )
        made.append(rf"P(\mathrm{{LR}} \ge {statistic}) = {better} \quad ({law})")
    if method.interval:
        floor = text.latex(text.decimals(test.fit.log_likelihood - analysis.drop, 4))
        made.append(
            rf"\ell \ge {top} - {text.latex(text.decimals(analysis.drop, 4))} = {floor}"
            rf"\quad\text{{for }} {analysis.tested[0].latex} \text{{ from }} "
            + text.latex(text.pieces(method.interval.pieces)).replace("-", "{-}")
        )
    return [line.replace("= <", "<") for line in made]


def _typeset(lead_in: str, formulas: list[str]) -> None:
    """A report cannot typeset formulas, so their lead-in bypasses `show` to stay out too."""
    st.html(Sentence(lead_in, quiet=True).html())
    st.latex(r"\begin{aligned}" + r"\\[3pt]".join(f"& {f}" for f in formulas) + r"\end{aligned}")


def _working(analysis: Analysis, methods: list[Method]) -> None:
    model = analysis.model
    estimates = () if analysis.fixed else model.working(analysis.data, _number)
    _typeset(
        f"The log-likelihood of n = {model.size:,}, with every constant kept:",
        [rf"\ell = {model.latex}", *estimates],
    )
    if show.verdict_hidden():
        return
    for method in methods:
        _typeset(f"The test{method.condition}:", lines(analysis, method))


def _chi2(analysis: Analysis, method: Method) -> None:
    show.board(Board([reference.panel(analysis, method)]), "chi2")
    show.sentence(
        "In large samples, the statistic of a true null follows this curve. The shaded tail is "
        f"where the rule rejects. This test's own reference is {method.test.reference}."
        if method.id != "plug_in"
        else "The plug-in statistic is judged by this curve, but it runs larger.",
        quiet=True,
    )


def _why(analysis: Analysis) -> None:
    other, tested = (p.symbol for p in traces.roles(analysis))
    show.sentence(
        f"Each value of {tested} has its own best {other}. The profile takes the top of each slice "
        f"below. The plug-in curve keeps the one {other} that suits the estimate, which flatters "
        f"the estimate and makes every other {tested} look worse than it is. The assumed curve "
        f"takes {other} as known, and is wrong whenever that value is."
    )
    show.board(Board([traces.panel(analysis)]), "why")
