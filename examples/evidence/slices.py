"""How well the audit recovers a planted slice, and how seldom it reports noise.

python examples/evidence/slices.py [DATA...] [--runs 20] [--noise-runs 200] [--rows 10000]

DATA are CSV files, or .npy files of embeddings. Without any, a table is made up. Each run draws
rows, and plants a slice of about 3% of them: random conditions in a table, and the rows nearest to
a random one among embeddings. Overlap is the Jaccard index of that slice and the first one listed.
"""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import evenly

Array = np.typing.NDArray[Any]
Random = np.random.Generator
SHARE = 0.03


def log_loss(inside: Array, random: Random) -> Array:
    margins = random.normal(np.where(inside, -0.5, 2.5), 2)
    return np.asarray(np.logaddexp(0, -margins))


# Each kind of loss, from which rows are inside the slice.
PLANTED: dict[str, Callable[[Array, Random], Array]] = {
    "0-1": lambda inside, random: random.random(len(inside)) < np.where(inside, 0.5, 0.1),
    "faint 0-1": lambda inside, random: random.random(len(inside)) < np.where(inside, 0.3, 0.1),
    "log": log_loss,
    "squared": lambda inside, random: random.normal(0, np.where(inside, 2.5, 1)) ** 2,
}
NOISE: dict[str, Callable[[int, Random], Array]] = {
    "normal": lambda count, random: random.normal(size=count),
    "log-normal": lambda count, random: random.lognormal(0, 2, count),
    "Pareto": lambda count, random: random.pareto(1.1, count),
    "0-1, 20%": lambda count, random: random.random(count) < 0.2,
    "0-1, 0.5%": lambda count, random: random.random(count) < 0.005,
}


def made_up(count: int, random: Random) -> pd.DataFrame:
    """Correlated, skewed and whole numbers, one with gaps, and categories of 2 to 30 levels."""
    numbers = random.normal(size=(count, 8)) + random.normal(size=(count, 1)) / 2
    numbers[:, 0] = np.exp(numbers[:, 0])
    numbers[:, 1] = np.round(40 + 12 * numbers[:, 1])
    numbers[random.random(count) < 0.15, 2] = np.nan
    frame = pd.DataFrame(numbers).add_prefix("x")
    for levels in (2, 4, 10, 30):
        shares = 1 / np.arange(1, levels + 1)
        drawn = random.choice(levels, count, p=shares / shares.sum())
        frame[f"of_{levels}"] = [f"level {level}" for level in drawn]
    return frame


def draw_condition(column: "pd.Series[Any]", random: Random) -> Array:
    value = column.iloc[random.integers(len(column))]
    if pd.isna(value):
        return column.isna().to_numpy()
    if not pd.api.types.is_numeric_dtype(column):
        return (column == value).to_numpy()
    return np.asarray(column > value if random.random() < 0.5 else column <= value)


def plant(rows: Any, random: Random) -> Array:
    if isinstance(rows, np.ndarray):
        directions = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        likeness = directions @ directions[random.integers(len(rows))]
        return np.asarray(likeness > np.quantile(likeness, 1 - SHARE))
    count = random.integers(1, 4)
    while True:
        names = random.choice(rows.columns, count, replace=False)
        inside = np.all([draw_condition(rows[name], random) for name in names], axis=0)
        if abs(inside.mean() / SHARE - 1) < 0.1:
            return np.asarray(inside)


def overlap(found: evenly.Audit, inside: Array) -> float:
    first = found.assigned == 0
    return float((first & inside).sum() / (first | inside).sum())


def read(path: Path) -> Any:
    if path.suffix == ".npy":
        return np.load(path)
    frame = pd.read_csv(path, skipinitialspace=True)
    return frame[[name for name, kind in evenly.Table(frame).kinds.items() if kind != "unused"]]


def measure(name: str, data: Any, arguments: argparse.Namespace) -> None:
    def draw(random: Random) -> Any:
        return data.take(random.permutation(len(data))[: arguments.rows], axis=0)

    for kind, losses in PLANTED.items() if arguments.runs else ():
        overlaps = []
        for random in map(np.random.default_rng, range(arguments.runs)):
            inside = plant(rows := draw(random), random)
            overlaps.append(overlap(evenly.audit(rows, losses(inside, random), threads=1), inside))
        reached = sum(value >= 0.8 for value in overlaps)
        print(
            f"{name}, {kind} loss: median overlap {np.median(overlaps):.2f}, "
            f"least {min(overlaps):.2f}, 0.8 or more in {reached} of {arguments.runs}",
            flush=True,
        )
    for kind, noise in NOISE.items() if arguments.noise_runs else ():
        listed = 0
        for random in map(np.random.default_rng, range(arguments.noise_runs)):
            rows = draw(random)
            listed += bool(evenly.audit(rows, noise(len(rows), random), threads=1).slices)
        print(f"{name}, {kind} noise: a slice in {listed} of {arguments.noise_runs}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--noise-runs", type=int, default=200)
    parser.add_argument("--rows", type=int, default=10000)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", evenly.DataWarning)
    if not arguments.data:
        measure("made up", made_up(10 * arguments.rows, np.random.default_rng(0)), arguments)
    for path in arguments.data:
        measure(path.name, read(path), arguments)


if __name__ == "__main__":
    main()
