"""The table of tests, and the notes that qualify it."""

from likelihood.dashboard import show, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.null_test.calibration import rejection_rate
from likelihood.dashboard.null_test.methods import Method, equations
from likelihood.dashboard.null_test.strip import editable_rows
from likelihood.dashboard.null_test.verdict import Ruling, rule_name
from likelihood.dashboard.tables import DF_MEANING, Cell
from likelihood.inference.intervals import Interval
from likelihood.inference.remarks import remarks
from likelihood.inference.simulation.bootstrap import Bootstrap

_TERMS = {
    "LR": "Twice the log-likelihood that is lost by imposing the null.",
    "df": DF_MEANING,
    "χ² p": "The chance of an LR this large if the null holds, by the large-sample approximation.",
    "Exact p": "The same chance with no approximation, where it is known.",
    "Boundary p": "The large-sample chance for a null at the edge of a parameter's range.",
    "Likelihood interval": "The values at which the curve is above the cut-off.",
    "Exact interval": "The values that the exact test does not reject.",
    "Exact t interval": "Student's interval: the values that the exact test does not reject.",
    "Plug-in": "The other parameters stay at their overall estimates. Its curve is too narrow.",
    "Profile": "The other parameters take their best values at each point. The one to use.",
}


def table(analysis: Analysis, methods: list[Method]) -> None:
    law = methods[-1].test.law
    exact_name = "Exact t interval" if law and law.name.startswith("t ") else "Exact interval"
    columns: dict[str, list[Cell]] = {
        "Method": [m.label[0].upper() + m.label[1:] for m in methods],
        "LR": [m.test.statistic for m in methods],
        "df": [m.test.effective_df for m in methods],
        "χ² p": [_p(m.test.effective_chi2_p_value) if m.test.law else "not valid" for m in methods],
        "Exact p": [_p(m.test.p_value) if m.test.exact else None for m in methods],
        "Boundary p": [_p(m.test.p_value) if _on_boundary(m) else None for m in methods],
        "Likelihood interval": [_pieces(m.interval) for m in methods],
        exact_name: [_exact_pieces(m) for m in methods],
    }
    kept = {name: cells for name, cells in columns.items() if any(c is not None for c in cells)}
    show.table(
        f"Tests of {equations(analysis.model, analysis.null)}",
        list(kept),
        list(zip(*kept.values(), strict=True)),
        terms=_TERMS,
        styles=[m.style for m in methods],
        highlight=len(methods) - 1,
        verdict=True,
    )


def _p(value: float | None) -> Cell:
    return text.p_value(value) if value is not None and value < 1e-300 else value


def _pieces(found: Interval | None) -> str | None:
    return None if found is None else text.pieces(found.pieces)


def _exact_pieces(method: Method) -> str | None:
    exact = _pieces(method.exact_interval)
    return "the same" if exact and exact == _pieces(method.interval) else exact


def _on_boundary(method: Method) -> bool:
    return not method.test.exact and bool(method.test.law and not method.test.law.pivotal)


def notes(analysis: Analysis, method: Method, found: Ruling, bootstrap: Bootstrap | None) -> None:
    said = [_error_rate(analysis, method, bootstrap)]
    if found.rejected is False:
        said.append(
            "Not rejected does not mean true: many other values would not be rejected either."
        )
    show.sentence(" ".join(filter(None, said)), verdict=show.verdict_hidden())
    if editable_rows(analysis):
        show.sentence(
            "To see what one observation does, drag it along its strip. Drag it off the strip to "
            "remove it, or press the strip to add one.",
            quiet=True,
        )


def oddities(analysis: Analysis, method: Method) -> None:
    """Explain a boundary, an open end, a kink or several peaks, right under their picture."""

    def explain() -> str:
        found = [method.interval or analysis.interval(name) for name in analysis.null]
        return " ".join(dict.fromkeys(r for one in found for r in remarks(method.fit, one)))

    parts = list(analysis.null), dict(method.fit.fixed), analysis.cutoff
    if said := analysis.remember(explain, "remarks", *parts):
        show.sentence(said)


def _error_rate(analysis: Analysis, method: Method, bootstrap: Bootstrap | None) -> str:
    """How often the rule really rejects a true null."""
    rule, nominal = rule_name(analysis), text.percent(analysis.alpha)
    start = f"At n = {analysis.model.size:,}, {rule}"
    if method.id == "plug_in":
        return f"With values plugged in, {rule} rejects a true null more often than {nominal}."
    if method.test.exact and method.test.law:
        rate = text.percent(float(method.test.law.tail(2 * analysis.drop)))
        promise = "as χ² promises" if rate == nominal else f"where χ² promises {nominal}"
        proviso = ", but only if what is assumed is right" if method.id == "assumed" else ""
        return f"{start} rejects a true null {rate} of the time, {promise}{proviso}."
    if bootstrap:
        rate = rejection_rate(analysis, bootstrap)
        return f"{start} rejected {rate} of the samples simulated from the null, against {nominal}."
    return (
        f"{start} is a large-sample approximation: no formula says how near its true error rate "
        f"is to {nominal}."
    )
