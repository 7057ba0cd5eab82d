"""Compares ways to choose rows of tables with categories and gaps, with the labels unseen.

    python examples/evidence/mixed.py FILE...

Each CSV file has a header, and the class in its last column. Figures are balanced test accuracy in
percent, as labelled.py measures it. The peers and the models get numbers as z-scores, and a column
of 0 or 1 for each level and for the gaps of each column.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import peers
import table
from labelled import MOST_ROWS, Pool, places_in_class
from tasks import Array, Split

import evenly

METHODS = ("random", "cover", "sample", "k-means++", "cover, one-hot")
MOST_TEST_ROWS = 2000  # of a class


def one_hot(frame: pd.DataFrame) -> Array:
    numbers = frame.select_dtypes("number")
    scores = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
    gaps = numbers.isna().loc[:, numbers.isna().any()]
    levels = [pd.get_dummies(frame[name], dummy_na=True) for name in frame if name not in numbers]
    return np.asarray(pd.concat([scores, gaps, *levels], axis=1), np.float32)


def accuracies(frame: pd.DataFrame, keep: int, seed: int, methods: list[str]) -> list[float]:
    frame = frame.sample(frac=1, random_state=seed).iloc[:MOST_ROWS]
    features = frame.iloc[:, :-1]
    labels = pd.factorize(frame.iloc[:, -1], use_na_sentinel=False)[0]
    tested = places_in_class(labels) < np.minimum(np.bincount(labels) // 4, MOST_TEST_ROWS)[labels]
    data = Split(one_hot(features), labels, labels)
    pool = Pool(data.rows[~tested], data.take(~tested), data.take(tested), embedded=False)

    def choose(method: str) -> Array:
        if method == "random":
            return peers.at_random(pool.rows, keep, seed)
        if method == "k-means++":
            return peers.seeding(pool.rows, keep, seed)
        if method == "cover, one-hot":
            return evenly.select(pool.rows, keep, seed=seed)
        if method == "sample":
            return evenly.select(features[~tested], keep, seed=seed, method="sample")
        return evenly.select(features[~tested], keep, seed=seed)

    return [pool.accuracy(choose(method)) for method in methods]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--keep", type=int, default=200, help="how many rows (200)")
    parser.add_argument("--seeds", type=int, default=10, help="how many (10)")
    options = parser.parse_args(arguments)
    table.heading("Table", *options.methods)
    means = []
    with warnings.catch_warnings(action="ignore"):
        for path in options.files:
            frame = pd.read_csv(path, skipinitialspace=True)
            runs = np.array(
                [
                    accuracies(frame, options.keep, seed, options.methods)
                    for seed in range(options.seeds)
                ]
            )
            means.append(runs.mean(axis=0))
            table.row(path.name.partition(".")[0], *map(table.spread, runs.T))
    table.row("Mean", *(f"{mean:.1f}" for mean in np.mean(means, axis=0)))


if __name__ == "__main__":
    main()
