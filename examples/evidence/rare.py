"""Each method of selection on three tasks whose rare part is known, with the labels unseen."""

import warnings
from collections.abc import Callable
from typing import Literal

import numpy as np
import table
import tasks
from peers import at_random
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from tasks import Array, Task

import evenly

METHODS: tuple[Literal["cover", "sample", "rare"], ...] = ("cover", "sample", "rare")
SEEDS = 3
MIXTURES = 12


def rare_rows(task: Task, kept: Array) -> float:
    return float((task.train.labels[kept] < 4).sum())


def uniform_risk(task: Task, kept: Array) -> float:
    """The test error of a 2-32-32-1 network after 500 steps of full-batch Adam, in percent."""
    network = MLPClassifier((32, 32), batch_size=len(kept), learning_rate_init=0.01, random_state=0)
    network.set_params(alpha=0, max_iter=500, n_iter_no_change=500)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(2 * task.train.rows[kept] - 1, task.train.labels[kept])
    return 100 * float((network.predict(2 * task.test.rows - 1) != task.test.labels).mean())


def compare(title: str, runs: list[Task], keep: int, score: Callable[[Task, Array], float]) -> None:
    """Prints one line of means. Each run has a seed of its own."""
    scores = []
    for seed, task in enumerate(runs):
        rows = task.train.rows
        choices = [evenly.select(rows, keep, method=method, seed=seed) for method in METHODS]
        scores.append([score(task, kept) for kept in [at_random(rows, keep, seed), *choices]])
    table.row(title, *(f"{mean:.1f}" for mean in np.mean(scores, axis=0)))


def main() -> None:
    warnings.simplefilter("ignore", evenly.DataWarning)
    table.heading("Task", "Random", *METHODS)
    compare("Shuttle, 1,000 kept: rare rows of 191", [tasks.shuttle()] * SEEDS, 1000, rare_rows)
    mixtures = [tasks.mixture(seed, 100_000, 0.1) for seed in range(MIXTURES)]
    compare("Mixture, 500 of 100,000 kept: uniform risk, %", mixtures, 500, uniform_risk)
    judge = tasks.Judge(tasks.long_tail())
    compare(
        "Long tail, 1,000 kept: balanced accuracy, %",
        [judge.task] * SEEDS,
        1000,
        lambda _, kept: judge.accuracy(kept=kept)[0],
    )


if __name__ == "__main__":
    main()
