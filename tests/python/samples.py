"""Small data whose truth is known, and options under which a fit is quick."""

from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
QUICK = {"layers": 2, "hidden": 16, "patience": 2}


def blobs(count, seed=0):
    """Standard normal rows in three columns. Every tenth is of class 1, and lies 4 further on."""
    classes = (np.arange(count) % 10 == 0).astype(int)
    return np.random.default_rng(seed).normal(size=(count, 3)) + 4 * classes[:, None], classes


def normal_log_density(rows):
    return -0.5 * (rows**2 + np.log(2 * np.pi)).sum(axis=1)
