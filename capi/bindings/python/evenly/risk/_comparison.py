"""Estimating gamma from a second set of rows."""

import functools
from dataclasses import dataclass
from typing import Unpack

from numpy.typing import ArrayLike

from .. import _structs as c
from .._arrays import optional_vector
from .._library import allocate, call, integer, place
from .._options import check_names
from .._progress import Progress, Reporter, run_steps
from .._records import blank, fetch, read
from .._table import Data, as_rows, like_of, opened
from .._table_rows import TableOptions
from .._threads import pool, thread_count


@dataclass(frozen=True)
class GammaEstimate:
    """How far a compared set lies from some rows. It misses what its models cannot learn."""

    kind: str
    covers: str
    cautions: tuple[str, ...]
    gamma: float
    """Infinite if the compared set has rows where the data has none."""
    standard_error: float
    """How far chance moves it. What the estimate misses is not in this."""
    outside_share: float
    """Of the compared rows, beyond all but a few of the data; 0 if chance could explain them."""
    rows: int
    """That were drawn from each set."""
    compared_rows: int
    column: str | int | None
    """The one that tells the sets apart, if one stands out: by name, or else by number."""

    def __float__(self) -> float:
        return self.gamma


def estimate_gamma(
    X: Data,
    compared: Data,
    weights: ArrayLike | None = None,
    *,
    max_rows: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Reporter = False,
    **options: Unpack[TableOptions],
) -> GammaEstimate:
    """A lower estimate of KL(compared || X), or with `weights` of KL(compared || reweighted X).

    That is the gamma at which `assess`, on the losses and weights of `X`, covers the compared set.
    At most `max_rows` rows are drawn from the two together; time grows as its square.
    """
    check_names(options, TableOptions.__annotations__)
    rows = as_rows(opened(X, "X"), "X", options)
    others = as_rows(opened(compared, "compared"), "compared", like=like_of(rows))
    masses = optional_vector(weights, "weights", len(rows))
    limit = 0 if max_rows is None else integer("max_rows", max_rows)
    inputs = rows.matrix, masses, others.matrix, limit, integer("seed", seed, c.U64)
    with rows.locating_errors(), pool(thread_count(threads)) as parallel:
        memory = allocate("comparison", rows.matrix, others.matrix, limit)
        handle = place("comparison_init", memory, *inputs)
        step = functools.partial(fetch, Progress, c.Progress, "comparison_step", handle, parallel)
        run_steps(step, progress)
    found = blank(c.GammaEstimate)
    call("comparison_describe", handle, found)
    column = None if found.column < 0 else rows.feature_keys.tolist()[found.column]
    return read(GammaEstimate, found, column=column)
