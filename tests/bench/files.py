"""How fast the program reads CSV, beside pandas and NumPy, and how little a large .npy costs.

Usage: python tests/bench/files.py PROGRAM csv|npy

csv  times the whole of `evenly transform` with a saved PCA, and the peers' reading alone.
npy  weighs 1,000,000 x 512 float32, which takes 2 GB in the temporary folder. It needs Linux.
"""

import re
import subprocess
import sys
import tempfile
import time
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


def measure_npy(program, folder):
    path = folder / "rows.npy"
    rows = np.lib.format.open_memmap(path, "w+", np.float32, (1_000_000, 512))
    random = np.random.default_rng(0)
    for start in range(0, len(rows), 50_000):
        random.random(dtype=np.float32, out=rows[start : start + 50_000])
    del rows
    process = subprocess.Popen([program, "weigh", path, "-o", folder / "weights.npy", "--quiet"])
    peak = 0
    while process.poll() is None:
        found = re.search(r"RssAnon:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())
        peak = max(peak, int(found[1]) if found else 0)
        time.sleep(0.01)
    if process.returncode != 0:
        sys.exit(process.returncode)
    print(f"peak memory beside the mapped file: {peak * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"csv": time_csv, "npy": measure_npy}[sys.argv[2]](sys.argv[1], Path(scratch))
