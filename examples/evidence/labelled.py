"""A labelled data set as a selection task: a pool of rows, and models that judge a choice."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC
from tasks import Array, Split, group_accuracies

MOST_ROWS = 40_000
MOST_TEST_ROWS = 500  # of a class
TAIL_RATIO = 50


def read(path: Path) -> Split:
    """An .npz with arrays X and y, or a CSV file with a header and the class in its last column."""
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            rows, names = arrays["X"], arrays["y"]
    else:
        cells = np.loadtxt(path, str, delimiter=",", skiprows=1, quotechar='"', ndmin=2)
        rows, names = cells[:, :-1], cells[:, -1]
    labels = np.unique(names, return_inverse=True)[1]
    return Split(rows.astype(np.float32), labels, labels)


def places_in_class(labels: Array) -> Array:
    """For each row, how many earlier rows have its label."""
    order = np.argsort(labels, kind="stable")
    places = np.empty(len(labels), int)
    places[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return places


@dataclass(frozen=True)
class Pool:
    rows: Array
    """As they were read, which is how evenly gets them."""
    scaled: Split
    """As the peers and the models get them: z-scores, or for embeddings unit vectors."""
    test: Split
    embedded: bool

    @classmethod
    def draw(cls, data: Split, seed: int, *, embedded: bool, tail: bool) -> "Pool":
        """Tests on a quarter of each class. With `tail`, classes shrink geometrically."""
        random = np.random.default_rng(seed)
        data = data.take(random.permutation(len(data.rows))[:MOST_ROWS])
        sizes, places = np.bincount(data.labels), places_in_class(data.labels)
        tested = np.minimum(sizes // 4, MOST_TEST_ROWS)
        pooled = sizes - tested
        if tail:
            shrink = random.permutation(np.geomspace(1, 1 / TAIL_RATIO, len(sizes)))
            pooled = np.maximum(np.round(np.median(pooled) * shrink), 3)
        beyond = places - tested[data.labels]
        pool = data.take(
            random.permutation(np.flatnonzero((beyond >= 0) & (beyond < pooled[data.labels])))
        )
        scaler = (Normalizer() if embedded else StandardScaler()).fit(pool.rows)

        def scaled(part: Split) -> Split:
            return Split(scaler.transform(part.rows), part.labels, part.groups)

        return cls(pool.rows, scaled(pool), scaled(data.take(beyond < 0)), embedded)

    def budget(self, share: float | None) -> int:
        """That share of the pool; or 2%, from 100 to 500 rows, and at least a few a class."""
        if share is not None:
            return max(round(share * len(self.rows)), 2)
        least = (2.5 if self.embedded else 6) * len(np.unique(self.scaled.labels))
        return min(round(max(np.clip(len(self.rows) / 50, 100, 500), least)), len(self.rows) // 2)

    def models(self, kept: Array) -> list[Any]:
        """Trained on those rows, with their classes balanced."""
        chosen = self.scaled.take(kept)
        models = [RandomForestClassifier(40, random_state=0)]
        if len(set(chosen.labels)) > 1:  # the others cannot learn a single class
            models = (
                [LogisticRegression(C=30)] if self.embedded else [*models, SVC(C=10, gamma="auto")]
            )
        return [
            model.set_params(class_weight="balanced").fit(chosen.rows, chosen.labels)
            for model in models
        ]

    def accuracy(self, kept: Array) -> float:
        """The models' mean test accuracy over the classes, in percent."""
        guesses = [model.predict(self.test.rows) for model in self.models(kept)]
        return 100 * float(np.mean([group_accuracies(guess, self.test) for guess in guesses]))
