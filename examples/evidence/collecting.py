"""The collector on made-up streams: spikes kept, floods, and estimates.

python examples/evidence/collecting.py [spikes] [floods] [estimates]
"""

import sys

import numpy as np
import table
from tasks import Array

import evenly

COLUMNS = 8
ROWS = 60_000
KEEP = 600
COLLECTORS = ("cover", "cover, reservoir", "rare", "rare, reservoir")


def stream(count: int, seed: int) -> Array:
    """Gaussian noise, in which each column bends with the one before it."""
    rows = np.random.default_rng(seed).normal(size=(count, COLUMNS))
    for column in range(1, COLUMNS):
        rows[:, column] += np.sin(2 * rows[:, column - 1])
    return rows


def kept(name: str, rows: Array, model: evenly.Model | None = None) -> Array:
    reservoir = name.endswith("reservoir")
    collector = evenly.Collector(
        model,
        columns=None if model else rows.shape[1],
        keep=KEEP if reservoir else None,
        rate=None if reservoir else KEEP / ROWS,
        method="rare" if name.startswith("rare") else "cover",
    )
    decisions = collector.offer(rows)
    return collector.read()[0] if reservoir else np.flatnonzero(decisions.keep)


def spikes() -> None:
    """The spikes of an idle channel that are kept, of 60."""
    random = np.random.default_rng(2)
    spiked = random.permutation(ROWS) < 60
    heights = {"Equal": np.full(ROWS, 1000.0), "Varied": random.uniform(1, 100, ROWS)}
    table.heading("Spikes", *COLLECTORS)
    for kind, height in heights.items():
        for place, others in {"alone": 0, "beside noise": COLUMNS}.items():
            rows = np.column_stack([spiked * height, stream(ROWS, 1)[:, :others]])
            counts = (spiked[kept(name, rows)].sum() for name in COLLECTORS)
            table.row(f"{kind}, {place}", *map(str, counts))


def floods() -> None:
    """The share of the kept rows that a flood takes."""
    random = np.random.default_rng(3)
    noise = random.normal(size=(ROWS, COLUMNS))
    number = np.arange(ROWS)
    kinds = {
        "Stuck": 2 + 0 * noise,
        "Stuck far out": 1000 + 0 * noise,
        "Stuck, with noise": 2 + noise / 100,
        "Junk": 100 * noise,
    }
    timings = {
        "first third": number < 20_000,
        "middle third": number // 20_000 == 1,
        "a fifth, after 10,000": (number >= 10_000) & (random.random(ROWS) < 0.2),
        "a fifth, throughout": random.random(ROWS) < 0.2,
    }
    model = evenly.fit(stream(20_000, 0))
    table.heading("Flood", *COLLECTORS, "rare, with a clean model")
    for kind, flood in kinds.items():
        for timing, flooded in timings.items():
            rows = np.where(flooded[:, None], flood, stream(ROWS, 4))
            choices = [*(kept(name, rows) for name in COLLECTORS), kept("rare", rows, model)]
            table.row(f"{kind}, {timing}", *(f"{flooded[rows].mean():.1%}" for rows in choices))


def estimates() -> None:
    """A sum of squares by 1 / probability, over the true sum: 200 seeds, 600 rows of 20,000."""
    rows = stream(20_000, 5)
    values, halves = rows[:, 0] ** 2 / np.sum(rows[:, 0] ** 2), np.split(rows, 2)

    def by_rate(seed: int, uniform_share: float | None = None) -> float:
        chosen = evenly.Collector(
            columns=COLUMNS, rate=0.03, method="cover", seed=seed, uniform_share=uniform_share
        ).collect(rows)
        return float(np.sum(values[chosen.row] / chosen.probability))

    def by_merge(seed: int) -> float:
        devices = [
            evenly.Collector(columns=COLUMNS, keep=KEEP, method="cover", seed=seed) for _ in halves
        ]
        for device, half in zip(devices, halves, strict=True):
            device.offer(half)
        merged = evenly.merge(devices, KEEP)
        return float(np.sum(values[merged.state * 10_000 + merged.row] / merged.probability))

    table.heading("Rows", "Mean ± deviation of one run")
    seeds = range(200)
    table.row("A rate", table.spread([by_rate(seed) for seed in seeds], 3))
    table.row("A rate, half uniform", table.spread([by_rate(seed, 0.5) for seed in seeds], 3))
    table.row("Two reservoirs, merged", table.spread([by_merge(seed) for seed in seeds], 3))
    at_random = [values[np.random.default_rng(seed).choice(20_000, KEEP)] for seed in seeds]
    table.row("At random", table.spread(np.mean(at_random, axis=1) * 20_000, 3))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (spikes, floods, estimates)}
    for chosen in sys.argv[1:] or parts:
        print(parts[chosen].__doc__)
        parts[chosen]()
