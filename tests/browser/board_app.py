"""Every part of the chart component on one page, with no statistics behind it."""

import numpy as np
import streamlit as st

from likelihood.dashboard import session, show, text
from likelihood.dashboard.chart import (
    Board,
    Choice,
    Dots,
    Handle,
    Lookup,
    Number,
    Panel,
    Readout,
    Scrubber,
    Var,
    Variable,
    component,
    marks,
)
from likelihood.dashboard.figures import build, style

HOSTILE = '![a](/leak) <img src="/leak"> <a href="/leak">b</a> :red[c] $x$ www.example.test'
ORIGIN = 1e9

st.set_page_config(layout="wide")
state = session.notes
show.begin(presenting=state.get("presenting", False), hide_verdict=state.get("hide", False))
component.load()
held = state.setdefault("held", {"a": ORIGIN + 0.5, "cut": -2.0, "rate": 1.0, "step": 1})
dots = state.setdefault("dots", [1.0, 2.0, 4.0])


def edit(moved):
    row, value = moved["dots"]
    at = len(dots) if row is None else row
    dots[at : at + 1] = [] if value is None else [value]


def parabola():
    grid = ORIGIN + np.sinh(np.linspace(-1.45, 1.45, 41))
    curve = -((grid - ORIGIN) ** 2)
    exact = -((held["a"] - ORIGIN) ** 2)
    height = Lookup(curve, (Var("a"), grid), how="cubic", rest=exact)
    x = np.linspace(0, 3, 40)
    rates = np.geomspace(0.1, 10, 30)
    decay = Lookup(-rates[:, None] * x, (Var("rate"), rates), log=True)
    traces = [
        build.line(grid, curve, style.PROFILE, "profile"),
        build.line(grid, 1.3 * curve, style.PLUG_IN, "plug-in"),
        build.line(grid, 4 * curve, style.ASSUMED, "assumed"),
    ]
    first = Panel(
        build.figure(traces, build.axis("a", grid[[0, -1]]), build.axis("height", (-4, 0.4))),
        "A parabola.",
        marks=[
            marks.points(Var("a"), height, style.PROFILE),
            marks.area(grid, curve, style.REJECTED, base=-4, between=(Var("a"), np.inf)),
        ],
        handles=[Handle("a", label="null"), Handle(y="cut", style=style.THRESHOLD, label="cut")],
        width=6,
        height=260,
    )
    second = Panel(
        build.figure([], build.axis("rate", (0.1, 10), log=True), build.axis(HOSTILE, (-4, 0.4))),
        "A point.",
        handles=[Handle("rate", "cut", anywhere=True, style=style.POINT, label=HOSTILE[:30])],
        width=3,
        height=260,
    )
    third = Panel(
        build.figure([], build.axis("x", (0, 3)), build.axis("y", (0, 1.1))),
        "A decay.",
        marks=[
            marks.curve(x, decay, style.POINT, ["rate ", Number(Var("rate"))]),
            marks.spans(0.5, 0.2, Var("step"), 0.2, style.WALD, "span", verdict=True),
        ],
        width=3,
        height=260,
    )
    side = Choice(height, [Var("cut")], ["below", "above"])
    steps = ["one", "two", "three"]
    return Board(
        [first, second, third],
        [
            Readout(f"exactly {exact:.6f}", ["about ", Number(height), " ", side], verdict=True),
            Readout(
                steps[int(held["step"]) - 1], Choice(Var("step"), [2, 3], steps), place="below"
            ),
        ],
        {name: Variable(value, name) for name, value in held.items()}
        | {
            "cut": Variable(held["cut"], "cut", high=-0.5),
            "step": Variable(held["step"], "step", stops=[1, 2, 3]),
        },
        [Scrubber("step", ["step ", Number(Var("step"))])],
    )


def strip():
    hidden = build.axis("", (-1, 1), visible=False)
    figure = build.figure([], build.axis("x", build.padded(dots, by=0.5)), hidden)
    panel = Panel(figure, "Dots.", handles=[Dots("dots", dots)], height=110)
    return Board([panel], [Readout(f"dots {dots}")])


def hill():
    x = np.linspace(-1, 1, 9)
    surface = {"type": "surface", "x": x, "y": x, "z": -np.add.outer(x**2, x**2) * held["rate"]}
    return Board([Panel({"data": [surface], "layout": {"scene": {}}}, "A hill.")])


show.board(parabola(), "parabola", held.update)
show.board(strip(), "strip", edit)
show.table("Results", ["Name", "LR"], [[HOSTILE, -1.5e-7], ["=1+1", 2]], terms={"LR": "A ratio."})
show.problem(HOSTILE)
st.markdown(text.markdown(HOSTILE))
st.toggle("Presenting", key="presenting")
st.toggle("Hide", key="hide")
if st.toggle("Hill"):
    show.board(hill(), "hill")
