"""Labels of any type as class numbers, under the names that the evenly program gives them."""

import math
import numbers
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Data, Rows, as_array, as_rows, check_vector, column_keys
from ._errors import DataError, UnknownLabelError
from ._library import decode, encode

# One label a row, or the name of the data frame's column that holds them.
Labels = ArrayLike | Sequence[str] | str
ClassNumbers = NDArray[np.int32]

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?", re.ASCII)


def name_of(label: Any) -> str | None:
    """A label's name, or None if it is missing. 3 and 3.0 are both "3"."""
    if isinstance(label, str):
        return str(label)
    if isinstance(label, bytes):
        return decode(label)
    if isinstance(label, numbers.Integral | np.bool_):
        return str(int(label))
    if isinstance(label, float | np.floating) and math.isfinite(label):
        return str(int(label)) if label == int(label) else str(label)
    return None


def listed_names(given: Sequence[Any] | None, count: int, what: str) -> tuple[str, ...] | None:
    """The names of `count` columns or classes, in the order given; None if none is."""
    if given is None or len(given) == 0:
        return None
    names = tuple(dict.fromkeys(name for name in map(name_of, given) if name is not None))
    if not len(given) == len(names) == count:
        raise ValueError(f"{what} must be {count} distinct names, not {list(given)}")
    return names


def _distinct(labels: Labels, count: int | None, what: str) -> tuple[list[str], NDArray[np.intp]]:
    """The names that occur, and for each row the place of its name among them."""
    array = as_array(labels, what)
    if array.dtype.kind in "US" and isinstance(labels, list | tuple):
        array = np.array(labels, dtype=object)  # or NumPy would turn a NaN into the text "nan"
    array = check_vector(array, what, count)
    if array.dtype.kind in "biufUS":
        values, places = np.unique(array, return_inverse=True)
        names = [name_of(value) for value in values]
    elif array.dtype.kind in "OT":
        seen: dict[str | None, int] = {}
        places = np.array([seen.setdefault(name_of(item), len(seen)) for item in array], np.intp)
        names = list(seen)
    else:
        raise TypeError(f"{what} must be numbers or text, not {array.dtype}")
    if None in names:
        row = int(np.argmax(places == names.index(None)))
        raise DataError(f"row {row} of {what} is {array[row]}; give it a number or text", row)
    return [name for name in names if name is not None], places


def _sorted(names: Sequence[str]) -> tuple[str, ...]:
    ordered = sorted(names, key=encode)
    if all(_NUMBER.fullmatch(name) for name in names):
        ordered.sort(key=Decimal)
    return tuple(ordered)


@dataclass(frozen=True)
class Classes:
    """The classes that a model knows: by name or, if it has no names, by number."""

    names: tuple[str, ...]

    @classmethod
    def find(
        cls, labels: Labels | None, count: int, what: str = "labels"
    ) -> tuple["Classes", ClassNumbers | None]:
        """The classes in `labels`, in numerical order if all are numbers and else bytewise."""
        if labels is None:
            return cls(()), None
        names, places = _distinct(labels, count, what)
        classes = cls(_sorted(names))
        return classes, classes._numbers(names, places, what)

    @classmethod
    def listed(cls, names: Sequence[Any], count: int) -> "Classes":
        return cls(listed_names(names, count, "classes") or tuple(map(str, range(count))))

    def match(self, labels: Labels, count: int | None, what: str = "labels") -> ClassNumbers:
        """The class number of each row."""
        if not self.names:
            raise ValueError(f"the model has no classes; leave {what} out")
        return self._numbers(*_distinct(labels, count, what), what)

    def _numbers(self, names: list[str], places: NDArray[np.intp], what: str) -> ClassNumbers:
        number_of = {name: number for number, name in enumerate(self.names)}
        found = np.array([number_of.get(name, -1) for name in names], np.int32)[places]
        if (found < 0).any():
            row = int(np.argmax(found < 0))
            known = ", ".join(map(repr, self.names[:8])) + (", ..." if len(self.names) > 8 else "")
            raise UnknownLabelError(
                f"row {row} of {what} is {names[places[row]]!r}, which is not among the classes "
                f"({known}); drop such rows, or fit on data that has them",
                row,
            )
        return found


def resolve(data: Any, labels: Labels | None, what: str = "X") -> Labels | None:
    """The column of a data frame that `labels` names; any other labels as they are."""
    if not isinstance(labels, str):
        return labels
    if labels not in (column_keys(data) or ()):
        raise ValueError(f"{what} has no column named {labels!r}")
    column: Labels = data[labels]
    return column


def split(
    data: Data,
    labels: Labels | None,
    what: str = "X",
    wanted: Sequence[str] | None = None,
    groups: Labels | None = None,
) -> tuple[Rows, Labels | None]:
    """The rows and their labels. A column that `labels` or `groups` names is not a feature."""
    values = resolve(data, labels, what)
    skip = [name for name in (labels, groups) if isinstance(name, str)]
    return as_rows(data, what, wanted=wanted, skip=skip), values
