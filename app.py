"""Likelihood Explorer's first page: Test a null."""

from likelihood.dashboard import shell, show
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.null_test import calibration, options, picture, results, verdict, working
from likelihood.dashboard.null_test.methods import method, switched_on


def view(analysis: Analysis) -> None:
    options.render(analysis)
    methods = [method(analysis, name) for name in switched_on(analysis)]
    if not methods:
        show.sentence("Switch on a curve to see the likelihood and its verdict.")
        return
    lead = methods[-1]
    bootstrap, refusal = calibration.result(analysis, lead)
    ruling = verdict.ruling(analysis, lead, bootstrap)
    picture.render(analysis, methods, ruling)
    results.oddities(analysis, lead)
    results.table(analysis, methods)
    results.notes(analysis, lead, ruling, bootstrap)
    calibration.report(analysis, lead, bootstrap, refusal)
    working.render(analysis, methods)


shell.page("test", view)
