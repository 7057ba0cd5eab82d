"""One column of NumPy, pandas or Python values, as a source for the library's table.

Floats and int64 are read where they lie. Other types are described as Arrow describes them, so that
a column means the same whichever package holds it. That needs no Arrow package.
"""

import ctypes
import datetime
import numbers
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrays import as_array, check_vector, is_missing
from ._arrow import Array, Release, Schema, arrow_source, exports_arrow, field_names, import_arrow
from ._constants import SOURCE
from ._library import encode
from ._raw_table import check_source

Mask = NDArray[np.bool_]

_IN_PLACE = {np.dtype(name): SOURCE[name] for name in ("float32", "float64", "int64")}
_FORMATS = {
    np.dtype(name): letter
    for name, letter in zip(
        ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"),
        "csilCSILefg",
        strict=True,
    )
}
_TIME_UNITS = {"s": "s", "ms": "m", "us": "u", "ns": "n"}
_NUMBERS = int, float, np.integer, np.floating, np.bool_
_LISTS = list, tuple, np.ndarray
_NEVER_CALLED = Release(lambda _: None)  # it marks a struct as live; Python frees the buffers


@dataclass(frozen=True)
class _Column:
    """An Arrow array in NumPy's buffers."""

    format: str
    length: int
    buffers: Sequence[NDArray[Any]] = ()
    missing: Mask | None = None
    items: "_Column | None" = None
    dictionary: "_Column | None" = None

    def structs(self, held: list[Any]) -> tuple[Schema, Array]:
        """`held` gets all that they point to."""
        nulls = 0 if self.missing is None else int(self.missing.sum())
        valid = None if self.missing is None else np.packbits(~self.missing, bitorder="little")
        buffers = [None if b is None else np.ascontiguousarray(b) for b in (valid, *self.buffers)]
        addresses = [None if buffer is None else buffer.ctypes.data for buffer in buffers]
        schema = Schema(self.format.encode(), release=_NEVER_CALLED)
        array = Array(self.length, nulls, 0, len(buffers), release=_NEVER_CALLED)
        array.buffers = (c.ADDRESS * len(buffers))(*addresses)
        if self.items is not None:
            for struct, child in zip((schema, array), self.items.structs(held), strict=True):
                struct.n_children, struct.children = 1, ctypes.pointer(ctypes.pointer(child))
        if self.dictionary is not None:
            for struct, child in zip((schema, array), self.dictionary.structs(held), strict=True):
                struct.dictionary = ctypes.pointer(child)
        held += [buffers, schema, array]
        return schema, array

    def source(self) -> c.Source:
        held: list[Any] = []
        schema, array = self.structs(held)
        return arrow_source(schema, [array], held)


def _unreadable(length: int) -> _Column:
    """Of a type that the library does not know, so that it names the column if it matters."""
    return _Column("?", length)


