"""Fitting a model, in one line or step by step."""

import functools
from typing import Unpack

from ._fitting import Fitting, give_names, start_calibration
from ._keywords import WeightOptions
from ._labels import Classes, Labels, split, warn_of_targets
from ._library import allocate, place
from ._model import Model, handle_of
from ._options import FitOptions, JobOptions, check_names
from ._progress import Reporter
from ._table import Data
from ._threads import thread_count


class Fit(Fitting):
    """A fit that runs in steps, and then has more to tell than its model does.

    It borrows `X`, which must stay unchanged until the last step. After Ctrl-C, `run` carries on
    from where it stopped. Results raise `NotReadyError` before the last step.
    """

    def __init__(
        self, X: Data, labels: Labels | None = None, **options: Unpack[FitOptions]
    ) -> None:
        check_names(options, FitOptions.__annotations__)
        rows, labels = split(X, labels, options=options)
        warn_of_targets(labels)
        classes, numbers = Classes.find(labels, len(rows))
        job = JobOptions("fit", options)
        give_names(job.fit, rows, classes)
        inputs = rows.matrix, numbers, job.fit
        with rows.locating_errors():
            handle = place("fit_init", allocate("fit", *inputs), *inputs, job.weights)
        super().__init__(handle, rows, classes, job.threads)
        self._kernels = options.get("kernels")

    @functools.cached_property
    def model(self) -> Model:
        """The fitted model. It holds neither the rows nor the fit's memory."""
        return Model(self.model_bytes(), kernels=self._kernels)


class Calibration(Fit):
    """A fit that keeps the density of `model`, and only sets its weights on these rows.

    It keeps the model's label rule too, unless `label_rule` or `preset` is given.
    """

    def __init__(
        self,
        model: Model,
        X: Data,
        labels: Labels | None = None,
        *,
        threads: int | None = None,
        **options: Unpack[WeightOptions],
    ) -> None:
        source, count = handle_of(model), thread_count(threads)
        rows, numbers = model._read(X, labels)
        handle = start_calibration(source, rows, numbers, count, options)
        Fitting.__init__(self, handle, rows, model._classes, count)
        self._kernels = None


def fit(
    X: Data,
    labels: Labels | None = None,
    *,
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> Model:
    """Fits a density to the rows of `X`, within each label if there are labels.

    `X` is an array, a CPU tensor, a data frame, Arrow data, a dict of columns or a `Table`.
    `labels` has a number or text for each row, or names the column that does. `progress=True` draws
    a bar; a function is called with a `Progress` after each step. `FitOptions` lists the options.
    """
    return Fit(X, labels, **options).run(progress).model
