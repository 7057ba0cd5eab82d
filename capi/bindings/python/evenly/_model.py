"""A fitted pipeline: score, weigh, transform, sample, save and load."""

import ctypes
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as c
from ._arrays import Floats
from ._descriptions import ClassInfo, ColumnInfo, ModelInfo
from ._errors import FileError, warn
from ._files import FilePath, write_whole
from ._fitting import Fitting, start_calibration
from ._keywords import WeightOptions
from ._labels import Classes, ClassNumbers, Labels, split
from ._library import allocate, buffer, call, integer, natural, place, saved_bytes
from ._options import JobOptions, Kernels, Precision
from ._progress import Reporter
from ._records import fetch
from ._rows import Rows
from ._table import Data, as_points
from ._table_rows import Like
from ._threads import pool, thread_count
from ._weights import WeightSummary, summarised

# Python notices Ctrl-C only between calls, so rows go in blocks of about a tenth of a second.
_MULTIPLICATIONS_A_BLOCK = 2**31
_BLOCK_ROWS = range(256, 2**17)
# Starting a thread costs about as much as this many multiplications.
_MULTIPLICATIONS_A_THREAD = 2**23


class Model:
    """A fitted pipeline, from `evenly.fit`, `evenly.load` or `evenly.from_zuko`.

    It is read-only, so threads may share it, and it pickles. A row's result does not depend on
    the rows beside it. Densities are those of the coordinates that `transform` gives.
    """

    def __init__(
        self, content: bytes, *, kernels: Kernels | None = None, precision: Precision | None = None
    ) -> None:
        """Opens the bytes of a model file, as `to_bytes` gives them."""
        source = np.frombuffer(content, np.uint8)
        options = JobOptions("load", {"kernels": kernels, "precision": precision})
        arguments = source, source.size, options.load
        self._handle = place("model_load", allocate("model_load", *arguments), *arguments)
        self._info = fetch(ModelInfo, c.ModelInfo, "model_describe", self._handle)

    def to_bytes(self, *, precision: Precision | None = None) -> bytes:
        """The model file's content. A `precision` of "float16" halves the flow's weights."""
        content = saved_bytes("model", self._handle)
        return content if precision is None else Model(content, precision=precision).to_bytes()

    def save(self, path: FilePath, *, precision: Precision | None = None) -> None:
        """Writes the file that the program and every other language load."""
        write_whole(path, self.to_bytes(precision=precision))

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (self.to_bytes(),)

    def __repr__(self) -> str:
        shown = ("columns", "dimensions", "classes", "reducer", "layers", "hidden")
        fields = ", ".join(f"{name}={getattr(self.info, name)!r}" for name in shown)
        return f"<evenly.Model {fields}>"

    @property
    def info(self) -> ModelInfo:
        """The shape and the calibration."""
        return self._info

    @functools.cached_property
    def columns(self) -> tuple[ColumnInfo, ...]:
        """Each column's name and kind, and what the fit did with it."""
        return tuple(
            fetch(ColumnInfo, c.ColumnInfo, "model_describe_column", self._handle, column)
            for column in range(self.info.columns)
        )

    @functools.cached_property
    def classes(self) -> tuple[ClassInfo, ...]:
        """Each class's name and size, in the order of the class numbers."""
        return tuple(
            fetch(ClassInfo, c.ClassInfo, "model_describe_class", self._handle, label)
            for label in range(self.info.classes)
        )

    @functools.cached_property
    def column_names(self) -> tuple[str, ...] | None:
        """The names by which a data frame's columns are matched, if the model has any."""
        return tuple(column.name for column in self.columns if column.name is not None) or None

    @property
    def kinds(self) -> dict[str | int, str]:
        """For each column's name, or else its number: number, category or time."""
        keys: Sequence[str | int] = self.column_names or range(self.info.columns)
        return {key: column.kind for key, column in zip(keys, self.columns, strict=True)}

    @functools.cached_property
    def _like(self) -> Like:
        return Like("like_model", self._handle, not self.info.has_kinds)

    @functools.cached_property
    def _classes(self) -> Classes:
        names = tuple(known.name for known in self.classes if known.name is not None)
        return Classes.listed(names, self.info.classes, loose=self.info.loose_labels)

    def log_density(
        self, X: Data, labels: Labels | None = None, *, threads: int | None = None
    ) -> Floats:
        """log p(x|y) of each row with labels; without them log p(x), summed over any classes."""
        rows, numbers = self._read(X, labels)
        return self._in_blocks("model_score", rows, [numbers], np.empty(len(rows)), threads)

    @overload
    def weigh(
        self,
        X: Data,
        labels: Labels | None = None,
        *,
        return_summary: Literal[False] = False,
        threads: int | None = None,
    ) -> Floats: ...
    @overload
    def weigh(
        self,
        X: Data,
        labels: Labels | None = None,
        *,
        return_summary: Literal[True],
        threads: int | None = None,
    ) -> tuple[Floats, WeightSummary]: ...
    def weigh(
        self,
        X: Data,
        labels: Labels | None = None,
        *,
        return_summary: bool = False,
        threads: int | None = None,
    ) -> Floats | tuple[Floats, WeightSummary]:
        """A weight for each row by the stored calibration, not rescaled to this batch.

        A model with classes needs labels. A summary describes this batch, which is then weighed
        in one call that Ctrl-C does not interrupt.
        """
        rows, numbers = self._read(X, labels)
        weights = np.empty(len(rows))
        if not return_summary:
            return self._in_blocks("model_weigh", rows, [numbers], weights, threads, None)
        count = thread_count(threads)
        with pool(count) as parallel, rows.locating_errors():
            arguments = rows.matrix, numbers, parallel, *self._scratch(count), weights
            summary = summarised(self._classes, "model_weigh", self._handle, *arguments)
        warn(summary.warnings)
        return weights, summary

    def transform(self, X: Data, *, threads: int | None = None) -> Floats:
        """Each row's coordinates: the reducer's output or, without one, the columns in use."""
        rows, _ = self._read(X, None)
        coordinates = np.empty((len(rows), self.info.dimensions))
        return self._in_blocks("model_transform", rows, [], coordinates, threads)

    def calibrate(
        self,
        X: Data,
        labels: Labels | None = None,
        *,
        threads: int | None = None,
        progress: Reporter = False,
        **options: Unpack[WeightOptions],
    ) -> "Model":
        """A new model with this density and label rule, whose weights have mean 1 on these rows."""
        (rows, numbers), count = self._read(X, labels), thread_count(threads)
        handle = start_calibration(self._handle, rows, numbers, count, options)
        return Model(Fitting(handle, rows, self._classes, count).run(progress).model_bytes())

    def forward(self, coordinates: ArrayLike, labels: Labels | None = None) -> Floats:
        """The standard normal point that the flow maps each row of coordinates to."""
        points, numbers = self._read_points(coordinates, labels, "coordinates")
        latent = np.empty((len(points), self.info.dimensions))
        self._on_points("model_forward", points, numbers, latent, None, None)
        return latent

    def log_density_and_gradient(
        self, coordinates: ArrayLike, labels: Labels | None = None
    ) -> tuple[Floats, Floats]:
        """The log-density at each row of coordinates, and its gradient with respect to them."""
        points, numbers = self._read_points(coordinates, labels, "coordinates")
        log_density = np.empty(len(points))
        gradient = np.empty((len(points), self.info.dimensions))
        self._on_points("model_forward", points, numbers, None, log_density, gradient)
        return log_density, gradient

    def inverse(self, latent: ArrayLike, labels: Labels | None = None) -> Floats:
        """The coordinates that `forward` maps to each latent point."""
        points, numbers = self._read_points(latent, labels, "latent")
        coordinates = np.empty((len(points), self.info.dimensions))
        self._on_points("model_inverse", points, numbers, coordinates)
        return coordinates

    def sample(self, count: int, labels: Labels | None = None, *, seed: int = 0) -> Floats:
        """Draws coordinates from the density. A model with classes needs `count` labels."""
        count = natural("count", count)
        coordinates = np.empty((count, self.info.dimensions))
        numbers = self._numbers(labels, count)
        arguments = numbers, count, integer("seed", seed, c.U64), *self._scratch(1), coordinates
        call("model_sample", self._handle, *arguments)
        return coordinates

    def _scratch(self, threads: int) -> tuple[Any, int]:
        return buffer("model_scratch", self._handle, threads)

    def _numbers(self, labels: Labels | None, count: int) -> ClassNumbers | None:
        return None if labels is None else self._classes.match(labels, count)

    def _read(self, X: Data, labels: Labels | None) -> tuple[Rows, ClassNumbers | None]:
        rows, labels = split(X, labels, like=self._like)
        return rows, self._numbers(labels, len(rows))

    def _read_points(
        self, values: ArrayLike, labels: Labels | None, what: str
    ) -> tuple[Rows, ClassNumbers | None]:
        points = as_points(values, what)
        return points, self._numbers(labels, len(points))

    def _multiplications_a_row(self) -> int:
        return self.info.parameters + self.info.columns * self.info.dimensions + 1

    def _blocks(self, count: int, cost: int, threads: int = 1) -> list[slice]:
        """At least one block, so that the library checks the shape of empty input too."""
        size = min(max(_MULTIPLICATIONS_A_BLOCK // cost, _BLOCK_ROWS.start), _BLOCK_ROWS.stop)
        size *= threads
        return [slice(start, start + size) for start in range(0, max(count, 1), size)]

    def _in_blocks(
        self,
        name: str,
        rows: Rows,
        labels: list[ClassNumbers | None],
        output: Floats,
        threads: int | None,
        *after: None,
    ) -> Floats:
        """Runs a call on rows. `labels` is its labels argument, or empty if it has none."""
        cost = self._multiplications_a_row()
        if labels and labels[0] is None:
            cost *= max(self.info.classes, 1)
        count = min(thread_count(threads), len(rows) * cost // _MULTIPLICATIONS_A_THREAD + 1)
        scratch = self._scratch(count)
        with pool(count) as parallel:
            for block in self._blocks(len(rows), cost, count):
                inputs = rows.block(block), *_cut(labels, block)
                with rows.locating_errors(block.start):
                    call(name, self._handle, *inputs, parallel, *scratch, output[block], *after)
        return output

    def _on_points(
        self, name: str, points: Rows, numbers: ClassNumbers | None, *outputs: Floats | None
    ) -> None:
        scratch = self._scratch(1)
        cost = self._multiplications_a_row() * max(self.info.dimensions, 1)
        for block in self._blocks(len(points), cost):
            inputs = points.block(block), *_cut([numbers], block)
            with points.locating_errors(block.start):
                call(name, self._handle, *inputs, *scratch, *_cut(outputs, block))


def _cut(arrays: Any, block: slice) -> list[Any]:
    return [None if array is None else array[block] for array in arrays]


def handle_of(model: Model) -> ctypes.c_void_p:
    """A model's handle. The library cannot tell it from that of a fit or a collector."""
    if not isinstance(model, Model):
        raise TypeError(f"model must be an evenly.Model, not a {type(model).__name__}")
    return model._handle


def load(
    path: FilePath, *, kernels: Kernels | None = None, precision: Precision | None = None
) -> Model:
    """Opens a model that any language, or the program, saved. A `precision` converts it."""
    try:
        return Model(Path(path).read_bytes(), kernels=kernels, precision=precision)
    except FileError as error:
        raise FileError(f"{path}: {error}") from None
