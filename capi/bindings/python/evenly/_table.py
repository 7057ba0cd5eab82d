"""A table whose kinds can be looked at, and the way from any input to rows."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as c
from ._arrays import Floats, as_matrix
from ._errors import warn
from ._frames import Frame, array_frame, open_frame
from ._options import check_names
from ._rows import ArrayRows, Rows
from ._table_rows import Like, TableColumn, TableOptions, TableRows, table_options


class DataFrame(Protocol):
    @property
    def columns(self) -> Any: ...

    def __getitem__(self, name: Any, /) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> Any: ...


class ArrowArray(Protocol):
    def __arrow_c_array__(self) -> Any: ...


class Table:
    """Columns with their kinds settled. Every call that takes rows takes one.

    `data` is a data frame, Arrow data, a dict of columns or a 2-D array. It is borrowed, and must
    stay unchanged while the table is in use. A stream is read once, and the table can then serve
    many calls. What was left out, or deserves a look, raises a `DataWarning`.
    """

    def __init__(self, data: "Data", **options: Unpack[TableOptions]) -> None:
        check_names(options, TableOptions.__annotations__)
        self._rows = table_rows(opened(data, "the table"), "the table", options)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<evenly.Table rows={len(self)}, features={len(self._rows.places)}>"

    def __reduce__(self) -> Any:
        raise TypeError("a Table borrows its data, and cannot be pickled or copied; its data can")

    @property
    def columns(self) -> tuple[TableColumn, ...]:
        """Every column, whether it is a feature or not."""
        return self._rows.columns

    @property
    def kinds(self) -> dict[str | int, str]:
        """For each column's name, or else its number: number, category, time or unused."""
        return self._rows.kinds

    def values(self) -> Floats:
        """A copy of the features: numbers, seconds since 1970, keys of levels, and NaN for gaps."""
        return np.asarray(self._rows.read(slice(None)), np.float64)


Data = ArrayLike | DataFrame | ArrowStream | ArrowArray | Mapping[Any, Any] | Table | Rows | Frame


def opened(data: Data, what: str) -> Any:
    """`data` in a form that can be read again: a `Frame`, `Rows`, or else an array as it came."""
    if isinstance(data, Table):
        return data._rows
    return data if isinstance(data, Rows | Frame) else open_frame(data, what) or data


def frame_of(data: Any) -> Frame | None:
    """The columns of what `opened` gave, if it has any."""
    return data.frame if isinstance(data, TableRows) else data if isinstance(data, Frame) else None


def table_rows(
    data: Any,
    what: str,
    options: Mapping[str, Any],
    like: Like | None = None,
    apart: Sequence[Any] = (),
    beside: c.Source | None = None,
) -> TableRows:
    """What `opened` gave, as a table. Keywords add to those that a table was made with."""
    given, told = table_options(options), []
    if isinstance(data, TableRows):
        if not given and like is None and not apart and beside is None:
            return data
        given = {
            name: data.options.get(name, []) + given.get(name, [])
            for name in {*data.options, *given}
        }
        told = data.notes
    frame = frame_of(data) or array_frame(
        data.values if isinstance(data, ArrayRows) else data, what
    )
    rows = TableRows(frame, given, like, apart=apart, beside=beside)
    if like is None:
        warn(note for note in rows.notes if note not in told)
    return rows


def as_rows(
    data: Any,
    what: str,
    options: Mapping[str, Any] | None = None,
    like: Like | None = None,
    apart: Sequence[Any] = (),
) -> Rows:
    """What `opened` gave, as rows. An array is passed as it is, unless there are kinds to apply."""
    plain = (like is None or like.plain) and not (options and table_options(options))
    if not plain or isinstance(data, Frame | TableRows):
        return table_rows(data, what, options or {}, like, apart)
    return data if isinstance(data, Rows) else ArrayRows(as_matrix(data, what))


def numbers_like(names: Sequence[Any], options: Mapping[str, Any] | None = None) -> TableRows:
    """A table without rows, whose columns hold numbers unless `options` say otherwise."""
    frame = open_frame({name: np.empty(0) for name in names}, "the first rows")
    assert frame is not None
    return TableRows(frame, table_options(options or {}), kind="number")


def like_of(rows: Rows) -> Like:
    """For rows that go with `rows`, such as those in hand."""
    if isinstance(rows, TableRows):
        return rows.like
    return numbers_like(rows.names or range(rows.matrix.columns)).like


def as_points(data: Data, what: str, first: Rows | None = None) -> Rows:
    """Rows in which every column is a coordinate, so that nothing is guessed or left out."""
    source = opened(data, what)
    frame = frame_of(source)
    if frame is None:
        return as_rows(source, what)
    like = like_of(first) if first is not None and first.names else None
    rows = TableRows(frame, {}, like, apart=() if like else frame.index_keys(), kind="number")
    return ArrayRows(rows.read(slice(None)), rows.names)
