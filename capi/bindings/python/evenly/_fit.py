"""Fitting a model, in one line or step by step."""

import ctypes
import functools
import threading
from typing import Any, Literal, Self, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrays import Data, Floats, Rows
from ._constants import ROW_ROLES
from ._descriptions import FitSummary
from ._errors import warn
from ._labels import Classes, ClassNumbers, Labels, split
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
from ._model import Model, handle_of
from ._options import FitOptions, WeightOptions, fit_options, weight_options
from ._progress import Progress, Reporter, run_steps
from ._records import blank, check_names, read
from ._threads import pool, thread_count
from ._weights import WeightSummary, summarised


class Fit:
    """A fit that runs in steps, and then has more to tell than its model does.

    It borrows `X`, which must stay unchanged until the last step. After Ctrl-C, `run` carries on
    from where it stopped. Results raise `NotReadyError` before the last step.
    """

    curve: list[Progress]
    """The learning curve: the progress at the end of each epoch."""

    def __init__(
        self, X: Data, labels: Labels | None = None, **options: Unpack[FitOptions]
    ) -> None:
        check_names(options, FitOptions.__annotations__)
        rows, labels = split(X, labels)
        classes, numbers = Classes.find(labels, len(rows))
        settings = fit_options(options)
        settings.column_names = c_strings(rows.names)
        settings.class_names = c_strings(classes.names or None)
        settings.classes = len(classes.names)
        inputs = rows.matrix, numbers, settings
        with rows.locating_errors():
            handle = place("fit_init", allocate("fit", *inputs), *inputs, weight_options(options))
        self._begin(handle, rows, classes, numbers, settings.threads)
        self._kernels = options.get("kernels")

    def _begin(
        self,
        handle: ctypes.c_void_p,
        rows: Rows,
        classes: Classes,
        numbers: ClassNumbers | None,
        threads: int,
    ) -> None:
        self.curve = []
        self._handle = handle
        self._rows = rows
        self._classes = classes
        self._numbers = numbers
        self._threads = threads
        self._lock = threading.Lock()

    def __reduce__(self) -> Any:
        raise TypeError("a Fit cannot be pickled or copied; its .model can")

    def step(self) -> Progress:
        """Does a bounded piece of the work."""
        with pool(self._threads) as parallel:
            return self._step(parallel)

    def run(self, progress: Reporter = False) -> Self:
        """Does all the work that is left, then raises the fit's warnings."""
        with pool(self._threads) as parallel:
            run_steps(functools.partial(self._step, parallel), progress)
        warn(self.summary.warnings)
        return self

    def _step(self, parallel: c.Parallel | None) -> Progress:
        state = blank(c.Progress)
        with self._lock, self._rows.locating_errors():
            call("fit_step", self._handle, parallel, state)
            progress = read(Progress, state)
            if progress.epoch > (self.curve[-1].epoch if self.curve else 0):
                self.curve.append(progress)
        return progress

    @functools.cached_property
    def model(self) -> Model:
        """The fitted model. It holds neither the rows nor the fit's memory."""
        with self._lock:
            handle = result(c.ADDRESS, "fit_model", self._handle)
            return Model(saved_bytes("model", handle), kernels=self._kernels)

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

    def row_roles(self) -> NDArray[np.str_]:
        """What the fit did with each row: "training", "held-out", "outlier" or "unused"."""
        roles = np.empty(len(self._rows), np.uint8)
        with self._lock:
            call("fit_row_roles", self._handle, roles)
        return np.array(ROW_ROLES.words)[roles]


class Calibration(Fit):
    """A fit that keeps the density of `model`, and only sets its weights on these rows."""

    def __init__(
        self,
        model: Model,
        X: Data,
        labels: Labels | None = None,
        *,
        threads: int | None = None,
        **options: Unpack[WeightOptions],
    ) -> None:
        check_names(options, WeightOptions.__annotations__)
        source = handle_of(model)
        rows, numbers = model._read(X, labels)
        count = thread_count(threads)
        memory = allocate("calibrate", source, len(rows), count)
        inputs = source, rows.matrix, numbers, weight_options(options), count
        with rows.locating_errors():
            handle = place("calibrate_init", memory, *inputs)
        self._begin(handle, rows, model._classes, numbers, count)
        self._kernels = None
        self._borrowed = source


def fit(
    X: Data,
    labels: Labels | None = None,
    *,
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> Model:
    """Fits a density to the rows of `X`, within each label if there are labels.

    `X` is an array, a CPU tensor or a data frame. `labels` has a number or text for each row, or
    names the data frame's column that does. `progress=True` draws a bar; a function is called
    with a `Progress` after each step. `FitOptions` lists the options.
    """
    return Fit(X, labels, **options).run(progress).model


@overload
def weigh(
    X: Data,
    labels: Labels | None = None,
    *,
    return_summary: Literal[False] = False,
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> Floats: ...
@overload
def weigh(
    X: Data,
    labels: Labels | None = None,
    *,
    return_summary: Literal[True],
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> tuple[Floats, WeightSummary]: ...
def weigh(
    X: Data,
    labels: Labels | None = None,
    *,
    return_summary: bool = False,
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> Floats | tuple[Floats, WeightSummary]:
    """A weight for each row, with mean 1, that makes the data more even.

    The arguments are those of `fit`. With the option `folds`, the weights are out of fold.
    """
    finished = Fit(X, labels, **options).run(progress)
    out_of_fold = bool(options.get("folds"))
    weights = finished.weights(out_of_fold=out_of_fold)
    if return_summary:
        return weights, finished.weight_summary(out_of_fold=out_of_fold)
    return weights
