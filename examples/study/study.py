"""Repeats the mixture study of "Generalizing to any diverse distribution".

    python examples/study/study.py --output docs/images

It draws the figures into that folder, prints its tables, and fails if the DD risk does not fall as
the training set grows and spreads.
"""

import argparse
import sys
from pathlib import Path

import design
import numpy as np
from figures import FIGURES, with_error
from PIL import Image
from trials import RUNS, Setting, Trials

HEADINGS = "Training error | Uniform risk | Adversary | Exact DD risk | Simplified bound"


def print_table(title: str, headings: str, rows: list[list[str]]) -> None:
    print(f"\n{title}\n\n| {headings} |\n{'|---' * len(rows[0])}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def risks(trials: Trials, setting: Setting) -> list[str]:
    def of_run(run: str) -> list[float]:
        outcome = trials.outcome(setting, run)
        measures = outcome.adversary, outcome.dd_risk, outcome.simplified_bound
        values = [outcome.training_error, outcome.uniform_risk]
        return [100 * each.mean() for each in values + [f(design.GAMMA) for f in measures]]

    return [f"{short:.1f} / {long:.1f}" for short, long in zip(*map(of_run, RUNS), strict=True)]


def changes(trials: Trials, weighted: Setting) -> list[str]:
    """In the uniform risk, against the same rows and initial parameters without weights."""
    plain = Setting(weighted.rows, weighted.sigma)
    differences = (
        trials.outcome(weighted, run).uniform_risk - trials.outcome(plain, run).uniform_risk
        for run in RUNS
    )
    return [with_error(100 * difference) for difference in differences]


def print_tables(trials: Trials) -> None:
    plain = [Setting(rows, None) for rows in design.SIZES]
    plain += [Setting(design.ROWS, sigma) for sigma in design.SIGMAS]
    print_table(
        f"Without weights, in percent, short / converged, at γ = {design.GAMMA}",
        f"Rows | σ | {HEADINGS}",
        [[f"{s.rows:,}", str(s.sigma or "uniform"), *risks(trials, s)] for s in plain],
    )
    weighted = [Setting(design.ROWS, sigma, "flow") for sigma in design.SIGMAS]
    weighted += [Setting(design.ROWS, sigma, "true") for sigma in design.SWEPT_SIGMAS]
    weighted += [
        Setting(n, design.SIGMA, "flow") for n in design.REBALANCED_SIZES if n != design.ROWS
    ]
    print_table(
        "Change in the uniform risk from weights, in points",
        "Rows | σ | Density | Short | Converged",
        [[f"{s.rows:,}", str(s.sigma), str(s.density), *changes(trials, s)] for s in weighted],
    )


def dd_risk_falls(trials: Trials, first: Setting, last: Setting) -> bool:
    before, after = (trials.outcome(s, "converged").dd_risk(design.GAMMA) for s in (first, last))
    return bool(np.mean(after) < np.mean(before))


def draw_figures(trials: Trials, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, draw in FIGURES.items():
        path = folder / f"study-figure-{number}.png"
        draw(trials).savefig(path, dpi=90)
        Image.open(path).convert("RGB").quantize(128).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Repeats the paper's mixture study.")
    parser.add_argument("--output", type=Path, required=True, help="the folder for the figures")
    parser.add_argument("--quick", action="store_true", help="2 tasks and 100 steps, as a check")
    arguments = parser.parse_args()
    trials = Trials(2, 20, 100) if arguments.quick else Trials(35, 100, 600)

    draw_figures(trials, arguments.output)
    print_tables(trials)
    by_size = [Setting(rows, None) for rows in design.SIZES]
    by_sigma = [Setting(design.ROWS, sigma) for sigma in design.SIGMAS]
    if not all(dd_risk_falls(trials, each[0], each[-1]) for each in (by_size, by_sigma)):
        sys.exit("the DD risk did not fall as the rows and σ grew")


if __name__ == "__main__":
    main()
