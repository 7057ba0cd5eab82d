"""What keeping rows by density gains over keeping them at random, at several temperatures."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import table
import tasks
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from tasks import Array, Task

import evenly

TAUS = (0.15, 0.3, 0.5, 1.0)
FITS = 3
DRAWS = 8  # from each fit
MIXTURES = 12
# What `select` fits by itself. Fitting here lets one fit serve many draws.
FOR_SELECTION = {"scaling": "zscore", "sample_rows": 10_000}


class Selector:
    """One fit of a task's training rows, without their labels."""

    def __init__(self, task: Task, seed: int, options: dict[str, Any]) -> None:
        self.fit = evenly.Fit(task.train.rows, seed=seed, **options).run()

    def keep(self, count: int, tau: float, seed: int) -> Array:
        return evenly.select_log_density(self.fit.log_density(), count, seed=seed, tau=tau).rows


def at_random(task: Task, count: int, seed: int) -> Array:
    return np.random.default_rng(seed).choice(len(task.train.rows), count, replace=False)


def rare_rows(task: Task, kept: Array) -> float:
    return float((task.train.labels[kept] < 4).sum())


def forest_accuracy(task: Task, kept: Array) -> float:
    """A random forest's balanced test accuracy, in percent."""
    forest = RandomForestClassifier(50, random_state=0)
    forest.fit(task.train.rows[kept], task.train.labels[kept])
    return 100 * float(tasks.group_accuracies(forest.predict(task.test.rows), task.test).mean())


def uniform_risk(task: Task, kept: Array) -> float:
    """The test error of a 2-32-32-1 network after 500 steps of full-batch Adam, in percent."""
    network = MLPClassifier((32, 32), batch_size=len(kept), learning_rate_init=0.01, random_state=0)
    network.set_params(alpha=0, max_iter=500, n_iter_no_change=500)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(2 * task.train.rows[kept] - 1, task.train.labels[kept])
    return 100 * float((network.predict(2 * task.test.rows - 1) != task.test.labels).mean())


def compare(
    title: str,
    fits: list[tuple[Task, Selector]],
    count: int,
    draws: int,
    score: Callable[[Task, Array], float],
) -> None:
    """Prints one line of means over fits and draws."""
    runs = [(*fit, number * draws + i) for number, fit in enumerate(fits) for i in range(draws)]
    means = [np.mean([score(task, at_random(task, count, seed)) for task, _, seed in runs])]
    means += [
        np.mean([score(task, selector.keep(count, tau, seed)) for task, selector, seed in runs])
        for tau in TAUS
    ]
    table.row(title, *(f"{mean:.1f}" for mean in means))


def fitted(
    variants: list[Task], options: dict[str, Any] = FOR_SELECTION
) -> list[tuple[Task, Selector]]:
    return [(task, Selector(task, seed, options)) for seed, task in enumerate(variants)]


def main() -> None:
    warnings.simplefilter("ignore", evenly.DataWarning)
    table.heading("Task", "Random", *(f"τ = {tau:g}" for tau in TAUS))
    shuttle = fitted([tasks.shuttle()] * FITS)
    compare("Shuttle, 1,000 kept: rare rows of 191", shuttle, 1000, DRAWS, rare_rows)
    compare("The same: a forest's balanced accuracy, %", shuttle, 1000, 2, forest_accuracy)
    general = fitted([shuttle[0][0]], options={})
    compare("Rare rows, by a model from `evenly fit`", general, 1000, DRAWS, rare_rows)
    mixtures = fitted([tasks.mixture(seed, 100_000, 0.1) for seed in range(MIXTURES)])
    compare("Mixture, 500 of 100,000 kept: uniform risk, %", mixtures, 500, 1, uniform_risk)

    judge = tasks.Judge(tasks.long_tail())
    compare(
        "Long tail, 1,000 kept: balanced accuracy, %",
        fitted([judge.task] * FITS),
        1000,
        DRAWS,
        lambda _, kept: judge.accuracy(kept=kept)[0],
    )


if __name__ == "__main__":
    main()
