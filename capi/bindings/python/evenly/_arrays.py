"""Arrays, tensors, data frames and lists, as the matrices and vectors that the library reads."""

import ctypes
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._constants import FLOAT32, FLOAT64
from ._errors import Error
from ._library import buffer, c_strings, encode, pointer, result

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Table(Protocol):
    """A data frame of pandas, Polars or Arrow."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, name: Any, /) -> Any: ...


def as_array(values: Any, what: str) -> NDArray[Any]:
    """`values` as a NumPy array, without a copy where that can be."""
    if hasattr(values, "detach"):  # a tensor
        values = values.detach()
        if values.is_floating_point() and values.element_size() < 4:
            values = values.float()  # NumPy has no bfloat16
    if hasattr(values, "toarray"):
        raise TypeError(f"{what} is a sparse matrix; pass its .toarray(), or reduce it first")
    if np.ma.is_masked(values):
        raise ValueError(f"{what} has masked values; drop or fill them")
    return np.asarray(values)


def as_numbers(values: Any, what: str) -> NDArray[Any]:
    """`values` as native float32 if that loses nothing, otherwise as float64."""
    array = as_array(values, what)
    if array.dtype.kind == "O":
        text = next((item for item in array.flat if isinstance(item, str | bytes)), None)
        if text is not None:
            raise TypeError(f"{what} holds text, such as {text!r}; drop it or encode it as numbers")
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise TypeError(f"{what} must hold numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{what} must hold real numbers, not {array.dtype}")
    narrow = np.can_cast(array.dtype, np.float32)
    return array.astype(np.float32 if narrow else np.float64, copy=False)


def check_vector(array: NDArray[Any], what: str, count: int | None) -> NDArray[Any]:
    """`array` in one dimension, if it is a vector or a single column of `count` values."""
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{what} must have one dimension, not the shape {array.shape}")
    if count is not None and len(array) != count:
        raise ValueError(f"{what} has {len(array)} values, but {count} are needed")
    return array


def as_vector(values: ArrayLike, what: str, count: int | None = None) -> Floats:
    """Contiguous, aligned doubles."""
    return np.require(check_vector(as_numbers(values, what), what, count), np.float64, ["C", "A"])


def optional_vector(values: ArrayLike | None, what: str, count: int) -> Floats | None:
    return None if values is None else as_vector(values, what, count)


def matrix_of(array: NDArray[Any]) -> c.Matrix:
    """A view of a 2-D float array, with any strides, that keeps the array alive."""
    kind = FLOAT32 if array.dtype == np.float32 else FLOAT64
    matrix = c.Matrix(array.ctypes.data, kind, *array.shape, *array.strides)
    matrix.__dict__["array"] = array
    return matrix


@dataclass(frozen=True)
class Rows:
    """A 2-D float array, and its columns' names if it came from a data frame."""

    values: NDArray[Any]
    names: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def matrix(self) -> c.Matrix:
        return matrix_of(self.values)

    @contextmanager
    def locating_errors(self, first_row: int = 0) -> Iterator[None]:
        """Makes an error about a block of these rows speak of the whole, and name its column."""
        try:
            yield
        except Error as error:
            message = str(error)
            if error.row is not None:
                message = re.sub(rf"\brow {error.row}\b", f"row {error.row + first_row}", message)
                error.row += first_row
            if error.column is not None and self.names is not None:
                column = f"column {error.column}"
                message = message.replace(column, f"column {self.names[error.column]!r}", 1)
            error.args = (message,)
            raise


Data = ArrayLike | Table | Rows


def column_keys(data: Any) -> list[Any] | None:
    """The keys of a data frame's columns; None for anything else."""
    keys = getattr(data, "column_names", None) if not hasattr(data, "iloc") else None
    if keys is None and hasattr(data, "columns") and getattr(data, "ndim", 2) == 2:
        keys = data.columns
    return None if keys is None else list(keys)


def as_rows(
    data: Data, what: str = "X", *, wanted: Sequence[str] | None = None, skip: Sequence[str] = ()
) -> Rows:
    """`data` as rows. A data frame gives the columns named `wanted`, or else all but `skip`."""
    if isinstance(data, Rows):
        return data
    keys = column_keys(data)
    if keys is not None:
        return _frame_rows(data, keys, skip, what, wanted)
    array = as_numbers(data, what)
    if array.ndim != 2:
        raise ValueError(
            f"{what} must have the shape (rows, columns), not {array.shape}. Reshape your data: "
            "reshape(-1, 1) makes one column, reshape(1, -1) one row"
        )
    return Rows(array)


def _column_name(key: Any) -> str:
    """The levels of a MultiIndex are joined by dots."""
    parts = key if isinstance(key, tuple) else [key]
    return ".".join(str(part) for part in parts if part != "")


def _columns(names: Sequence[str] | None, count: int, owner: str) -> c.Columns:
    return c.Columns(ctypes.sizeof(c.Columns), count, c_strings(names), None, encode(owner))


def _frame_rows(
    frame: Any, keys: list[Any], skip: Sequence[str], what: str, wanted: Sequence[str] | None
) -> Rows:
    left_out = np.array([key in skip for key in keys], np.uint8)
    named = any(isinstance(key, str | tuple) and key not in skip for key in keys)
    # Beside text, a tuple keeps the spelling that saved models have for it.
    name_of = _column_name if all(isinstance(key, tuple) for key in keys) else str
    names = [name_of(key) for key in keys] if named else None
    offered = _columns(names, len(keys), what)
    offered.left_out = pointer(left_out)
    needed = _columns(wanted, len(wanted or ()), "the fitted data")
    chosen = np.empty(len(keys), np.int32)
    scratch = buffer("columns_match", offered, needed)
    used = chosen[: result(c.I32, "columns_match", offered, needed, *scratch, chosen)]
    by_place = hasattr(frame, "iloc")  # a key may mean several columns there
    taken = [(keys[j], frame.iloc[:, j] if by_place else frame[keys[j]]) for j in used]
    columns = [as_numbers(column, f"column {key!r} of {what}") for key, column in taken]
    return Rows(np.stack(columns).T, tuple(names[j] for j in used) if names else None)
