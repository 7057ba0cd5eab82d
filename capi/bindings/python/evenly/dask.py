"""Weighing and selecting the rows of a Dask array or data frame.

Each task uses one thread, and leaves the others to Dask.
"""

from typing import Any

import numpy as np

from ._arrays import Floats
from ._model import Model
from ._select_partitions import select

__all__ = ["log_density", "select", "weigh"]


def weigh(model: Model, X: Any, labels: Any = None) -> Any:
    """`model.weigh`, lazily: a Dask array for an array, and a Dask series for a data frame.

    A row's result does not depend on the rows beside it, so the partitions need not meet.
    The labels of an array are an array, in any chunks. Those of a data frame are the name of a
    column, or a series with the same partitions.
    """
    return _map("weigh", "weight", model, X, labels)


def log_density(model: Model, X: Any, labels: Any = None) -> Any:
    """`model.log_density`, lazily, with the arguments of `weigh`."""
    return _map("log_density", "log_density", model, X, labels)


def _map(method: str, name: str, model: Model, X: Any, labels: Any) -> Any:
    if hasattr(X, "map_partitions"):
        return X.map_partitions(_on_frame, labels, model, method, name, meta=(name, np.float64))
    if not hasattr(X, "map_blocks"):
        raise TypeError(f"X must be a Dask array or data frame, not a {type(X).__name__}")
    if X.ndim != 2:
        raise ValueError(f"X must have the shape (rows, columns), not {X.shape}")
    import dask.array  # whoever has a Dask array has Dask

    if labels is not None:
        labels = dask.array.asarray(labels, chunks=-1)
        if labels.ndim != 1 or abs(labels.shape[0] - X.shape[0]) > 0:  # unknown lengths are NaN
            raise ValueError(f"labels must have the shape {X.shape[:1]}, not {labels.shape}")
    inputs = X, "ij", labels, None if labels is None else "i"
    options = {"model": model, "method": method, "concatenate": True, "meta": np.empty(0)}
    return dask.array.blockwise(_on_block, "i", *inputs, **options)


def _on_block(rows: Any, labels: Any, model: Model, method: str) -> Floats:
    values: Floats = getattr(model, method)(rows, labels, threads=1)
    return values


def _on_frame(frame: Any, labels: Any, model: Model, method: str, name: str) -> Any:
    return frame[[]].assign(**{name: _on_block(frame, labels, model, method)})[name]
