"""What `tune` chooses with 2,000 validation rows, and how that does on the other test rows."""

import time
import warnings

import table
import tasks
from tasks import Task

import evenly

SEEDS = range(1)


def tuned(task: Task, seed: int, grouped: bool = True) -> evenly.Tuning:
    validation, _ = tasks.hold_out(task.test)
    data = task.train.rows, task.train.labels, validation.rows, validation.labels
    return evenly.tune(*data, groups=validation.groups if grouped else None, seed=seed)


def unseen_judge(task: Task) -> tasks.Judge:
    """Judges on the test rows that `tuned` never sees."""
    return tasks.Judge(Task(task.train, tasks.hold_out(task.test)[1]))


def title(line: evenly.Candidate) -> str:
    if line.tau is None:
        return {"none": "no weights", "classes": "class balancing"}.get(line.weighting, "shortcut")
    rule = f"{line.label_rule} rule" if line.label_rule else "no labels"
    return f"{line.reducer}:{line.dimensions}, {line.scaling}, {rule}, τ = {line.tau:.2f}"


def compare(named_tasks: dict[str, Task], seeds: range) -> None:
    table.heading("Task, seed", "Class balancing", "`tune`", "Its choice", "Seconds")
    for name, task in named_tasks.items():
        judge = unseen_judge(task)
        balanced = table.pair([judge.accuracy(tasks.class_balancing(task.train.labels))])
        for seed in seeds:
            started = time.perf_counter()
            tuning = tuned(task, seed)
            seconds = time.perf_counter() - started
            reached = table.pair([judge.accuracy(tuning.weights)])
            table.row(f"{name}, {seed}", balanced, reached, title(tuning.winner), f"{seconds:.0f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", evenly.DataWarning)
    compare({"Colour": tasks.colour(), "Long tail": tasks.long_tail()}, SEEDS)
