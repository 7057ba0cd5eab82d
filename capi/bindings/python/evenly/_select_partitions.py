"""Selection over Dask's partitions: cover each, then cover the weighted union of what they kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Integers, as_array
from ._errors import Error, UnsupportedError
from ._frames import array_frame
from ._labels import Labels, resolve, split
from ._library import natural
from ._options import check_names
from ._quotas import QuotaOptions
from ._rows import ArrayRows, Rows
from ._select import checked_keep
from ._select_rows import Selected, SelectOptions, labels_in_hand
from ._table import Data, as_rows, frame_of, opened, table_rows
from ._table_rows import TableOptions, TableRows, table_options

# Each partition offers this many times the budget, so that the last cover still has a choice.
_OFFERED = 4
_TYPICAL = 2048  # rows from the largest partition


_KEYWORDS = {"number": "numbers", "category": "categories", "time": "times"}


@dataclass(frozen=True)
class _Features:
    """The features of a table, in a form that can be sent to a worker."""

    keys: tuple[str, ...]
    """Their names, or else their numbers among all columns."""
    named: bool
    kinds: tuple[str, ...]
    markers: list[Any]

    @classmethod
    def of(cls, rows: TableRows) -> "_Features":
        kinds = tuple(rows.columns[place].kind for place in rows.places)
        markers = rows.options.get("missing_values", [])
        return cls(tuple(map(str, rows.feature_keys)), rows.names is not None, kinds, markers)

    def _roles(self, keys: Sequence[Any]) -> dict[str, list[Any]]:
        pairs = list(zip(keys, self.kinds, strict=True))
        return {
            word: [key for key, its in pairs if its == kind] for kind, word in _KEYWORDS.items()
        }

    def options(self) -> dict[str, list[Any]]:
        """Those under which a partition has these features, and nothing is guessed."""
        return {"columns": [], "missing_values": self.markers, **self._roles(self.keys)}

    def table(self, values: NDArray[Any]) -> Rows:
        """Of values that such a partition gave."""
        keys = self.keys if self.named else range(len(self.keys))
        frame = opened(dict(zip(keys, values.T, strict=True)), "X")
        return TableRows(frame, self._roles(keys))


@dataclass(frozen=True)
class _Offer:
    """What one partition kept."""

    count: int
    """Of all its rows."""
    numbers: Integers
    values: NDArray[Any]
    labels: NDArray[Any] | None
    weights: Floats
    """How many rows each stands for, counted by their priority."""
    typical: NDArray[Any]
    """Rows drawn at random. The kept ones lie too far out to learn a distance from."""


def _cover_partition(
    part: Any,
    labels: Any,
    priority: Any,
    keep: int,
    options: SelectOptions,
    features: _Features | None,
    number: int,
) -> _Offer | None:
    if len(part) == 0:
        return None
    try:
        source = opened(part, "X")
        labels, apart = resolve(source, labels, "X")
        if features is None:
            rows = as_rows(source, "X", apart=apart)
        else:
            frame = frame_of(source) or array_frame(source, "X")
            rows = TableRows(frame, features.options(), apart=apart)
        offered = min(_OFFERED * keep, len(rows))
        kept = Selected(rows, offered, labels, options | {"priority": priority}).explanation()
    except Error as error:
        error.args = (f"in partition {number}, {error}",)
        raise
    classes = None if labels is None else as_array(labels, "labels")[kept.rows]
    values = rows.read(slice(None))
    typical = values[np.random.default_rng(number).permutation(len(rows))[:_TYPICAL]]
    return _Offer(len(rows), kept.rows, values[kept.rows], classes, kept.weight, typical)


def _cover_union(
    offers: list[_Offer | None], keep: int, options: SelectOptions, features: _Features | None
) -> Integers:
    made = [offer for offer in offers if offer is not None]
    starts = np.cumsum([0, *(offer.count for offer in made)])
    if checked_keep(keep, int(starts[-1])) == 0:
        return np.empty(0, np.int64)
    numbers = np.concatenate(
        [offer.numbers + start for offer, start in zip(made, starts[:-1], strict=True)]
    )
    rows_of = ArrayRows if features is None else features.table
    rows = rows_of(np.concatenate([offer.values for offer in made]))
    classes = [offer.labels for offer in made if offer.labels is not None]
    weights = np.concatenate([offer.weights for offer in made])
    labels = np.concatenate(classes) if classes else None
    share = min(_TYPICAL / max(offer.count for offer in made), 1)
    typical = rows_of(
        np.concatenate([offer.typical[: round(share * offer.count)] for offer in made])
    )
    return numbers[
        Selected(rows, keep, labels, options | {"priority": weights}, typical=typical).rows()
    ]


def _first_table(parts: list[Any], labels: Any, options: Mapping[str, Any]) -> TableRows | None:
    """The first partition that has rows. It is computed now."""
    for part in parts:
        if len(rows := part.compute()):
            source = opened(rows, "X")
            apart = resolve(source, labels if isinstance(labels, str) else None, "X")[1]
            return table_rows(source, "X", options, apart=apart)
    return None


def _in_hand(have: Data | None, given: Any, labels: Any, first: TableRows | None) -> SelectOptions:
    """The rows in hand as plain values, which can be sent to every worker."""
    if have is None:
        return SelectOptions(have_labels=given)
    have = opened(have, "have")
    like = None if first is None else first.like
    rows, values = split(have, labels_in_hand(have, given, labels), "have", like=like)
    classes = None if values is None else as_array(values, "have_labels")
    return SelectOptions(have=rows.read(slice(None)), have_labels=classes)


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
    **options: Unpack[TableOptions],
) -> Any:
    """`evenly.select` by the method "cover", lazily: a Dask array of `keep` row numbers.

    The numbers count the rows of all partitions in order, from 0, whatever a frame's index is.
    `labels` and `priority` are given as the labels of `weigh` are. `have` is in memory. One worker
    must hold 4 x `keep` rows from each partition.

    The kinds of a frame's columns are guessed from its first partition that has rows, which is
    computed at once, and then hold for all. Quotas and groups are refused.
    """
    import dask.array

    keep = natural("keep", keep)
    for name in sorted(options.keys() & QuotaOptions.__annotations__):
        raise UnsupportedError(
            f"{name} cannot be held across partitions; use evenly.select on the computed rows"
        )
    check_names(options, TableOptions.__annotations__)
    parts = _partitions(X, labels=labels, priority=priority)
    has_kinds = hasattr(X, "map_partitions") or table_options(options)
    first = _first_table(parts[0], labels, options) if has_kinds else None
    features = dask.delayed(None if first is None else _Features.of(first), traverse=False)
    settings = SelectOptions(distance=distance, seed=seed, threads=1)
    settings |= _in_hand(have, have_labels, labels, first)
    shared = dask.delayed(settings, traverse=False)
    offers = [
        dask.delayed(_cover_partition)(*inputs, keep, shared, features, number)
        for number, inputs in enumerate(zip(*parts, strict=True))
    ]
    last = dask.delayed(settings | {"in_order": in_order}, traverse=False)
    return dask.array.from_delayed(
        dask.delayed(_cover_union)(offers, keep, last, features), (keep,), np.int64
    )
