"""The tasks on which evenly is measured, and the classifier that judges weights on them.

Images are Fashion-MNIST (Han Xiao, Kashif Rasul and Roland Vollgraf, Zalando Research), read from
Debian's dataset-fashion-mnist or from the folder in $FASHION_MNIST.
"""

import gzip
import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

DATA = Path(__file__).resolve().parents[1] / "data"
IMAGES = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))


@dataclass(frozen=True)
class Split:
    """Rows, with a class and a group for each."""

    rows: Array
    labels: Array
    groups: Array

    def take(self, which: Array | slice) -> "Split":
        return Split(self.rows[which], self.labels[which], self.groups[which])


@dataclass(frozen=True)
class Task:
    train: Split
    test: Split


def fashion(part: str) -> Split:
    """The images of "train" or "t10k", as rows of 784 values in [0, 1]. Groups are classes."""
    pixels = gzip.decompress((IMAGES / f"{part}-images-idx3-ubyte.gz").read_bytes())
    classes = gzip.decompress((IMAGES / f"{part}-labels-idx1-ubyte.gz").read_bytes())
    rows = np.frombuffer(pixels, np.uint8, offset=16).reshape(-1, 784) / np.float32(255)
    labels = np.frombuffer(classes, np.uint8, offset=8).astype(np.int32)
    return Split(rows, labels, labels)


def coloured(images: Split, agreement: float, random: np.random.Generator) -> Split:
    """Puts each image in one of two channels, which matches its label for a share of the rows."""
    count = len(images.rows)
    labels = (images.labels >= 5).astype(np.int32)
    channels = np.where(random.random(count) < agreement, labels, 1 - labels)
    rows = np.zeros((count, 2, 784), np.float32)
    rows[np.arange(count), channels] = images.rows
    return Split(rows.reshape(count, -1), labels, 2 * labels + channels)


def colour(seed: int = 0) -> Task:
    """A spurious correlation that holds for 95% of training rows and half of the test rows."""
    random = np.random.default_rng(seed)
    train = coloured(fashion("train").take(slice(8000)), 0.95, random)
    return Task(train, coloured(fashion("t10k"), 0.5, random))


def long_tail() -> Task:
    """Classes that shrink from 5,000 training rows to 50. The test set is balanced."""
    images = fashion("train")
    kept = [np.flatnonzero(images.labels == c)[: round(5000 * 0.01 ** (c / 9))] for c in range(10)]
    return Task(images.take(np.sort(np.concatenate(kept))), fashion("t10k"))


def junk(seed: int = 0) -> tuple[Task, Array]:
    """Long tail with 2% of its rows inverted and labelled at random, and a mask of those rows."""
    task = long_tail()
    random = np.random.default_rng(seed)
    rows, labels = task.train.rows.copy(), task.train.labels.copy()
    spoiled = np.zeros(len(rows), bool)
    spoiled[random.choice(len(rows), round(0.02 * len(rows)), replace=False)] = True
    rows[spoiled] = 1 - rows[spoiled]
    labels[spoiled] = random.integers(10, size=spoiled.sum())
    return Task(Split(rows, labels, labels), task.test), spoiled


def hold_out(test: Split, count: int = 2000) -> tuple[Split, Split]:
    """Cuts a test set into `count` validation rows and the rest."""
    return test.take(slice(count)), test.take(slice(count, None))


def read_table(name: str) -> Split:
    """A sample table whose last column is the class. Classes are numbered from the rarest."""
    cells = np.loadtxt(DATA / name, dtype=str, delimiter=",", skiprows=1)
    _, labels, counts = np.unique(cells[:, -1], return_inverse=True, return_counts=True)
    ranks = counts.argsort(kind="stable").argsort().astype(np.int32)[labels]
    return Split(cells[:, :-1].astype(np.float64), ranks, ranks)


def shuttle() -> Task:
    """Every fourth row is a test row. Classes 0 to 3 are the rare ones: 191 training rows."""
    table = read_table("shuttle.csv")
    tested = np.arange(len(table.rows)) % 4 == 0
    return Task(table.take(~tested), table.take(tested))


def letter(seed: int = 0) -> Task:
    """Letter with uniform noise on its integers. Every tenth row is a test row."""
    table = read_table("letter.csv")
    noise = np.random.default_rng(seed).uniform(-0.5, 0.5, table.rows.shape)
    noisy = Split(table.rows + noise, table.labels, table.groups)
    tested = np.arange(len(table.rows)) % 10 == 0
    return Task(noisy.take(~tested), noisy.take(tested))


def truncated_normal(count: int, sigma: float, random: np.random.Generator) -> Array:
    """Points of a Gaussian at the centre of the unit square that fall inside it."""
    values = np.empty(0)
    while len(values) < 2 * count:
        drawn = random.normal(0.5, sigma, 2 * count)
        values = np.concatenate([values, drawn[(drawn >= 0) & (drawn <= 1)]])
    return values[: 2 * count].reshape(count, 2)


def mixture(seed: int, count: int, sigma: float | None, test_count: int = 10_000) -> Task:
    """The paper's task: four Gaussians of width 0.1 in the unit square, two for each class.

    Training points are a truncated Gaussian of deviation `sigma`, or uniform with None. Test points
    are uniform. The classes and the test points depend on the seed alone.
    """
    random = np.random.default_rng(seed)
    means = random.random((4, 2))

    def labelled(points: Array) -> Split:
        likelihood = np.exp(-((points[:, None] - means) ** 2).sum(axis=2) / (2 * 0.1**2))
        labels = (likelihood[:, :2].sum(axis=1) > likelihood[:, 2:].sum(axis=1)).astype(np.int32)
        return Split(points, labels, labels)

    test = labelled(random.random((test_count, 2)))
    points = random.random((count, 2)) if sigma is None else truncated_normal(count, sigma, random)
    return Task(labelled(points), test)


def group_accuracies(predicted: Array, split: Split) -> Array:
    right = predicted == split.labels
    return np.array([right[split.groups == group].mean() for group in np.unique(split.groups)])


class Judge:
    """The downstream model: a logistic regression on 64 unwhitened principal components."""

    def __init__(self, task: Task) -> None:
        from sklearn.decomposition import PCA

        self.task = task
        pca = PCA(64, random_state=0).fit(task.train.rows)
        self.train_features = pca.transform(task.train.rows).astype(np.float64)
        self.test_features = pca.transform(task.test.rows).astype(np.float64)

    def accuracy(
        self, weights: Array | None = None, kept: Array | None = None
    ) -> tuple[float, float]:
        """Mean and worst-group test accuracy in percent, trained with weights or on kept rows."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        rows = slice(None) if kept is None else kept
        model = LogisticRegression(max_iter=300)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(self.train_features[rows], self.task.train.labels[rows], weights)
        predicted = model.predict(self.test_features)
        mean = (predicted == self.task.test.labels).mean()
        return 100 * float(mean), 100 * float(group_accuracies(predicted, self.task.test).min())


def class_balancing(labels: Array) -> Array:
    """Weights of mean 1 that give every class the same total."""
    weights = 1 / np.bincount(labels)[labels]
    return np.asarray(weights / weights.mean())
