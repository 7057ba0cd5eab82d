"""Selection over Dask's partitions: cover each, then cover the weighted union of what they kept."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arrays import Data, Floats, Integers, Rows, as_array
from ._errors import Error
from ._labels import Labels, split
from ._library import natural
from ._select import checked_keep
from ._select_rows import Selected, SelectOptions, labels_in_hand

# Each partition offers this many times the budget, so that the last cover still has a choice.
_OFFERED = 4
_TYPICAL = 2048  # rows from the largest partition


@dataclass(frozen=True)
class _Offer:
    """What one partition kept."""

    count: int
    """Of all its rows."""
    numbers: Integers
    rows: Rows
    labels: NDArray[Any] | None
    weights: Floats
    """How many rows each stands for, counted by their priority."""
    typical: Floats
    """Rows drawn at random. The kept ones lie too far out to learn a distance from."""


def _cover_partition(
    part: Any, labels: Any, priority: Any, keep: int, options: SelectOptions, number: int
) -> _Offer | None:
    if len(part) == 0:
        return None
    rows, values = split(part, labels)
    try:
        offered = min(_OFFERED * keep, len(rows))
        found = Selected(rows, offered, values, options | {"priority": priority})
    except Error as error:
        error.args = (f"in partition {number}, {error}",)
        raise
    kept = found.explanation()
    classes = None if values is None else as_array(values, "labels")[kept.rows]
    typical = rows.values[np.random.default_rng(number).permutation(len(rows))[:_TYPICAL]]
    return _Offer(
        len(rows),
        kept.rows,
        Rows(rows.values[kept.rows], rows.names),
        classes,
        kept.weight,
        typical,
    )


def _cover_union(offers: list[_Offer | None], keep: int, options: SelectOptions) -> Integers:
    made = [offer for offer in offers if offer is not None]
    starts = np.cumsum([0, *(offer.count for offer in made)])
    if checked_keep(keep, int(starts[-1])) == 0:
        return np.empty(0, np.int64)
    numbers = np.concatenate(
        [offer.numbers + start for offer, start in zip(made, starts[:-1], strict=True)]
    )
    rows = Rows(np.concatenate([offer.rows.values for offer in made]), made[0].rows.names)
    classes = [offer.labels for offer in made if offer.labels is not None]
    weights = np.concatenate([offer.weights for offer in made])
    labels = np.concatenate(classes) if classes else None
    share = min(_TYPICAL / max(offer.count for offer in made), 1)
    typical = Rows(
        np.concatenate([offer.typical[: round(share * offer.count)] for offer in made]), rows.names
    )
    return numbers[
        Selected(rows, keep, labels, options | {"priority": weights}, typical=typical).rows()
    ]


def _partitions(X: Any, **columns: Any) -> list[list[Any]]:
    """The delayed partitions of `X`, and then those of each of `columns`, with a value a row."""
    import dask.array  # whoever has a Dask collection has Dask

    is_frame = hasattr(X, "map_partitions")
    if not is_frame and not hasattr(X, "map_blocks"):
        raise TypeError(f"X must be a Dask array or data frame, not a {type(X).__name__}")
    if X.ndim != 2:
        raise ValueError(f"X must have the shape (rows, columns), not {X.shape}")
    parts = [list(X.to_delayed() if is_frame else X.rechunk({1: -1}).to_delayed().ravel())]
    for name, values in columns.items():
        if values is None or (name == "labels" and isinstance(values, str)):
            parts.append([values] * len(parts[0]))
        elif is_frame:
            if getattr(values, "npartitions", None) != X.npartitions:
                raise ValueError(f"{name} must be a Dask series with the partitions of X")
            parts.append(list(values.to_delayed()))
        else:
            array = dask.array.asarray(values)
            if array.ndim != 1 or abs(array.shape[0] - X.shape[0]) > 0:  # unknown lengths are NaN
                raise ValueError(f"{name} must have the shape {X.shape[:1]}, not {array.shape}")
            aligned = array if np.isnan(X.shape[0]) else array.rechunk(X.chunks[:1])
            parts.append(list(aligned.to_delayed()))
    return parts


def select(
    X: Any,
    keep: int,
    labels: Any = None,
    *,
    distance: Literal["auto", "table", "cosine", "euclidean"] | None = None,
    have: Data | None = None,
    have_labels: Labels | None = None,
    priority: Any = None,
    in_order: bool = False,
    seed: int = 0,
) -> Any:
    """`evenly.select` by the method "cover", lazily: a Dask array of `keep` row numbers.

    The numbers count the rows of all partitions in order, from 0, whatever a frame's index is.
    `labels` and `priority` are given as the labels of `weigh` are. `have` is in memory. One worker
    must hold 4 x `keep` rows from each partition.
    """
    import dask.array

    keep = natural("keep", keep)
    have_labels = labels_in_hand(have, have_labels, labels)
    options = SelectOptions(
        distance=distance, have=have, have_labels=have_labels, seed=seed, threads=1
    )
    shared = dask.delayed(options, traverse=False)
    offers = [
        dask.delayed(_cover_partition)(*inputs, keep, shared, number)
        for number, inputs in enumerate(
            zip(*_partitions(X, labels=labels, priority=priority), strict=True)
        )
    ]
    last = dask.delayed(options | {"in_order": in_order}, traverse=False)
    return dask.array.from_delayed(
        dask.delayed(_cover_union)(offers, keep, last), (keep,), np.int64
    )
