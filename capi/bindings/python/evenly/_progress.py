"""Long jobs, run in short steps so that Python can report progress and notice Ctrl-C."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """Where a job stands after a step. Likelihoods are those of the last finished epoch."""

    done: bool
    stage: str
    """One of check, reduce, train, calibrate, folds, probe, select and done."""
    epoch: int
    fraction: float
    """A guess at the share of the work that is done. It never falls."""
    training_log_likelihood: float
    held_out_log_likelihood: float


# True draws a bar on standard error. A function is called after every step; it may raise to stop.
Reporter = bool | Callable[[Progress], object]


class _Bar:
    WIDTH = 24

    def __init__(self) -> None:
        self._line = ""

    def __call__(self, progress: Progress) -> None:
        filled = "#" * round(self.WIDTH * progress.fraction)
        line = f"[{filled:{self.WIDTH}}] {progress.fraction:4.0%} {progress.stage}"
        if progress.stage == "train" and not math.isnan(progress.held_out_log_likelihood):
            line += f", epoch {progress.epoch}, held out {progress.held_out_log_likelihood:.3f}"
        if line != self._line:
            print("\r" + line.ljust(len(self._line)), end="", file=sys.stderr, flush=True)
            self._line = line

    def close(self) -> None:
        if self._line:
            print(file=sys.stderr)


def run_steps(step: Callable[[], Progress], reporter: Reporter) -> None:
    """Calls `step` until the job is done."""
    if reporter and reporter is not True and not callable(reporter):
        raise TypeError(f"progress must be True, False or a function, not {reporter!r}")
    bar = _Bar()
    report = bar if reporter is True else reporter
    try:
        while True:
            progress = step()
            if report:
                report(progress)
            if progress.done:
                return
    finally:
        bar.close()
