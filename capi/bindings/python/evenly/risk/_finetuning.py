"""Gentle finetuning: how far a network has moved from its initial weights."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _structs as c
from .._arrays import as_numbers, as_vector, matrix_of
from .._errors import Error
from .._library import call, real, result
from .._records import blank, read

StateDict = Mapping[str, Any]

# Tensors go in pieces, so that a copy from a GPU or from half precision stays small.
_PIECE = 2**22


@dataclass(frozen=True)
class Movement:
    """Totals over a network's floating-point tensors."""

    tensors: int
    parameters: int
    distance: float
    """L2, from the initial values."""
    fisher_distance: float
    """sqrt(sum precision (current - initial)^2)."""
    kl: float
    """Of N(current, 1 / posterior_precision) from N(initial, 1 / precision)."""


def _is_counter(tensor: Any) -> bool:
    """Integer and Boolean tensors, such as masks and step counts, are not trained."""
    if hasattr(tensor, "is_floating_point"):
        return not (tensor.is_floating_point() or tensor.is_complex())
    return np.asarray(tensor).dtype.kind in "biu"


def _flat(source: StateDict | float | None, key: str, shape: tuple[int, ...], what: str) -> Any:
    """The tensor under `key` in one dimension. A number stands for a tensor full of it."""
    if source is None:
        return None
    if not isinstance(source, Mapping):
        return np.broadcast_to(real(what, source), math.prod(shape))
    if key not in source:
        raise ValueError(f"{what} lacks the tensor {key!r}")
    tensor = source[key] if hasattr(source[key], "reshape") else np.asarray(source[key])
    if tuple(tensor.shape) != shape:
        raise ValueError(f"{key!r} has the shape {tuple(tensor.shape)} in {what}, not {shape}")
    return tensor.reshape(-1)


def _piece(tensor: Any, start: int, key: str) -> c.Matrix | None:
    if tensor is None:
        return None
    piece = tensor[start : start + _PIECE]
    return matrix_of(as_numbers(piece.cpu() if hasattr(piece, "cpu") else piece, key)[:, None])


def distance_to_init(
    initial: StateDict,
    current: StateDict,
    precision: StateDict | float | None = None,
    posterior_precision: StateDict | float | None = None,
) -> Movement:
    """How far the tensors of the state dict `current` are from those of `initial`.

    They may be arrays, or tensors on any device. Integer tensors are left out. `precision`, such as
    a Fisher diagonal, is 1 by default, and `posterior_precision` equals it.

    `state_dict()` shares memory with its network, so take the initial one with `copy.deepcopy`.
    Pass `dict(network.named_parameters())` to leave out running statistics and tied copies.
    """
    if not (isinstance(initial, Mapping) and isinstance(current, Mapping)):
        raise TypeError("initial and current must map names to tensors, as state_dict() does")
    if different := sorted(initial.keys() ^ current.keys()):
        raise ValueError(f"only one of the two state dicts has {different[:5]}")
    sources = {
        "initial": initial,
        "current": current,
        "precision": precision,
        "posterior_precision": posterior_precision,
    }
    keys = [key for key in current if not _is_counter(current[key])]
    if not keys:
        raise ValueError("the state dicts hold no floating-point tensor")
    totals = blank(c.Movement)
    for key in keys:
        shape = tuple(np.shape(current[key]))
        tensors = [_flat(source, key, shape, what) for what, source in sources.items()]
        for start in range(0, math.prod(shape), _PIECE):
            try:
                call("movement_add", *(_piece(tensor, start, key) for tensor in tensors), totals)
            except Error as error:
                raise type(error)(f"in {key!r}, counting from value {start}: {error}") from None
    return read(Movement, totals, tensors=len(keys))


def choose_checkpoint(distances: ArrayLike, risks: ArrayLike, max_risk: float) -> int:
    """WDL2: the checkpoint nearest its start among those whose empirical risk is low enough."""
    values = as_vector(distances, "distances")
    inputs = values, as_vector(risks, "risks", len(values)), len(values)
    return int(result(c.I64, "choose_checkpoint", *inputs, real("max_risk", max_risk)))
