"""The steps and results of a fit or a calibration that has been started."""

import ctypes
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrays import Floats
from ._constants import ROW
from ._descriptions import FitSummary
from ._keywords import WeightOptions
from ._labels import Classes, ClassNumbers
from ._library import (
    allocate,
    c_strings,
    call,
    function,
    place,
    result,
    saved_bytes,
    warning_sentences,
)
from ._options import JobOptions, check_names
from ._records import blank, read
from ._rows import Rows
from ._stepping import Stepping
from ._weights import WeightSummary, summarised


def start_calibration(
    model: ctypes.c_void_p,
    rows: Rows,
    numbers: ClassNumbers | None,
    threads: int,
    options: Mapping[str, Any],
) -> ctypes.c_void_p:
    """A handle that keeps the model's alive."""
    check_names(options, WeightOptions.__annotations__)
    weighting = JobOptions("calibrate", options, model).weights
    memory = allocate("calibrate", model, len(rows), threads)
    with rows.locating_errors():
        handle = place("calibrate_init", memory, model, rows.matrix, numbers, weighting, threads)
    vars(handle).update(model=model)
    return handle


def give_names(options: c.FitOptions, rows: Rows, classes: Classes) -> None:
    """Gives a fit the names of the columns and classes, to store in its model."""
    options.column_names = c_strings(rows.names)
    options.class_names = c_strings(classes.names or None)
    options.classes = len(classes.names)


class Fitting(Stepping):
    _STEP = "fit_step"

    def __init__(self, handle: ctypes.c_void_p, rows: Rows, classes: Classes, threads: int) -> None:
        super().__init__(handle, rows, threads)
        self._classes = classes

    def __reduce__(self) -> Any:
        raise TypeError("a Fit cannot be pickled or copied; its .model can")

    def _warnings(self) -> tuple[str, ...]:
        return self.summary.warnings

    def model_bytes(self) -> bytes:
        """The fitted model's file."""
        with self._lock:
            return saved_bytes("model", result(c.ADDRESS, "fit_model", self._handle))

    @property
    def summary(self) -> FitSummary:
        """How training went."""
        summary = blank(c.FitSummary)
        with self._lock:
            call("fit_describe", self._handle, summary)
            text_of = functools.partial(function("fit_warning_text"), self._handle)
            return read(FitSummary, summary, warnings=warning_sentences(summary.warnings, text_of))

    def log_density(self, *, out_of_fold: bool = False) -> Floats:
        """The log-density of each fitted row; `out_of_fold` is as for `weights`."""
        values = np.empty(len(self._rows))
        with self._lock:
            call("fit_weights", self._handle, bool(out_of_fold), values, None, None)
        return values

    def weights(self, *, out_of_fold: bool = False) -> Floats:
        """The weight of each fitted row.

        With `out_of_fold`, which needs the option `folds`, each row is scored by a flow that
        never trained on it. No saved model reproduces those weights.
        """
        values = np.empty(len(self._rows))
        with self._lock:
            call("fit_weights", self._handle, bool(out_of_fold), None, values, None)
        return values

    def weight_summary(self, *, out_of_fold: bool = False) -> WeightSummary:
        """The summary of `weights`."""
        arguments = self._handle, bool(out_of_fold), None, np.empty(len(self._rows))
        with self._lock:
            return summarised(self._classes, "fit_weights", *arguments)

    def weighed(self) -> tuple[Floats, WeightSummary]:
        """What `evenly.weigh` gives, and its summary: out of fold if the fit has `folds`."""
        values = np.empty(len(self._rows))
        with self._lock:
            return values, summarised(self._classes, "fit_weigh", self._handle, None, values)

    def row_roles(self) -> NDArray[np.str_]:
        """What the fit did with each row: "training", "held-out", "outlier" or "unused"."""
        roles = np.empty(len(self._rows), np.uint8)
        with self._lock:
            call("fit_row_roles", self._handle, roles)
        return np.array(list(ROW))[roles]
