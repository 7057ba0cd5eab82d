"""The collector's figures: rare rows kept, the rate through a shift, and floods.

python examples/evidence/collecting.py [shuttle] [shift] [floods]
"""

import sys
from collections.abc import Callable

import numpy as np
import tasks
from tasks import Array

import evenly

COLUMNS = 8


def stream(count: int, seed: int) -> Array:
    """Gaussian noise, in which each column bends with the one before it."""
    rows = np.random.default_rng(seed).normal(size=(count, COLUMNS))
    for column in range(1, COLUMNS):
        rows[:, column] += np.sin(2 * rows[:, column - 1])
    return rows


def shuttle() -> None:
    """Rare rows kept in one pass from a cold start, of 191."""
    train = tasks.shuttle().train
    rare = train.labels < 4
    print("random:", round(1000 * rare.mean(), 1))
    for seed in range(5):
        reservoir = evenly.Collector(keep=1000, columns=9, seed=seed)
        reservoir.offer(train.rows)
        gate = evenly.Collector(rate=1000 / len(rare), columns=9, seed=seed)
        keep = gate.offer(train.rows).keep
        print(
            f"seed {seed}: reservoir {rare[reservoir.read()[0]].sum()} of 1000 kept,",
            f"rate {rare[keep].sum()} of {keep.sum()} kept",
        )


def shift() -> None:
    """A million rows whose second half is moved by 3: the worst window of 10,000 keeps."""
    rows = stream(1_000_000, 1)
    rows[500_000:] += 3
    model = evenly.fit(stream(20_000, 0))
    for rate in (0.02, 0.2):
        collectors = {
            "model": evenly.Collector(model, rate=rate),
            "cold": evenly.Collector(rate=rate, columns=COLUMNS),
        }
        for name, collector in collectors.items():
            decisions = collector.offer(rows)
            kept = np.concatenate([[0], decisions.keep.cumsum()])
            window = round(10_000 / rate)
            worst = np.abs(kept[window:] - kept[:-window] - 10_000).max() / 10_000
            print(
                f"{name}, rate {rate}: worst window {worst:.1%} off,",
                f"first alarm at row {decisions.drift.argmax()}",
            )


def floods() -> None:
    """The share of the kept rows that a flood takes, with 1,000 kept of 60,000."""
    count = 60_000
    random = np.random.default_rng(3)
    noise = random.normal(size=(count, COLUMNS))
    number = np.arange(count)
    kinds = {"identical": 2 + 0 * noise, "nearly identical": 2 + noise / 100, "junk": 100 * noise}
    timings = {
        "middle third": number // 20_000 == 1,
        "a fifth, after 10,000": (number >= 10_000) & (random.random(count) < 0.2),
        "a fifth, throughout": random.random(count) < 0.2,
    }
    model = evenly.fit(stream(20_000, 0))
    starts: dict[str, Callable[[], evenly.Collector]] = {
        "unguarded": lambda: evenly.Collector(model, keep=1000, novel_share=1, repeat_distance=-1),
        "model": lambda: evenly.Collector(model, keep=1000),
        "model, rate": lambda: evenly.Collector(model, rate=1000 / count),
        "cold": lambda: evenly.Collector(keep=1000, columns=COLUMNS),
    }
    for kind, flood in kinds.items():
        for timing, flooded in timings.items():
            rows = np.where(flooded[:, None], flood, stream(count, 4))
            shares = []
            for name, start in starts.items():
                collector = start()
                keep = collector.offer(rows).keep
                kept = collector.read()[0] if collector.info.slots else keep
                shares.append(f"{name} {flooded[kept].mean():.0%}")
            print(f"{kind}, {timing}:", "; ".join(shares))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (shuttle, shift, floods)}
    for chosen in sys.argv[1:] or parts:
        print(parts[chosen].__doc__)
        parts[chosen]()
