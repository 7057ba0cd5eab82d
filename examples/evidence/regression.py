"""What weights for a number to predict gain on its high values, and what they cost overall.

    python examples/evidence/regression.py FILE TARGET --test 'year == 2014' --above 300

Rows of the CSV file that match --test are the test rows, and a boosted model trains on the others.
Figures are its errors over those of the same model without weights. Needs pandas and denseweight.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd
import table
from denseweight import DenseWeight
from sklearn.ensemble import HistGradientBoostingRegressor
from tasks import Array

import evenly

SEEDS = range(3)
WEIGHTS: dict[str, Callable[[Array], Array]] = {
    "`--regression`": lambda y: evenly.weigh(y, regression=True),
    "`--regression --ess 0.9`": lambda y: evenly.weigh(y, regression=True, ess_fraction=0.9),
    "`--regression --ess 0.7`": lambda y: evenly.weigh(y, regression=True, ess_fraction=0.7),
    "DenseWeight, α = 1": lambda y: DenseWeight(alpha=1).fit(y),
    "DenseWeight, α = 0.5": lambda y: DenseWeight(alpha=0.5).fit(y),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file")
    parser.add_argument("target")
    parser.add_argument("--test", required=True, help="a pandas expression")
    parser.add_argument("--above", required=True, type=float, help="where the high values start")
    parser.add_argument("--ignore-columns", nargs="*", default=[])
    options = parser.parse_args()

    frame = pd.read_csv(options.file).dropna(subset=options.target)
    tested = frame.eval(options.test).to_numpy()
    targets = frame.pop(options.target).to_numpy(float)
    rows = pd.get_dummies(frame.drop(columns=options.ignore_columns)).to_numpy(float)
    high = targets[tested] > options.above

    def errors(weights: Array | None, seed: int) -> list[float]:
        model = HistGradientBoostingRegressor(random_state=seed)
        model.fit(rows[~tested], targets[~tested], sample_weight=weights)
        misses = np.abs(model.predict(rows[tested]) - targets[tested])
        parts = misses[high], misses
        return [part.mean() for part in parts] + [np.sqrt(np.mean(part**2)) for part in parts]

    plain = np.mean([errors(None, seed) for seed in SEEDS], axis=0)
    table.heading("Weights", "Mean error, high", "All", "Root mean square, high", "All")
    for name, weigh in WEIGHTS.items():
        weights = weigh(targets[~tested])
        ratios = np.mean([errors(weights, seed) for seed in SEEDS], axis=0) / plain
        table.row(name, *(f"{ratio:.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()
