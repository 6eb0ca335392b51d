"""The points of y against x under their fitted curves, with the residuals below."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from likelihood.dashboard.chart import Figure
from likelihood.dashboard.figures import build, style
from likelihood.dashboard.figures.observed import Observed
from likelihood.model import Array

Hover = Callable[[int], str]
"""What to say of the observation at a position in `Model.terms`."""


def figure(
    seen: Observed,
    models: Sequence[build.Trace],
    *,
    scaled_to: Array | None,
    label: str,
    x_label: str,
    hover: Hover | None,
    residuals: tuple[ArrayLike, str] | None,
) -> Figure:
    """`scaled_to` is a curve that the vertical axis makes some room for."""
    part, shown = seen.parts[0].part, seen.parts[0].shown
    assert part.x is not None
    x, y, look = (
        part.x[shown],
        part.values[shown],
        style.crowded(style.DATA.but(size=7), len(shown)),
    )
    error = 0 if part.errors is None else part.errors[shown]
    said = hover and [hover(row) for row in part.rows[shown]]
    traces = [build.points(x, y, look, hover=said), *models]
    if part.errors is not None and len(shown) <= 300:
        traces.insert(0, build.segments(x, y - error, x, y + error, style.GUIDE))
    title = x_label or "x"
    if len(shown) < len(part.values):
        title += f" ({len(shown):,} of {len(part.values):,} points shown)"
    room = build.padded(y, by=0.4)
    first = [] if scaled_to is None else [np.clip(scaled_to, *room)]
    across = build.axis(title, seen.limits)
    shares = part.discrete and bool((y % 1).any())
    up = build.axis(
        (label or "y") + " (share)" * shares,
        build.padded(y - error, y + error, *first, by=0.08),
    )
    if residuals is None:
        return build.figure(traces, across, up)
    left = np.asarray(residuals[0], dtype=float)[shown]
    traces.append(build.points(x, left, look.but(size=look.size - 1), yaxis="y2"))
    lower = build.axis(residuals[1], build.padded(left, -left, by=0.12), nticks=4)
    lower |= {"zeroline": True, "zerolinecolor": style.GREY}
    return build.stacked(traces, across, up, lower, share=0.27)
