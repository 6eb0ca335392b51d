"""This page's part of the state."""

from typing import Annotated, Literal

import msgspec

from likelihood.dashboard.choice import Choice

MOST_CANDIDATES = 16
REPLICATES = (20, 10_000)
LARGEST_SIZE = 10**9
LARGEST_SEED = 2**31 - 1
LONGEST_LABEL = 120

Label = Annotated[str, msgspec.Meta(max_length=LONGEST_LABEL)]
Preset = Literal["", "nulls", "families", "ladder", "shapes"]
Score = Literal["aic", "aicc", "bic", "evidence"]


class Settings(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    view: Literal["ranking", "tests", "averaging", "overfitting"] = "ranking"
    criterion: Score = "aic"
    preset: Preset = ""
    """A standard set of candidates; empty for the one that suits the data and the model."""
    candidates: Annotated[tuple[Choice, ...], msgspec.Meta(max_length=MOST_CANDIDATES)] = ()
    """The user's own set, which replaces the preset."""
    shown: Label = ""
    """The candidate that is drawn beside the best one; empty for the runner-up."""
    all_pairs: bool = False
    """Test every nested pair, not only those with no candidate between them."""
    bootstrap: bool | None = None
    """Whether to simulate the p-values for which there is no formula; None for small data only."""
    at: float | None = None
    """The x at which curves are averaged; None for the middle."""
    parameter: Label = ""
    """The averaged parameter that is drawn, as its symbol and its meaning."""
    truth: Label = ""
    """The candidate that data are simulated from; empty for the one that BIC picks."""
    size: Annotated[int, msgspec.Meta(ge=0, le=LARGEST_SIZE)] = 0
    """Of each simulated data set; 0 for that of the real one."""
    replicates: Annotated[int, msgspec.Meta(ge=REPLICATES[0], le=REPLICATES[1])] = 500
    seed: Annotated[int, msgspec.Meta(ge=0, le=LARGEST_SEED)] = 1
