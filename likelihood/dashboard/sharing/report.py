"""One HTML file that holds what a page shows, with what it takes to check it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from likelihood.dashboard import show, text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.pages import PAGES
from likelihood.dashboard.state import State
from likelihood.data.dataset import Dataset
from likelihood.data.examples import EXAMPLES
from likelihood.data.writing import as_text
from likelihood.errors import InputError

_STYLE = Path(__file__).with_name("report.css").read_text(encoding="utf-8")


def build(
    page: str, state: State, shown: Sequence[show.Shown], address: str | None, script: str
) -> str:
    """`address` opens the analysis and `script` repeats it, where there are such."""
    head, results = show.standalone(shown)
    title = text.html(f"{PAGES[page].title}: {_name(state)}")
    facts = "".join(f"<dt>{term}</dt><dd>{text.html(fact)}</dd>" for term, fact in _facts(state))
    data = _folded("The data", as_text(state.dataset)[0])
    link = address and f' <a href="{text.html(address)}">Open this analysis</a>.'
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style>{head}</head>\n"
        f"<body><main><h1>{title}</h1><dl>{facts}</dl>\n"
        f"<h2>Results</h2>{results or '<p>This page shows no results.</p>'}\n"
        f"<h2>To check them</h2>{data}{script and _folded('A Python script', script)}\n"
        f"<p>Made with Likelihood Explorer.{link or ''}</p></main></body></html>\n"
    )


def _name(state: State) -> str:
    if isinstance(state.data, Dataset):
        return state.data.label or "own data"
    return EXAMPLES[state.data].title


def _facts(state: State) -> Iterator[tuple[str, str]]:
    """As many as the state allows."""
    if not isinstance(state.data, Dataset):
        yield "Source", EXAMPLES[state.data].credit
    try:
        analysis = Analysis(state)
        model = analysis.model
        yield "Model", f"{model.title}, n = {model.size:,}"
        if analysis.fixed:
            fixed = {name: text.number(v, text.MAX_DIGITS) for name, v in analysis.fixed.items()}
            yield "Fixed", ", ".join(text.equations(model, fixed))
        fit = analysis.fit
        if fit.free:
            estimates = {p.name: _estimate(analysis, p.name) for p in fit.free}
            yield "Estimates", ", ".join(text.equations(model, estimates))
        yield "Log-likelihood", text.decimals(fit.log_likelihood, 3)
    except InputError as error:
        yield "Problem", str(error)


def _estimate(analysis: Analysis, name: str) -> str:
    low, high = analysis.span(name)
    return text.number(analysis.fit.estimate[name], scale=high - low)


def _folded(title: str, plain: str) -> str:
    return f"<details><summary>{title}</summary><pre>{text.html(plain)}</pre></details>"
