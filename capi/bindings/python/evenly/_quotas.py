"""The quotas and groups of a selection, and the table whose columns they name."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as c
from ._library import integer
from ._rows import Rows
from ._sources import source_of
from ._table import as_rows, table_rows
from ._table_rows import Like, TableRows


class QuotaOptions(TypedDict, total=False):
    """Only the method "cover" takes these. They may name a column that is no feature."""

    min_per: Mapping[Any, int] | None
    """For each column named, the fewest rows to keep of each of its levels."""
    max_per: Mapping[Any, int] | None
    """The same for the most rows."""
    group_column: str | int | ArrayLike | None
    """Rows with one value here are kept or dropped together. A column so named is no feature."""


def _limits(options: Mapping[str, Any], name: str) -> dict[Any, int]:
    given = options.get(name)
    if given is not None and not isinstance(given, Mapping):
        raise TypeError(f"{name} must map columns to counts, as {{'site': 5}} does, not {given!r}")
    limits = {key: integer(f"{name}[{key!r}]", count) for key, count in (given or {}).items()}
    lowest = 1 if name == "max_per" else 0  # to the library, 0 is no limit
    for key, count in limits.items():
        if count < lowest:
            raise ValueError(f"{name}[{key!r}] is {count}; give {lowest} or more")
    return limits


def _quotas(rows: TableRows, least: Mapping[Any, int], most: Mapping[Any, int]) -> list[c.Quota]:
    keys = {**least, **most}
    return [c.Quota(rows.reference(key), least.get(key, 0), most.get(key, 0)) for key in keys]


def rows_under_rules(
    source: Any,
    options: Mapping[str, Any],
    like: Like | None,
    apart: Sequence[Any],
    data: c.SelectionData,
) -> Rows:
    """The rows of what `opened` gave. Any quotas and groups are written to `data`."""
    least, most = _limits(options, "min_per"), _limits(options, "max_per")
    groups = options.get("group_column")
    if not least and not most and groups is None:
        return as_rows(source, "X", options, like, apart)
    if isinstance(groups, str | int | np.integer):
        rows = table_rows(source, "X", options, like, [*apart, groups])
        data.group_column = rows.reference(groups)
    elif groups is not None:
        rows = table_rows(source, "X", options, like, apart, source_of(groups, "group_column"))
        data.group_column = rows.reference_beside()
    else:
        rows = table_rows(source, "X", options, like, apart)
    quotas = _quotas(rows, least, most)
    data.table = rows.handle
    data.quotas = ctypes.cast((c.Quota * len(quotas))(*quotas), ctypes.POINTER(c.Quota))
    data.quota_count = len(quotas)
    return rows
