"""A job on some rows, to be run in steps by whoever holds it."""

import ctypes
import functools
import threading
from typing import ClassVar, Self

from . import _structs as c
from ._errors import warn
from ._library import call
from ._progress import Progress, Reporter, run_steps
from ._records import blank, read
from ._rows import Rows
from ._threads import pool


class Stepping:
    _STEP: ClassVar[str]

    curve: list[Progress]
    """The learning curve: the progress at the end of each epoch."""

    def __init__(self, handle: ctypes.c_void_p, rows: Rows, threads: int) -> None:
        self.curve = []
        self._handle = handle
        self._rows = rows
        self._threads = threads
        self._lock = threading.Lock()

    def step(self) -> Progress:
        """Does a bounded piece of the work."""
        with pool(self._threads) as parallel:
            return self._step(parallel)

    def run(self, progress: Reporter = False) -> Self:
        """Does all the work that is left, then raises its warnings."""
        with pool(self._threads) as parallel:
            run_steps(functools.partial(self._step, parallel), progress)
        warn(self._warnings())
        return self

    def _step(self, parallel: c.Parallel | None) -> Progress:
        state = blank(c.Progress)
        with self._lock, self._rows.locating_errors():
            call(self._STEP, self._handle, parallel, state)
            progress = read(Progress, state)
            if progress.epoch > (self.curve[-1].epoch if self.curve else 0):
                self.curve.append(progress)
        return progress

    def _warnings(self) -> tuple[str, ...]:
        raise NotImplementedError
