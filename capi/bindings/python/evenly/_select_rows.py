"""Choosing which rows of a table to keep, by the library's selection job."""

import ctypes
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._arrays import Data, Floats, Integers, Rows, column_keys, optional_vector
from ._constants import NEED
from ._errors import warn
from ._keywords import ChoosingOptions, DensityOptions
from ._labels import Classes, Labels, split
from ._library import (
    allocate,
    c_strings,
    call,
    function,
    place,
    pointer,
    result,
    warning_sentences,
)
from ._model import Model, handle_of
from ._options import FitOptions, JobOptions, check_names
from ._progress import Progress, Reporter, run_steps
from ._records import blank, fetch, read
from ._select import checked_keep
from ._threads import pool

_LISTED_COLUMNS = 3
_GAP_COUNT = 101


class SelectOptions(FitOptions, ChoosingOptions, total=False):
    """The options of `select`. Those of a fit concern the density, where one is used."""

    have: Data | None
    """Rows already in hand, which the new ones add to."""
    have_labels: Labels | None
    """Their labels, if `X` has labels. By default the column that `labels` names, if any."""
    priority: ArrayLike | None
    """For each row of `X`, a value from 0 that multiplies its weight."""
    model: Model | None
    """A density to use in place of fitting one."""
    progress: Reporter


@dataclass(frozen=True)
class SelectionSummary:
    """A gap is a row's distance to the nearest row that is kept or in hand."""

    method: str
    distance: str
    copies: int
    """Rows that "cover" had to keep though they repeat others, as no distinct row was left."""
    tau: float
    """Of the density's weights; 0 if no density weighed the rows."""
    ess_fraction: float
    mean_gap: float
    far_gap: float
    """99% of the rows have a smaller gap."""
    random_mean_gap: float
    """The same two for as many rows kept at random."""
    random_far_gap: float
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Explanation:
    """What was kept and why. Each array has an entry for each kept row."""

    rows: Integers
    order: Integers
    """Its place in the order of choice, from 0."""
    stands_for: Floats
    """Under "cover", how many rows have it as their nearest kept row; otherwise 1 / its chance."""
    weight: Floats
    """The same, with each row counted by its priority and any weight from a density."""
    rarity: Floats
    """The share of the rows, or of its class, that lie where the density is higher."""
    columns: NDArray[Any]
    """The three columns in which it lies furthest out: names for a data frame, else numbers."""
    deviations: Floats
    """How far it lies from those columns' medians, in standard deviations."""
    summary: SelectionSummary
    gaps: Floats
    """Not for each kept row: the gaps that 0%, 1%, ..., 100% of all rows stay within."""
    random_gaps: Floats
    """The same for as many rows kept at random."""


def labels_in_hand(have: Data | None, given: Labels | None, labels: Labels | None) -> Labels | None:
    """Those given, or else the column that `labels` names, if `have` has it too."""
    shared = isinstance(labels, str) and labels in (column_keys(have) or ())
    return labels if given is None and shared else given


def _in_hand(
    options: SelectOptions, rows: Rows, labels: Labels | None, classes: Classes
) -> tuple[Rows | None, NDArray[np.int32] | None]:
    have, given = options.get("have"), options.get("have_labels")
    if given is not None and (have is None or labels is None):
        raise TypeError("have_labels needs have, and labels for X")
    if have is None:
        return None, None
    held, values = split(have, labels_in_hand(have, given, labels), "have", rows.names)
    if values is None:
        return held, None
    return held, classes.match(values, len(held), "have_labels", others=True)


def _refuse_fitting(options: Mapping[str, Any]) -> None:
    fitting = set(DensityOptions.__annotations__) - {"seed", "threads"}
    unused = [name for name, value in options.items() if name in fitting and value is not None]
    if unused and options.get("model") is not None:
        raise TypeError(f"{', '.join(unused)} would shape a new fit; leave that or the model out")


