"""Compares ways to choose rows on every labelled data set in some folders, with the labels unseen.

    python examples/evidence/selection.py FOLDER...

A data set is an .npz file with arrays X and y, or a CSV file of numbers with a header and the class
in its last column. A folder whose name starts with "embeddings" holds embeddings. Each figure is
the gain over a random choice, in points of balanced test accuracy; labelled.py has the details.
"""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import peers
import table
from labelled import Pool, read
from tasks import Array

import evenly

Method = Callable[[Pool, int, int], Array]
RANDOM_DRAWS = 3


def peer(choose: Callable[[Array, int, int], Array]) -> Method:
    return lambda pool, keep, seed: choose(pool.scaled.rows, keep, seed)


def ours(**options: Any) -> Method:
    return lambda pool, keep, seed: evenly.select(pool.rows, keep, seed=seed, **options)


def in_partitions(pool: Pool, keep: int, seed: int) -> Array:
    import dask.array

    parts = dask.array.from_array(pool.rows, chunks=(-(-len(pool.rows) // 4), -1))
    return evenly.dask.select(parts, keep, seed=seed).compute()


def two_rounds(*, by_margin: bool) -> Method:
    """Covers with half the budget, trains on that, and spends the rest where it is unsure."""

    def choose(pool: Pool, keep: int, seed: int) -> Array:
        first = evenly.select(pool.rows, keep // 2, seed=seed)
        chances = np.sort(pool.models(first)[0].predict_proba(pool.scaled.rows), axis=1)
        margin = chances[:, -1] - (chances[:, -2] if chances.shape[1] > 1 else 1)
        rest = np.setdiff1d(np.arange(len(pool.rows)), first)
        if by_margin:
            second = np.argsort(margin[rest], kind="stable")[: keep - len(first)]
        else:
            more: dict[str, Any] = {"have": pool.rows[first], "priority": (1 - margin[rest]) ** 2}
            second = evenly.select(pool.rows[rest], keep - len(first), seed=seed, **more)
        return np.concatenate([first, rest[second]])

    return choose


METHODS: dict[str, Method] = {
    "cover": ours(),
    "sample": ours(method="sample"),
    "k-means": peer(peers.k_means),
    "k-means++": peer(peers.seeding),
    "facility-location": peer(peers.facility_location),
    "farthest-point": peer(peers.farthest_point),
}
MORE_METHODS: dict[str, Method] = {
    "rare": ours(method="rare"),
    "weighted-cover": ours(method="cover", ess=0.8),
    "four-partitions": in_partitions,
    "two-rounds": two_rounds(by_margin=False),
    "two-rounds-by-margin": two_rounds(by_margin=True),
}


def gains(pool: Pool, keep: int, seed: int, methods: list[str]) -> Array:
    draws = [peers.at_random(pool.rows, keep, RANDOM_DRAWS * seed + i) for i in range(RANDOM_DRAWS)]
    chosen = [(METHODS | MORE_METHODS)[name](pool, keep, seed) for name in methods]
    baseline = np.mean([pool.accuracy(kept) for kept in draws])
    return np.array([pool.accuracy(kept) for kept in chosen]) - baseline


def compare(folder: Path, options: argparse.Namespace) -> None:
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".npz", ".csv"))
    if not paths:
        raise SystemExit(f"{folder} has no .npz or .csv file")
    table.heading(folder.name, *options.methods)
    embedded = folder.name.startswith("embeddings")
    lines = []
    for path in paths:
        try:
            data = read(path)
        except (KeyError, ValueError) as error:
            raise SystemExit(f"{path} is not labelled numbers: {error}") from None
        runs = []
        for seed in range(options.seeds):
            pool = Pool.draw(data, seed, embedded=embedded, tail=path.stem in options.tail)
            runs.append(gains(pool, pool.budget(options.budget), seed, options.methods))
        lines.append(np.mean(runs, axis=0))
        table.row(path.stem, *(f"{gain:+.1f}" for gain in lines[-1]))
    for title, figures in ("Mean", np.mean(lines, axis=0)), ("Worst", np.min(lines, axis=0)):
        table.row(title, *(f"{gain:+.1f}" for gain in figures))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument(
        "--methods", nargs="+", choices=METHODS | MORE_METHODS, default=list(METHODS)
    )
    parser.add_argument("--budget", type=float, help="the share of the pool to keep (about 0.02)")
    parser.add_argument("--seeds", type=int, default=3, help="how many (3)")
    parser.add_argument("--tail", nargs="+", default=[], help="data sets to give a long tail")
    options = parser.parse_args(arguments)
    with warnings.catch_warnings(action="ignore"):
        for folder in options.folders:
            compare(folder.resolve(), options)


if __name__ == "__main__":
    main()
