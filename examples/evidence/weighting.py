"""What weights gain on Colour and Long tail, what junk takes, and how well Letter is fitted."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import table
import tasks
from tasks import Array, Split

import evenly

SEEDS = range(3)

Weigher = Callable[[Split, int], Array | None]


def by_density(labelled: bool = True, **options: Any) -> Weigher:
    def weigh(train: Split, seed: int) -> Array:
        labels = train.labels if labelled else None
        return np.asarray(evenly.weigh(train.rows, labels, seed=seed, **options))

    return weigh


BASELINES: dict[str, Weigher] = {
    "No weights": lambda _train, _seed: None,
    "Class balancing": lambda train, _seed: tasks.class_balancing(train.labels),
    "Weights from the true groups": lambda train, _seed: tasks.class_balancing(train.groups),
}
DEFAULTS = {"Default, labels": by_density(), "Default, no labels": by_density(labelled=False)}
# The paper's rule and scaling, on a flow of the default size.
PAPER: dict[str, Any] = {"reduce": "pca:8", "scaling": "zscore", "tau": 1}
VARIANTS = {
    "Labels, `--ess 0.5`": by_density(ess=0.5),
    "Labels, ratio rule, `--ess 0.5`": by_density(label_rule="ratio", ess=0.5),
    "Labels, out of fold (5 folds)": by_density(folds=5),
    "The paper's rule on PCA-8, labels": by_density(label_rule="paper", **PAPER),
    "The paper's rule on PCA-8, no labels": by_density(labelled=False, **PAPER),
}


def compare(judges: dict[str, tasks.Judge], weighers: dict[str, Weigher], seeds: range) -> None:
    table.heading("Mean / worst group accuracy, %", *judges)
    for name, weigh in weighers.items():
        runs = seeds[:1] if name in BASELINES else seeds
        cells = [
            table.pair([judge.accuracy(weigh(judge.task.train, seed)) for seed in runs])
            for judge in judges.values()
        ]
        table.row(name, *cells)


def junk_outcomes(seed: int) -> dict[str, tuple[float, float]]:
    """For each weighting, the junk's share of the weight and the mean accuracy, in percent."""
    task, spoiled = tasks.junk(seed)
    labels, judge = task.train.labels, tasks.Judge(task)
    log_density = evenly.Fit(task.train.rows, labels, seed=seed).run().log_density()
    weightings = {"Class balancing": tasks.class_balancing(labels)}
    for share in (0, 0.02, 0.03, 0.05):
        name = f"`--junk {share}`" if share else "Default, labels"
        weightings[name] = evenly.weigh_log_density(log_density, labels, junk_fraction=share)
    return {
        name: (100 * float(np.average(spoiled, weights=weights)), judge.accuracy(weights)[0])
        for name, weights in weightings.items()
    }


def compare_on_junk() -> None:
    runs = [junk_outcomes(seed) for seed in SEEDS]
    table.heading("Long tail with 2% junk", "Weight on junk, %", "Mean accuracy, %")
    for name in runs[0]:
        shares, accuracies = zip(*(run[name] for run in runs), strict=True)
        table.row(name, table.spread(shares), table.spread(accuracies))


def letter_log_likelihood(seed: int) -> float:
    task = tasks.letter(seed)
    model = evenly.fit(task.train.rows, reduce="none", layers=5, hidden=64, seed=seed)
    return float(model.log_density(task.test.rows).mean())


def main() -> None:
    warnings.simplefilter("ignore", evenly.DataWarning)
    judges = {"Colour": tasks.Judge(tasks.colour()), "Long tail": tasks.Judge(tasks.long_tail())}
    compare(judges, BASELINES | DEFAULTS, SEEDS)
    compare(judges, VARIANTS, SEEDS[:1])
    compare_on_junk()
    likelihoods = [letter_log_likelihood(seed) for seed in SEEDS]
    print(f"\nLetter, held-out log-likelihood: {table.spread(likelihoods, 2)}")


if __name__ == "__main__":
    main()
