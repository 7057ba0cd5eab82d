"""Times `evenly select` from file to file, beside k-means. `tests/bench/run select` calls it.

The peers get the rows at length 1, as evenly takes them, and their imports are not timed. A miss is
a row's distance to the nearest kept row, over that of a random choice; less is better.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import faiss
import numpy as np
from program import run, write_embeddings
from sklearn.cluster import kmeans_plusplus
from timing import print_header, print_row

FAISS_ROUNDS = faiss.ClusteringParameters().niter
TIMED_ROUNDS = 3


def unit_rows(path, which=slice(None)):
    rows = np.array(np.load(path, mmap_mode="r")[which])
    faiss.normalize_L2(rows)
    return rows


def by_faiss(rows, keep):
    """The row nearest to each centre."""
    means = faiss.Kmeans(rows.shape[1], keep)
    means.train(rows)
    return faiss.knn(means.centroids, rows, 1)[1][:, 0]


def by_seeding(rows, keep):
    return kmeans_plusplus(rows, keep, random_state=0)[1]


def misses(path, kept):
    """The mean and the 99th percentile, on 8,000 rows."""
    count, random = len(np.load(path, mmap_mode="r")), np.random.default_rng(0)
    probes = unit_rows(path, random.choice(count, 8000, replace=False))

    def of(rows):
        gaps = np.sqrt(faiss.knn(probes, unit_rows(path, rows), 1)[0].clip(0))
        return np.array([gaps.mean(), np.quantile(gaps, 0.99)])

    ratios = of(kept) / of(random.choice(count, len(kept), replace=False))
    return [f"{ratio:.3f}" for ratio in ratios]


class Bench:
    def __init__(self, program, folder, turns):
        self.program, self.folder, self.turns = program, folder, turns

    def file(self, rows, columns):
        path = self.folder / f"{rows}x{columns}.npy"
        if not path.exists():
            write_embeddings(path, rows, columns)
        return path

    def select(self, *jobs):
        """For each (path, keep, threads): the median seconds, the most megabytes, and the rows."""
        runs, kept, out = {job: [] for job in jobs}, {}, self.folder / "kept.npy"
        for job in jobs * self.turns:
            path, keep, threads = job
            flags = "--keep", keep, "--threads", threads, "-o", out
            runs[job].append(run(self.program, "select", path, *flags))
            kept[job] = np.load(out)
        for job in jobs:
            _, seconds, megabytes = zip(*runs[job], strict=True)
            yield statistics.median(seconds), max(megabytes), kept[job]

    def peers(self):
        path, keep = self.file(80_000, 192), 1000
        faiss.omp_set_num_threads(1)
        print_header("1,000 of 80,000 × 192", "Seconds", "Ratio", "Mean miss", "Far miss")
        [(ours, _, kept)] = self.select((path, keep, 1))
        print_row("evenly", f"{ours:.2f}", "", *misses(path, kept))
        for name, choose in {"faiss k-means": by_faiss, "k-means++": by_seeding}.items():
            start = time.perf_counter()
            np.save(self.folder / "peer.npy", kept := choose(unit_rows(path), keep))
            seconds = time.perf_counter() - start
            print_row(name, f"{seconds:.2f}", f"{seconds / ours:.1f}×", *misses(path, kept))

    def growth(self):
        print_header("Rows × 192", "Kept", "Threads", "Seconds", "Of the first line's", "MB")
        sizes = (80_000, 1000, 1), (80_000, 1000, 2), (80_000, 10_000, 1), (800_000, 1000, 1)
        results = list(self.select(*((self.file(rows, 192), *rest) for rows, *rest in sizes)))
        assert np.array_equal(results[0][2], results[1][2]), "threads changed the rows"
        for (rows, keep, threads), (seconds, megabytes, _) in zip(sizes, results, strict=True):
            figures = f"{seconds:.2f}", f"{seconds / results[0][0]:.2f}", f"{megabytes:.0f}"
            print_row(f"{rows:,}", f"{keep:,}", str(threads), *figures)

    def large(self):
        """faiss is stopped after a few of its equal rounds, so the ratio is a lower limit."""
        path, keep = self.file(1_000_000, 512), 10_000
        print_header("10,000 of 1,000,000 × 512, two threads", "Seconds", "Ratio", "MB")
        [(ours, megabytes, _)] = self.select((path, keep, 2))
        print_row("evenly", f"{ours:.1f}", "", f"{megabytes:.0f}")
        faiss.omp_set_num_threads(2)
        rows, start = unit_rows(path), time.perf_counter()
        faiss.Kmeans(rows.shape[1], keep, niter=TIMED_ROUNDS).train(rows)
        seconds = time.perf_counter() - start
        name = f"faiss k-means, {TIMED_ROUNDS} rounds of its {FAISS_ROUNDS}"
        print_row(name, f"{seconds:.1f}", f"{seconds / ours:.1f}×", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/src/cli/evenly")
    works = ["peers", "growth", "large"]
    parser.add_argument("--work", nargs="+", choices=works, default=works)
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="build") as folder:
        for work in options.work:
            getattr(Bench(options.program, Path(folder), options.turns), work)()


if __name__ == "__main__":
    main()
