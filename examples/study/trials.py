"""Trains a classifier on each mixture task under one setting, and measures its risks."""

import functools
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from networks import Array, Networks

import evenly

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "evidence"))
import tasks

GROUP = 5  # networks trained together; more would not fit in the processor's cache
BINS = 100
RUNS = ("short", "converged")


@dataclass(frozen=True)
class Setting:
    """How the training rows are drawn and weighed. Without a `sigma` they are uniform."""

    rows: int
    sigma: float | None
    density: Literal["flow", "true"] | None = None
    tau: float = 1
    cap_quantile: float = 0.99


@dataclass(frozen=True)
class Outcome:
    """What one run gave on each task."""

    seeds: range
    wrong: Array
    """[task][uniform test point]"""
    training_error: Array

    @property
    def uniform_risk(self) -> Array:
        return np.asarray(self.wrong.mean(axis=1))

    def dd_risk(self, gamma: float) -> Array:
        return np.array([evenly.risk.dd_risk(r, gamma).dd_risk for r in self.uniform_risk])

    def simplified_bound(self, gamma: float) -> Array:
        return np.array([evenly.risk.dd_risk(r, gamma).simplified_bound for r in self.uniform_risk])

    def adversary(self, gamma: float) -> Array:
        attacks = (
            evenly.risk.adversary(task(seed, 1, None).test.rows, wrong, 0, 1, BINS, gamma)
            for seed, wrong in zip(self.seeds, self.wrong, strict=True)
        )
        return np.array([estimate.value for estimate, _ in attacks])


@functools.cache
def task(seed: int, rows: int, sigma: float | None) -> tasks.Task:
    return tasks.mixture(seed, rows, sigma)


@functools.cache
def flow_log_density(seed: int, rows: int, sigma: float | None) -> Array:
    """From a flow of the paper's size for this task, fitted to the training rows themselves."""
    fit = evenly.Fit(
        task(seed, rows, sigma).train.rows, layers=5, hidden=64, sample_rows=2000, threads=1
    )
    return fit.run().log_density()


def weights(seed: int, setting: Setting) -> Array:
    if setting.density is None or setting.sigma is None:
        return np.ones(setting.rows)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", evenly.DataWarning)  # the study provokes collapse
        if setting.density == "flow":
            log_density = flow_log_density(seed, setting.rows, setting.sigma)
        else:
            points = task(seed, setting.rows, setting.sigma).train.rows
            log_density = -0.5 * (((points - 0.5) / setting.sigma) ** 2).sum(axis=1)
        return evenly.weigh_log_density(
            log_density, tau=setting.tau, cap_quantile=setting.cap_quantile
        )


def errors(networks: Networks, splits: Sequence[tasks.Split]) -> Array:
    predicted = networks.predict(np.stack([split.rows for split in splits]))
    return np.asarray(predicted != np.stack([split.labels for split in splits]))


class Trials:
    """Runs each setting once. The short run is the start of the converged one."""

    def __init__(self, task_count: int, short_steps: int, converged_steps: int) -> None:
        self.seeds = range(task_count)
        self.steps = {"short": short_steps, "converged": converged_steps}
        self.outcomes: dict[Setting, dict[str, Outcome]] = {}

    def outcome(self, setting: Setting, run: str) -> Outcome:
        if setting not in self.outcomes:
            print(setting, file=sys.stderr)
            groups = [self._train(setting, self.seeds[i : i + GROUP]) for i in self.seeds[::GROUP]]
            self.outcomes[setting] = {
                name: Outcome(
                    self.seeds,
                    np.concatenate([group[name].wrong for group in groups]),
                    np.concatenate([group[name].training_error for group in groups]),
                )
                for name in RUNS
            }
        return self.outcomes[setting][run]

    def _train(self, setting: Setting, seeds: range) -> dict[str, Outcome]:
        drawn = [task(seed, setting.rows, setting.sigma) for seed in seeds]
        training, test = [each.train for each in drawn], [each.test for each in drawn]
        networks = Networks(seeds)
        steps = networks.train(
            np.stack([split.rows for split in training]),
            np.stack([split.labels for split in training]),
            np.stack([weights(seed, setting) for seed in seeds]),
            self.steps["converged"],
        )
        return {
            run: Outcome(seeds, errors(networks, test), errors(networks, training).mean(axis=1))
            for step in steps
            for run in RUNS
            if step == self.steps[run]
        }
