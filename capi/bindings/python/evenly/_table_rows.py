"""A frame's features, by the user's keywords or by those of a model or another table."""

import ctypes
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrays import is_missing
from ._constants import FLOAT32, KIND, TABLE
from ._errors import DataError
from ._frames import Frame
from ._library import c_strings, check_text, decode, encode
from ._raw_table import RawTable, dressed
from ._records import blank, fetch
from ._rows import Rows
from ._sources import spelled

# A column's name or number, or several of them.
Columns = str | int | Iterable[Any]


class KindOptions(TypedDict, total=False):
    """Kinds in place of those that would be guessed. The columns of an array go by number."""

    categories: Columns | None
    numbers: Columns | None
    times: Columns | None
    ignore_columns: Columns | None
    """Columns that are no features."""
    missing_values: str | float | Iterable[str | float] | None
    """Values that stand for a gap, such as -9999. An array may hold NaN only if it is listed."""


class TableOptions(KindOptions, total=False):
    """How a table's columns are read."""

    columns: Columns | None
    """The only features, beside those that are given a kind."""


_ROLES = {
    "columns": "feature",
    "categories": "category",
    "numbers": "number",
    "times": "time",
    "ignore_columns": "unused",
}


def table_options(options: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Those of `options` that concern the table and are given, each as a list."""
    given = {name: options.get(name) for name in TableOptions.__annotations__}
    return {
        name: list(value) if isinstance(value, Iterable) and not _is_text(value) else [value]
        for name, value in given.items()
        if value is not None
    }


def _is_text(value: Any) -> bool:
    return isinstance(value, str | bytes)


@dataclass(frozen=True)
class TableColumn:
    """One column of a table. Each place in a list is a column."""

    name: str | None
    kind: str
    """One of number, category, time and unused."""
    gaps: int
    levels: int
    """Of a category, with a gap counted as one; otherwise 0."""
    note: str
    """Why it was left out or deserves a look, such as "id"; or "none"."""
    message: str
    """The note in words, or empty."""


@dataclass(frozen=True)
class Like:
    """What has the features that rows must have."""

    field: Literal["like_model", "like_table", "like_collector"]
    handle: ctypes.c_void_p
    plain: bool
    """Whether an array is read as it is, there being no kinds or missing values to apply."""
    table: "TableRows | None" = None


class TableRows(Rows):
    def __init__(
        self,
        frame: Frame,
        options: Mapping[str, list[Any]],
        like: Like | None = None,
        *,
        apart: Sequence[Any] = (),
        beside: c.Source | None = None,
        kind: str = "auto",
    ) -> None:
        """`apart` are the keys of columns that are no features, and `beside` is one more such."""
        self.frame, self.options = frame, options
        self._named = frame.is_named(apart)
        sources = frame.dressed(self._named, "number" if frame.of_array else kind)
        if beside is not None:
            sources.append(dressed(beside, self._spare_name() if self._named else None, "unused"))
        self._raw = RawTable(sources, self._settings(like, apart))
        self.handle, info = self._raw.handle, self._raw.info
        count = info.rows.columns
        self.names = tuple(map(decode, info.names[:count])) if info.names else None
        self.width = info.columns - (beside is not None)
        """How many columns the frame has, features or not."""
        asked = any(map(is_missing, options.get("missing_values", ())))
        if frame.of_array and like is None and not asked:
            self._refuse_nan()

    def _spare_name(self) -> str:
        name = "group_column"
        while name in self.frame.keys:
            name += "_"
        return name

    def reference(self, key: Any) -> bytes:
        """What the library calls the column that the user calls `key`."""
        return encode(check_text(self.frame.reference(key, self._named)))

    def reference_beside(self) -> bytes:
        return encode(self._spare_name() if self._named else str(self.width))

    def _settings(self, like: Like | None, apart: Sequence[Any]) -> c.TableOptions:
        keys = [(key, _ROLES[name]) for name in _ROLES for key in self.options.get(name, ())]
        keys += [(key, "unused") for key in apart]
        if like is not None and like.table is not None:
            keys += [(str(place), "unused") for place in like.table._left_out_of(self.frame)]
        roles = [c.Role(self.reference(key), KIND[kind]) for key, kind in keys]
        markers = [
            decode(spelled(value))
            for value in self.options.get("missing_values", ())
            if not is_missing(value)
        ]
        settings = blank(c.TableOptions)
        settings.only_roles, settings.owner = "columns" in self.options, encode(self.frame.what)
        settings.roles, settings.role_count = (c.Role * len(roles))(*roles), len(roles)
        settings.missing_values, settings.missing_count = c_strings(markers), len(markers)
        if like is not None:
            setattr(settings, like.field, like.handle)
        return settings

    def _left_out_of(self, other: Frame) -> set[int]:
        """Without names, a frame of this one's shape leaves out the same columns."""
        alike = len(other.sources) == self.width and other.keys in ((), self.frame.keys)
        return {*range(self.width)} - {*self.places} if alike and self.names is None else set()

    def _refuse_nan(self) -> None:
        assert self.frame.holders is not None
        for place in self.places:
            for row in np.flatnonzero(np.isnan(self.frame.holders[place]))[:1].tolist():
                remedy = "drop or impute it, or give missing_values=[np.nan]"
                raise DataError(f"row {row}, column {place} is NaN; {remedy}", row, place)

    @functools.cached_property
    def columns(self) -> tuple[TableColumn, ...]:
        return tuple(
            fetch(TableColumn, c.TableColumn, "table_describe_column", self.handle, column)
            for column in range(self.width)
        )

    @property
    def places(self) -> Sequence[int]:
        return list(self._raw.info.places[: self._raw.info.rows.columns])

    @property
    def notes(self) -> list[str]:
        return [column.message for column in self.columns if column.message]

    @property
    def kinds(self) -> dict[str | int, str]:
        return {
            place if column.name is None else column.name: column.kind
            for place, column in enumerate(self.columns)
        }

    @property
    def like(self) -> Like:
        """For rows that go with these."""
        plain = not self.options and all(
            column.kind == "number" and column.gaps == 0 for column in self.columns
        )
        return Like("like_table", self.handle, plain, self)

    @property
    def matrix(self) -> c.Matrix:
        matrix = c.Matrix.from_buffer_copy(self._raw.info.rows)
        vars(matrix).update(table=self._raw)
        return matrix

    def read(self, block: slice) -> NDArray[Any]:
        rows = range(len(self))[block]
        values = self._raw.read(rows.start, len(rows))
        return values.astype(np.float32) if self._raw.info.rows.type == FLOAT32 else values

    def block(self, block: slice) -> c.Matrix:
        matrix, rows = self.matrix, range(len(self))[block]
        if len(rows) == len(self):
            return matrix
        if matrix.type == TABLE:
            return super().block(block)
        matrix.data, matrix.rows = matrix.data + rows.start * matrix.row_stride, len(rows)
        return matrix
