"""Makes the rows and results of the weighing that every front end must reproduce.

Nothing here comes from the library. In shortcut.csv, `backdrop` gives away the label of nine rows
in ten, so the groups are known, and each of the four must get a quarter of the weight. `target` has
a long tail: regression at `ess` must keep that effective share, and weigh `rare_row` above the mean
and `usual_row` below it. weighing.txt has the form of expected.txt.
"""

from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
ROWS = 480
LABELS = np.array([3, 7])


def main():
    random = np.random.default_rng(2)
    classes = np.arange(ROWS) % 2
    looks = np.where(np.arange(ROWS) % 20 < 2, 1 - classes, classes)
    backdrop = random.normal(8 * looks, 0.5)
    traits = random.normal(1.5 * classes, 1, (3, ROWS))
    targets = random.lognormal(0, 0.7, ROWS)
    groups = 2 * classes + looks
    expected = {
        "tolerance": 1e-4,
        "looks": looks,
        "groups": groups,
        "weights": ROWS / 4 / np.bincount(groups)[groups],
        "ess": 0.8,
        "rare_row": np.argsort(targets)[-10],
        "usual_row": np.argsort(targets)[ROWS // 3],
    }
    table = np.column_stack([backdrop, *traits, LABELS[classes], targets])
    header = "backdrop,a,b,c,label,target"
    np.savetxt(HERE / "shortcut.csv", table, "%.4g", ",", header=header, comments="")
    with (HERE / "weighing.txt").open("w") as file:
        for name, values in expected.items():
            print(name, *(f"{value:.7g}" for value in np.ravel(values)), file=file)


if __name__ == "__main__":
    main()
