"""The library's table on some sources: its steps, its features' values and its cells."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._constants import KIND, STATUS
from ._library import allocate, call, decode, encode, function, place
from ._records import blank


def dressed(source: c.Source, name: str | None, kind: str = "auto") -> c.Source:
    """The same values under a name and a kind."""
    copy = c.Source.from_buffer_copy(source)
    copy.name, copy.kind = None if name is None else encode(name), KIND[kind]
    vars(copy).update(held=source)
    return copy


def source_array(sources: Sequence[c.Source]) -> tuple[Any, int]:
    return (c.Source * len(sources))(*sources), len(sources)


class RawTable:
    """A finished table, which keeps its sources alive."""

    def __init__(self, sources: Sequence[c.Source], options: c.TableOptions | None) -> None:
        self._sources = sources
        inputs = *source_array(sources), options
        self.handle = place("table_init", allocate("table", *inputs), *inputs)
        progress = blank(c.Progress)
        while not progress.done:
            call("table_step", self.handle, progress)
        self.info = blank(c.TableInfo)
        call("table_describe", self.handle, self.info)

    def read(self, first: int, count: int) -> NDArray[np.float64]:
        values = np.empty((count, self.info.rows.columns))
        call("table_read", self.handle, first, count, values)
        return values

    def cells(self, column: int) -> list[str | None]:
        """A column's cells as text, exactly; None where it has no value."""
        cell, length, text = function("table_cell"), c.I64(), ctypes.create_string_buffer(256)
        found: list[str | None] = []
        for row in range(self.info.rows.rows):
            while status := cell(self.handle, row, column, text, len(text), length, None):
                if status != STATUS["short-buffer"]:
                    call("table_cell", self.handle, row, column, text, len(text), length)  # raises
                text = ctypes.create_string_buffer(4 * len(text))
            found.append(None if length.value < 0 else decode(ctypes.string_at(text, length.value)))
        return found


def check_source(source: c.Source) -> None:
    """Has the library check Arrow's structs, so that Python may follow their pointers."""
    allocate("table", *source_array([source]), None)
