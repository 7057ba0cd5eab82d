"""Draws with replacement, for training loops."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as c
from ._arrays import Integers, as_vector
from ._library import allocate, call, integer, natural, place

_DRAWS_A_CALL = 2**16


class Sampler:
    """Row numbers drawn in proportion to `weights`, as the `sampler` of a PyTorch `DataLoader`.

    Each pass gives `num_samples` new draws: by default one for each row, divided among the
    `world_size` processes of a distributed job. These share a seed and differ in `rank`.
    Unlike PyTorch's `WeightedRandomSampler`, it takes more than 2**24 rows.
    """

    def __init__(
        self,
        weights: ArrayLike,
        num_samples: int | None = None,
        *,
        seed: int = 0,
        rank: int = 0,
        world_size: int = 1,
    ) -> None:
        self._weights = as_vector(weights, "weights").copy()
        self._seed = integer("seed", seed, c.U64)
        self._rank = integer("rank", rank)
        self._world_size = integer("world_size", world_size)
        if not 0 <= self._rank < self._world_size:
            raise ValueError(f"rank is {rank}; it must be from 0 to below world_size, {world_size}")
        share = -(-len(self._weights) // self._world_size)
        self._length = share if num_samples is None else natural("num_samples", num_samples)
        self._epoch = 0
        self._build()

    def _build(self) -> None:
        count = len(self._weights)
        self._handle = place("sampler_init", allocate("sampler", count), self._weights, count)
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: item for name, item in vars(self).items() if name not in ("_handle", "_lock")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._build()

    def draw(self, count: int, first: int = 0) -> Integers:
        """Draws `first` to `first + count - 1` of the seed's endless sequence."""
        rows = np.empty(natural("count", count), np.int64)
        call("sampler_draw", self._handle, natural("first", first), len(rows), self._seed, rows)
        return rows

    def set_epoch(self, epoch: int) -> None:
        """Makes the next pass that of `epoch`, as when resuming. Passes count up on their own."""
        with self._lock:
            self._epoch = natural("epoch", epoch)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[int]:
        with self._lock:
            epoch = self._epoch
            self._epoch += 1
        first = (epoch * self._world_size + self._rank) * self._length
        for done in range(0, self._length, _DRAWS_A_CALL):
            yield from self.draw(min(_DRAWS_A_CALL, self._length - done), first + done).tolist()
