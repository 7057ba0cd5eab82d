"""Choosing the rows of a stream to keep, in fixed memory."""

import ctypes
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._arrays import Floats, Integers, as_array
from ._constants import COLLECT_ROUND
from ._decisions import CollectorInfo, Decision, Decisions, Kept, unpack
from ._errors import DataError, warn
from ._files import FilePath, write_whole
from ._keywords import DensityOptions, KeepingOptions
from ._labels import Classes, ClassNumbers, Labels, listed_names, split
from ._library import (
    allocate,
    c_strings,
    call,
    decode,
    function,
    integer,
    place,
    result,
    saved_bytes,
)
from ._model import Model, handle_of
from ._options import JobOptions, check_names
from ._progress import Progress, Reporter, run_steps
from ._records import fetch
from ._rows import Rows
from ._table import Data, frame_of, numbers_like, opened, table_rows
from ._table_rows import KindOptions, Like, TableRows, table_options
from ._threads import pool

_DECISION = np.dtype(c.Decision)


class CollectorOptions(KeepingOptions, DensityOptions, KindOptions, total=False):
    """With `seed` and, for a cold start, `sample_rows`, kinds, and the options of its fits."""


def _cold_columns(
    columns: Any, options: Mapping[str, Any]
) -> tuple[int, tuple[str, ...] | None, TableRows | None]:
    """How many features there are, and their names or else a table that has their kinds too."""
    example = opened(columns, "columns")
    if frame_of(example) is not None:
        table = table_rows(example, "columns", options)
        return len(table.places), None, table
    names = tuple(map(str, columns)) if isinstance(columns, Iterable) else None
    count = integer("columns", columns if names is None else len(names), c.I32)
    names = listed_names(names, count, "columns")
    if not table_options(options):
        return count, names, None
    table = numbers_like(names or range(count), options)
    return len(table.places), None, table


def _names(
    getter: str, handle: ctypes.c_void_p, count: int, given: Sequence[Any] | None, what: str
) -> tuple[str, ...] | None:
    """Those that the collector holds, or else those given."""
    texts = (function(getter)(handle, number) for number in range(count))
    held = tuple(decode(text) for text in texts if text is not None)
    listed = listed_names(given, count, what)
    if held and listed and listed != held:
        raise ValueError(f"the state's {what} are {list(held)}, not {list(listed)}; leave them out")
    return held or listed


