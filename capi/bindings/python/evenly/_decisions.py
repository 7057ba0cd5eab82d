"""What a collector says about rows, and about itself."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Integers
from ._constants import DECISION


@dataclass(frozen=True)
class Decision:
    """The verdict on one row. It is true if the row is to be kept."""

    keep: bool
    slot: int
    """Where a reservoir's kept row goes, over the one that was there. Otherwise -1."""
    probability: float
    """That it was kept. A reservoir may overwrite it later."""
    weight: float
    log_density: float
    """NaN before the first model."""
    novel: bool
    """Less dense than any row seen in fitting, or of a new class."""
    flood: bool
    """Its weight was cut, because too many recent rows are like it."""
    stuck: bool
    """In a long run of repeats."""
    drift: bool
    """It raised an alarm that the stream has moved away from the model."""

    def __bool__(self) -> bool:
        return self.keep


@dataclass(frozen=True, eq=False)
class Decisions:
    """The fields of `Decision` as arrays, with one entry a row: `batch[decisions.keep]`."""

    keep: NDArray[np.bool_]
    slot: Integers
    probability: Floats
    weight: Floats
    log_density: Floats
    novel: NDArray[np.bool_]
    flood: NDArray[np.bool_]
    stuck: NDArray[np.bool_]
    drift: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.keep)

    def __getitem__(self, row: int) -> Decision:
        row = operator.index(row)
        return Decision(**{name: values[row].item() for name, values in vars(self).items()})


def unpack(records: NDArray[Any]) -> Decisions:
    """From an array of `evenly_decision`."""
    fields = {name: records[name] for name in ("slot", "probability", "weight", "log_density")}
    for word, flag in DECISION.items():
        fields[word] = records["flags"] & flag != 0
    return Decisions(keep=records["keep"] != 0, **fields)


@dataclass(frozen=True)
class CollectorInfo:
    """A collector's shape, and its counts so far."""

    columns: int
    classes: int
    fit_pending: bool
    slots: int
    """Of the reservoir; 0 with a rate."""
    rows: int
    kept: int
    novel_rows: int
    flood_rows: int
    stuck_rows: int
    drift_alarms: int
    last_drift_row: int
    """-1 before the first alarm."""
    fits: int
    tau: float
    has_kinds: bool = False
    """Whether its rows have categories, times, gaps or missing values."""
    takes_gaps: bool = False
