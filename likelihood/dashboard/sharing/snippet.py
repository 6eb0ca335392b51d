"""A Python script that works a page's numbers out again, through the public names alone.

Whatever a user wrote enters the script only as a literal, never as a name or in a comment.
"""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.bayes.contest import chosen_pair, contest
from likelihood.dashboard.bayes.sides import Side, candidate_side, parent
from likelihood.dashboard.compare.candidates import under
from likelihood.dashboard.compare.field import field
from likelihood.dashboard.null_test.methods import method, switched_on
from likelihood.dashboard.simulate.setup import Setup
from likelihood.dashboard.state import State
from likelihood.data.dataset import COLUMNS, Dataset
from likelihood.errors import InputError
from likelihood.inference.bayes.priors import Prior
from likelihood.models.curves.model import Curve
from likelihood.models.curves.polynomial import Polynomial

_EXTRAS = ("trials", "exposure", "frequency", "censored")
_LEFT_OUT = {
    ("surface", "climb"): "steps of the climb",
    ("surface", "tests"): "Wald and score tests",
    ("surface", "more"): "fits to parts of the data",
    ("compare", "tests"): "tests of nested pairs",
    ("compare", "averaging"): "averages",
    ("compare", "overfitting"): "simulated fits",
}


def write(page: str, state: State) -> str:
    """Raises `InputError` where the page has no numbers either."""
    analysis = Analysis(state)
    if page == "compare" or (page == "bayes" and state.bayes.view == "set"):
        blocks = [_criteria(analysis)]
        if page == "bayes" or state.compare.criterion == "evidence":
            blocks.append(_evidences(analysis))
    elif page == "bayes":
        blocks = [_odds(analysis)]
    else:
        blocks = [_fit(analysis), *(_tests(analysis, page) if analysis.fit.free else ())]
    view = {"surface": state.surface.view, "compare": state.compare.view}.get(page, "")
    if missing := _LEFT_OUT.get((page, view)):
        blocks.append(_comment(f"This script leaves out the {missing}. A link repeats them."))
    return "\n\n".join(["import likelihood as lk", _columns(analysis.dataset), *blocks]) + "\n"


def _columns(data: Dataset) -> str:
    columns: dict[str, Sequence[float]] = {n: getattr(data, n) for n in COLUMNS if getattr(data, n)}
    if data.kind == "groups":
        columns = {
            f"{name}{side + 1}": [v for v, g in zip(column, data.group, strict=True) if g == side]
            for name, column in columns.items()
            if name != "group"
            for side in (0, 1)
        }
    return "\n".join(_assignment(name, column) for name, column in columns.items())


