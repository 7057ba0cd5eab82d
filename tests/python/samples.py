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


def visits(count, seed=0):
    """Columns of every kind. One site has two rows, and a twentieth of the ages are missing."""
    random = np.random.default_rng(seed)
    site = random.choice(["north", "south", "east"], count).astype(object)
    site[[5, count // 2]] = "remote"
    age = random.normal(50, 10, count)
    age[3::20] = np.nan
    seconds = random.integers(0, 90 * 86400, count).astype("m8[s]")
    return {
        "age": age,
        "dose": random.normal(size=count) + (site == "east"),
        "site": site.tolist(),
        "seen": np.datetime64("2021-01-01", "us") + seconds,
        "ward": random.integers(1, 6, count),
    }


def patients(count):
    """Each has four rows."""
    return np.array([f"p{row // 4}" for row in range(count)])
