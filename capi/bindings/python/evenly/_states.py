"""Saved collectors: what one holds, and joining the reservoirs of several."""

import ctypes
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrays import Floats, Integers
from ._collect import Collector
from ._errors import Error
from ._files import FilePath
from ._library import allocate, call, integer, result
from ._records import blank, read

# A collector, its saved bytes, or the path of a file that holds them.
State = Collector | bytes | bytearray | memoryview | FilePath


def _content(state: State) -> NDArray[np.uint8]:
    if isinstance(state, Collector):
        state = state.to_bytes()
    elif isinstance(state, str | os.PathLike):
        state = Path(state).read_bytes()
    elif not isinstance(state, bytes | bytearray | memoryview):
        raise TypeError(f"a state is a Collector, bytes or a path, not {type(state).__name__}")
    return np.frombuffer(state, np.uint8)


def _described(content: NDArray[np.uint8]) -> c.StateInfo:
    info = blank(c.StateInfo)
    call("state_describe", content, content.size, info)
    return info


@dataclass(frozen=True)
class StateInfo:
    """What can be told of a saved collector without loading it."""

    needs_model: bool
    """Whether it was saved with a fixed model, which loading then takes."""
    slots: int
    """Of the reservoir; 0 with a rate."""
    attachment: bytes
    """What was saved with it; empty if nothing was."""


def describe_state(state: State) -> StateInfo:
    """Checks a collector's saved bytes or file, and gives back its attachment."""
    content = _content(state)
    info = _described(content)
    return read(StateInfo, info, attachment=ctypes.string_at(info.attachment, info.attachment_size))


@dataclass(frozen=True, eq=False)
class Merged:
    """The rows that `merge` chose, by state and then by row."""

    state: Integers
    """Its place among the states given."""
    slot: Integers
    """In that reservoir."""
    row: Integers
    """Its number in that stream."""
    probability: Floats
    """That it was held there, and then chosen here."""

    def __len__(self) -> int:
        return len(self.row)


def merge(states: Iterable[State], keep: int, *, seed: int = 0) -> Merged:
    """Chooses `keep` of the rows in several reservoirs, or all if they hold no more.

    Each of `states` is a collector, its saved bytes or their path. No model is needed. An error's
    `row` is the place of the state at fault.
    """
    if isinstance(states, Collector | bytes | str | os.PathLike):
        raise TypeError("states must be a list of collectors, bytes or paths, not a single one")
    keep, seed = integer("keep", keep), integer("seed", seed, c.U64)
    contents = [_content(state) for state in states]
    views = [c.SavedState(item.ctypes.data, item.size) for item in contents]
    saved = (c.SavedState * len(views))(*views)
    try:
        memory = allocate("merge", saved, len(saved), keep)
        rows = np.empty(min(keep, sum(_described(item).slots for item in contents)), c.MergedRow)
        output = rows.ctypes.data_as(ctypes.POINTER(c.MergedRow))
        inputs = saved, len(saved), len(rows), seed, memory, memory.size, output
        rows = rows[: result(c.I64, "merge", *inputs)]
    except Error as error:
        if error.row is not None:
            error.args = (f"state {error.row}: {error}",)
        raise
    return Merged(rows["state"], rows["slot"], rows["row"], rows["probability"])
