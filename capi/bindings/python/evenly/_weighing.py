"""From rows to weights by any method, in one line or step by step."""

import ctypes
import functools
from typing import Any, Literal, Unpack, overload

import numpy as np

from . import _structs as c
from ._arrays import Floats, as_array
from ._constants import WEIGH
from ._descriptions import FitSummary
from ._fitting import Fitting, give_names
from ._keywords import MethodOptions
from ._labels import Classes, Labels, split, warn_of_targets
from ._library import allocate, place, pointer, result
from ._model import Model
from ._options import FitOptions, JobOptions, check_names
from ._progress import Reporter
from ._records import blank
from ._rows import ArrayRows, Rows
from ._shortcut import Shortcut, read_shortcut
from ._stepping import Stepping
from ._table import Data
from ._targets import read_targets
from ._weights import WeightSummary, summarised


class WeighOptions(FitOptions, MethodOptions, total=False):
    """Every option of a weighing. One that the method has no use for is refused."""


class Weighing(Stepping):
    """A weighing that runs in steps, and then has more to tell than its weights.

    The arguments are those of `weigh`. It borrows `X`, which must stay unchanged while it is in
    use. Results raise `NotReadyError` before the last step.
    """

    _STEP = "weighing_step"

    def __init__(
        self, X: Data, labels: Labels | None = None, **options: Unpack[WeighOptions]
    ) -> None:
        check_names(options, WeighOptions.__annotations__)
        job, data = JobOptions("weigh", options), blank(c.WeighingData)
        rows: Rows
        if job.weighing.regression:
            targets = read_targets(X, labels, options.get("missing_values"))
            rows, labels, data.targets = ArrayRows(targets), None, pointer(targets)
        else:
            rows, labels = split(X, labels, options=options)
        if options.get("regression") is None:
            warn_of_targets(labels)
        self._classes, numbers = Classes.find(labels, len(rows))
        give_names(job.fit, rows, self._classes)
        data.rows = ctypes.pointer(rows.matrix)
        data.labels = None if numbers is None else pointer(numbers)
        inputs = data, job.weighing, job.fit
        with rows.locating_errors():
            handle = place("weighing_init", allocate("weighing", *inputs), *inputs, job.weights)
        vars(handle).update(numbers=numbers)
        super().__init__(handle, rows, job.threads)
        self._kernels = options.get("kernels")
        self._class_labels = None
        if job.weighing.method == WEIGH["shortcut"] and numbers is not None:
            first_rows = np.unique(numbers, return_index=True)[1]
            self._class_labels = as_array(labels, "labels").ravel()[first_rows]

    def __reduce__(self) -> Any:
        raise TypeError("a Weighing cannot be pickled or copied; its results can")

    @functools.cached_property
    def _weighed(self) -> tuple[Floats, WeightSummary]:
        values = np.empty(len(self._rows))
        with self._lock:
            return values, summarised(self._classes, "weighing_weights", self._handle, values)

    @property
    def weights(self) -> Floats:
        """One for each row, with mean 1."""
        return self._weighed[0]

    @property
    def summary(self) -> WeightSummary:
        """How far the weights are from equal."""
        return self._weighed[1]

    @functools.cached_property
    def shortcut(self) -> Shortcut | None:
        """The finding, groups and suspects of the method shortcut; None under any other."""
        if self._class_labels is None:
            return None
        with self._lock:
            return read_shortcut(self._handle, len(self._rows), self._class_labels)

    @functools.cached_property
    def _fit(self) -> Fitting | None:
        with self._lock:
            handle = ctypes.c_void_p(result(c.ADDRESS, "weighing_fit", self._handle))
        vars(handle).update(weighing=self._handle)
        return Fitting(handle, self._rows, self._classes, self._threads) if handle else None

    @functools.cached_property
    def model(self) -> Model | None:
        """Weighs later rows alike, or under regression a column of targets. None under shortcut."""
        return Model(self._fit.model_bytes(), kernels=self._kernels) if self._fit else None

    @property
    def fit_summary(self) -> FitSummary | None:
        """How the model's training went."""
        return self._fit.summary if self._fit else None

    def _warnings(self) -> tuple[str, ...]:
        if self._fit is not None:
            return self._fit.summary.warnings
        found = self.shortcut
        doubts = (found.message,) if found and found.finding != "shortcut" else ()
        return self.summary.warnings + doubts


@overload
def weigh(
    X: Data,
    labels: Labels | None = None,
    *,
    return_summary: Literal[False] = False,
    progress: Reporter = False,
    **options: Unpack[WeighOptions],
) -> Floats: ...
@overload
def weigh(
    X: Data,
    labels: Labels | None = None,
    *,
    return_summary: Literal[True],
    progress: Reporter = False,
    **options: Unpack[WeighOptions],
) -> tuple[Floats, WeightSummary]: ...
def weigh(
    X: Data,
    labels: Labels | None = None,
    *,
    return_summary: bool = False,
    progress: Reporter = False,
    **options: Unpack[WeighOptions],
) -> Floats | tuple[Floats, WeightSummary]:
    """A weight for each row, with mean 1, that makes the data more even.

    The arguments are those of `fit`. With the option `folds`, the weights are out of fold.

    By default rare rows weigh more. `method="shortcut"` favours the rows that lack a trait which
    most of their class has; with no sign of one it only balances the classes, and warns.
    `regression=True` takes the labels, or else `X` itself, for a number to predict, favours its
    rare values, and reads no features. A `Weighing` also has the groups, suspects and model.
    """
    done = Weighing(X, labels, **options).run(progress)
    return (done.weights, done.summary) if return_summary else done.weights
