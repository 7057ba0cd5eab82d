"""Makes audit.txt: the audit of table.csv that every front end must reproduce, in the form of
expected.txt. Run it with the evenly package installed, and only when results are meant to change.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import evenly

HERE = Path(__file__).parent
FIGURES = ("rows", "share", "loss", "low", "high", "observed_loss", "gamma", "worst_case")


def main():
    table = pd.read_csv(HERE / "table.csv")
    planted = (table.z > 0) & (table.x > 0) | (table.label == "high")
    losses = np.round(planted + np.random.default_rng(0).random(len(table)) / 2, 2)
    found = evenly.audit(table[list("xyz")], losses, table.label, seed=5)
    assert [one.text for one in found.slices] == ["x > 0 and z > 0", "class = high"]
    expected = {
        "tolerance": 1e-6,
        "losses": losses,
        "assigned": found.assigned,
        "figures": [getattr(found.slices[0], name) for name in FIGURES],
        "second_rows": np.flatnonzero(table.label == "high"),
    }
    with (HERE / "audit.txt").open("w") as file:
        for name, values in expected.items():
            print(name, *(f"{value:.9g}" for value in np.ravel(values)), file=file)


if __name__ == "__main__":
    main()
