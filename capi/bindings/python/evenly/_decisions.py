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
    """Of this row alone. `Collector.collect` lists the earlier rows that are kept with it too."""
    slot: int
    """Where a reservoir's kept row goes, over the one that was there. Otherwise -1."""
    probability: float
    """That it was kept. A reservoir may overwrite it later.

    With `before` or `window`, estimate with `Kept.probability` instead.
    """
    weight: float
    log_density: float
    """NaN while there is no model."""
    novel: bool
    """Less dense than any row seen in fitting, or of a new class."""
    flood: bool
    """Its weight was cut, because too many recent rows are like it."""
    stuck: bool
    """In a long run of repeats."""
    drift: bool
    """It raised an alarm that the stream has changed."""
    forced: bool = False
    """Kept for `after` or `max_gap`, and no event."""
    earlier: int = 0
    """How many of the rows just before this one are kept with it, for `before` or `window`."""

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
    forced: NDArray[np.bool_]
    earlier: Integers

    def __len__(self) -> int:
        return len(self.keep)

    def __getitem__(self, row: int) -> Decision:
        row = operator.index(row)
        return Decision(**{name: values[row].item() for name, values in vars(self).items()})


def unpack(records: NDArray[Any]) -> Decisions:
    """From an array of `evenly_decision`."""
    fields = {name: records[name] for name in ("probability", "weight", "log_density")}
    for word, flag in DECISION.items():
        fields[word] = records["flags"] & flag != 0
    earlier = np.maximum(records["keep"] - 1, 0, dtype=np.int64)
    slot = np.where(records["slot"] < 0, -1, records["slot"] + earlier)  # C gives the first row's
    return Decisions(keep=records["keep"] != 0, slot=slot, earlier=earlier, **fields)


@dataclass(frozen=True, eq=False)
class Kept:
    """Every row to store now, in order. Some may have come in earlier batches."""

    row: Integers
    """Its number in the stream, from 0."""
    from_end: Integers
    """-1 for the last row offered, -2 for the one before, and so on.

    It indexes any array that ends with this batch, and raises `IndexError` if that is too short.
    The batch and the `info.lookback` rows before it are always enough.
    """
    slot: Integers
    """Where it goes in a reservoir. Otherwise -1."""
    probability: Floats
    """Weigh it by one over this in an estimate. For a reservoir, use `Collector.read` instead."""
    decisions: Decisions
    """On each row of the batch, kept or not."""

    def __len__(self) -> int:
        return len(self.row)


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
    method: str = "rare"
    """Either cover or rare."""
    window: int = 1
    lookback: int = 0
    """The most earlier rows that a decision can keep."""
    waiting: int = 0
    """The last so many rows may still be kept. Probabilities stand for all the rows before them."""