class Collector:
    """Decides, row by row, what to keep of a stream. The caller stores the rows.

    The budget is `rate`, a share of the rows, or `keep`, a reservoir of that many slots. Give
    `columns` and any `classes`, and the method is cover: it keeps rows that lie far from those kept
    before. With a `model`, or an option of a fit such as `layers`, the method is rare: it keeps
    rows of low density.

    Without a model, rare fits its own. So does cover, for `log_density` and `model` alone, unless
    you give `method`, `before`, `after`, `max_gap`, `window`, `memory_rows`, `settle_rows` or
    `device`; `densities` decides that outright. Fits run inside `offer`, on a schedule that does
    not depend on how rows are batched; with `auto_refit=False`, call `step` when there is time.

    `columns` is a count, names, or a table of example rows from which the kinds are guessed. With
    an example, or any keyword of kinds or missing values, the stream may have gaps in any column.
    Cover passes over times.

    It pickles, and threads may share it: their calls take turns.
    """

    def __init__(
        self,
        model: Model | None = None,
        *,
        keep: int | None = None,
        rate: float | None = None,
        columns: int | Sequence[str] | Data | None = None,
        classes: Sequence[str | int] = (),
        auto_refit: bool = True,
        **options: Unpack[CollectorOptions],
    ) -> None:
        if (keep is None) == (rate is None) or keep == 0:
            raise ValueError("give one budget: keep, a number of rows above 0, or rate, a share")
        if (model is None) == (columns is None):
            raise ValueError("give a model or, to learn from the stream, its columns")
        fixed = None if model is None else handle_of(model)
        job = JobOptions("collect", {"threads": 1, **options, "keep": keep, "rate": rate}, fixed)
        settings, flows = job.collector, job.fit
        if model is None:
            check_names(options, CollectorOptions.__annotations__)
            count, names, table = _cold_columns(columns, options)
            flows.classes, flows.table = len(classes), None if table is None else table.handle
            flows.column_names = c_strings(names)
            flows.class_names = c_strings(listed_names(classes, len(classes), "classes"))
            inputs: tuple[Any, ...] = count, settings, flows
            handle = place("collector_cold_init", allocate("collector_cold", *inputs), *inputs)
            self._begin(handle, None, None, (), auto_refit, flows.threads)
        else:
            check_names(options, [*KeepingOptions.__annotations__, "seed"])
            inputs = fixed, settings
            handle = place("collector_init", allocate("collector", *inputs), *inputs)
            self._begin(handle, model, None, classes, auto_refit, 1)

    def _begin(
        self,
        handle: ctypes.c_void_p,
        model: Model | None,
        columns: Sequence[str] | None,
        classes: Sequence[str | int],
        auto_refit: bool,
        threads: int,
    ) -> None:
        if model is not None and (columns is not None or len(classes)):
            raise ValueError("a model has its own columns and classes; leave those out")
        self._handle = handle
        self._fixed_model = model
        self._auto_refit = auto_refit
        self._threads = threads
        self._lock = threading.RLock()
        info = self.info
        self._looks_back = info.lookback > 0
        self._columns = _names("collector_column_name", handle, info.columns, columns, "columns")
        labels = _names("collector_class_name", handle, info.classes, classes, "classes")
        if model is not None:
            self._like = model._like
        elif columns is not None and self._columns and not info.has_kinds:
            self._like = numbers_like(self._columns).like
        else:
            self._like = Like("like_collector", handle, not info.has_kinds)
        self._classes = model._classes if model else Classes.listed(labels or (), info.classes)

    @property
    def column_names(self) -> tuple[str, ...] | None:
        """The names by which a data frame's columns are matched, if it has any."""
        return self._columns

    @property
    def class_names(self) -> tuple[str, ...]:
        """In the order of the class numbers; empty without classes."""
        return self._classes.names

    @property
    def info(self) -> CollectorInfo:
        """The counts so far."""
        with self._lock:
            return fetch(CollectorInfo, c.CollectorInfo, "collector_describe", self._handle)

    @property
    def model(self) -> Model:
        """The model in use: the fixed one, or a copy of a cold start's latest."""
        if self._fixed_model is not None:
            return self._fixed_model
        with self._lock:
            return Model(saved_bytes("model", result(c.ADDRESS, "collector_model", self._handle)))

    def offer(self, X: Data, labels: Labels | None = None) -> Decisions:
        """Decides on the next rows of the stream. If one is refused, none was offered."""
        if self._looks_back:
            warn(
                ["with before or window, `keep` leaves out earlier rows; `collect` lists them all"]
            )
        return unpack(self._decide(X, labels))

    def collect(self, X: Data, labels: Labels | None = None) -> Kept:
        """Offers the next rows, and lists all that are to be stored now.

        With `before` or `window` these include rows of earlier batches, so hold on to the last
        `info.lookback` of those.
        """
        with self._lock:
            records = self._decide(X, labels)
            count, offered = int(records["keep"].sum()), self.info.rows
            outputs = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count)
            decisions = records.ctypes.data_as(ctypes.POINTER(c.Decision))
            call("collector_kept", self._handle, decisions, len(records), count, *outputs)
        rows, slots, probabilities = outputs
        return Kept(rows, rows - offered, slots, probabilities, unpack(records))

    def offer_one(self, row: ArrayLike, label: str | float | None = None) -> Decision:
        """Decides on one row, with its values in the order of the columns."""
        values = as_array(row, "row")
        if values.ndim != 1:
            raise ValueError(f"row must have one dimension, not the shape {values.shape}")
        spelled = values.dtype.kind in "US"  # NumPy made text of the numbers beside a word too
        rows = np.array([row], object) if spelled else values[None]
        return self.offer(rows, None if label is None else np.array([label]))[0]

    def _decide(self, X: Data, labels: Labels | None) -> NDArray[Any]:
        rows, labels = split(X, labels, like=self._like)
        numbers = None if labels is None else self._classes.match(labels, len(rows))
        records = np.empty(len(rows), _DECISION)
        with self._lock:
            if self._fixed_model is None and self._auto_refit:
                self._offer_in_rounds(rows, numbers, records)
            else:
                self._offer(rows, numbers, records, slice(0, None))
        return records

    def _offer(self, rows: Rows, numbers: ClassNumbers | None, records: Any, block: slice) -> None:
        inputs = rows.block(block), None if numbers is None else numbers[block]
        output = records[block].ctypes.data_as(ctypes.POINTER(c.Decision))
        with rows.locating_errors(block.start):
            call("collector_offer", self._handle, *inputs, output)

    def _offer_in_rounds(self, rows: Rows, numbers: ClassNumbers | None, records: Any) -> None:
        # The library must refuse a bad row before it sees the good ones of earlier rounds. A stream
        # with kinds may have gaps, and its table has refused all else.
        if self._like.plain:
            for bad in np.flatnonzero(~np.isfinite(rows.read(slice(None))).all(axis=1))[
                :1
            ].tolist():
                self._offer(rows, numbers, records, slice(bad, bad + 1))
        start = 0
        while start < len(rows):
            info = self.info
            if info.fit_pending and info.rows % COLLECT_ROUND == 0:
                self._refit_or_warn()
            stop = start + COLLECT_ROUND - info.rows % COLLECT_ROUND
            self._offer(rows, numbers, records, slice(start, stop))
            start = stop

    def _refit_or_warn(self) -> None:
        try:
            self.refit()
        except DataError as error:
            warn([f"the collector could not refit, and goes on as it was: {error}"])

    def step(self) -> Progress:
        """Does a bounded piece of a cold start's fit. `done` means that nothing is due for now."""
        with pool(self._threads) as parallel:
            return self._step(parallel)

    def refit(self, progress: Reporter = False) -> None:
        """Steps until nothing is due."""
        with pool(self._threads) as parallel:
            run_steps(lambda: self._step(parallel), progress)

    def _step(self, parallel: c.Parallel | None) -> Progress:
        with self._lock:
            return fetch(Progress, c.Progress, "collector_step", self._handle, parallel)

    def read(self) -> tuple[Integers, Floats]:
        """For each reservoir slot in use: its row's number, and the chance that it is held now."""
        with self._lock:
            info = self.info
            count = min(info.kept, info.slots)
            rows, probabilities = np.empty(count, np.int64), np.empty(count)
            call("collector_read", self._handle, count, rows, probabilities)
        return rows, probabilities

    def to_bytes(self, attachment: bytes = b"") -> bytes:
        """The state, with its names but without a fixed model or the kept rows.

        `attachment`, such as those rows, goes under the same checksum. `describe_state` gives it
        back; a loaded collector does not hold it.
        """
        extra = np.frombuffer(attachment, np.uint8)
        with self._lock:
            content = allocate("collector_attach", self._handle, extra.size)
            call("collector_attach", self._handle, extra, extra.size, content, content.size)
        return content.tobytes()

    def save(self, path: FilePath, attachment: bytes = b"") -> None:
        """Writes `to_bytes`, which every other language loads too."""
        write_whole(path, self.to_bytes(attachment))

    @classmethod
    def from_bytes(
        cls,
        content: bytes,
        model: Model | None = None,
        columns: Sequence[str] | None = None,
        classes: Sequence[str | int] = (),
        auto_refit: bool = True,
    ) -> Self:
        """A collector that decides as the saved one would have.

        Give the `model` that it had, if any. `columns` and `classes` name those of a state that was
        saved without names.
        """
        source = np.frombuffer(content, np.uint8)
        name = "collector_cold_load" if model is None else "collector_load"
        inputs = (*([] if model is None else [handle_of(model)]), source, source.size)
        collector = cls.__new__(cls)
        handle = place(name, allocate(name, *inputs), *inputs)
        collector._begin(handle, model, columns, classes, auto_refit, 1)
        return collector

    @classmethod
    def load(
        cls,
        path: FilePath,
        model: Model | None = None,
        columns: Sequence[str] | None = None,
        classes: Sequence[str | int] = (),
        auto_refit: bool = True,
    ) -> Self:
        """`from_bytes`, from a file."""
        return cls.from_bytes(Path(path).read_bytes(), model, columns, classes, auto_refit)

    def __reduce__(self) -> tuple[Any, ...]:
        names = (None, ()) if self._fixed_model else (self._columns, self._classes.names)
        return self.from_bytes, (self.to_bytes(), self._fixed_model, *names, self._auto_refit)
