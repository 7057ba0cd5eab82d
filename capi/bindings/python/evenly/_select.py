"""Choosing distinct rows to keep, each with a known probability."""

from dataclasses import dataclass
from typing import Literal, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as c
from ._arrays import Data, Floats, Integers, as_vector
from ._constants import REDUCERS
from ._errors import ArgumentError, warn
from ._fit import Fit
from ._labels import Classes, Labels, split
from ._library import buffer, call, integer
from ._model import Model, handle_of
from ._options import DensityOptions, FitOptions, WeightOptions, fit_options, weight_options
from ._progress import Reporter
from ._records import check_names, defaults
from ._weights import WeightSummary, summarised


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows kept. Weighing each by 1 / its probability undoes the bias."""

    rows: Integers
    """The numbers of the kept rows, ascending."""
    probabilities: Floats
    """For every row, kept or not, its chance of being kept."""
    summary: WeightSummary | None = None
    """Of the weights behind the probabilities, where they came from log-densities."""


class _SelectionFit(Fit):
    """A coarser fit: a fine density learns small clusters so well that they no longer look rare."""

    def _settings(self, options: FitOptions) -> c.FitOptions:
        if options.get("preset") not in (None, "default"):
            return fit_options(options)
        return fit_options(options, defaults(c.FitOptions, "select_fit"))


def _checked_keep(keep: int, count: int) -> int:
    if not 0 <= integer("keep", keep) <= count:
        raise ArgumentError(f"keep is {keep}, but there are {count} rows; give 0 to {count}")
    return int(keep)


def _selection_rule(reducer: str, options: WeightOptions) -> c.WeightOptions:
    """Selection has defaults of its own, except under the paper's preset."""
    if options.get("preset") not in (None, "default"):
        return weight_options(options)
    start = defaults(c.WeightOptions, "select", REDUCERS.number("reducer", reducer))
    return weight_options(options, start)


def select_weighted(weights: ArrayLike, keep: int, *, seed: int = 0) -> Selection:
    """Keeps exactly `keep` rows, each with probability min(1, c * weight)."""
    values = as_vector(weights, "weights")
    rows = np.empty(_checked_keep(keep, len(values)), np.int64)
    probabilities = np.empty(len(values))
    inputs = values, len(values), len(rows), integer("seed", seed, c.U64)
    call("select_weighted", *inputs, *buffer("select_weighted", len(values)), rows, probabilities)
    return Selection(rows, probabilities)


def select_log_density(
    log_density: ArrayLike,
    keep: int,
    labels: Labels | None = None,
    *,
    seed: int = 0,
    reducer: str = "none",
    **options: Unpack[WeightOptions],
) -> Selection:
    """Keeps exactly `keep` rows, given log-densities as `weigh_log_density` takes them.

    `reducer` is the one under the densities, `model.info.reducer`. It sets the default `tau`.
    """
    check_names(options, WeightOptions.__annotations__)
    values = as_vector(log_density, "log_density")
    classes, numbers = Classes.find(labels, len(values))
    shape = len(values), len(classes.names)
    rows = np.empty(_checked_keep(keep, len(values)), np.int64)
    probabilities = np.empty(len(values))
    inputs = values, numbers, *shape, len(rows), integer("seed", seed, c.U64)
    arguments = *inputs, _selection_rule(reducer, options), *buffer("select", *shape)
    summary = summarised(classes, "select", *arguments, rows, probabilities)
    warn(summary.warnings)
    return Selection(rows, probabilities, summary)


@overload
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    model: Model | None = None,
    return_probabilities: Literal[False] = False,
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> Integers: ...
@overload
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    model: Model | None = None,
    return_probabilities: Literal[True],
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> tuple[Integers, Floats]: ...
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    model: Model | None = None,
    return_probabilities: bool = False,
    progress: Reporter = False,
    **options: Unpack[FitOptions],
) -> Integers | tuple[Integers, Floats]:
    """The numbers, ascending, of `keep` distinct rows that favour the rare ones.

    Without a `model`, one is fitted first, with a `scaling` and `sample_rows` that suit selection
    better than those of `fit`. The probabilities have one value for every row, kept or not.
    """
    check_names(options, FitOptions.__annotations__)
    if model is not None:
        handle_of(model)
    rows, labels = split(X, labels, wanted=model.column_names if model else None)
    _checked_keep(keep, len(rows))
    rule, density = _divide(options)
    _selection_rule("none", rule)  # a bad option should fail before the fit, not after it
    by_ratio = labels is not None and options.get("label_rule") == "ratio"
    if by_ratio and options.get("folds"):
        raise ValueError("for the ratio rule with folds, give weigh's result to select_weighted")
    threads = options.get("threads")
    if model is None:
        finished = _SelectionFit(rows, labels, preset=options.get("preset"), **density).run(
            progress
        )
        model = finished.model
        log_density = finished.log_density(out_of_fold=bool(options.get("folds")))
    else:
        _refuse_fitting_options(density)
        log_density = model.log_density(rows, labels, threads=threads)
    if by_ratio:
        log_density -= model.log_density(rows, threads=threads)
    seed = options.get("seed") or 0
    kept = select_log_density(
        log_density, keep, labels, seed=seed, reducer=model.info.reducer, **rule
    )
    return (kept.rows, kept.probabilities) if return_probabilities else kept.rows


def _divide(options: FitOptions) -> tuple[WeightOptions, DensityOptions]:
    rule = {name: value for name, value in options.items() if name in WeightOptions.__annotations__}
    density = {name: value for name, value in options.items() if name not in rule}
    return cast(WeightOptions, rule), cast(DensityOptions, density)


def _refuse_fitting_options(options: DensityOptions) -> None:
    unused = [name for name, value in options.items() if value is not None]
    unused = [name for name in unused if name not in ("seed", "threads")]
    if unused:
        raise TypeError(f"{', '.join(unused)} would shape a new fit; leave that or the model out")
