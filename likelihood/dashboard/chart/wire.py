"""A board as the JSON that the browser reads."""

import base64
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from numpy.typing import NDArray

from likelihood.dashboard.chart.board import Board, Dots, Figure, Handle, Scrubber
from likelihood.dashboard.chart.marks import Mark, Style
from likelihood.dashboard.chart.values import Lookup, Var

_EDGE = 1e308  # JSON has no infinity
_encoded: WeakKeyDictionary[Board, dict[bool, bytes]] = WeakKeyDictionary()
_tables: WeakKeyDictionary[Lookup, dict[str, Any]] = WeakKeyDictionary()
"""A new board may be built around look-ups that were cached."""


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise NotImplementedError(f"A figure cannot hold a {type(value).__name__}.")


to_json = msgspec.json.Encoder(enc_hook=_plain).encode


def encode(board: Board, hide_verdict: bool = False) -> bytes:
    known = _encoded.setdefault(board, {})
    if hide_verdict not in known:
        known[hide_verdict] = to_json(_Writer(board, hide_verdict).board())
    return known[hide_verdict]


def pack(array: NDArray[Any], exact: bool = False) -> dict[str, str]:
    """Plotly's binary array. It is float32 only where that loses nothing that could be seen."""
    values = np.ascontiguousarray(array, dtype="<f8")
    single = not exact and _fits_single(values)
    data = values.astype("<f4") if single else values
    packed = {"dtype": "f4" if single else "f8", "bdata": base64.b64encode(data.data).decode()}
    if values.ndim > 1:
        packed["shape"] = ",".join(map(str, values.shape))
    return packed


def _fits_single(values: NDArray[np.float64]) -> bool:
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    largest = max(-low, high)
    if not largest:
        return True
    return largest < min(1e37, 20 * (high - low)) and np.abs(finite[finite != 0]).min() > 1e-37


def _figure(figure: Figure, hide_verdict: bool) -> str:
    """As a string, which the browser compares with the last one before it parses anything."""
    traces = [
        {
            key: pack(value, exact=key == "x")
            if key in ("x", "y", "z") and _packs(value)
            else value
            for key, value in trace.items()
        }
        for trace in figure.get("data", ())
        if not (hide_verdict and trace.get("meta", {}).get("verdict"))
    ]
    return to_json({"data": traces, "layout": figure.get("layout", {})}).decode()


def _packs(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size > 8


class _Writer:
    """Walks a board, and gathers its look-ups so that each is sent once."""

    def __init__(self, board: Board, hide_verdict: bool) -> None:
        self.source, self.hide_verdict = board, hide_verdict
        self.lookups: list[dict[str, Any]] = []
        self.places: dict[Lookup, int] = {}
        self.arrays: dict[int, tuple[Any, Any]] = {}
        dots = [h.name for p in board.panels for h in p.handles if isinstance(h, Dots)]
        self.names = {*board.variables, *dots, *(name + ".index" for name in dots)}

    def board(self) -> dict[str, Any]:
        board = self.source
        readouts = [self.write(r) for r in board.readouts if not (self.hide_verdict and r.verdict)]
        withheld = [r.place for r in board.readouts if self.hide_verdict and r.verdict]
        return {
            "panels": self.write(board.panels),
            "readouts": readouts,
            "withheld": withheld[0] if withheld else None,
            "variables": {name: self.write(v) for name, v in board.variables.items()},
            "scrubbers": self.write(board.scrubbers),
            "lookups": self.lookups,
        }

    def write(self, item: Any) -> Any:
        return _way(type(item))(self, item)  # type: ignore[arg-type]

    def same(self, item: Any) -> Any:
        return item

    def number(self, item: Any) -> float:
        return min(max(float(item), -_EDGE), _EDGE)

    def array(self, item: Any) -> Any:
        """Many look-ups share one grid."""
        if id(item) not in self.arrays:
            written = pack(np.asarray(item), exact=True) if np.ndim(item) else self.number(item)
            self.arrays[id(item)] = item, written
        return self.arrays[id(item)][1]

    def style(self, item: Style) -> dict[str, Any]:
        return vars(item)

    def mapping(self, item: dict[str, Any]) -> dict[str, Any]:
        return {key: self.write(value) for key, value in item.items()}

    def sequence(self, item: Any) -> list[Any]:
        return [self.write(part) for part in item if not self.withheld(part)]

    def withheld(self, item: object) -> bool:
        return self.hide_verdict and isinstance(item, Mark) and item.options.get("verdict", False)

    def record(self, item: Any) -> dict[str, Any]:
        if unknown := _names_used(item) - self.names:
            raise ValueError(f"The board has no variable named {unknown.pop()!r}.")
        written: dict[str, Any] = {"type": type(item).__name__}
        hidden = self.hide_verdict
        for name, value in vars(item).items():
            written[name] = _figure(value, hidden) if name == "figure" else self.write(value)
        if "alt" in written and hidden and any(r.verdict for r in self.source.readouts):
            written["alt"] = "A chart. Its finding is hidden with the verdict."
        return written

    def lookup(self, item: Lookup) -> dict[str, Any]:
        if item not in self.places:
            if item not in _tables:
                _tables[item] = {
                    "grids": self.write(item.grids),
                    "table": pack(item.table),
                    "row": item.table.shape[-1] if item.table.ndim > len(item.grids) else None,
                    "how": item.how,
                    "log": item.log,
                } | ({} if item.rest is None else {"rest": self.write(item.rest)})
            written = _tables[item] | {"inputs": self.write(item.inputs)}
            self.places[item] = len(self.lookups)
            self.lookups.append(written)
        return {"type": "Lookup", "index": self.places[item]}


@cache
def _way(kind: type) -> Callable[[_Writer, Any], Any]:
    """Chosen once for each type, since a board has hundreds of items."""
    ways: dict[Any, Callable[[_Writer, Any], Any]] = {
        str | int | None: _Writer.same,
        float | np.generic: _Writer.number,
        np.ndarray | range: _Writer.array,
        Lookup: _Writer.lookup,
        Style: _Writer.style,
        dict: _Writer.mapping,
    }
    otherwise = _Writer.record if is_dataclass(kind) else _Writer.sequence
    return next((way for kinds, way in ways.items() if issubclass(kind, kinds)), otherwise)


def _names_used(item: object) -> set[str]:
    if isinstance(item, Handle):
        return {name for name in (item.x, item.y) if name}
    if isinstance(item, Scrubber):
        return {item.variable}
    return {item.name} if isinstance(item, Var) else set()
