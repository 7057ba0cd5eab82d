"""Times evenly's PCA beside scikit-learn, or its UMAP beside umap-learn, on one thread.

tests/bench/run pca|umap [--repeats 3]
"""

import argparse
import ctypes
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples" / "evidence"))
import tasks

KINDS = {"pca": 2, "umap": 3}


def reduce(library, kind, rows, fitted, dimensions, seed=0):
    """Every row's image, the seconds to fit on the first `fitted`, and the seconds to map all."""
    out = np.empty((len(rows), dimensions), np.float32)
    seconds = np.empty(2)
    sizes = map(ctypes.c_int64, (fitted, *rows.shape, dimensions, seed))
    reached = library.reduce(KINDS[kind], rows.ctypes, *sizes, out.ctypes, seconds.ctypes)
    assert reached == dimensions
    return out, *seconds


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return result, time.perf_counter() - start


def power_law(count, columns):
    """Rows whose k-th principal variance is 1 / k, roughly as a network's embeddings have."""
    random = np.random.default_rng(0)
    rotation = np.linalg.qr(random.standard_normal((columns, columns), np.float32))[0]
    rotation /= np.sqrt(np.arange(1, columns + 1, dtype=np.float32))[:, None]
    return random.standard_normal((count, columns), np.float32) @ rotation


def compare_pca(library, rows, dimensions, repeats):
    total = rows.var(axis=0, dtype=np.float64).sum()
    solvers = ["randomized"] + ["covariance_eigh"] * (rows.shape[1] <= len(rows))
    solvers += ["arpack"] * (dimensions < 16)
    seconds = {name: [] for name in ["evenly", *solvers]}
    captured = {}
    for _ in range(repeats):
        points, fit, mapping = reduce(library, "pca", rows, len(rows), dimensions)
        seconds["evenly"].append(fit)
        captured["evenly"] = points.var(axis=0, dtype=np.float64).sum()
        for solver in solvers:
            pca, fit = timed(PCA(dimensions, svd_solver=solver, random_state=0).fit, rows)
            seconds[solver].append(fit)
            captured[solver] = pca.transform(rows).var(axis=0, dtype=np.float64).sum()
    print(f"PCA-{dimensions} of {len(rows):,} x {rows.shape[1]:,}", end="; ")
    print(f"evenly maps a row in {1e6 * mapping / len(rows):.1f} us")
    for name, times in seconds.items():
        ratio = np.median(times) / np.median(seconds["evenly"])
        share = captured[name] / total
        print(f"  {name:16}{np.median(times):7.3f} s{ratio:6.2f}x  variance {share:.5f}")


def compare_umap(library, task, dimensions):
    """Both times are for fitting and giving the fitted rows' coordinates."""
    from umap import UMAP

    train, test = task.train, task.test
    count = len(train.rows)
    judged = np.random.default_rng(0).choice(count, 5000, replace=False)

    def show(name, seconds, mapping, old, new):
        trust = trustworthiness(train.rows[judged], old[judged], n_neighbors=15)
        nearest = [
            KNeighborsClassifier(k).fit(old, train.labels).score(new, test.labels) for k in (1, 15)
        ]
        print(
            f"  {name:11}{seconds:6.2f} s  {1e6 * mapping:5.0f} us a new row  "
            f"trustworthiness {trust:.4f}  1-NN {nearest[0]:.1%}  15-NN {nearest[1]:.1%}"
        )

    print(f"UMAP-{dimensions} of Long tail")
    rows = np.concatenate([train.rows, test.rows])
    points, fit, mapping = reduce(library, "umap", rows, count, dimensions)
    each = mapping / len(rows)
    show("evenly", fit + count * each, each, points[:count], points[count:])
    peer, fit = timed(UMAP(n_components=dimensions, n_jobs=1).fit, train.rows)
    new, mapping = timed(peer.transform, test.rows)
    show("umap-learn", fit, mapping / len(new), peer.embedding_, new)


def warm_up_umap_learn(rows):
    """Compiles its code. It takes the route for large data from 4,096 rows."""
    from umap import UMAP

    warnings.simplefilter("ignore")
    UMAP(n_epochs=11, n_jobs=1).fit(rows[:4200]).transform(rows[4200:4300])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeats", type=int, default=3, help="of each PCA")
    options = parser.parse_args()
    library = ctypes.CDLL(str(options.build / "tests" / "bench" / "reducers.so"))
    threadpool_limits(1)
    task = tasks.long_tail()
    if options.kind == "pca":
        compare_pca(library, task.train.rows, 4, options.repeats)
        compare_pca(library, power_law(50_000, 512), 4, options.repeats)
        compare_pca(library, power_law(20_000, 2048), 256, options.repeats)
    else:
        warm_up_umap_learn(task.train.rows)
        compare_umap(library, task, 8)
        compare_umap(library, task, 2)


if __name__ == "__main__":
    main()
