"""Makes the table, model and results of the whole jobs that every front end must reproduce.

jobs.txt has the form of expected.txt. Each job takes SETTINGS, and the scalar kernels make it the
same on every processor. Run it with the evenly package installed, and only when results are meant
to change. The labels' class numbers, and the weights of the booleans, owe nothing to the library.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import evenly

HERE = Path(__file__).parent
CLASSES = [" high", "+", "01", "1", "1.1", "1.10", "high"]  # in the order of their bytes
SETTINGS = {"kernels": "scalar", "layers": 1, "hidden": 8, "max_epochs": 3, "seed": 5}
ROWS, KEEP = 280, 21
CALIBRATED = 140  # the first rows, which lack "+"


def draw():
    random = np.random.default_rng(1)
    classes = np.r_[random.choice([0, 2, 3, 4, 5, 6], CALIBRATED), np.arange(CALIBRATED) % 7]
    values = random.standard_normal((ROWS, 3))
    values[:, 1] += values[:, 0] ** 2 + classes
    frame = pd.DataFrame(np.round(values * 256) / 256, columns=list("xyz"))
    return frame, classes, values[:, 2] > 0.5


def main():
    X, classes, flags = draw()
    labels = [CLASSES[number] for number in classes]
    model = evenly.fit(X, labels, label_rule="ratio", **SETTINGS)
    again = model.calibrate(X[:CALIBRATED], labels[:CALIBRATED], tau=0.5)
    expected = {
        "tolerance": 1e-4,
        "class_numbers": classes,
        "boolean_weights": 0.5 / np.where(flags, flags.mean(), 1 - flags.mean()),
        "fold_weights": evenly.weigh(X, labels, folds=3, **SETTINGS),
        "log_density": model.log_density(X, labels),
        "recalibrated_weights": again.weigh(X, labels),
        "covered": evenly.select(X, KEEP, labels, kernels="scalar", seed=5),
        "sampled": evenly.select(X, KEEP, method="sample", kernels="scalar", seed=5),
    }
    model.save(HERE / "table.evenly")
    with (HERE / "table.csv").open("w") as file:
        print("x,y,z,flag,label", file=file)
        for row, flag, label in zip(X.to_numpy(), flags, labels, strict=True):
            print(*row, flag, f'"{label}"', sep=",", file=file)
    with (HERE / "jobs.txt").open("w") as file:
        for name, values in expected.items():
            print(name, *(f"{value:.7g}" for value in np.ravel(values)), file=file)


if __name__ == "__main__":
    main()
