"""The numbers to predict, read without the features beside them."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from ._arrays import Floats, as_vector
from ._frames import Frame
from ._labels import Labels, resolve
from ._table import Data, Table, as_rows, frame_of, opened
from ._table_rows import TableRows, table_options


def _row_count(data: Any) -> int | None:
    """None for a stream, whose rows are not counted."""
    if isinstance(data, Frame):
        return len(data.holders[0]) if data.holders else None
    if hasattr(data, "shape"):
        return int(data.shape[0])
    if isinstance(data, Mapping):
        data = next(iter(data.values()), ())
    return len(data) if isinstance(data, Sized) else None


def _own_targets(data: Data, name: str | None) -> Floats:
    """The column of that name, or else the only one."""
    if name is not None:
        values: Any = resolve(opened(data, "X"), name, "X")[0]
        return as_vector(values, f"column {name!r}")
    frame = frame_of(opened(data, "X")) if len(getattr(data, "shape", ())) != 1 else None
    values = frame.values(0) if frame is not None and len(frame.keys) == 1 else data
    if np.shape(values)[1:] not in ((), (1,)) or (frame is not None and len(frame.keys) > 1):
        raise ValueError("regression needs the number to predict; give it as the labels")
    return as_vector(values, "X")


def read_targets(data: Data, labels: Labels | None, missing_values: Any = None) -> Floats:
    """A copy, as one column. `missing_values` are those of `data`, and become NaN."""
    if labels is not None and not isinstance(labels, str):
        return as_vector(labels, "labels", _row_count(data))[:, None].copy()
    markers = table_options({"missing_values": missing_values}).get("missing_values", [])
    if isinstance(data, Table | TableRows):
        markers += opened(data, "X").options.get("missing_values", [])
    column = _own_targets(data, labels)[:, None]
    marked = as_rows(column, "X", {"missing_values": [np.nan, *markers] if markers else None})
    return np.array(marked.read(slice(None)), np.float64)
