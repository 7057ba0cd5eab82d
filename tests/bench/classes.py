"""Times a collector on labels in rotation, with few classes and with many.

`tests/bench/run classes` calls it.
"""

import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np

import evenly

ROWS = np.random.default_rng(0).normal(size=(100_000, 4))
KEEP = 1000


def in_program(method, classes, labels):
    with tempfile.TemporaryDirectory() as folder:
        table, kept = Path(folder, "table.csv"), Path(folder, "kept.npy")
        np.savetxt(table, np.c_[ROWS, labels], "%.6g", ",", header="a,b,c,d,y", comments="")
        command = [sys.argv[1], "collect", table, "--label-column", "y", "--method", method]
        command += ["--keep", str(KEEP), "--threads", "1", "-o", kept]
        return timeit.timeit(
            lambda: subprocess.run(command, check=True, capture_output=True), number=1
        )


def in_batches(method, classes, labels):
    collector = evenly.Collector(keep=KEEP, columns=4, classes=range(classes), method=method)
    starts = range(0, len(ROWS), 250)
    return timeit.timeit(
        lambda: [collector.offer(ROWS[i : i + 250], labels[i : i + 250]) for i in starts], number=1
    )


def row_by_row(method, classes, labels):
    collector = evenly.Collector(keep=KEEP, columns=4, classes=range(classes), method=method)
    return timeit.timeit(lambda: list(map(collector.offer_one, ROWS[:5000], labels)), number=1)


if __name__ == "__main__":
    print(f"Seconds for {len(ROWS)} rows, or 5000 one by one, in 10 and in 10,000 classes")
    for way in in_program, in_batches, row_by_row:
        for method in "cover", "rare":
            if sys.argv[2:] and way.__name__ not in sys.argv[2:]:
                continue
            few, many = (way(method, n, np.arange(len(ROWS)) % n) for n in (10, 10_000))
            print(f"{way.__name__:11} {method:6} {few:6.2f} {many:6.2f}  {many / few:.1f} x")
