"""What the method shortcut found."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._arrays import Floats, Integers
from ._library import call
from ._records import blank, read


@dataclass(frozen=True, eq=False)
class Shortcut:
    """The search for a trait that most rows of a class share, and that can stand in for the class.

    A row's look is the class whose trait it has. A figure that the search did not reach is NaN.
    """

    finding: str
    """One of shortcut, too-few-rows, no-minority, wrong-labels and no-gain. With all but the first
    the weights only balance the classes, unless `assume_shortcut` was given."""
    message: str
    """The finding in words."""
    looks: NDArray[Any] = field(repr=False)
    """For each row, one of the labels."""
    groups: NDArray[np.int32] = field(repr=False)
    """For each row, a number for its label and look together."""
    trust: Floats = field(repr=False)
    """For each row, the share of its group's weight that it keeps."""
    suspects: Integers = field(repr=False)
    """The numbers of the rows whose labels may be wrong, the most doubtful first."""
    suspect_looks: NDArray[Any] = field(repr=False)
    """For each of those, the label that it seems to have."""
    minority_rows: int
    """How many rows look like another class."""
    penalty: float
    """The probe's ridge penalty, over the features' mean variance."""
    separation: float
    """Of the probe's mistakes from the other rows, in standard deviations."""
    accuracy_before: float
    """A linear model's, with balanced classes, on the minority or on the other rows if that is
    lower. The groups are the inferred ones, so it is no estimate of test accuracy."""
    accuracy_after: float
    """The same with even groups."""


def read_shortcut(weighing: ctypes.c_void_p, count: int, class_labels: NDArray[Any]) -> Shortcut:
    """`class_labels` has the user's own label for each class."""
    summary = blank(c.ShortcutSummary)
    call("weighing_shortcut", weighing, summary)
    looks, groups, trust = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count)
    call("weighing_groups", weighing, looks, groups, trust)
    suspects, seeming = np.empty(summary.suspects, np.int64), np.empty(summary.suspects, np.int32)
    call("weighing_suspects", weighing, suspects, seeming)
    return read(
        Shortcut,
        summary,
        looks=class_labels[looks],
        groups=groups,
        trust=trust,
        suspects=suspects,
        suspect_looks=class_labels[seeming],
    )
