"""What the histograms of a statistic share: two-coloured bars, a law's curve, the data's line."""

import math

import numpy as np

from likelihood.dashboard import text
from likelihood.dashboard.chart import Lookup, Mark, marks
from likelihood.dashboard.figures import style
from likelihood.model import Array, Law


def law_curve(law: Law, edges: Array) -> tuple[Array, Array]:
    """A law's density on the bars' scale: the percentage that it puts in a bin centred on x."""
    starts = np.linspace(0, edges[-2], 4 * len(edges) - 7)
    return starts + edges[1] / 2, 100 * (law.tail(starts) - law.tail(starts + edges[1]))


def split_bars(edges: Array, heights: Lookup | Array, cut: float, low_rejects: bool) -> list[Mark]:
    """A histogram whose bars change colour at `cut`."""
    looks = [style.HISTOGRAM, style.REJECTED.but(width=1)]
    return [
        marks.boxes(edges[:-1], 0.0, edges[1:], heights, look, between=between)
        for look, between in zip(
            looks[::-1] if low_rejects else looks, ((-math.inf, cut), (cut, math.inf)), strict=True
        )
    ]


def observed_line(observed: float | None, right: float) -> list[Mark]:
    """The data's own statistic, at the edge if it lies beyond it."""
    if observed is None or math.isnan(observed):
        return []
    label = f"your data {text.number(observed, 3)}{' →' if observed > right else ''}"
    return [marks.vline(min(observed, right), style.POINT, label)]
