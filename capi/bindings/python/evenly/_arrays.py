"""Arrays, tensors and lists, as the matrices and vectors that the library reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._arrow import exports_arrow, import_arrow
from ._arrow_values import arrow_values
from ._constants import FLOAT32, FLOAT64, INT16, INT32

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# What a matrix can hold, in this processor's byte order.
_MATRIX_TYPES: dict[np.dtype[Any], int] = {
    np.dtype(np.float32): FLOAT32,
    np.dtype(np.float64): FLOAT64,
    np.dtype(np.int16): INT16,
    np.dtype(np.int32): INT32,
}


def is_missing(item: Any) -> bool:
    """Whether it is None, a NaN, or the NA or NaT of NumPy or pandas."""
    if item is None or type(item).__name__ == "NAType":
        return True
    unequal = item != item
    return unequal is True or unequal is np.True_


def as_array(values: Any, what: str) -> NDArray[Any]:
    """`values` as a NumPy array, without a copy where that can be."""
    if type(values) is np.ndarray:
        return values
    if exports_arrow(values):  # whose own conversions can turn a null into a value
        return arrow_values(import_arrow(values, what), what)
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
            gaps = np.fromiter(map(is_missing, array.flat), bool, array.size).reshape(array.shape)
            return np.where(gaps, np.nan, array).astype(np.float64)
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


def check_matrix(array: NDArray[Any], what: str) -> NDArray[Any]:
    if array.ndim != 2:
        raise ValueError(
            f"{what} must have the shape (rows, columns), not {array.shape}. Reshape your data: "
            "reshape(-1, 1) makes one column, reshape(1, -1) one row"
        )
    return array


def as_matrix(values: Any, what: str) -> NDArray[Any]:
    """`values` in two dimensions: as they are if the library reads their type, else as floats."""
    array = as_array(values, what)
    return check_matrix(array if array.dtype in _MATRIX_TYPES else as_numbers(array, what), what)


def as_vector(values: ArrayLike, what: str, count: int | None = None) -> Floats:
    """Contiguous, aligned doubles."""
    return np.require(check_vector(as_numbers(values, what), what, count), np.float64, ["C", "A"])


def optional_vector(values: ArrayLike | None, what: str, count: int) -> Floats | None:
    return None if values is None else as_vector(values, what, count)


def matrix_of(array: NDArray[Any]) -> c.Matrix:
    """A view of what `as_matrix` gives, with any strides, that keeps the array alive."""
    matrix = c.Matrix(array.ctypes.data, _MATRIX_TYPES[array.dtype], *array.shape, *array.strides)
    matrix.__dict__["array"] = array
    return matrix
