"""Data frames, Arrow data, dicts and arrays, opened as the columns of a table."""

import ctypes
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _structs as c
from ._arrays import as_array, check_matrix
from ._arrow import exports_arrow, field_names, import_arrow, schema_of
from ._arrow_values import arrow_values, one_field
from ._errors import DataError
from ._library import buffer, c_strings, check_text, encode, result
from ._raw_table import check_source, dressed
from ._sources import source_of


def _joined(key: tuple[Any, ...]) -> str:
    """The levels of a MultiIndex are joined by dots."""
    return ".".join(str(part) for part in key if part != "")


def _columns(names: Sequence[str], owner: str) -> c.Columns:
    return c.Columns(ctypes.sizeof(c.Columns), len(names), c_strings(names), None, encode(owner))


def _is_list(source: c.Source) -> bool:
    schema = schema_of(source)
    return schema is not None and schema.format.startswith(b"+")


@dataclass(frozen=True)
class Frame:
    """Columns that can be read any number of times, though a stream gave them."""

    what: str
    """What a message calls it."""
    sources: Sequence[c.Source]
    keys: Sequence[Any] = ()
    """By which the user knows the columns; none for an array."""
    holders: Sequence[Any] | None = None
    """The user's own object for each key and source. None where Arrow names the columns."""
    of_array: bool = False
    """Whether it is a plain matrix of numbers, of which nothing is guessed."""

    @functools.cached_property
    def names(self) -> list[str]:
        # Beside text, a tuple keeps the spelling that saved models have for it.
        levelled = all(isinstance(key, tuple) for key in self.keys)
        return [check_text(_joined(key) if levelled else str(key)) for key in self.keys]

    def is_named(self, apart: Collection[Any]) -> bool:
        """Whether the columns have names, but for those `apart`. Numbers alone are none."""
        if self.holders is None:
            schema = schema_of(self.sources[0])
            return bool(self.keys or (schema and schema.name))
        named = any(isinstance(key, str | tuple) and key not in apart for key in self.keys)
        return named or any(map(_is_list, self.sources))

    def dressed(self, named: bool, kind: str) -> list[c.Source]:
        """The sources, under their names."""
        if named and self.holders is not None:
            return [dressed(*pair, kind) for pair in zip(self.sources, self.names, strict=True)]
        return [dressed(source, None, kind) for source in self.sources]

    def reference(self, key: Any, named: bool) -> str:
        """What the library calls the column that the user calls `key`."""
        if key not in self.keys:
            return str(key)
        place = list(self.keys).index(key)
        return self.names[place] if named else str(place)

    def _match(self, wanted: Sequence[str], owner: str) -> list[int]:
        sides = _columns(self.names, self.what), _columns(wanted, owner) if wanted else None
        chosen = np.empty(len(self.keys), np.int32)
        count = result(c.I32, "columns_match", *sides, *buffer("columns_match", *sides), chosen)
        return [int(place) for place in chosen[:count]]

    def index_keys(self) -> list[Any]:
        """Of the columns that pandas or R wrote as an index."""
        features = set(self._match((), "")) if self.keys else set()
        return [key for place, key in enumerate(self.keys) if place not in features]

    def find(self, name: str, owner: str) -> int:
        """The place among the keys of the column that `name` means. `owner` asks for it."""
        if not self.keys:
            raise ValueError(f"{self.what} has no column named {name!r}")
        return self._match([name], owner)[0]

    def has(self, name: str) -> bool:
        try:
            return bool(self.keys) and self.find(name, name) >= 0
        except DataError:
            return name in self.keys  # twice, which reading it will say

    def values(self, place: int) -> Any:
        """One column by itself."""
        if self.holders is not None:
            return self.holders[place]
        return arrow_values(one_field(self.sources[0], place), self.names[place])


def _keyed(what: str, pairs: Sequence[tuple[Any, Any]]) -> Frame:
    sources = [source_of(column, f"column {key!r} of {what}") for key, column in pairs]
    return Frame(what, sources, [key for key, _ in pairs], [column for _, column in pairs])


def open_frame(data: Any, what: str) -> Frame | None:
    """The columns of whatever has them, or None for an array and the like."""
    if isinstance(data, np.ndarray):
        fields = data.dtype.names
        return _keyed(what, [(name, data[name]) for name in fields]) if fields else None
    if exports_arrow(data):
        source = import_arrow(data, what)
        check_source(source)
        return Frame(what, [source], field_names(source) or ())
    has_columns = hasattr(data, "columns") and getattr(data, "ndim", 2) == 2
    is_dict = isinstance(data, Mapping) and not hasattr(
        data, "toarray"
    )  # as a sparse matrix can be
    if is_dict or (has_columns and hasattr(data, "iloc")):
        return _keyed(what, list(data.items()))
    if has_columns:
        return _keyed(
            what, [(key, data[key]) for key in getattr(data, "column_names", data.columns)]
        )
    return None


def array_frame(data: Any, what: str) -> Frame:
    """The columns of a 2-D array, which go by number."""
    array = as_array(data, what)
    if array.dtype.kind in "US" and isinstance(data, list | tuple):
        array = np.array(data, object)  # or NumPy would spell every number and gap
    columns = list(check_matrix(array, what).T)
    sources = [source_of(column, what) for column in columns]
    return Frame(what, sources, (), columns, array.dtype.kind in "biuf")