def _assignment(name: str, column: Sequence[float]) -> str:
    items = [_literal(value) for value in column]
    if len(items) <= 30 and len(line := f"{name} = [{', '.join(items)}]") <= 88:
        return line
    each = max(84 // (max(map(len, items)) + 2), 1)
    rows = (", ".join(items[start : start + each]) for start in range(0, len(items), each))
    return "".join([f"{name} = [\n", *(f"    {row},\n" for row in rows), "]"])


def _literal(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Prior):
        settings = ", ".join(f"{key}={_literal(item)}" for key, item in value.settings.items())
        return f"lk.prior({value.kind!r}, {settings})"
    if isinstance(value, float):
        return (
            repr(float(value)).removesuffix(".0") if math.isfinite(value) else f"float('{value}')"
        )
    return repr(value)


def _origin(analysis: Analysis) -> float:
    """Where a polynomial counts x from. The public one always counts from 0."""
    model = analysis.model
    moved = isinstance(model, Curve) and isinstance(model.mean, Polynomial) and model.mean.origin
    return moved or 0.0


def _public(analysis: Analysis, name: str) -> str:
    """What the public model calls a parameter."""
    return "b" + name[1:] if _origin(analysis) and name[0] == "c" else name


def _named(analysis: Analysis, values: Mapping[str, float]) -> str:
    return _literal({_public(analysis, name): value for name, value in values.items()})


def _call(analysis: Analysis, held: Mapping[str, float] | None = None) -> str:
    """The expression that fits this analysis's model, with `held` fixed too."""
    data, choice = analysis.dataset, analysis.state.model
    extras = [name for name in _EXTRAS if getattr(data, name)]
    if data.kind == "sample":
        parts = [repr(choice.family), "values", *(f"{name}={name}" for name in extras)]
    elif data.kind == "groups":
        parts = [repr(choice.family), "values1", "values2"]
        parts += [f"{name}=({name}1, {name}2)" for name in extras]
        parts += [f"contrast={choice.contrast!r}"] * bool(choice.contrast)
        parts += [f"design={choice.design!r}"] * (choice.design != "shared")
    else:
        parts = list(_curve_arguments(analysis))
    if fixed := {**analysis.fixed, **(held or {})}:
        parts.append(f"fixed={_named(analysis, fixed)}")
    return f"lk.fit_{data.kind}({', '.join(parts)})"


def _curve_arguments(analysis: Analysis) -> Iterator[str]:
    data, choice, origin = analysis.dataset, analysis.state.model, _origin(analysis)
    # Brackets keep a formula such as "decay" from being read as the curve of that name.
    formula = f"({choice.formula})" if choice.formula.isalpha() else choice.formula
    means = {"polynomial": f"lk.polynomial({choice.degree})", "formula": repr(formula)}
    yield means.get(choice.mean, repr(choice.mean))
    yield f"[each - {_literal(origin)} for each in x]" if origin else "x"
    yield "values"
    if choice.noise != "normal":
        yield f"noise={choice.noise!r}"
    if choice.noise == "normal" and data.error:
        yield "errors=error"
    if choice.noise == "binomial" and data.trials:
        yield "trials=trials"
    given = choice.start
    start = {
        p.name: given[p.name]
        for p in analysis.model.parameters
        if p.allows(given.get(p.name, math.nan))
    }
    if start:
        yield f"start={_named(analysis, start)}"


def _fit(analysis: Analysis) -> str:
    note = f"# The page counts x from {_origin(analysis):.15g}, and calls the coefficients c.\n"
    return (
        f"{note * bool(_origin(analysis))}fit = {_call(analysis)}\n"
        "print('Estimates:', fit.estimate)\n"
        "print('Log-likelihood:', fit.log_likelihood)"
    )


def _tests(analysis: Analysis, page: str) -> Iterator[str]:
    cutoff, simulate = analysis.cutoff, analysis.state.simulate
    line = f"level={cutoff.level!r}" if cutoff.given_as == "level" else f"drop={cutoff.drop!r}"
    yield (
        f"null = {_named(analysis, analysis.null)}\n"
        "test = lk.lr_test(fit, null)\n"
        "print('LR:', test.statistic, 'df:', test.effective_df)\n"
        "print('Chi-square p:', test.effective_chi2_p_value)\n"
        "print('Best p:', test.p_value)  # test.reference says where it comes from\n"
        "for name in null:\n"
        f"    print('Interval for', name, lk.interval(fit, name, {line}).pieces)"
    )
    for name in switched_on(analysis) if page == "test" else ():
        if name != "profile":
            yield (
                f"{name} = {_call(analysis, method(analysis, name).fit.fixed)}\n"
                f"print('LR, {name}:', lk.lr_test({name}, null).statistic)\n"
                f"print('Interval, {name}:', lk.interval({name}, *null, {line}).pieces)"
            )
    on_test_page = page == "test" and (simulate.bootstrap or analysis.test.law is None)
    if on_test_page or (page == "simulate" and simulate.view == "bootstrap"):
        setup = Setup(analysis)
        yield (
            "bootstrap = lk.bootstrap_test(fit, null, "
            f"replicates={setup.bootstrap_replicates}, seed={setup.seed})\n"
            "print('Bootstrap p:', bootstrap.p_value, 'failures:', bootstrap.failures)"
        )
    elif page == "simulate":
        yield _comment("This view's simulation has no public name. A link repeats it exactly.")


def _criteria(analysis: Analysis) -> str:
    entries = field(analysis).entries
    lines = (f"    {e.label!r}: {_call(under(analysis, e.choice))},\n" for e in entries)
    return (
        f"fits = {{\n{''.join(lines)}}}\n"
        "for label, fit in fits.items():\n"
        "    print(label, 'log-likelihood:', fit.log_likelihood)\n"
        "    print('    AIC:', fit.aic, 'AICc:', fit.aicc, 'BIC:', fit.bic)"
    )


def _evidences(analysis: Analysis) -> str:
    lines = []
    for entry in field(analysis).entries:
        with suppress(InputError):  # The page leaves out a candidate whose priors are of no use.
            side = candidate_side(analysis.state, entry.choice, entry.fit, entry.label)
            lines.append(
                f"    {entry.label!r}: {_priors(parent(analysis.state, entry.choice), side)},\n"
            )
    return (
        f"priors = {{\n{''.join(lines)}}}\n"
        "for label, prior in priors.items():\n"
        "    print(label, 'ln evidence:', lk.evidence(fits[label], prior).log_evidence)"
    )


def _priors(analysis: Analysis, side: Side) -> str:
    """Default priors that are tied to each other cannot be written out one by one."""
    arguments = _call(analysis)
    items = []
    for belief in side.beliefs:
        name = _public(analysis, belief.parameter.name)
        prior = (
            f"lk.default_priors({arguments})[{name!r}]" if belief.ties else _literal(belief.prior)
        )
        items.append(f"        {name!r}: {prior},\n")
    return f"{{\n{''.join(items)}    }}" if items else "{}"


def _odds(analysis: Analysis) -> str:
    found = contest(analysis)
    if found.kind == "t":
        said = "The default t-test has no public name. A link repeats its Bayes factor exactly."
        return "\n\n".join([_fit(analysis), *_tests(analysis, "bayes"), _comment(said)])
    models = [analysis, analysis]
    if found.kind == "models":
        models = [parent(analysis.state, entry.choice) for entry in chosen_pair(analysis)]
    lines = []
    for name, side, model in zip(("first", "second"), found.sides, models, strict=True):
        priors = _priors(model, side)
        lines.append(
            f"{name} = lk.evidence(\n    {_call(model, side.fit.fixed)},\n    {priors},\n)"
        )
        lines.append(f"print('ln evidence for', {side.label!r}, {name}.log_evidence)")
    lines.append("print('ln Bayes factor:', first.log_evidence - second.log_evidence)")
    return "\n".join(lines)


def _comment(words: str) -> str:
    return textwrap.fill(words, 88, initial_indent="# ", subsequent_indent="# ")
