"""The library's thread pool, for the length of one job."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager

from . import _structs as c
from ._constants import MAX_THREADS
from ._library import buffer, call, function, integer


def thread_count(threads: int | None) -> int:
    """`threads`, or by default OMP_NUM_THREADS, which Dask and joblib set, or else every core."""
    if threads is not None:
        count = integer("threads", threads)
        if not 1 <= count <= MAX_THREADS:
            raise ValueError(f"threads is {count}; give 1 to {MAX_THREADS}, or None for all cores")
        return count
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit) > 0:
        return min(int(limit), MAX_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


@contextmanager
def pool(threads: int) -> Iterator[c.Parallel | None]:
    """A parallel-for whose threads end with the block, so that none is alive at a later fork."""
    if threads == 1:
        yield None
        return
    memory = buffer("pool", threads)
    handle = ctypes.c_void_p()
    parallel = c.Parallel()
    try:
        call("pool_init", threads, *memory, handle, parallel)
        yield parallel
    finally:
        function("pool_destroy")(handle)
