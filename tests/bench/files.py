"""Times the whole of `evenly transform` on CSV files, beside `pandas.read_csv` alone.

The program's time includes its start, the guess of the columns' kinds, a reduction to one
coordinate and the writing of that. pandas is already imported. `tests/bench/run csv` calls this.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

COLUMNS = 32
BYTES = 40_000_000
TURNS = 41
RANDOM = np.random.default_rng(0)


def numbers(form, scale=1):
    return lambda rows: np.char.mod(form, scale * RANDOM.normal(size=rows))


def choices(*words):
    return lambda rows: RANDOM.choice(words, rows)


def with_gaps(rows):
    return np.where(RANDOM.random(rows) < 0.1, "", numbers("%.4f")(rows))


TABLES = {
    "%.9g": [numbers("%.9g")],
    "%.17g": [numbers("%.17g")],
    "%.2f": [numbers("%.2f", 10)],
    "integers": [numbers("%d", 1000)],
    "mixed": [
        numbers("%.9g"),
        numbers("%.9g"),
        numbers("%.2f", 10),
        numbers("%.2f", 10),
        numbers("%d", 1000),
        with_gaps,
        choices("north", "south", "east", "west"),
        choices('"Paris, France"', '"Lima, Peru"', "Singapore"),
    ],
}


def write(kinds, sample, table):
    """A sample of 10,000 rows, and a table of as many copies of them as make 40 MB."""
    columns = [kinds[column % len(kinds)](10_000).tolist() for column in range(COLUMNS)]
    header = ",".join(f"c{column}" for column in range(COLUMNS)) + "\n"
    rows = "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))
    sample.write_text(header + rows)
    table.write_text(header + rows * round(BYTES / len(rows)))


def read_with_pandas(table, threads):
    """`None` is its default. Before version 3.1 it has one thread, whatever is asked."""
    with contextlib.suppress(pd.errors.OptionError):
        pd.set_option("mode.max_threads", threads)
    pd.read_csv(table)


def time_table(program, folder, name):
    sample, table, model = folder / "sample.csv", folder / "table.csv", folder / "model"
    write(TABLES[name], sample, table)
    shared = ["--quiet", "-o"]
    tiny = ["--reduce", "pca:1", "--layers", "1", "--max-epochs", "1"]
    subprocess.run([program, "fit", sample, *shared, model, *tiny], check=True, capture_output=True)
    transform = [program, "transform", table, *shared, folder / "out.npy", "--model", model]
    unlimited = {key: value for key, value in os.environ.items() if "_NUM_THREADS" not in key}
    readers = [
        lambda: subprocess.run([*transform, "--threads", "1"], check=True),
        lambda: read_with_pandas(table, 1),
        lambda: subprocess.run(transform, check=True, env=unlimited),
        lambda: read_with_pandas(table, None),
    ]
    turns = [[timeit.timeit(read, number=1) for read in readers] for _ in range(TURNS)]
    pairs = np.transpose(turns).reshape(2, 2, TURNS)
    for threads, (own, peer) in zip(["one thread", "default"], pairs, strict=True):
        low, ratio, high = np.percentile(peer / own, [25, 50, 75])
        print(
            f"{name:9} {threads:11} evenly {np.median(own):.3f} s, pandas {np.median(peer):.3f} s: "
            f"{ratio:.2f} x ({low:.2f} to {high:.2f} in half of the turns)"
        )


if __name__ == "__main__":
    print("pandas", pd.__version__)
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or TABLES:
            time_table(sys.argv[1], Path(scratch), name)
