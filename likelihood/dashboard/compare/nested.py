"""The view of likelihood-ratio tests, for nested pairs only."""

from dataclasses import replace

from likelihood.dashboard import cache, controls, show, text, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.compare import figures_nested
from likelihood.dashboard.compare.field import Field
from likelihood.dashboard.compare.figures_nested import Pair
from likelihood.dashboard.tables import DF_MEANING
from likelihood.inference.comparison.nesting import Nesting, nestings
from likelihood.inference.references import reference_law
from likelihood.inference.simulation.bootstrap import bootstrap_test
from likelihood.inference.simulation.runner import Progress, stage
from likelihood.inference.testing import lr_test

FEW_PAIRS = 6
"""Up to this many nested pairs are all shown."""
_SMALL = 1000
TERMS = {
    "Null": "The values that turn the larger model into the simpler one.",
    "LR": "Twice the gain in log-likelihood from the simpler model to the larger.",
    "df": DF_MEANING,
    "p": "If the simpler model were true, the chance of an LR at least this large.",
    "Reference": "The distribution that the p-value comes from.",
}


def render(analysis: Analysis, field: Field) -> None:
    settings, alpha = analysis.state.compare, analysis.cutoff.alpha_at(1)
    every = field.remember(lambda: nestings(field.fits), "nestings")
    if not every:
        show.sentence(
            "No candidate is a special case of another, so no likelihood-ratio test applies. "
            "AIC, BIC and the evidence need no nesting: see Ranking."
        )
        return
    chosen = [n for n in every if n.direct or settings.all_pairs or len(every) <= FEW_PAIRS]
    simulating = (
        len(field.fits[0].data) <= _SMALL if settings.bootstrap is None else settings.bootstrap
    )
    lawless = any(_lacks_reference(field, nesting) for nesting in chosen)
    with controls.row():
        if len(every) > FEW_PAIRS and not all(nesting.direct for nesting in every):
            controls.switch(f"All {len(every)} nested pairs", "compare.all_pairs")
        if lawless:
            controls.switch("Bootstrap where there is no formula", "compare.bootstrap", simulating)
    run = (settings.replicates, settings.seed) if simulating and lawless else None
    key = cache.key(field.key, "pairs", len(chosen), run)
    found = turns.run(
        key, lambda progress: pairs(field, chosen, run, progress), "Testing the pairs"
    )
    show.board(
        cache.remember(cache.key(key, alpha), lambda: figures_nested.board(found, alpha)), "nested"
    )
    columns = ("Simpler", "Larger", *TERMS)
    rows = [
        (
            p.small,
            p.large,
            p.null,
            p.test.statistic,
            p.test.effective_df,
            p.p_text(),
            p.reference,
        )
        for p in found
    ]
    show.table("Tests of nested pairs", columns, rows, terms=TERMS, verdict=True)
    notes = "Only a model that is a special case of another can be tested against it."
    if len(found) > 1:
        notes += " Each p-value stands alone: among many tests, some reject by chance."
    if any(p.test.fit.model.unidentified(p.test.null_fit.fixed) for p in found):
        notes += (
            " Where the null leaves a parameter without meaning, the larger model may search it "
            "freely for a fluke (the look-elsewhere effect), so χ² would make p too small."
        )
    show.sentence(notes, quiet=True)


def _lacks_reference(field: Field, nesting: Nesting) -> bool:
    fit = field.fits[nesting.large]
    return field.remember(
        lambda: reference_law(fit.model, nesting.null, fit.fixed)[0] is None,
        "lawless",
        nesting.small,
        nesting.large,
    )


def pairs(
    field: Field,
    chosen: list[Nesting],
    run: tuple[int, int] | None,
    progress: Progress | None = None,
) -> list[Pair]:
    """`run` is the replicates and the seed of a bootstrap, for the pairs that have no formula."""
    found = []
    for done, nesting in enumerate(chosen):
        if progress:
            progress(done / len(chosen))
        fit, null = field.fits[nesting.large], nesting.null
        words = ", ".join(text.equations(fit.model, null))
        pair = Pair(
            field.labels[nesting.small], field.labels[nesting.large], words, lr_test(fit, null)
        )
        if run and pair.test.law is None:
            hook = stage(progress, done, len(chosen))
            simulated = bootstrap_test(fit, null, *run, progress=hook)
            pair = replace(pair, bootstrap=simulated)
        found.append(pair)
    return found
