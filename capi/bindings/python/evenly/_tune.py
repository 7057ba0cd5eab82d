"""Choosing weights on validation data."""

import ctypes
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from . import _structs as c
from ._arrays import Floats, as_vector
from ._errors import warn
from ._keywords import DensityOptions, ProbeOptions
from ._labels import Classes, Labels, names_column, resolve, split, warn_of_targets
from ._library import allocate, call, place, pointer
from ._options import JobOptions, check_names
from ._progress import Progress, Reporter, run_steps
from ._records import blank, fetch, read
from ._rows import Rows
from ._table import Data, like_of, opened
from ._table_rows import TableOptions
from ._threads import pool

_HIDDEN_GAIN = (
    "The training rows have a shortcut. Validation rows with the same shortcut will not show the "
    "gain from removing it; give groups, or infer_groups=True."
)
_NONE_INFERRED = (
    "No groups were inferred, so the class-balanced risk decided. That takes classes, a shortcut "
    "in the training rows, and enough validation rows that look like another class."
)


class TuneOptions(DensityOptions, ProbeOptions, TableOptions, total=False):
    """The options of the table, of every flow that is tried, and of the probe."""

    shortcut: bool | None
    """Try the method shortcut too. Default: True."""


@dataclass(frozen=True)
class Candidate:
    """One way to weigh the rows. Errors are standard errors, from resampling validation rows."""

    weighting: str
    """One of none, classes, shortcut, density and class-density. The next five fields need a
    density."""
    reducer: str | None
    dimensions: int | None
    scaling: str | None
    label_rule: str | None
    tau: float | None
    ess_fraction: float
    risk: float
    """By the criterion; lower is better."""
    risk_error: float
    gain: float
    """The risk without weights, less this one."""
    gain_error: float
    mean_risk: float


@dataclass(frozen=True, eq=False)
class Tuning:
    """What `tune` found. Print it for the table; `pandas.DataFrame(candidates)` works too."""

    weights: Floats
    """The winner's weight for each training row, with mean 1."""
    winner: Candidate
    helps: bool
    """Whether the winner beats no weights by more than the noise."""
    criterion: str
    """What `risk` is: the "balanced" mean over classes, or that of the "worst-group"."""
    candidates: tuple[Candidate, ...]
    warnings: tuple[str, ...]
    shortcut_found: bool = False
    """Whether the training rows have a shortcut, whose weights are then candidate 2."""
    groups_inferred: bool = False
    """Whether the worst group is one of those that `infer_groups` asked for."""

    def __str__(self) -> str:
        lines = [f"  {'weighting':44}{'ESS':>5}{self.criterion + ' risk':>21}{'gain':>21}"]
        for line in self.candidates:
            mark = "*" if line is self.winner else " "
            risk = f"{line.risk:.4g} ± {line.risk_error:.2g}"
            gain = f"{line.gain:.3g} ± {line.gain_error:.2g}"
            lines.append(f"{mark} {_title(line):44}{line.ess_fraction:5.2f}{risk:>21}{gain:>21}")
        verdict = "helps" if self.helps else "does not help by more than the noise"
        lines.append(f"Reweighting {verdict}.")
        if self.shortcut_found and self.criterion == "balanced":
            lines.append(_HIDDEN_GAIN)
        return "\n".join(lines)


def _title(line: Candidate) -> str:
    if line.tau is None:
        return line.weighting
    rule = line.label_rule if line.weighting == "class-density" else "density"
    return f"{rule}, {line.reducer}:{line.dimensions}, {line.scaling}, tau {line.tau:.2f}"


def _candidate(handle: ctypes.c_void_p, number: int) -> Candidate:
    line = blank(c.TuneCandidate)
    call("tune_describe_candidate", handle, number, line)
    candidate = read(Candidate, line)
    unused = {
        "density": ("label_rule",),
        "class-density": (),
    }.get(candidate.weighting, ("reducer", "dimensions", "scaling", "label_rule", "tau"))
    return read(Candidate, line, **dict.fromkeys(unused))


def _tune_data(
    training: tuple[Rows, Any], validation: tuple[Rows, Any], groups: Any, regression: bool
) -> c.TuneData:
    """The struct of both sets, which keeps every array in it alive."""
    (rows, labels), (held, held_labels) = training, validation
    data = blank(c.TuneData)
    data.rows = ctypes.pointer(rows.matrix)
    data.validation_rows = ctypes.pointer(held.matrix)
    arrays: dict[str, Any] = {"validation_groups": Classes.find(groups, len(held), "groups")[1]}
    if regression:
        arrays["targets"] = as_vector(labels, "labels", len(rows)).copy()
        arrays["validation_targets"] = as_vector(held_labels, "validation_labels", len(held)).copy()
    else:
        classes, arrays["labels"] = Classes.find(labels, len(rows))
        arrays["validation_labels"] = classes.match(held_labels, len(held), "validation_labels")
    for name, array in arrays.items():
        setattr(data, name, None if array is None else pointer(array))
    vars(data).update(arrays=arrays)
    return data


def tune(
    X: Data,
    labels: Labels,
    validation: Data,
    validation_labels: Labels,
    *,
    groups: Labels | None = None,
    regression: bool | None = None,
    progress: Reporter = False,
    **options: Unpack[TuneOptions],
) -> Tuning:
    """Tries reducers, scalings, temperatures and label rules, each by a weighted linear probe.

    No weights and plain class balancing are always candidates, and so is the method shortcut if it
    finds one. With `groups`, one for each validation row, or with `infer_groups`, the worst group's
    risk decides; otherwise the class-balanced risk does. With `regression`, the labels are numbers
    to predict. Labels and groups may name a frame's column.
    """
    check_names(options, TuneOptions.__annotations__)
    if labels is None or validation_labels is None:
        raise TypeError("tune needs labels for the training rows and for the validation rows")
    X, validation = opened(X, "X"), opened(validation, "validation")
    group_values, group_keys = resolve(validation, groups, "validation", "groups")
    apart = resolve(X, groups, "X", "groups")[1] if names_column(X, groups) else []
    rows, values = split(X, labels, "X", options, apart=apart)
    held = split(validation, validation_labels, "validation", like=like_of(rows), apart=group_keys)
    if regression is None:
        warn_of_targets(values)
    data = _tune_data((rows, values), held, group_values, bool(regression))
    job = JobOptions("tune", options)
    inputs = data, job.fit, job.tune
    handle = place("tune_init", allocate("tune", *inputs), *inputs)
    with pool(job.threads) as parallel:
        run_steps(lambda: fetch(Progress, c.Progress, "tune_step", handle, parallel), progress)
    tuning = _results(handle, len(rows))
    warn(tuning.warnings)
    if job.tune.infer_groups and tuning.criterion == "balanced":
        warn([_NONE_INFERRED])
    return tuning


def _results(handle: ctypes.c_void_p, count: int) -> Tuning:
    summary = blank(c.TuneSummary)
    call("tune_describe", handle, summary)
    weights = np.empty(count)
    call("tune_weights", handle, weights)
    lines = tuple(_candidate(handle, number) for number in range(summary.candidates))
    return read(Tuning, summary, weights=weights, winner=lines[summary.winner], candidates=lines)
