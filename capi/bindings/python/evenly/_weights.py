"""Weights from log-densities, and what to know about a set of weights."""

from dataclasses import dataclass
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as c
from ._arrays import Floats, Integers, as_vector, optional_vector
from ._errors import warn
from ._keywords import WeightOptions
from ._labels import Classes, Labels
from ._library import buffer, call, natural, pointer
from ._options import JobOptions, check_names
from ._records import blank, read


@dataclass(frozen=True)
class WeightSummary:
    """How far a set of weights is from equal."""

    tau: float
    ess_fraction: float
    """The effective sample size over the number of rows."""
    capped_rows: int
    capped_share: float
    """The share of the total weight that the rows at the cap hold."""
    max_weight: float
    """The largest weight that any row, seen or not, can get."""
    class_shares: dict[str, float]
    """Each class's share of the total weight; empty without labels."""
    warnings: tuple[str, ...]


def summarised(classes: Classes, name: str, *arguments: Any) -> WeightSummary:
    """Makes a call whose last output is a weight summary."""
    shares = np.zeros(len(classes.names))
    summary = blank(c.WeightSummary)
    summary.class_capacity = len(shares)
    summary.class_shares = pointer(shares)
    call(name, *arguments, summary)
    by_name = dict(zip(classes.names, shares.tolist(), strict=True))
    return read(WeightSummary, summary, class_shares=by_name)


@overload
def weigh_log_density(
    log_density: ArrayLike,
    labels: Labels | None = None,
    *,
    return_summary: Literal[False] = False,
    **options: Unpack[WeightOptions],
) -> Floats: ...
@overload
def weigh_log_density(
    log_density: ArrayLike,
    labels: Labels | None = None,
    *,
    return_summary: Literal[True],
    **options: Unpack[WeightOptions],
) -> tuple[Floats, WeightSummary]: ...
def weigh_log_density(
    log_density: ArrayLike,
    labels: Labels | None = None,
    *,
    return_summary: bool = False,
    **options: Unpack[WeightOptions],
) -> Floats | tuple[Floats, WeightSummary]:
    """A weight for each row, with mean 1, from log-densities got anywhere.

    With labels, pass log p(x|y), and under the ratio rule log p(x|y) - log p(x).
    """
    check_names(options, WeightOptions.__annotations__)
    values = as_vector(log_density, "log_density")
    classes, numbers = Classes.find(labels, len(values))
    shape = len(values), len(classes.names)
    weights = np.empty(len(values))
    rule, scratch = JobOptions("fit", options).weights, buffer("weigh", *shape)
    summary = summarised(classes, "weigh", values, numbers, *shape, rule, *scratch, weights)
    warn(summary.warnings)
    return (weights, summary) if return_summary else weights


def heaviest(weights: ArrayLike, count: int = 10, log_density: ArrayLike | None = None) -> Integers:
    """The numbers of up to `count` rows, heaviest first. Ties go by lowest `log_density`.

    Look at these rows: low density marks corrupt rows as well as rare ones.
    """
    values = as_vector(weights, "weights")
    densities = optional_vector(log_density, "log_density", len(values))
    listed = min(natural("count", count), len(values))
    rows = np.empty(listed, np.int64)
    call("heaviest", values, densities, len(values), listed, rows)
    return rows
