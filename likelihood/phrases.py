"""Wording that models and pages share."""

from collections.abc import Sequence

RAISED, LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "₀₁₂₃₄₅₆₇₈₉"
_PLAIN = "0123456789-"
TO_RAISED = str.maketrans(_PLAIN, RAISED)
TO_LOWERED = str.maketrans(_PLAIN[:-1], LOWERED)
TO_BASELINE = str.maketrans(RAISED + LOWERED, _PLAIN + _PLAIN[:-1])


def listed(words: Sequence[str]) -> str:
    """
    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
