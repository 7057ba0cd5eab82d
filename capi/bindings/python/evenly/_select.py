"""Drawing distinct rows by weights or densities got anywhere, each with a known probability."""

import ctypes
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as c
from ._arrays import Floats, Integers, as_vector
from ._constants import REDUCE
from ._errors import ArgumentError, warn
from ._keywords import WeightOptions
from ._labels import Classes, Labels
from ._library import buffer, call, integer
from ._options import JobOptions, check_names
from ._records import blank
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


def checked_keep(keep: int, count: int) -> int:
    if not 0 <= integer("keep", keep) <= count:
        raise ArgumentError(f"keep is {keep}, but there are {count} rows; give 0 to {count}")
    return int(keep)


def _selection_rule(reducer: str, options: WeightOptions) -> c.WeightOptions:
    """Selection has a tau of its own, unless the options settle one."""
    if reducer not in REDUCE:
        raise ValueError(f"reducer is {reducer!r}; choose from {', '.join(REDUCE)}")
    rule, bolder = JobOptions("fit", options).weights, blank(c.WeightOptions)
    call("select_options_init", REDUCE[reducer], ctypes.sizeof(bolder), bolder)
    settled = any(options.get(name) is not None for name in ("tau", "ess", "ess_fraction"))
    if not settled and options.get("preset") != "paper":
        rule.tau = bolder.tau
    return rule


def select_weighted(weights: ArrayLike, keep: int, *, seed: int = 0) -> Selection:
    """Keeps exactly `keep` rows, each with probability min(1, c * weight)."""
    values = as_vector(weights, "weights")
    rows = np.empty(checked_keep(keep, len(values)), np.int64)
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
    rows = np.empty(checked_keep(keep, len(values)), np.int64)
    probabilities = np.empty(len(values))
    inputs = values, numbers, *shape, len(rows), integer("seed", seed, c.U64)
    arguments = *inputs, _selection_rule(reducer, options), *buffer("select", *shape)
    summary = summarised(classes, "select", *arguments, rows, probabilities)
    warn(summary.warnings)
    return Selection(rows, probabilities, summary)
