"""Fits tables of known density that mix categories, dependent numbers and gaps.

    python examples/evidence/known_mixed.py

It prints the rank correlation between evenly's log-density and the true one, on fresh rows.
A row with a gap has a density over fewer numbers, so its rank depends on what a gap is worth. The
first figure counts a gap as one spread of its column, as evenly does, and the second as one unit.
"""

import argparse
import warnings
from dataclasses import dataclass

import numpy as np
import table
from scipy.stats import iqr, multivariate_normal, spearmanr
from tasks import Array

import evenly


@dataclass(frozen=True)
class Design:
    """Each category depends on the one before it. The numbers are Gaussian given the levels."""

    levels: tuple[int, ...]
    numbers: int
    gaps: float
    """The mean share of gaps in every other column of numbers. It varies with the first level."""
    apart: float = 1.5
    """The deviation of the means that the first category gives."""
    bent: bool = False
    """Whether the last number also follows the square of the first, which then has no gaps."""


DESIGNS = {
    "Two categories, two numbers": Design((5, 3), 2, 0.1),
    "One number": Design((6, 4), 1, 0.1),
    "Four categories, six numbers": Design((8, 4, 3, 2), 6, 0.1),
    "Sixty levels": Design((60, 3), 3, 0.1),
    "A third of the values missing": Design((5, 3), 4, 0.33),
    "Clusters far apart": Design((4, 3), 3, 0.1, apart=5),
    "A curved dependence": Design((5, 3), 3, 0.1, bent=True),
    "No numbers": Design((12, 6, 5, 4), 0, 0),
}


def draw_levels(design: Design, rows: int, random: np.random.Generator) -> tuple[Array, Array]:
    levels = np.zeros((rows, len(design.levels) + 1), int)
    log_chance = np.zeros(rows)
    for k, count in enumerate(design.levels):
        chances = random.dirichlet(np.ones(count), max(design.levels))[levels[:, k]]
        levels[:, k + 1] = (chances.cumsum(axis=1) < random.random((rows, 1))).sum(axis=1)
        log_chance += np.log(chances[np.arange(rows), levels[:, k + 1]])
    return levels[:, 1:], log_chance


def draw(design: Design, rows: int, seed: int) -> tuple[Array, Array]:
    """Rows with the categories first, and their true log-density in the numbers' own units."""
    random = np.random.default_rng(seed)
    levels, truth = draw_levels(design, rows, random)
    count, first = design.numbers, levels[:, 0]
    if count == 0:
        return levels.astype(float), truth
    mixing = random.normal(size=(count, count)) / np.sqrt(count)
    covariance = 0.8 * mixing @ mixing.T + 0.2 * np.eye(count)
    widths = random.uniform(0.6, 1.4, design.levels[0])[first, None]
    centred = random.multivariate_normal(np.zeros(count), covariance, rows)
    numbers = centred * widths + design.apart * random.normal(size=(design.levels[0], count))[first]
    numbers += 0.5 * random.normal(size=(design.levels[1], count))[levels[:, 1]]
    if design.bent:
        numbers[:, -1] += 0.3 * numbers[:, 0] ** 2

    chances = design.gaps * random.uniform(0.5, 1.5, design.levels[0])[first, None]
    may_lack = np.arange(count) % 2 == (count > 1)
    gaps = may_lack & (random.random((rows, count)) < chances)
    truth += (np.log(np.where(gaps, chances, 1 - chances)) * may_lack).sum(axis=1)
    for pattern in np.unique(gaps, axis=0):
        own, seen = (gaps == pattern).all(axis=1), ~pattern
        if seen.any():
            marginal = multivariate_normal(cov=covariance[np.ix_(seen, seen)])
            truth[own] += marginal.logpdf(centred[own][:, seen])
            truth[own] -= seen.sum() * np.log(widths[own, 0])
    return np.hstack([levels, np.where(gaps, np.nan, numbers)]), truth


def rank_correlations(design: Design, rows: int, seed: int) -> list[float]:
    data, truth = draw(design, rows + 5000, seed)
    count = len(design.levels)
    model = evenly.fit(data[:rows], categories=range(count), missing_values=[np.nan], seed=seed)
    found = model.log_density(data[rows:])
    spreads = [iqr(x, scale="normal", nan_policy="omit") for x in data[:rows, count:].T]
    in_spreads = truth - np.isnan(data[:, count:]) @ np.log(spreads)
    return [float(spearmanr(found, true[rows:]).statistic) for true in (in_spreads, truth)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, nargs="+", default=[2000, 20000], help="to fit on")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    options = parser.parse_args()
    table.heading("Lowest over the seeds", *(f"{rows:,} rows" for rows in options.rows))
    with warnings.catch_warnings(action="ignore"):
        for name, design in DESIGNS.items():
            lowest = [
                np.min([rank_correlations(design, rows, seed) for seed in options.seeds], axis=0)
                for rows in options.rows
            ]
            table.row(name, *(f"{first:.3f} ({second:.3f})" for first, second in lowest))


if __name__ == "__main__":
    main()
