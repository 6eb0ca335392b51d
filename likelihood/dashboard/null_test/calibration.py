"""The bootstrap here: offered where there is no exact p, and run where there is no p at all."""

import math

import streamlit as st

from likelihood.dashboard import controls, show, text, turns
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.null_test.methods import Method
from likelihood.dashboard.simulate.bootstrap import calibrate, describe
from likelihood.errors import InputError
from likelihood.inference.simulation.bootstrap import Bootstrap


def _applies(method: Method) -> bool:
    return method.id == "profile" and not method.test.exact and math.isfinite(method.test.statistic)


def result(analysis: Analysis, method: Method) -> tuple[Bootstrap | None, str]:
    """The bootstrap, if the verdict is to rest on it, or else why it was refused."""
    with st.container(key="calibration"):
        if _applies(method) and (method.test.p_value is None or analysis.state.simulate.bootstrap):
            try:
                return calibrate(analysis), ""
            except InputError as error:
                return None, str(error)
            except turns.TooLongError as error:
                return None, f"There is no simulated p-value. {error}"
    return None, ""


def report(analysis: Analysis, method: Method, found: Bootstrap | None, refusal: str) -> None:
    if not _applies(method):
        return
    needed = method.test.p_value is None
    if needed and analysis.model.unidentified({**analysis.fixed, **analysis.null}):
        show.sentence(
            "χ² does not apply here. The fit may look anywhere for its effect, so chance alone "
            "finds a large LR far more often than χ² says: the look-elsewhere effect. Each "
            "simulated data set is therefore searched just as yours was."
        )
    if not needed:
        controls.switch("Calibrate p by simulation (parametric bootstrap)", "simulate.bootstrap")
    if refusal:
        show.problem(refusal)
    elif found:
        describe(found, analysis.alpha)


def rejection_rate(analysis: Analysis, bootstrap: Bootstrap) -> str:
    """How many replicates the cut-off rejects. One whose fit failed counts as rejected."""
    return text.percent(float((~(bootstrap.simulated <= 2 * analysis.drop)).mean()), 2)
