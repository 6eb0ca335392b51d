"""The models under comparison: the user's own set, or else a standard one. /bayes shares them."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from likelihood.dashboard import text
from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.choice import Choice
from likelihood.dashboard.compare import presets
from likelihood.dashboard.curve_panel import MEANS, NOISES
from likelihood.errors import InputError
from likelihood.models.families import FAMILIES
from likelihood.models.groups import DESIGN_TITLES

_LONGEST_LABEL = 100


@dataclass(frozen=True)
class Candidate:
    choice: Choice
    label: str
    """Plain text, unique within its set."""


def candidates(analysis: Analysis) -> tuple[Candidate, ...]:
    own = analysis.state.compare.candidates
    return labelled(analysis, own or presets.preset(analysis, presets.in_force(analysis)))


def under(analysis: Analysis, choice: Choice) -> Analysis:
    """The same data under another model. Its fit is cached as the sidebar's would be."""
    return Analysis(replace(analysis.state, model=choice))


def labelled(analysis: Analysis, choices: Iterable[Choice]) -> tuple[Candidate, ...]:
    """The choices with their labels, each model once."""
    listed = list(choices)

    def label_all() -> tuple[Candidate, ...]:
        named: dict[str, Choice] = {}
        for choice in listed:
            named.setdefault(_name(analysis, choice), choice)
        return tuple(
            Candidate(choice, name if len(name) <= _LONGEST_LABEL else _cut(name, index))
            for index, (name, choice) in enumerate(named.items())
        )

    return analysis.remember(label_all, "candidates", listed)


def _cut(name: str, index: int) -> str:
    return f"{name[:_LONGEST_LABEL]}… ({index + 1})"


def _name(analysis: Analysis, choice: Choice) -> str:
    rival, kind = under(analysis, choice), analysis.dataset.kind
    try:
        words = [rival.model.title, *text.equations(rival.model, rival.fixed)]
    except InputError:
        words = _menu_words(choice, kind)
    if kind == "curve" and choice.noise != analysis.state.model.noise:
        words.append(f"{NOISES[choice.noise]} noise")
    return ", ".join(words)


def _menu_words(choice: Choice, kind: str) -> list[str]:
    """A name for a model that cannot be built from these data."""
    if kind == "curve":
        typed = {"formula": choice.formula or "An empty formula"}
        return [(MEANS | typed | {"polynomial": f"Degree {choice.degree}"})[choice.mean]]
    title = FAMILIES[choice.family].title if choice.family in FAMILIES else choice.family
    usual = kind == "sample" or choice.design == "shared"
    return [title or "Unknown family", *([] if usual else [DESIGN_TITLES[choice.design].lower()])]
