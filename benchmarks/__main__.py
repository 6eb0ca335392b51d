"""`python -m benchmarks` prints every table; `python -m benchmarks core load` prints those."""

import importlib
import logging
import os
import sys

from benchmarks.rows import show

NAMES = (
    "core",
    "simulation",
    "evidence",
    "curves",
    "comparison",
    "reading",
    "sharing",
    "pages",
    "views",
    "large",
    "dragging",
    "load",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark called {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
logging.disable(logging.WARNING)  # Streamlit warns of each call made outside a server.
for name in sys.argv[1:] or NAMES:
    module = importlib.import_module(f"benchmarks.{name}")
    show(module.__doc__.splitlines()[0].rstrip("."), module.measure())
