"""What the user asks of a model: the null, and where the line is drawn."""

from typing import Annotated, Literal

import msgspec

from likelihood.dashboard.choice import Name, Values
from likelihood.inference.intervals import drop_for
from likelihood.inference.references import chi2_tail

LEVELS = (0.01, 0.9999999)
DROPS = (0.001, 50.0)


class Cutoff(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A confidence level, or a drop that is the same for any degrees of freedom."""

    given_as: Literal["level", "drop", "ratio"] = "level"
    """A "ratio" is a drop that the user sees as a relative likelihood."""
    level: Annotated[float, msgspec.Meta(ge=LEVELS[0], le=LEVELS[1])] = 0.95
    drop: Annotated[float, msgspec.Meta(ge=DROPS[0], le=DROPS[1])] = 2.0

    @property
    def stated_level(self) -> float | None:
        """The level, if the user gave the cut-off as one."""
        return self.level if self.given_as == "level" else None

    def drop_at(self, df: int) -> float:
        return float(drop_for(self.level, df)) if self.given_as == "level" else self.drop

    def restated(self, given_as: str, df: int) -> dict[str, str | float]:
        """The fields of the same cut-off in other terms, as nearly as their limits allow."""
        level = min(max(round(1 - self.alpha_at(df), 9), LEVELS[0]), LEVELS[1])
        drop = min(max(self.drop_at(df), DROPS[0]), DROPS[1])
        return {"given_as": given_as} | (
            {"level": level} if given_as == "level" else {"drop": drop}
        )

    def alpha_at(self, df: int) -> float:
        """The error rate that χ² promises for this cut-off."""
        if self.given_as == "level":
            return 1 - self.level
        return float(chi2_tail(2 * self.drop, df))


class Question(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    tested: Annotated[tuple[Name, ...], msgspec.Meta(max_length=24)] = ()
    """The parameters that the null fixes; empty for the model's first."""
    values: Values = {}
    """Null values, kept for parameters that are not under test just now. May be infinite."""
    assumed: Values = {}
    """What the "assumed" method takes the other parameters to be."""
    cutoff: Cutoff = Cutoff()
