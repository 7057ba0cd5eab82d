"""The paper's Figures 1, 2, 3, 6 and 7, each for a short and a converged training run."""

from collections.abc import Callable, Sequence
from typing import Any

import design
import matplotlib.pyplot as plt
import numpy as np
from networks import Array
from trials import RUNS, Outcome, Setting, Trials, task, weights

BLUE, ORANGE, GREY, RED = "#1f6fb4", "#d9730d", "#666666", "#d62728"


def panels(columns: int, title: str, height: float = 5.6, **sharing: Any) -> tuple[Any, Any]:
    """A row of axes for each run."""
    figure, axes = plt.subplots(2, columns, figsize=(10, height), layout="constrained", **sharing)
    figure.suptitle(title)
    return figure, axes


def curve(axes: Any, x: Sequence[float], values: list[Array], band: bool, **style: Any) -> None:
    """The mean over the tasks, and with `band` their 5th to 95th percentiles."""
    axes.plot(x, np.mean(values, axis=1), marker=".", **style)
    if band:
        low, high = np.percentile(values, [5, 95], axis=1)
        axes.fill_between(x, low, high, color=style["color"], alpha=0.15, linewidth=0)


def figure_1(trials: Trials) -> Any:
    figure, grid = panels(
        len(design.GAMMAS), "Risk after training on uniform rows", sharex=True, sharey=True
    )
    for run, row in zip(RUNS, grid, strict=True):
        outcomes = [trials.outcome(Setting(rows, None), run) for rows in design.SIZES]
        for gamma, axes in zip(design.GAMMAS, row, strict=True):
            lines = (
                ("simplified bound", [o.simplified_bound(gamma) for o in outcomes], RED, False),
                ("exact DD risk", [o.dd_risk(gamma) for o in outcomes], BLUE, True),
                ("greedy adversary", [o.adversary(gamma) for o in outcomes], ORANGE, True),
                ("uniform risk", [o.uniform_risk for o in outcomes], GREY, False),
            )
            for label, values, colour, band in lines:
                curve(axes, design.SIZES, values, band, color=colour, label=label)
            axes.set(xscale="log", ylim=(0, 1), title=f"γ = {gamma:g}, {run}")
        row[0].set_ylabel("risk")
    figure.supxlabel("training rows", fontsize="medium")
    grid[0, 0].legend(frameon=False)
    return figure


