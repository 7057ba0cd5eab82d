"""Rows as the library's calls take them: a plain matrix, or the features of a table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrays import matrix_of
from ._errors import Error


class Rows:
    names: tuple[str, ...] | None = None
    """Of the features."""

    def __len__(self) -> int:
        return int(self.matrix.rows)

    @property
    def matrix(self) -> c.Matrix:
        """It keeps its values alive."""
        raise NotImplementedError

    @property
    def kinds(self) -> dict[str | int, str]:
        """Each column's kind, by its name or else its number."""
        return dict.fromkeys(range(self.matrix.columns), "number")

    @property
    def feature_keys(self) -> NDArray[Any]:
        """Each feature's name, or else its number among all columns."""
        return np.array(self.names, object) if self.names else np.array(self.places, np.int32)

    @property
    def places(self) -> Sequence[int]:
        return range(self.matrix.columns)

    def read(self, block: slice) -> NDArray[Any]:
        """The features' values in consecutive rows."""
        raise NotImplementedError

    def block(self, block: slice) -> c.Matrix:
        return matrix_of(self.read(block))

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
            if self.names and error.column is not None and error.column < len(self.names):
                column = f"column {error.column}"
                message = message.replace(column, f"column {self.names[error.column]!r}", 1)
            error.args = (message,)
            raise


class ArrayRows(Rows):
    """A 2-D array of a type that the library reads."""

    def __init__(self, values: NDArray[Any], names: tuple[str, ...] | None = None) -> None:
        self.values = values
        self.names = names

    def __len__(self) -> int:
        return len(self.values)

    @property
    def matrix(self) -> c.Matrix:
        return matrix_of(self.values)

    def read(self, block: slice) -> NDArray[Any]:
        return self.values[block]
