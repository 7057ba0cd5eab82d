"""Measures `estimate_gamma` where the true KL divergence is known, beside two simpler estimators.

    python examples/evidence/gamma.py [--seeds 3] [FILE...]

Without files it uses Gaussians. A file is a CSV table with the class in its last column, or an .npz
of `X` and `y`. Its rows are cut in two; the data is drawn from one half, and the compared set from
a part of the other. A part with a share s of the rows lies at -log s. So do whole classes, as far
as a row's columns tell its class; where they do not, the truth is lower.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import table
from mixed import one_hot
from sklearn.neighbors import NearestNeighbors
from tasks import Array

import evenly

ROWS, COMPARED = 4000, 2000
Case = tuple[str, float, pd.DataFrame, pd.DataFrame]


def by_neighbours(data: Array, compared: Array, k: int = 5) -> float:
    """The usual estimator, from the distances to the k-th neighbour in each set."""
    across = NearestNeighbors().fit(data).kneighbors(compared, k)[0][:, -1]
    within = NearestNeighbors().fit(compared).kneighbors(None, k)[0][:, -1]
    ratios = np.log((across + 1e-3) / (within + 1e-3))
    return float(data.shape[1] * ratios.mean() + np.log(len(data) / (len(compared) - 1)))


def by_gaussians(data: Array, compared: Array) -> float:
    """The divergence between a Gaussian fitted to each set."""
    ridge = 1e-3 * np.eye(data.shape[1])
    wide, own = (np.cov(rows.T) + ridge for rows in (data, compared))
    shift = compared.mean(0) - data.mean(0)
    ratio = np.linalg.solve(wide, own)
    distance = shift @ np.linalg.solve(wide, shift)
    return float(np.trace(ratio) - len(shift) - np.linalg.slogdet(ratio)[1] + distance) / 2


def gaussians(random: np.random.Generator) -> Iterator[Case]:
    def rows(count: int, columns: int) -> pd.DataFrame:
        return pd.DataFrame(random.normal(size=(count, columns))).add_prefix("x")

    for d in (2, 64, 512):
        yield f"The same, {d} columns", 0, rows(ROWS, d), rows(COMPARED, d)
    for d in (2, 16, 64):
        yield f"Shifted, {d} columns", 1, rows(ROWS, d), rows(COMPARED, d) + (2 / d) ** 0.5
    for d in (2, 16, 64):
        scale = 1 - 0.8 / d**0.5
        truth = d * (scale**2 / 2 - 0.5 - np.log(scale))
        yield f"Narrowed, {d} columns", truth, rows(ROWS, d), rows(COMPARED, d) * scale
    for d in (2, 16, 64):
        scale = 1 + 0.7 / d**0.5
        truth = d * (scale**2 / 2 - 0.5 - np.log(scale))
        yield f"Widened, {d} columns", truth, rows(ROWS, d), rows(COMPARED, d) * scale
    yield "The same, 200 and 50 rows of 16", 0, rows(200, 16), rows(50, 16)
    yield "Shifted, 200 and 50 rows of 16", 1, rows(200, 16), rows(50, 16) + 8**-0.5
    for d in (2, 64):
        compared = rows(COMPARED, d)
        compared.iloc[: COMPARED // 50, 0] += 10
        yield f"2% far out in one of {d} columns", np.inf, rows(ROWS, d), compared


def parts(path: Path, random: np.random.Generator) -> Iterator[Case]:
    if path.suffix == ".npz":
        saved = np.load(path)
        frame = pd.DataFrame(saved["X"].astype("f4")).add_prefix("x").assign(y=saved["y"])
    else:
        frame = pd.read_csv(path)
    frame = frame.sample(frac=1, random_state=random).reset_index(drop=True)
    rows, labels = frame.iloc[:, :-1], frame.iloc[:, -1]
    first, name = rows.index < len(rows) // 2, path.name.partition(".")[0]
    numbers = rows.select_dtypes("number")
    one, other = (numbers[column] for column in numbers.nunique().nlargest(2).index)
    classes = labels.isin(random.permutation(labels.unique())[::4])
    cuts = {"the same": rows.index >= 0, "a quarter of the classes": classes}
    if len(numbers.columns) < 100:
        cuts["a slice by two columns"] = (one > one.quantile(0.7)) & (other > other.median())
    for title, part in cuts.items():
        if part is not classes or labels.nunique() > 4:
            sets = rows[first][:ROWS], rows[~first & part][:COMPARED]
            yield f"{name}: {title}", -np.log(part.mean()) + 0, *sets
    if labels.nunique() > 4:
        sets = rows[first & ~classes][:ROWS], rows[~first][:COMPARED]
        yield f"{name}: those classes not in the data", np.inf, *sets


def measure(case: Case, seed: int) -> list[float]:
    _, truth, data, compared = case
    both = one_hot(pd.concat([data, compared])).astype(float)
    coded = both[: len(data)], both[len(data) :]
    found = evenly.risk.estimate_gamma(data, compared, seed=seed)
    return [truth, found.gamma, by_neighbours(*coded), by_gaussians(*coded)]


def shown(values: Array) -> str:
    endless = np.isinf(values)
    if endless.all():
        return "none"
    return table.spread(values[~endless], 2) + (f"; none in {endless.sum()}" * int(endless.any()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    table.heading("Compared set", "True γ", "evenly", "Neighbours", "Two Gaussians")
    for path in options.files or [None]:
        runs: dict[str, list[list[float]]] = {}
        for seed in range(options.seeds):
            random = np.random.default_rng(seed)
            for case in parts(path, random) if path else gaussians(random):
                runs.setdefault(case[0], []).append(measure(case, seed))
        for title, figures in runs.items():
            table.row(title, *map(shown, np.transpose(figures)))


if __name__ == "__main__":
    main()
