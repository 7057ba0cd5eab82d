"""Estimates of the theorems' terms, and of entropy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _structs as c
from .._arrays import Floats, as_numbers, as_vector
from .._labels import Labels
from .._library import buffer, integer, real
from .._model import Model, handle_of
from .._records import fetch
from .._table import Data, as_points


@dataclass(frozen=True)
class Estimate:
    """A `value` that rests on this many `rows`."""

    kind: str
    cautions: tuple[str, ...]
    rows: int
    value: float

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True)
class BoxReport:
    """u is uniform on a box and p is the model's density. These cannot see p's own error."""

    kind: str
    distance: float
    """L1, from u to p."""
    reweighted_distance: float
    """L1, from u to p w."""
    kl: float
    """KL(u || p)."""
    tail_probability: float
    """Zeta of Appendix H."""
    outside_mass: float


@dataclass(frozen=True)
class EntropyReport:
    """The binned entropy, what that averages on as many uniform points, and their difference."""

    kind: str
    cautions: tuple[str, ...]
    entropy: float
    uniform_entropy: float
    gap: float


def _box(lower: ArrayLike, upper: ArrayLike, dimensions: int) -> tuple[Floats, Floats]:
    """The corners. One number stands for every side."""

    def corner(values: ArrayLike, what: str) -> Floats:
        array = as_numbers(values, what)
        return as_vector(array if array.ndim else np.full(dimensions, array), what, dimensions)

    return corner(lower, "lower"), corner(upper, "upper")


def pareto_k(log_weights: ArrayLike) -> Estimate:
    """The tail shape of weights before their cap, from -tau * log_density. Above 0.7 is bad."""
    values = as_vector(log_weights, "log_weights")
    scratch = buffer("assess", len(values))
    return fetch(Estimate, c.Estimate, "pareto_k", values, len(values), *scratch)


def wasserstein(first: Data, second: Data, *, max_rows: int = 1024, seed: int = 0) -> Estimate:
    """An upper estimate of Theorem 4.3's W1 term, from two independent samples.

    A row holds x and then y. Time grows as the cube of `max_rows`.
    """
    rows = as_points(first, "first")
    samples = rows.matrix, as_points(second, "second", rows).matrix
    limit = integer("max_rows", max_rows)
    arguments = *samples, limit, integer("seed", seed, c.U64), *buffer("wasserstein", limit)
    return fetch(Estimate, c.Estimate, "wasserstein", *arguments)


def weight_lipschitz(
    model: Model, coordinates: ArrayLike, labels: Labels | None = None
) -> Estimate:
    """A lower estimate of the weights' Lipschitz constant, at points from `model.transform`."""
    scratch = buffer("estimator", handle_of(model))
    points, numbers = model._read_points(coordinates, labels, "coordinates")
    arguments = handle_of(model), points.matrix, numbers, *scratch
    return fetch(Estimate, c.Estimate, "weight_lipschitz", *arguments)


def box_distances(
    model: Model,
    lower: ArrayLike,
    upper: ArrayLike,
    *,
    samples: int = 20_000,
    validation_rows: int = 0,
    seed: int = 0,
) -> BoxReport:
    """How far a model's density is from uniform on a box of its coordinates, by Monte Carlo."""
    scratch = buffer("estimator", handle_of(model))
    counts = integer("samples", samples), integer("validation_rows", validation_rows)
    inputs = *_box(lower, upper, model.info.dimensions), *counts, integer("seed", seed, c.U64)
    return fetch(BoxReport, c.BoxReport, "box_distances", handle_of(model), *inputs, *scratch)


def entropy(points: Data, lower: ArrayLike, upper: ArrayLike, bins: int) -> EntropyReport:
    """The entropy gap of points in a box that is cut into `bins` parts along each side."""
    matrix = as_points(points, "points").matrix
    inputs = matrix, *_box(lower, upper, matrix.columns), integer("bins", bins)
    scratch = buffer("entropy", matrix.rows)
    return fetch(EntropyReport, c.EntropyReport, "entropy", *inputs, *scratch)


def adversary(
    points: Data, losses: ArrayLike, lower: ArrayLike, upper: ArrayLike, bins: int, gamma: float
) -> tuple[Estimate, NDArray[np.bool_]]:
    """The greedy adversary of Appendix B.2, on uniform points with a loss of 0 or 1 each.

    Gives the error rate on its test set, a lower estimate of the DD risk, and a mask of that set.
    """
    matrix = as_points(points, "points").matrix
    chosen = np.empty(matrix.rows, np.uint8)
    inputs = matrix, as_vector(losses, "losses", matrix.rows), *_box(lower, upper, matrix.columns)
    settings = integer("bins", bins), real("gamma", gamma)
    arguments = *inputs, *settings, *buffer("entropy", matrix.rows), chosen
    return fetch(Estimate, c.Estimate, "adversary", *arguments), chosen.view(np.bool_)