def figure_2(trials: Trials) -> Any:
    """Shows the task whose gain in the short run is the median, so as not to flatter."""
    plain, weighted = design.rebalanced(design.ROWS, design.SIGMA).values()
    gains = (
        trials.outcome(plain, "short").uniform_risk - trials.outcome(weighted, "short").uniform_risk
    )
    seed = int(np.argsort(gains, kind="stable")[len(gains) // 2])
    drawn = task(seed, design.ROWS, design.SIGMA)
    title = f"Errors (red) and the true boundary (black) on task {seed}, σ = {design.SIGMA}"
    figure, grid = panels(3, title, 6.6, sharex=True, sharey=True)
    for run, (left, middle, right) in zip(RUNS, grid, strict=True):
        for axes, setting, name in ((left, plain, "no weights"), (right, weighted, "weights")):
            wrong = trials.outcome(setting, run).wrong[seed]
            axes.scatter(*drawn.test.rows[wrong].T, s=7, color=RED, linewidth=0)
            axes.set_title(f"{run}, {name}: {wrong.mean():.1%} wrong")
        colours = np.where(drawn.train.labels == 1, BLUE, ORANGE)
        middle.scatter(*drawn.train.rows.T, s=8 * weights(seed, weighted), c=colours, alpha=0.6)
        middle.set_title("training rows; area is weight")
    for axes in grid.flat:
        axes.tricontour(*drawn.test.rows.T, drawn.test.labels, [0.5], colors="k", linewidths=0.8)
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
    return figure


def compare_weights(
    axes: Any, trials: Trials, run: str, x: Sequence[float], settings: list[dict[str, Setting]]
) -> None:
    gamma = design.GAMMA
    for name, colour in zip(settings[0], (BLUE, ORANGE), strict=True):
        outcomes = [trials.outcome(each[name], run) for each in settings]
        lines = (
            ("simplified bound", [o.simplified_bound(gamma) for o in outcomes], "-."),
            ("exact DD risk", [o.dd_risk(gamma) for o in outcomes], "-"),
            ("greedy adversary", [o.adversary(gamma) for o in outcomes], "--"),
            ("uniform risk", [o.uniform_risk for o in outcomes], ":"),
        )
        for label, values, dashes in lines:
            curve(axes, x, values, False, color=colour, linestyle=dashes, label=f"{label}, {name}")
    axes.set(xscale="log", ylim=(0, 1))
    axes.set_xticks(x, [f"{value:g}" for value in x])
    axes.minorticks_off()


def figure_3(trials: Trials) -> Any:
    title = f"Risk after training on a truncated Gaussian, γ = {design.GAMMA}"
    figure, grid = panels(2, title, 6.2, sharex="col", sharey=True)
    by_sigma = [design.rebalanced(design.ROWS, sigma) for sigma in design.SIGMAS]
    by_size = [design.rebalanced(rows, design.SIGMA) for rows in design.REBALANCED_SIZES]
    for run, (left, right) in zip(RUNS, grid, strict=True):
        compare_weights(left, trials, run, design.SIGMAS, by_sigma)
        compare_weights(right, trials, run, design.REBALANCED_SIZES, by_size)
        left.set(title=f"{design.ROWS} rows, {run}", ylabel="risk")
        right.set_title(f"σ = {design.SIGMA}, {run}")
    grid[1, 0].set_xlabel("σ")
    grid[1, 1].set_xlabel("training rows")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right", frameon=False)
    return figure


def sweep(trials: Trials, name: str, measure: Callable[[Outcome], Array], scale: float) -> Any:
    """Unlike the paper's, these cells are not clipped, so harm shows as well as gain."""
    title = f"Change in {name} from flow weights, in points (± standard error); blue is better"
    figure, grid = panels(len(design.SWEPT_SIGMAS), title, sharex=True, sharey=True)
    for run, row in zip(RUNS, grid, strict=True):
        for sigma, axes in zip(design.SWEPT_SIGMAS, row, strict=True):
            plain = 100 * measure(trials.outcome(Setting(design.ROWS, sigma), run))
            means = np.empty((len(design.CAP_QUANTILES), len(design.TAUS)))
            for y, x in np.ndindex(means.shape):
                setting = Setting(
                    design.ROWS, sigma, "flow", design.TAUS[x], design.CAP_QUANTILES[y]
                )
                change = 100 * measure(trials.outcome(setting, run)) - plain
                means[y, x] = change.mean()
                axes.text(x, y, with_error(change), ha="center", va="center", fontsize="small")
            axes.imshow(means, cmap="coolwarm", vmin=-scale, vmax=scale, aspect="auto", alpha=0.7)
            axes.set_title(f"σ = {sigma}, {run}: from {plain.mean():.1f}%")
            axes.set_xticks(range(len(design.TAUS)), design.TAUS)
            axes.set_yticks(range(len(design.CAP_QUANTILES)), design.CAP_QUANTILES)
        row[0].set_ylabel("cap quantile")
    figure.supxlabel("τ", fontsize="medium")
    return figure


def with_error(values: Array) -> str:
    """The mean over the tasks, and its standard error."""
    return f"{values.mean():+.1f} ± {values.std(ddof=1) / len(values) ** 0.5:.1f}"


def figure_6(trials: Trials) -> Any:
    name = f"exact DD risk at γ = {design.GAMMA}"
    return sweep(trials, name, lambda outcome: outcome.dd_risk(design.GAMMA), 8)


def figure_7(trials: Trials) -> Any:
    return sweep(trials, "uniform risk", lambda outcome: outcome.uniform_risk, 3)


FIGURES = {1: figure_1, 2: figure_2, 3: figure_3, 6: figure_6, 7: figure_7}