def _offsets(lengths: Sequence[int]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spelled(item: Any) -> bytes:
    """A Python value as a file would hold it."""
    if isinstance(item, str):
        return encode(item)
    if isinstance(item, bytes):
        return item
    if isinstance(item, np.timedelta64 | datetime.timedelta):
        item = item / np.timedelta64(1, "s")
    elif isinstance(item, numbers.Integral | np.bool_):
        item = int(item)
    return encode(item.isoformat() if hasattr(item, "isoformat") else str(item))


def _of_lists(items: list[Any], missing: Mask) -> _Column:
    lists = [np.empty(0, bool) if gap else item for item, gap in zip(items, missing, strict=True)]
    try:
        values = np.concatenate([item for item in lists if len(item)] or [[]])
    except ValueError:  # lists within lists
        return _unreadable(len(items))
    if values.ndim != 1:
        return _unreadable(len(items))
    offsets = _offsets([len(item) for item in lists])
    return _Column("+L", len(items), [offsets], missing, items=_of_array(values))


def _of_objects(items: list[Any], missing: Mask | None) -> _Column:
    if missing is None:
        missing = np.fromiter(map(is_missing, items), bool, len(items))
    present = [item for item, gap in zip(items, missing.tolist(), strict=True) if not gap]
    types = set(map(type, present))
    if types and all(issubclass(kind, _LISTS) for kind in types):
        return _of_lists(items, missing)
    if any(issubclass(kind, (*_LISTS, Mapping, Set, complex)) for kind in types):
        return _unreadable(len(items))
    if all(issubclass(kind, _NUMBERS) for kind in types):
        values = np.array(present)
        if values.dtype.kind != "O":  # as integers of over 64 bits are
            spread = np.zeros(len(items), values.dtype)
            spread[~missing] = values
            return _of_array(spread, missing)
    texts = list(map(spelled, present))
    lengths = np.zeros(len(items), np.int64)
    lengths[~missing] = list(map(len, texts))
    content = np.frombuffer(b"".join(texts), np.uint8)
    return _Column("U", len(items), [_offsets(lengths.tolist()), content], missing)


def _of_times(array: NDArray[Any]) -> _Column:
    kind, (unit, count) = array.dtype.kind, np.datetime_data(array.dtype)
    if unit not in _TIME_UNITS or count != 1:
        unit = unit if unit in _TIME_UNITS else "ns" if unit in ("ps", "fs", "as") else "s"
        array = array.astype(f"{kind}8[{unit}]")
    form = f"ts{_TIME_UNITS[unit]}:" if kind == "M" else f"tD{_TIME_UNITS[unit]}"
    return _Column(form, len(array), [array.view(np.int64)], np.isnat(array))


def _of_array(array: NDArray[Any], missing: Mask | None = None) -> _Column:
    kind = array.dtype.kind
    if kind in "OUST":
        return _of_objects(array.tolist(), missing)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if kind in "Mm":
        return _of_times(array)
    if kind == "b":
        array = array.view(np.uint8)
    elif kind == "f" and array.dtype not in _FORMATS:
        array = array.astype(np.float64)
    if array.dtype not in _FORMATS:
        return _unreadable(len(array))
    return _Column(_FORMATS[array.dtype], len(array), [array], missing)


def _of_pandas(values: Any) -> _Column:
    """From an array of pandas, as a series or an index holds one."""
    dtype = values.dtype
    if dtype.name == "category":
        codes, levels = np.asarray(values.codes), _of_pandas(values.categories.array)
        return _Column(_FORMATS[codes.dtype], len(codes), [codes], codes < 0, dictionary=levels)
    if getattr(dtype, "tz", None) is not None:
        return _of_array(np.asarray(values.tz_convert(None)))
    if dtype.name.startswith("period"):
        return _of_array(np.asarray(values.to_timestamp()))
    missing = np.asarray(values.isna())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        gap = {"na_value": dtype.numpy_dtype.type(0)} if missing.any() else {}
        return _of_array(values.to_numpy(dtype.numpy_dtype, **gap), missing)
    return _of_array(np.asarray(values), missing)


def _of_arrow(column: Any, what: str) -> c.Source:
    source = import_arrow(column, what)
    check_source(source)
    return source if field_names(source) is None else _unreadable(len(column)).source()


def _of_matrix(array: NDArray[Any]) -> _Column:
    return _Column(f"+w:{array.shape[1]}", len(array), items=_of_array(array.reshape(-1)))


def source_of(column: Any, what: str) -> c.Source:
    """A source without a name. A 2-D array is a column of lists."""
    if exports_arrow(column):
        return _of_arrow(column, what)
    values = getattr(column, "array", column)  # every array of pandas has the method below
    if hasattr(values, "_from_sequence") and not isinstance(column.dtype, np.dtype):
        if str(getattr(values.dtype, "storage", "")).startswith("pyarrow"):
            return _of_arrow(values.__arrow_array__(), what)
        return _of_pandas(values).source()
    if isinstance(column, list | tuple):
        return _of_objects(list(column), None).source()
    array = as_array(column, what)
    if array.ndim == 2 and array.shape[1] > 1:
        return _of_matrix(array).source()
    array = check_vector(array, what, None)
    if array.dtype not in _IN_PLACE:
        return _of_array(array).source()
    source = c.Source(None, _IN_PLACE[array.dtype], 0, array.ctypes.data, len(array))
    source.stride = array.strides[0]
    vars(source).update(held=(array, column))  # while a series lives, pandas writes to a copy
    return source
