"""A board: panels and sentences that share variables, and the handles that move them."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from likelihood.dashboard.chart.marks import Mark, Style
from likelihood.dashboard.chart.values import Text, Value

Figure: TypeAlias = dict[str, Any]
"""A Plotly figure as a plain dict, {"data": [...], "layout": {...}}. It may hold NumPy arrays."""


@dataclass(frozen=True, eq=False)
class Variable:
    """A number that handles move. A drag stays within the limits and within the axis."""

    value: float
    label: str
    """What a screen reader calls it: "the null value of μ"."""
    low: float | None = None
    high: float | None = None
    stops: ArrayLike | None = None
    """The only values it may take, increasing. Otherwise a drag is rounded to about a pixel."""


@dataclass(frozen=True, eq=False)
class Handle:
    """Something to drag. `x` and `y` name the variables that it moves.

    With only `x` it is a vertical line, with only `y` a horizontal one, and with both a point.
    With one of them and `at`, it is a point that slides, and `at` is its other coordinate.
    """

    x: str | None = None
    y: str | None = None
    _: KW_ONLY
    at: Value | None = None
    style: Style | None = None
    """By default the null's."""
    label: Text = ""
    anywhere: bool = False
    """A press anywhere in the subplot brings the handle there."""
    axes: str = "xy"


@dataclass(frozen=True, eq=False)
class Dots:
    """Observations on a strip. Drag one along, or off the strip to remove it; press to add one.

    The callback gets `{name: Edit}`. During a drag, `Var(name)` is the dot's place and
    `Var(name + ".index")` its index, for look-ups that have a `rest`. The last dot stays.
    """

    name: str
    x: ArrayLike
    y: ArrayLike = 0.0
    _: KW_ONLY
    style: Style | None = None
    low: float | None = None
    high: float | None = None
    whole: bool = False
    """Only whole numbers."""
    add: bool = True
    axes: str = "xy"


class Edit(NamedTuple):
    """What happened to `Dots`: no row for a new dot, no value for a removed one."""

    row: int | None
    value: float | None


@dataclass(frozen=True, eq=False)
class Scrubber:
    """A slider above the panels, with step and play buttons. Its variable needs stops or limits."""

    variable: str
    label: Text
    log: bool = False


@dataclass(frozen=True, eq=False)
class Readout:
    """A sentence. `text` is exact and shown at rest; `live` stands in while its inputs move."""

    text: str
    live: Text = ""
    _: KW_ONLY
    verdict: bool = False
    """Set off as the answer, and withheld while the verdict is hidden."""
    lead: bool = False
    """Set off in the same way, but never withheld."""
    quiet: bool = False
    """Small type, for a hint or a caption. A quiet verdict is still withheld."""
    style: Style | None = None
    """Puts a sample of this line before the text."""
    place: Literal["above", "below"] = "above"


@dataclass(frozen=True, eq=False)
class Panel:
    figure: Figure
    alt: str
    """The text alternative. It gives the finding, not a list of what is drawn."""
    _: KW_ONLY
    title: str = ""
    marks: Sequence[Mark] = ()
    handles: Sequence[Handle | Dots] = ()
    height: int = 340
    width: int = 12
    """In twelfths of the board. On a phone every panel has the whole width."""
    rows: int = 1
    """How many rows of the grid it spans, to stand beside a stack of smaller panels."""
    hold: bool = True
    """Keep the last stated axis ranges while the new ones fit inside and fill most of them."""

    def __post_init__(self) -> None:
        if not self.alt:
            raise ValueError("A panel needs a text alternative.")


@dataclass(frozen=True, eq=False)
class Board:
    """One component on the page. Its encoding is remembered, so a cached board costs nothing."""

    panels: Sequence[Panel]
    readouts: Sequence[Readout] = ()
    variables: Mapping[str, Variable] = field(default_factory=dict)
    scrubbers: Sequence[Scrubber] = ()
