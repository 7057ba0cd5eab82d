"""Choosing which rows of a table to keep, by the library's selection job."""

import ctypes
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._arrays import Floats, Integers, optional_vector
from ._constants import NEED
from ._errors import warn
from ._keywords import ChoosingOptions, DensityOptions
from ._labels import Classes, Labels, names_column, resolve, split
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
from ._quotas import QuotaOptions, rows_under_rules
from ._records import blank, fetch, read
from ._rows import Rows
from ._select import checked_keep
from ._table import Data, like_of, opened
from ._threads import pool

_LISTED_COLUMNS = 3
_GAP_COUNT = 101


class SelectOptions(FitOptions, ChoosingOptions, QuotaOptions, total=False):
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
    kept: int = 0
    """Rows. With groups they may be fewer than `keep`."""
    groups: int = 0
    """That were kept; 0 without a group column."""
    missed_levels: int = 0
    """Under "cover": levels of the categories that are neither kept nor in hand."""
    short_levels: int = 0
    """Levels that have fewer rows than `min_per` asks for, and were kept whole."""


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
    kinds: dict[str | int, str] = field(default_factory=dict)
    """For each column of `X`, by name or else by number: number, category, time or unused."""


def labels_in_hand(have: Any, given: Labels | None, labels: Labels | None) -> Labels | None:
    """Those given, or else the column that `labels` names, if the opened `have` has it too."""
    return labels if given is None and names_column(have, labels) else given


def _in_hand(
    options: SelectOptions, rows: Rows, labels: Labels | None, classes: Classes
) -> tuple[Rows | None, NDArray[np.int32] | None]:
    have, given = options.get("have"), options.get("have_labels")
    if given is not None and (have is None or labels is None):
        raise TypeError("have_labels needs have, and labels for X")
    if have is None:
        return None, None
    have = opened(have, "have")
    held, values = split(have, labels_in_hand(have, given, labels), "have", like=like_of(rows))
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
        X = opened(X, "X")
        values, apart = resolve(X, labels, "X")
        rows = rows_under_rules(X, options, model._like if model else None, apart, data)
        self._rows, keep = rows, checked_keep(keep, len(rows))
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
        inputs = data, keep, settings, fitting, job.weights
        with rows.locating_errors(), pool(fitting.threads) as parallel:
            self._handle = place("selection_init", allocate("selection", *inputs), *inputs)
            step = functools.partial(
                fetch, Progress, c.Progress, "selection_step", self._handle, parallel
            )
            run_steps(step, options.get("progress", False))
        self._data = data  # the job's results read its rows
        self._summary = blank(c.SelectionSummary)
        call("selection_describe", self._handle, self._summary)
        self._kept: int = self._summary.kept

    def rows(self) -> Integers:
        rows = np.empty(self._kept, np.int64)
        call("selection_rows", self._handle, rows)
        return rows

    def probabilities(self) -> Floats:
        values = np.empty(len(self._rows))
        call("selection_probabilities", self._handle, values)
        return values

    def summary(self) -> SelectionSummary:
        fit = result(c.ADDRESS, "selection_fit", self._handle)
        text_of = functools.partial(function("fit_warning_text"), fit)
        sentences = warning_sentences(self._summary.warnings, text_of)
        if short := self._summary.short_levels:
            levels = "1 level has" if short == 1 else f"{short} levels have"
            sentences += (f"{levels} fewer rows than min_per asks for; all those rows are kept",)
        return read(SelectionSummary, self._summary, warnings=sentences)

    def explanation(self) -> Explanation:
        wanted = blank(c.Explanation)
        wanted.listed = min(_LISTED_COLUMNS, self._rows.matrix.columns)
        arrays: dict[str, Any] = {
            "order": np.empty(self._kept, np.int64),
            **{name: np.empty(self._kept) for name in ("stands_for", "weight", "rarity")},
            "columns": np.empty((self._kept, wanted.listed), np.int32),
            "deviations": np.empty((self._kept, wanted.listed)),
        }
        for name, array in arrays.items():
            setattr(wanted, name, pointer(array))
        call("selection_explain", self._handle, wanted)
        arrays |= {"gaps": np.empty(_GAP_COUNT), "random_gaps": np.empty(_GAP_COUNT)}
        call("selection_gaps", self._handle, _GAP_COUNT, arrays["gaps"], arrays["random_gaps"])
        arrays["columns"] = self._rows.feature_keys[arrays["columns"]]
        kinds = self._rows.kinds
        return Explanation(rows=self.rows(), summary=self.summary(), kinds=kinds, **arrays)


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
    one for every row of `X`, and then an `Explanation`. With a `group_column`, `keep` is the most
    rows to keep.
    """
    needs = ["probabilities"] * bool(return_probabilities) + ["rarity"] * bool(explain)
    selected = Selected(X, keep, labels, options, *needs)
    warn(selected.summary().warnings)
    more: list[Any] = [selected.probabilities()] if return_probabilities else []
    if explain:
        more.append(selected.explanation())
    return (selected.rows(), *more) if more else selected.rows()
