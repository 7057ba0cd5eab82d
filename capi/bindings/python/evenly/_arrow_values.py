"""One Arrow column as a NumPy vector, such as labels. The library reads it, nulls and all."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrow import Array, Schema, arrow_source, field_names
from ._constants import KIND, SOURCE
from ._raw_table import RawTable, check_source, dressed

# By the first letter of Arrow's format.
_NUMBER_TYPES: dict[str, Any] = {
    **dict.fromkeys("bcCsSiIlL", np.int64),
    **dict.fromkeys("gd", np.float64),
    "f": np.float32,
    "e": np.float16,
}
_EXACT_INTEGERS = 2**53  # in a double
_ZERO = c.F64()


def _chunks(source: c.Source) -> list[Array]:
    return [Array.from_address(source.values + i * source.stride) for i in range(source.count)]


def one_field(record: c.Source, field: int) -> c.Source:
    """A checked record, cut down to one of its columns."""

    def narrowed(struct: Any) -> Any:
        copy = type(struct).from_buffer_copy(struct)
        copy.n_children, copy.children = 1, ctypes.pointer(struct.children[field])
        return copy

    schema = narrowed(Schema.from_address(record.arrow_schema))
    return arrow_source(schema, [narrowed(chunk) for chunk in _chunks(record)], record)


def _cells(source: c.Source, name: str) -> list[str | None]:
    """A table needs a feature, so a column of zeros stands beside this one."""
    count = sum(chunk.length for chunk in _chunks(source))
    zeros = c.Source(b" ", SOURCE["float64"], KIND["number"], ctypes.addressof(_ZERO), count)
    return RawTable([dressed(source, name, "unused"), zeros], None).cells(0)


def arrow_values(source: c.Source, what: str) -> NDArray[Any]:
    """Numbers with NaN for a null, or else objects with None."""
    check_source(source)
    schema = Schema.from_address(source.arrow_schema)
    if len(field_names(source) or ()) == 1:
        schema = schema.children[0].contents
    letter = (schema.dictionary.contents if schema.dictionary else schema).format[:1].decode()
    if letter == "+":
        raise ValueError(f"{what} must have one dimension, with a single value in each row")
    kind = _NUMBER_TYPES.get(letter)
    if kind is None:
        return np.array(_cells(source, what), object)
    table = RawTable([dressed(source, what, "number")], None)
    values = table.read(0, table.info.rows.rows)[:, 0]
    if kind is np.int64 and (np.abs(values) >= _EXACT_INTEGERS).any():
        return np.array([cell and int(cell) for cell in table.cells(0)], object)
    return values if kind is np.int64 and np.isnan(values).any() else values.astype(kind)
