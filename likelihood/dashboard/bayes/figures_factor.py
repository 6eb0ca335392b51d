"""The Bayes factor on Jeffreys's scale above the p-value, along any one axis."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from likelihood.dashboard.bayes import figures_scale as scale
from likelihood.dashboard.bayes.contest import Contest
from likelihood.dashboard.chart import Figure
from likelihood.dashboard.figures import build, style
from likelihood.model import Array

_FACTOR = style.REFERENCE.but(width=3)
_P_VALUE = style.EXACT.but(dash="solid", symbol="circle")
_SHARE = 0.24
HEIGHT = 380


def factor_figure(
    contest: Contest,
    title: str,
    x: Array,
    log_factors: Array,
    p_values: ArrayLike | None,
    p_label: str = "",
    dots: bool = False,
) -> Figure:
    """The Bayes factor above, and the p-value below it if there is one."""
    ends = scale.limits(log_factors)
    across = build.axis(title, build.padded(x, by=0.03, log=True), log=True)
    if dots and x[-1] < 1000 * x[0]:
        rounded = np.outer(10.0 ** np.arange(9), [1, 2, 5]).ravel()
        across["tickvals"] = (x if x[-1] <= 10 * x[0] and x[-1] < 20 else rounded).tolist()
    odds_axis = scale.odds_axis("Bayes factor", ends)
    more: dict[str, Any] = {"mode": "lines+markers"} if dots else {}
    traces = [build.withheld(build.line(x, log_factors, _FACTOR, **more))]
    if p_values is None:
        return build.figure(traces, across, odds_axis, **scale.jeffreys(contest, ends))
    p = np.maximum(np.broadcast_to(np.asarray(p_values, dtype=float), x.shape), 1e-200)
    traces.append(build.withheld(build.line(x, p, _P_VALUE, p_label, yaxis="y2", **more)))
    traces.append(build.line(x[[0, -1]], [0.05, 0.05], style.THRESHOLD, "0.05", yaxis="y2"))
    lowest = float(np.nanmin(np.append(p, 0.01)))
    p_axis = build.axis("p", (lowest**1.25, 3 / lowest**0.1), log=True, exponentformat="power")
    p_axis["dtick"] = math.ceil(-math.log10(lowest) / 2)
    bands = scale.jeffreys(contest, ends, 1 - _SHARE)
    return build.stacked(traces, across, odds_axis, p_axis, _SHARE, **bands)
