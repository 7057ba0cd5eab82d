"""The simple ways to choose rows that evenly is measured against. Each gives distinct rows."""

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin
from tasks import Array

FACILITY_ROWS = 6000  # it holds the distance of every pair


def at_random(rows: Array, keep: int, seed: int) -> Array:
    return np.random.default_rng(seed).permutation(len(rows))[:keep]


def topped_up(chosen: Array, rows: Array, seed: int) -> Array:
    """With random rows in place of those that were chosen twice."""
    distinct = np.unique(chosen)
    others = at_random(rows, len(rows), seed)
    return np.concatenate([distinct, others[~np.isin(others, distinct)]])[: len(chosen)]


def farthest_point(rows: Array, keep: int, seed: int) -> Array:
    chosen = list(at_random(rows, 1, seed))
    gaps = np.full(len(rows), np.inf)
    lengths = np.square(rows).sum(axis=1)
    for _ in range(keep - 1):
        last = chosen[-1]
        np.minimum(gaps, lengths + lengths[last] - 2 * (rows @ rows[last]), out=gaps)
        gaps[last] = -np.inf
        chosen.append(gaps.argmax())
    return np.array(chosen)


def seeding(rows: Array, keep: int, seed: int) -> Array:
    """scikit-learn's greedy k-means++."""
    return topped_up(kmeans_plusplus(rows, keep, random_state=seed)[1], rows, seed)


def k_means(rows: Array, keep: int, seed: int) -> Array:
    """The row nearest to each centre."""
    centres = KMeans(keep, n_init=1, max_iter=20, random_state=seed).fit(rows).cluster_centers_
    return topped_up(pairwise_distances_argmin(centres, rows), rows, seed)


def facility_location(rows: Array, keep: int, seed: int) -> Array:
    """Greedy, on squared distances. Gains only fall, so an old one bounds the present one."""
    some = at_random(rows, max(FACILITY_ROWS, keep), seed)
    squares = pairwise_distances(rows[some], squared=True)
    chosen = [squares.sum(axis=1).argmin()]
    gaps = squares[chosen[0]]
    bounds = np.full(len(some), np.inf)
    bounds[chosen] = -1
    while len(chosen) < keep:
        best = bounds.argmax()
        bounds[best] = np.maximum(gaps - squares[best], 0).sum()
        if bounds[best] == bounds.max():
            chosen.append(best)
            gaps = np.minimum(gaps, squares[best])
            bounds[best] = -1
    return some[chosen]
