"""Times weighing, selection and sampling of 10^6 rows beside NumPy and SciPy, in one run."""

import statistics
import time

import numpy as np
from scipy.optimize import brentq

import evenly

ROWS, CLASSES, KEEP = 1_000_000, 1000, 100_000


def numpy_weights(log_density, labels):
    """The default rule, vectorised, with the caps found once."""
    order = np.argsort(labels, kind="stable")
    sizes = np.bincount(labels)
    parts = np.split(log_density[order], np.cumsum(sizes)[:-1])
    caps = np.array([np.quantile(part, 0.01) for part in parts])
    heights = np.maximum(log_density - caps[labels], 0)

    def weights(tau):
        raw = np.exp(-tau * heights)
        return raw / np.bincount(labels, raw)[labels]

    def squares(tau):
        values = weights(tau)
        return values @ values

    allowed = squares(0) / 0.7
    found = weights(brentq(lambda tau: squares(tau) - allowed, 0, 1, xtol=1e-9))
    return found / found.mean()


def compare(name, ours, theirs):
    seconds = {ours: [], theirs: []}
    for _ in range(5):
        for work, times in seconds.items():
            started = time.perf_counter()
            work()
            times.append(time.perf_counter() - started)
    own, peer = (statistics.median(times) for times in seconds.values())
    print(f"{name:44} evenly {own:.3f} s   NumPy {peer:.3f} s   {peer / own:.1f}×")


def main():
    random = np.random.default_rng(0)
    log_density = -0.5 * random.chisquare(4, ROWS)
    labels = random.integers(CLASSES, size=ROWS, dtype=np.int32)
    weights = evenly.weigh_log_density(log_density, labels)
    np.testing.assert_allclose(weights, numpy_weights(log_density, labels), rtol=1e-6)
    shares = weights / weights.sum()

    compare(
        f"Weigh, {CLASSES} classes",
        lambda: evenly.weigh_log_density(log_density, labels),
        lambda: numpy_weights(log_density, labels),
    )
    compare(  # NumPy draws one row after another, which does not give min(1, c * w)
        f"Keep {KEEP} distinct rows",
        lambda: evenly.select_weighted(weights, KEEP),
        lambda: random.choice(ROWS, KEEP, replace=False, p=shares),
    )
    compare(
        f"Draw {ROWS} rows with replacement",
        lambda: evenly.Sampler(weights).draw(ROWS),
        lambda: random.choice(ROWS, ROWS, p=shares),
    )


if __name__ == "__main__":
    main()
