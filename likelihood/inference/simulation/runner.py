"""The one loop over simulated data sets: seeded, chunked and bounded."""

import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likelihood.errors import InputError
from likelihood.model import Array, Model, Theta

Progress = Callable[[float], None]
"""Told the share of the work that is done, between chunks. It may pause, or raise to stop."""
Columns = dict[str, NDArray[Any]]
"""Results by name, each with one row a replicate."""

MAX_REPLICATES = 1_000_000
MAX_VALUES = 500_000_000
"""The most numbers that one run may simulate: replicates times the length of a data set."""

_BLOCK_ROWS, _BLOCK_VALUES = 500, 2**15
_CHUNK_VALUES = 2**17
_CHUNK_SECONDS = 0.015
_LEAST_CHUNK, _SMALL_CHUNK, _SMALL_CHUNK_SECONDS = 2**11, 2**15, 0.2


def replicate(
    model: Model,
    truth: Theta,
    measure: Callable[[Array], Mapping[str, Any]],
    replicates: int,
    seed: int = 1,
    *,
    stream: int = 0,
    progress: Progress | None = None,
    chunk: int | None = None,
    kind: Hashable = None,
) -> Columns:
    """Simulate data sets from `truth`, and gather what `measure` makes of each (rows, m) chunk.

    Replicate i depends only on the seed, the stream and i, so a shorter run is the start of a
    longer one. Runs with different streams are independent. With `progress`, chunks are sized to
    last about 15 ms; `kind` tells apart runs of one `measure` whose costs differ.
    """
    _check_whole("number of replicates", replicates, 1, MAX_REPLICATES)
    _check_whole("seed", seed, 0, 2**128)
    m = width(model, truth)
    if replicates * m > MAX_VALUES:
        raise InputError(
            f"{replicates:,} replicates of {m:,} values are more than the {MAX_VALUES:,} values "
            f"that one run may simulate. Ask for at most {MAX_VALUES // m:,} replicates."
        )
    largest = chunk or max(1, _CHUNK_VALUES // m)
    work = model.title, getattr(measure, "__code__", None), kind
    pace = _pace(work) if progress and not chunk else None
    blocks = _blocks(model, truth, m, seed, stream)
    waiting, columns, done = np.empty((0, m)), Columns(), 0
    while done < replicates:
        rows = min(pace.rows(m) if pace else largest, largest, replicates - done)
        began = time.thread_time()
        data, waiting = _take(waiting, blocks, rows)
        with np.errstate(all="ignore"):  # A fit that overflows is a counted failure.
            measured = measure(data)
        for name, values in measured.items():
            values = np.asarray(values)
            if name not in columns:
                columns[name] = np.empty((replicates, *values.shape[1:]), values.dtype)
            columns[name][done : done + rows] = values
        done += rows
        if pace:
            pace.learn(rows * m, time.thread_time() - began)
        if progress:
            progress(done / replicates)
    return columns


def width(model: Model, truth: Theta) -> int:
    """How many numbers make up one simulated data set."""
    return _draw(model, truth, np.random.default_rng(0), 1).shape[-1]


def stage(progress: Progress | None, index: float, count: float) -> Progress | None:
    """The hook for one of `count` equal stages of a larger job."""
    return between(progress, index / count, (index + 1) / count)


def between(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The hook for the part of a larger job that lies between two shares of it."""
    if progress is None:
        return None
    return lambda share: progress(start + share * (end - start))


def unmeasured(progress: Progress | None) -> Progress | None:
    """The hook for a search that comes before a job, and whose length cannot be known."""
    return between(progress, 0, 0)


@dataclass
class _Pace:
    """How many values of one kind of work fit in a chunk, learnt from the chunks so far."""

    values: float = _LEAST_CHUNK

    def rows(self, m: int) -> int:
        return max(1, int(self.values / m))

    def learn(self, values: int, seconds: float) -> None:
        speed = values / max(seconds, 1e-4)
        # A batched fit has a fixed cost, which a small chunk would only pay more often.
        small = min(_SMALL_CHUNK, speed * _SMALL_CHUNK_SECONDS)
        wanted = min(max(speed * _CHUNK_SECONDS, small), max(4 * values, _SMALL_CHUNK))
        self.values = max(wanted, self.values if seconds < _CHUNK_SECONDS else 0, _LEAST_CHUNK)


@lru_cache(maxsize=256)
def _pace(work: Hashable) -> _Pace:
    """Kept between runs, since a curve is many short runs of one kind."""
    return _Pace()


def _check_whole(what: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        limit = f"from {low} to {high:,}" if high <= MAX_REPLICATES else f"of {low} or more"
        raise InputError(f"The {what} must be a whole number {limit}, not {value!r}.")


def _blocks(model: Model, truth: Theta, m: int, seed: int, stream: int) -> Iterator[Array]:
    """Blocks are always drawn whole, so that where a chunk ends cannot change a draw."""
    rows = max(1, min(_BLOCK_ROWS, _BLOCK_VALUES // m))
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream,)))
    while True:
        yield _draw(model, truth, rng, rows)


def _take(waiting: Array, blocks: Iterator[Array], rows: int) -> tuple[Array, Array]:
    """The next `rows` data sets, and those drawn but not yet used."""
    pieces, held = [waiting], len(waiting)
    while held < rows:
        pieces.append(next(blocks))
        held += len(pieces[-1])
    joined = np.concatenate(pieces) if len(pieces) > 1 else waiting
    return joined[:rows], joined[rows:]


def _draw(model: Model, truth: Theta, rng: np.random.Generator, rows: int) -> Array:
    try:
        with np.errstate(all="ignore"):
            data = model.simulate(truth, rng, rows)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:  # NumPy's samplers refuse impossible arguments.
        raise InputError(f"This model cannot produce data when {stated(model, truth)}.") from error
    if np.isinf(data).any():
        raise InputError(
            f"This model cannot produce data when {stated(model, truth)}: its values overflow, "
            "passing the largest number that can be stored (about 1e308)."
        )
    return data


def stated(model: Model, truth: Theta) -> str:
    return ", ".join(f"{p.symbol} = {truth[p.name]:.4g}" for p in model.parameters)
