"""Prints figures as Markdown tables."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def spread(values: ArrayLike, digits: int = 1) -> str:
    """The mean of repeated runs, and their standard deviation if they differ."""
    runs = np.asarray(values, float)
    mean = f"{runs.mean():.{digits}f}"
    return f"{mean} ± {runs.std(ddof=1):.{digits}f}" if np.ptp(runs) > 0 else mean


def pair(accuracies: Sequence[tuple[float, float]]) -> str:
    """Mean and worst-group accuracy over runs."""
    return " / ".join(spread(column) for column in zip(*accuracies, strict=True))
