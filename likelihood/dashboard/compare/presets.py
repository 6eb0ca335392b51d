"""The standard sets of candidates for some data and the model in the sidebar."""

from contextlib import suppress
from itertools import combinations
from typing import Final

from msgspec.structs import replace

from likelihood.dashboard.analysis import Analysis
from likelihood.dashboard.choice import Choice, build
from likelihood.dashboard.compare.settings import Preset
from likelihood.errors import InputError
from likelihood.inference.comparison.criteria import mismatch
from likelihood.models.curves.polynomial import MAX_DEGREE
from likelihood.models.families import FAMILIES
from likelihood.models.groups import GROUPS

TITLES: dict[Preset, str] = {
    "nulls": "This model's nulls",
    "families": "Families",
    "ladder": "Polynomial ladder",
    "shapes": "Shapes",
}
_FEWEST_FOR_FAMILIES = 10
"""With fewer observations, the data can hardly tell one family's shape from another's."""
_MOST_HELD = 3
_LADDER_TOP = 6
_PEAKS: Final = ("gaussian", "lorentzian")


def offered(analysis: Analysis) -> tuple[Preset, ...]:
    """The sets that make sense here, the default first."""
    if analysis.dataset.kind == "curve":
        if analysis.state.model.mean in ("zero", "constant", "polynomial"):
            return "ladder", "shapes", "nulls"
        return "shapes", "ladder", "nulls"
    if len(preset(analysis, "families")) < 2:
        return ("nulls",)
    if analysis.dataset.kind == "sample" and analysis.model.size >= _FEWEST_FOR_FAMILIES:
        return "families", "nulls"
    return "nulls", "families"


def in_force(analysis: Analysis) -> Preset:
    chosen, known = analysis.state.compare.preset, offered(analysis)
    return chosen if chosen in known else known[0]


def preset(analysis: Analysis, name: Preset) -> list[Choice]:
    """Every set holds the model in the sidebar. The same model may come twice."""
    if name == "nulls":
        return _nulls(analysis)
    rivals = {"families": _families, "ladder": _ladder, "shapes": _shapes}[name]
    return analysis.remember(lambda: _comparable(analysis, rivals(analysis)), "preset", name)


def pool(analysis: Analysis) -> list[Choice]:
    """All that can be picked without typing, whether or not it can take the data."""
    if analysis.dataset.kind != "curve":
        return [*_nulls(analysis), *_families(analysis)]
    own = analysis.state.model
    shapes = [Choice(mean="decay", noise=own.noise), *_peaks(own)]
    other = replace(own, noise="poisson" if own.noise == "normal" else "normal", fixed={})
    return [*_polynomials(own, -1, MAX_DEGREE), *shapes, *_nulls(analysis), other]


def _comparable(analysis: Analysis, choices: list[Choice]) -> list[Choice]:
    """Those that can take the data, in the same units. The user's model replaces its plain twin."""
    own, kept = analysis.state.model, []
    for choice in choices:
        with suppress(InputError):
            model, data = build(choice, analysis.dataset)
            if not mismatch(model, data, analysis.model, analysis.data):
                twin = model.title == analysis.model.title and not analysis.fixed
                kept.append(own if twin else choice)
    return kept if own in kept else [*kept, own]


def _families(analysis: Analysis) -> list[Choice]:
    if analysis.dataset.kind == "sample":
        return [Choice(family=family) for family in FAMILIES]
    return [
        Choice(family=family, design=design)  # type: ignore[arg-type]
        for family, offer in GROUPS.items()
        for design in offer.designs
    ]


def _polynomials(own: Choice, first: int, last: int) -> list[Choice]:
    return [
        Choice(degree=degree, noise=own.noise)
        if degree >= 0
        else Choice(mean="zero", noise=own.noise)
        for degree in range(first, last + 1)
    ]


def _ladder(analysis: Analysis) -> list[Choice]:
    """From y = 0, unless counts rule it out, to well short of going through every point."""
    own = analysis.state.model
    wanted = max(_LADDER_TOP, own.degree + 2 if own.mean == "polynomial" else 0)
    places = len(set(analysis.dataset.x))
    room = max(min(places - 3, len(analysis.dataset.x) // 2), 1)
    return _polynomials(own, -1 if own.noise == "normal" else 0, min(wanted, room, MAX_DEGREE))


def _shapes(analysis: Analysis) -> list[Choice]:
    own = analysis.state.model
    if own.mean in ("decay", "formula"):
        return _polynomials(own, 0, 2)
    return [*_polynomials(own, 0, 0), *_peaks(own)]


def _peaks(own: Choice) -> list[Choice]:
    return [Choice(mean=mean, noise=own.noise) for mean in _PEAKS]


def _nulls(analysis: Analysis) -> list[Choice]:
    """The model with each combination of its null values held, the simplest first."""
    own, values = analysis.state.model, _null_values(analysis)
    designs = [own]
    if analysis.dataset.kind == "groups":
        same = [
            replace(own, design=c.design) for c in _families(analysis) if c.family == own.family
        ]
        designs = analysis.remember(lambda: _comparable(analysis, same), "designs")
        values = dict(list(values.items())[:1])
    names = [p.name for p in analysis.model.parameters if p.name in values][:_MOST_HELD][::-1]
    subsets = [held for k in range(len(names), -1, -1) for held in combinations(names, k)]
    nulls = [{**analysis.fixed, **{name: values[name] for name in held}} for held in subsets]
    return [
        replace(design, fixed=fixed)
        for design in designs
        for fixed in nulls
        if all(name in fixed for name in analysis.model.unidentified(fixed))
    ]


def _null_values(analysis: Analysis) -> dict[str, float]:
    """Only stated or conventional values: one read off the data would escape its penalty."""
    question = analysis.state.question
    try:
        values = {p: question.values.get(p.name, p.null) for p in analysis.tested}
        for p in analysis.nuisance:
            stated = question.assumed.get(p.name)
            values[p] = analysis.conventional(p) if stated is None else stated
    except InputError:
        return {}
    return {p.name: value for p, value in values.items() if value is not None and p.allows(value)}
