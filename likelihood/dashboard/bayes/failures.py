"""Three examples on which Laplace's method fails, each for a different reason."""

from typing import Any

from likelihood.dashboard import session
from likelihood.dashboard.state import State

FAILURES: dict[str, tuple[str, dict[str, Any]]] = {
    "A prior that cuts the peak": (
        "finches",
        {"model.fixed": {"sigma": 1.0}, "bayes.priors": {"mu": ("uniform", -1.0, 1.0)}},
    ),
    "Poor data": (
        "finches",
        {"question.tested": ["sigma"], "bayes.priors": {"sigma": ("uniform", 0.0, 50.0)}},
    ),
    "Two modes": ("two_peaks", {"bayes.priors": {"location": ("uniform", -10.0, 10.0)}}),
}


def failure(state: State, label: str) -> State:
    example, changes = FAILURES[label]
    return state.with_example(example).changed(changes)


def load(label: str | None) -> None:
    if label:
        session.store(failure(session.current(), label))