class Selected:
    """A finished selection. `needs` are the words of NEED for the results that will be read."""

    def __init__(
        self,
        X: Data,
        keep: int,
        labels: Labels | None,
        options: SelectOptions,
        *needs: str,
        typical: Rows | None = None,
    ) -> None:
        check_names(options, SelectOptions.__annotations__)
        model = options.get("model")
        data = blank(c.SelectionData)
        data.model = None if model is None else handle_of(model)
        rows, values = split(X, labels, wanted=model.column_names if model else None)
        self._rows, self._keep = rows, checked_keep(keep, len(rows))
        if model is None or values is None:
            classes, numbers = Classes.find(values, len(rows))
        else:
            classes, numbers = model._classes, model._numbers(values, len(rows))
        held, held_numbers = _in_hand(options, rows, labels, classes)
        priority = optional_vector(options.get("priority"), "priority", len(rows))
        data.rows = ctypes.pointer(rows.matrix)
        data.have = None if held is None else ctypes.pointer(held.matrix)
        data.typical = None if typical is None else ctypes.pointer(typical.matrix)
        for name, array in (
            ("labels", numbers),
            ("have_labels", held_numbers),
            ("priority", priority),
        ):
            setattr(data, name, None if array is None else pointer(array))

        _refuse_fitting(options)
        job = JobOptions("select", options)
        settings, fitting = job.selection, job.fit
        settings.needs = sum(NEED[need] for need in needs)
        settings.reducers = function("all_reducers")()
        fitting.column_names = c_strings(rows.names)
        fitting.class_names = c_strings(classes.names or None)
        fitting.classes = len(classes.names)
        inputs = data, self._keep, settings, fitting, job.weights
        with rows.locating_errors(), pool(fitting.threads) as parallel:
            self._handle = place("selection_init", allocate("selection", *inputs), *inputs)
            step = functools.partial(
                fetch, Progress, c.Progress, "selection_step", self._handle, parallel
            )
            run_steps(step, options.get("progress", False))

    def rows(self) -> Integers:
        rows = np.empty(self._keep, np.int64)
        call("selection_rows", self._handle, rows)
        return rows

    def probabilities(self) -> Floats:
        values = np.empty(len(self._rows))
        call("selection_probabilities", self._handle, values)
        return values

    def summary(self) -> SelectionSummary:
        summary = blank(c.SelectionSummary)
        call("selection_describe", self._handle, summary)
        fit = result(c.ADDRESS, "selection_fit", self._handle)
        text_of = functools.partial(function("fit_warning_text"), fit)
        return read(
            SelectionSummary, summary, warnings=warning_sentences(summary.warnings, text_of)
        )

    def explanation(self) -> Explanation:
        wanted = blank(c.Explanation)
        wanted.listed = min(_LISTED_COLUMNS, self._rows.values.shape[1])
        arrays: dict[str, Any] = {
            "order": np.empty(self._keep, np.int64),
            **{name: np.empty(self._keep) for name in ("stands_for", "weight", "rarity")},
            "columns": np.empty((self._keep, wanted.listed), np.int32),
            "deviations": np.empty((self._keep, wanted.listed)),
        }
        for name, array in arrays.items():
            setattr(wanted, name, pointer(array))
        call("selection_explain", self._handle, wanted)
        arrays |= {"gaps": np.empty(_GAP_COUNT), "random_gaps": np.empty(_GAP_COUNT)}
        call("selection_gaps", self._handle, _GAP_COUNT, arrays["gaps"], arrays["random_gaps"])
        if self._rows.names is not None:
            arrays["columns"] = np.array(self._rows.names, object)[arrays["columns"]]
        return Explanation(rows=self.rows(), summary=self.summary(), **arrays)


@overload
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    return_probabilities: Literal[False] = False,
    explain: Literal[False] = False,
    **options: Unpack[SelectOptions],
) -> Integers: ...
@overload
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    return_probabilities: Literal[True],
    explain: Literal[False] = False,
    **options: Unpack[SelectOptions],
) -> tuple[Integers, Floats]: ...
@overload
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    return_probabilities: Literal[False] = False,
    explain: Literal[True],
    **options: Unpack[SelectOptions],
) -> tuple[Integers, Explanation]: ...
@overload
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    return_probabilities: Literal[True],
    explain: Literal[True],
    **options: Unpack[SelectOptions],
) -> tuple[Integers, Floats, Explanation]: ...
def select(
    X: Data,
    keep: int,
    labels: Labels | None = None,
    *,
    return_probabilities: bool = False,
    explain: bool = False,
    **options: Unpack[SelectOptions],
) -> Any:
    """The numbers, ascending, of `keep` distinct rows that cover the data, rare parts included.

    `method="sample"` draws such rows at random, with known probabilities, and `method="rare"` finds
    the rarest. `SelectOptions` lists the options. Without a `method`, a `model` or an option of
    fitting or weighing chooses "rare". After the rows come, if asked for, the probabilities, with
    one for every row of `X`, and then an `Explanation`.
    """
    needs = ["probabilities"] * bool(return_probabilities) + ["rarity"] * bool(explain)
    selected = Selected(X, keep, labels, options, *needs)
    warn(selected.summary().warnings)
    more: list[Any] = [selected.probabilities()] if return_probabilities else []
    if explain:
        more.append(selected.explanation())
    return (selected.rows(), *more) if more else selected.rows()
