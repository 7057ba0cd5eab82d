"""Draws docs/images/selection.png: airports kept at random, and kept by evenly."""

import csv
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from tasks import DATA, Array

import evenly

KEEP = 300
PICTURE = Path(__file__).resolve().parents[2] / "docs" / "images" / "selection.png"


def airports() -> Array:
    """The longitude and latitude of those in North America, Hawaii and the Caribbean."""
    with (DATA / "airports.csv").open(newline="") as source:
        lines = list(csv.DictReader(source))
    places = np.array([(float(line["longitude"]), float(line["latitude"])) for line in lines])
    return np.asarray(places[(places[:, 0] < 0) & (places[:, 1] > 15)])


def main() -> None:
    places = airports()
    panels = {
        "at random": (np.random.default_rng(0).choice(len(places), KEEP, replace=False), "#c2571a"),
        "by evenly": (evenly.select(places, KEEP, distance="euclidean"), "#1660a8"),
    }
    figure, axes = plt.subplots(1, 2, figsize=(8, 2.9), layout="constrained")
    for axis, (name, (kept, colour)) in zip(axes, panels.items(), strict=True):
        axis.scatter(*places.T, s=3, color="#d4d4d4", linewidths=0)
        axis.scatter(*places[kept].T, s=9, color=colour, linewidths=0)
        axis.set_title(f"{KEEP} of {len(places):,} airports, kept {name}", fontsize=11)
        axis.set_aspect(1.3)
        axis.axis("off")
    PICTURE.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(PICTURE, dpi=120, metadata={"Software": None})


if __name__ == "__main__":
    main()
