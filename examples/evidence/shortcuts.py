"""What the method shortcut gains where there is a shortcut, and what it costs where there is none.

With --embedded, the images are first embedded by a pretrained network, which needs torch and timm.
"""

import argparse
import warnings
from collections.abc import Callable

import numpy as np
import table
import tasks
from tasks import Array, Split, Task

import evenly

SIDE = 28
PULLOVER, COAT = 2, 4


def framed(images: Array) -> Array:
    return np.pad(images[:, 2:-2, 2:-2], ((0, 0), (2, 2), (2, 2)), constant_values=1)


def striped(images: Array) -> Array:
    return np.maximum(images, 0.4 * (np.arange(SIDE)[:, None] % 4 < 2))


def grainy(images: Array) -> Array:
    return np.clip(images + np.random.default_rng(0).normal(0, 0.15, images.shape), 0, 1)


def blurred(images: Array) -> Array:
    shifts = [np.roll(images, (i, j), axis=(1, 2)) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    return np.mean(shifts, axis=0)


TRAITS: dict[str, Callable[[Array], Array]] = {
    "Frame": framed,
    "Stripes": striped,
    "Grain": grainy,
    "Blur": blurred,
    "Upside down": lambda images: images[:, ::-1],
}


def marked(trait: Callable[[Array], Array]) -> Task:
    """Pullovers against coats. In training, 95% of the coats have the trait, and 5% of the rest."""
    random = np.random.default_rng(0)

    def mark(images: Split, count: int, agreement: float) -> Split:
        kept = images.take(np.flatnonzero(np.isin(images.labels, (PULLOVER, COAT)))[-count:])
        labels = (kept.labels == COAT).astype(np.int32)
        has = np.where(random.random(count) < agreement, labels, 1 - labels)
        changed = trait(kept.rows.reshape(-1, SIDE, SIDE)).reshape(count, -1).astype(np.float32)
        return Split(np.where(has[:, None], changed, kept.rows), labels, 2 * labels + has)

    return Task(mark(tasks.fashion("train"), 4000, 0.95), mark(tasks.fashion("t10k"), 2000, 0.5))


def mislabelled(task: Task, share: float = 0.1) -> Task:
    """The same two-class task with some training labels flipped."""
    train = task.train
    wrong = np.random.default_rng(1).random(len(train.labels)) < share
    return Task(Split(train.rows, train.labels ^ wrong, train.groups), task.test)


def all_tasks(embedded: bool) -> dict[str, Task]:
    found = {"Colour": tasks.colour(), **{name: marked(trait) for name, trait in TRAITS.items()}}
    found["Long tail"] = tasks.long_tail()
    if embedded:
        from embed import embedded_task

        found = {name: embedded_task(name, task) for name, task in found.items()}
    return found | {"Colour, 10% wrong labels": mislabelled(found["Colour"])}


def with_density(train: Split, weights: Array, groups: Array) -> Array:
    """The same group totals, spread inside each group by its density."""
    product = weights * evenly.weigh(train.rows, groups)
    return product * np.bincount(groups, weights)[groups] / np.bincount(groups, product)[groups]


def compare(name: str, task: Task) -> None:
    train, judge = task.train, tasks.Judge(task)
    done = evenly.Weighing(train.rows, train.labels, method="shortcut").run()
    assert done.shortcut is not None
    weightings = (
        tasks.class_balancing(train.labels),
        evenly.weigh(train.rows, train.labels),
        done.weights,
        with_density(train, done.weights, done.shortcut.groups),
        tasks.class_balancing(train.groups),
    )
    cells = [table.pair([judge.accuracy(weights)]) for weights in weightings]
    table.row(name, *cells, done.shortcut.finding)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    warnings.simplefilter("ignore", evenly.DataWarning)
    named = all_tasks(parser.parse_args().embedded)
    table.heading("Task", "Classes", "`density`", "`shortcut`", "Both", "True groups", "Finding")
    for name, task in named.items():
        compare(name, task)


if __name__ == "__main__":
    main()
