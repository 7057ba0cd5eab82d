"""Labels of any type, in the forms that the library finds and matches classes in."""

import ctypes
import functools
import numbers
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._arrays import as_array, check_vector
from ._constants import VALUES
from ._errors import DataError, warn
from ._library import buffer, c_strings, call, decode, pointer, result
from ._records import blank
from ._rows import Rows
from ._table import Data, as_rows, frame_of, opened
from ._table_rows import Like

# One label a row, or the name of the data frame's column that holds them.
Labels = ArrayLike | Sequence[str] | str
ClassNumbers = NDArray[np.int32]


def _of_numbers(array: NDArray[Any]) -> c.Labels:
    if array.dtype == np.float16:
        array = array.astype(str).astype(np.float64)
    kind = (
        "float32"
        if array.dtype == np.float32
        else "float64"
        if array.dtype.kind == "f"
        else "int64"
    )
    values = np.require(array, kind, ["C", "A"])
    labels = c.Labels(ctypes.sizeof(c.Labels), VALUES[kind], values.ctypes.data, len(values))
    vars(labels).update(held=values)
    return labels


def _of_texts(texts: Sequence[str | None], places: ArrayLike) -> c.Labels:
    values, codes = c_strings(texts), np.require(places, np.int32, ["C", "A"])
    address = ctypes.addressof(values)
    labels = c.Labels(ctypes.sizeof(c.Labels), VALUES["text"], address, len(texts))
    labels.codes, labels.rows = pointer(codes), len(codes)
    vars(labels).update(held=(values, codes))
    return labels


def name_of(label: Any) -> str | None:
    """A label's name, or None if it is missing. 3 and 3.0 are both "3"."""
    if isinstance(label, str | bytes):
        return decode(label) if isinstance(label, bytes) else str(label)
    if isinstance(label, numbers.Integral | np.bool_):
        return str(int(label))
    if not isinstance(label, float | np.floating) or not np.isfinite(label):
        return None
    return _number_name(label)


@functools.lru_cache(4096, typed=True)
def _number_name(label: Any) -> str:
    name = ctypes.create_string_buffer(32)
    call("label_name", _of_numbers(np.array([label])), 0, name, len(name))
    return name.value.decode()


def listed_names(given: Sequence[Any] | None, count: int, what: str) -> tuple[str, ...] | None:
    """The names of `count` columns or classes, in the order given; None if none is."""
    if given is None or len(given) == 0:
        return None
    names = tuple(dict.fromkeys(name for name in map(name_of, given) if name is not None))
    if not len(given) == len(names) == count:
        raise ValueError(f"{what} must be {count} distinct names, not {list(given)}")
    return names


def _converted(labels: Labels, count: int | None, what: str) -> tuple[c.Labels, ClassNumbers]:
    """The labels as the library takes them, and room for their class numbers."""
    array = as_array(labels, what)
    if array.dtype.kind in "US" and isinstance(labels, list | tuple):
        array = np.array(labels, dtype=object)  # or NumPy would turn a NaN into the text "nan"
    array = check_vector(array, what, count)
    room = np.empty(len(array), np.int32)
    if array.dtype.kind in "bif" or (array.dtype.kind == "u" and array.max(initial=0) < 2**63):
        return _of_numbers(array), room
    if array.dtype.kind not in "uUSOT":
        raise TypeError(f"{what} must be numbers or text, not {array.dtype}")
    seen: dict[str | None, int] = {}
    places = [seen.setdefault(name_of(item), len(seen)) for item in array.tolist()]
    return _of_texts(list(seen), places), room


@contextmanager
def _naming(what: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        error.args = (str(error).replace(f"row {error.row}:", f"row {error.row} of {what}:", 1),)
        raise


def are_targets(labels: Labels | None) -> bool:
    """Whether the labels seem to be a number to predict, and no classes."""
    if labels is None:
        return False
    array = as_array(labels, "labels")
    if array.dtype.kind == "O" and all(isinstance(item, numbers.Real) for item in array.flat):
        labels = array.astype(np.float64)  # or they would go by their names, as text
    given = _converted(labels, None, "labels")[0]
    with _naming("labels"):
        return bool(result(c.I32, "labels_are_targets", given, *buffer("classes_find", given)))


def warn_of_targets(labels: Labels | None) -> None:
    if are_targets(labels):
        sentence = (
            "The labels look like a number to predict, but each of their values is taken for a "
            "class. To favour rare values, give regression=True to weigh, tune or Rebalancer."
        )
        warn([sentence])


@dataclass(frozen=True)
class Classes:
    """The classes that a model knows: by name or, if it has no names, by number."""

    names: tuple[str, ...]
    loose: bool = False

    @classmethod
    def find(
        cls, labels: Labels | None, count: int, what: str = "labels"
    ) -> tuple["Classes", ClassNumbers | None]:
        """The classes in `labels`, and each row's number among them."""
        if labels is None:
            return cls(()), None
        given, found = _converted(labels, count, what)
        classes, memory = blank(c.Classes), buffer("classes_find", given)
        with _naming(what):
            call("classes_find", given, *memory, classes, found)
        return cls(tuple(map(decode, classes.names[: classes.count]))), found

    @classmethod
    def listed(cls, names: Sequence[Any], count: int, *, loose: bool = False) -> "Classes":
        return cls(listed_names(names, count, "classes") or tuple(map(str, range(count))), loose)

    @functools.cached_property
    def _c_names(self) -> Any:
        return c_strings(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.names, self.loose)  # without those pointers

    def match(
        self, labels: Labels, count: int | None, what: str = "labels", *, others: bool = False
    ) -> ClassNumbers:
        """The class number of each row. With `others`, a label of no class has -1."""
        if not self.names:
            raise ValueError(f"the model has no classes; leave {what} out")
        given, found = _converted(labels, count, what)
        size = ctypes.sizeof(c.Classes)
        known = c.Classes(size, len(self.names), self._c_names, self.loose, others)
        with _naming(what):
            call("classes_match", known, given, *buffer("classes_match", known, given), found)
        return found


def names_column(data: Any, labels: Labels | None) -> bool:
    """Whether `labels` is the name of a column of what `opened` gave."""
    frame = frame_of(data)
    return isinstance(labels, str) and frame is not None and frame.has(labels)


def resolve(
    data: Any, labels: Labels | None, what: str, owner: str = "labels"
) -> tuple[Labels | None, list[Any]]:
    """The column that `labels` names in what `opened` gave, and its key; or labels as they are."""
    if not isinstance(labels, str):
        return labels, []
    frame = frame_of(data)
    if frame is None:
        raise ValueError(f"{what} has no column named {labels!r}")
    place = frame.find(labels, owner)
    return frame.values(place), [frame.keys[place]]


def split(
    data: Data,
    labels: Labels | None,
    what: str = "X",
    options: Mapping[str, Any] | None = None,
    like: Like | None = None,
    apart: Sequence[Any] = (),
) -> tuple[Rows, Labels | None]:
    """The rows and their labels. A column that `labels` names is no feature, nor is one `apart`."""
    source = opened(data, what)
    values, keys = resolve(source, labels, what)
    return as_rows(source, what, options, like, [*keys, *apart]), values
