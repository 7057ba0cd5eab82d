"""The slices of a table where a model does worst, by the library's audit."""

import ctypes
import functools
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._arrays import Integers, as_vector
from ._keywords import AuditingOptions
from ._labels import Classes, Labels, resolve
from ._library import allocate, c_strings, call, decode, encode, place, pointer
from ._options import JobOptions, check_names
from ._progress import Progress, Reporter, run_steps
from ._records import blank, fetch, read
from ._rows import Rows
from ._table import Data, as_rows, opened
from ._table_rows import TableOptions, table_options
from ._threads import pool


class AuditOptions(AuditingOptions, TableOptions, total=False):
    """The options of `audit`."""

    threads: int | None
    """Results do not depend on it. Default: OMP_NUM_THREADS, or every core."""
    progress: Reporter


@dataclass(frozen=True)
class Condition:
    text: str
    """Such as "30 < age <= 45"."""
    test: str
    """One of range, in, not-in, missing, present and cluster. A gap passes not-in, but no range."""
    column: str | int | None
    """Its name, or else its number. None for a cluster, and for labels that are no column."""
    levels: tuple[str, ...]
    low: float
    """Infinite at an open end. A time is in seconds since 1970."""
    high: float
    includes_low: bool
    includes_high: bool


@dataclass(frozen=True, eq=False)
class Slice:
    """The rows that meet all of a few conditions."""

    text: str
    """Such as "marital-status = Married and age > 45"."""
    conditions: tuple[Condition, ...] = field(repr=False)
    rows: int
    confirming_rows: int
    """Those of its rows that the search never saw."""
    share: float
    loss: float
    """The mean over the confirming rows."""
    low: float
    """Its confidence interval."""
    high: float
    observed_loss: float
    """The mean over all its rows, which the search tends to inflate."""
    gamma: float
    """-log(share): how far it lies from all rows, as a test distribution."""
    worst_case: float
    """The DD risk of all the losses at that gamma."""
    examples: tuple[int, ...]
    """A few of its rows whose loss is high; of a cluster, the most central."""
    members: Integers = field(repr=False)
    """The numbers of all its rows."""


@dataclass(frozen=True, eq=False)
class Audit:
    """What `audit` found. Print it for a table."""

    slices: tuple[Slice, ...]
    """Empty if nothing stands out. Those that account for most of the excess loss come first."""
    assigned: NDArray[np.int32] = field(repr=False)
    """For each row, the number of the first slice that holds it, or -1."""
    finding: str
    """One of slices, nothing, equal-losses and few-losses."""
    message: str
    """The finding, as a sentence."""
    slice_by: str
    rows: int
    confirming_rows: int
    loss: float
    """The mean over all rows."""
    confidence: float

    def __str__(self) -> str:
        lines = [f"{self.message} The mean loss is {self.loss:.4g}."]
        if self.slices:
            interval = f"{100 * self.confidence:g}% interval"
            lines.append(f" #      rows       loss  {interval:24}  worst case  slice")
        for number, one in enumerate(self.slices):
            interval = f"{one.low:.4g} to {one.high:.4g}"
            text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in one.text)
            figures = f"{one.rows:9} {one.loss:10.4g}  {interval:24}  {one.worst_case:10.4g}"
            lines.append(f"{number:2} {figures}  {text}")
        return "\n".join(lines)


def _slice(handle: ctypes.c_void_p, number: int, keys: list[Any]) -> Slice:
    """`keys` are those of the features, and then that of the label."""
    told = blank(c.Slice)
    call("audit_slice", handle, number, told)
    conditions = []
    for k in range(told.conditions):
        one = blank(c.Condition)
        call("audit_condition", handle, number, k, one)
        levels = tuple(map(decode, one.levels[: one.level_count]))
        column = None if one.name is None else keys[one.column]
        conditions.append(read(Condition, one, column=column, levels=levels))
    members = np.empty(told.rows, np.int64)
    call("audit_rows", handle, number, members)
    examples = tuple(told.examples[: told.example_count])
    return read(Slice, told, conditions=tuple(conditions), examples=examples, members=members)


def _results(handle: ctypes.c_void_p, rows: Rows, label_column: str | None) -> Audit:
    summary, assigned = blank(c.AuditSummary), np.empty(len(rows), np.int32)
    call("audit_describe", handle, summary)
    call("audit_assign", handle, assigned)
    keys = [*rows.feature_keys.tolist(), label_column]
    slices = tuple(_slice(handle, number, keys) for number in range(summary.slices))
    return read(Audit, summary, slices=slices, assigned=assigned)


def audit(
    X: Data, losses: ArrayLike | str, labels: Labels | None = None, **options: Unpack[AuditOptions]
) -> Audit:
    """The slices of `X` where a model does worst, such as "city = Oslo and age > 45".

    `losses` has the model's loss on each row, which it was not trained on. It may name a column of
    `X`, which is then no feature. `labels` are searched as one more category. Slices are found on
    some rows and confirmed on the others, so noise is not reported. Embeddings are sliced into
    clusters. `AuditOptions` lists the options.
    """
    check_names(options, AuditOptions.__annotations__)
    X = opened(X, "X")
    loss_values, loss_keys = resolve(X, losses, "X", "losses")
    label_values, label_keys = resolve(X, labels, "X")
    rows = as_rows(X, "X", table_options(options), None, [*loss_keys, *label_keys])
    values = as_vector(np.asarray(()) if loss_values is None else loss_values, "losses")
    classes, numbers = Classes.find(label_values, len(rows))
    label_column = str(label_keys[0]) if label_keys else None

    data = blank(c.AuditData)
    data.rows = ctypes.pointer(rows.matrix)
    data.losses, data.loss_count = pointer(values), len(values)
    data.names = c_strings(rows.names or [f"column_{place}" for place in rows.places])
    data.labels, data.classes = None if numbers is None else pointer(numbers), len(classes.names)
    data.class_names = c_strings(classes.names)
    data.label_name = None if label_column is None else encode(label_column)
    settings = JobOptions("audit", options).audit
    with rows.locating_errors(), pool(settings.threads) as parallel:
        handle = place("audit_init", allocate("audit", data, settings), data, settings)
        step = functools.partial(fetch, Progress, c.Progress, "audit_step", handle, parallel)
        run_steps(step, options.get("progress", False))
    return _results(handle, rows, label_column)
