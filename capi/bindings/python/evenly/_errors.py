"""The library's statuses as exceptions, and its warnings as Python warnings."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType

from ._constants import STATUS


class Error(Exception):
    """A failure in the library. `row` and `column` count from 0, and are None if not at fault."""

    def __init__(self, message: str, row: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.row = row
        self.column = column


class ArgumentError(Error, ValueError):
    """A wrong shape, an option out of range, or a size past the library's limits."""


class DataError(Error, ValueError):
    """NaN, infinity, or data that cannot serve the request."""


class UnknownLabelError(DataError):
    """A class that had no rows in fitting."""


class FileError(Error, ValueError):
    """Saved bytes that are damaged, of another kind, or from a later release."""


class UnsupportedError(Error, ValueError, NotImplementedError):
    """Something that this build, processor or model cannot do."""


class NotReadyError(Error, ValueError, AttributeError):
    """A result asked for before the fitting or calibration that gives it.

    Its bases are those of scikit-learn's `NotFittedError`.
    """


class DataWarning(UserWarning):
    """A result that deserves a look, such as collapsed weights or a column taken for an id."""


BY_STATUS: dict[int, type[Error]] = {
    STATUS["bad-argument"]: ArgumentError,
    STATUS["bad-data"]: DataError,
    STATUS["unknown-label"]: UnknownLabelError,
    STATUS["bad-file"]: FileError,
    STATUS["newer-version"]: FileError,
    STATUS["unsupported"]: UnsupportedError,
    STATUS["too-large"]: ArgumentError,
    STATUS["not-ready"]: NotReadyError,
}


class Note(str):
    """A sentence on something routine, such as training on a sample. It is listed, not raised."""

    __slots__ = ()


def warn(sentences: Iterable[str]) -> None:
    """Raises each as a `DataWarning` that points at the first line outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__", "").startswith("evenly."):
        level += 1
        frame = frame.f_back
    for sentence in sentences:
        if not isinstance(sentence, Note):
            warnings.warn(sentence, DataWarning, stacklevel=level)
