"""Times the whole of `evenly transform` on a CSV file, beside pandas' and NumPy's reading alone.

`tests/bench/run csv` calls it.
"""

import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd


def time_csv(program, folder):
    table, model = folder / "table.csv", folder / "model"
    rows = np.random.default_rng(0).normal(size=(100_000, 32))
    header = ",".join(f"c{column}" for column in range(32))
    np.savetxt(table, rows, fmt="%.9g", delimiter=",", header=header, comments="")
    shared = [table, "--threads", "1", "--quiet", "-o"]
    tiny = ["--reduce", "pca:1", "--layers", "1", "--max-epochs", "1"]
    subprocess.run([program, "fit", *shared, model, *tiny], check=True, capture_output=True)
    transform = [program, "transform", *shared, folder / "out.npy", "--model", model]
    readers = {
        "evenly": lambda: subprocess.run(transform, check=True),
        "pandas.read_csv": lambda: pd.read_csv(table),
        "numpy.loadtxt": lambda: np.loadtxt(table, delimiter=",", skiprows=1),
    }
    seconds = {name: min(timeit.repeat(read, number=1, repeat=3)) for name, read in readers.items()}
    for name, taken in seconds.items():
        speed = table.stat().st_size / taken / 1e6
        print(f"{name:16} {speed:5.0f} MB/s  {taken / seconds['evenly']:.2f} x evenly's time")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_csv(sys.argv[1], Path(scratch))
