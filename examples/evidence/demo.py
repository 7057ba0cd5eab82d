"""Chooses rows of two real tables with their labels unseen, and shows what that gains.

Usage: python3 examples/evidence/demo.py PATH_TO_EVENLY
"""

import argparse
import csv
import math
import random
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

DATA = Path(__file__).resolve().parents[1] / "data"
TO_LABEL = 300
TO_KEEP = 1000
RARE_CLASSES = 4
RANDOM_DRAWS = 3


class Table:
    """A sample table. Every fourth row is for testing; evenly gets the others, without labels."""

    def __init__(self, name: str, program: str, folder: Path) -> None:
        with (DATA / f"{name}.csv").open(newline="") as source:
            header, *lines = csv.reader(source)
        columns = [[float(line[j]) for line in lines] for j in range(len(header) - 1)]
        spreads = [statistics.pstdev(column) for column in columns]
        self.points = [
            [value / spread for value, spread in zip(row, spreads, strict=True)]
            for row in zip(*columns, strict=True)
        ]
        self.labels = [line[-1] for line in lines]
        self.pool = [row for row in range(len(lines)) if row % 4 != 0]
        self.program, self.file = program, folder / f"{name}.csv"
        with self.file.open("w", newline="") as target:
            csv.writer(target).writerows([header[:-1], *(lines[row][:-1] for row in self.pool)])

    def at_random(self, keep: int, seed: int = 0) -> list[int]:
        return random.Random(seed).sample(self.pool, keep)

    def kept_by(self, command: str, keep: int) -> list[int]:
        output = self.file.with_name("kept.csv")
        arguments = [*command.split(), str(self.file), "--keep", str(keep), "-o", str(output)]
        finished = subprocess.run(
            [self.program, *arguments], capture_output=True, text=True, check=False
        )
        if finished.returncode != 0:
            raise SystemExit(finished.stderr)
        with output.open(newline="") as kept:
            return [self.pool[int(line["row"])] for line in csv.DictReader(kept)]

    def accuracy(self, kept: list[int]) -> float:
        """The mean over classes, when each test row gets the label of the nearest kept row."""
        known = [(self.points[row], self.labels[row]) for row in kept]
        right = defaultdict(list)
        for point, label in zip(self.points[::4], self.labels[::4], strict=True):
            _, guess = min((math.dist(point, other), name) for other, name in known)
            right[label].append(guess == label)
        return statistics.fmean(map(statistics.fmean, right.values()))


def show_accuracy(tables: dict[str, Table]) -> None:
    print(f"Balanced accuracy from {TO_LABEL} labelled rows   at random   evenly select")
    for name, table in tables.items():
        draws = [table.accuracy(table.at_random(TO_LABEL, seed)) for seed in range(RANDOM_DRAWS)]
        chosen = table.accuracy(table.kept_by("select", TO_LABEL))
        print(f"  {name:38}{statistics.fmean(draws):12.0%}{chosen:16.0%}", flush=True)


def show_rare_rows(table: Table) -> None:
    counts = Counter(table.labels[row] for row in table.pool)
    rare = dict(counts.most_common()[-RARE_CLASSES:])
    print(f"Shuttle's {sum(rare.values())} rare rows, among {TO_KEEP:,} kept")
    for name, kept in [
        ("at random", table.at_random(TO_KEEP)),
        ("evenly select --method rare", table.kept_by("select --method rare", TO_KEEP)),
        ("evenly collect, in one pass", table.kept_by("collect", TO_KEEP)),
        ("evenly collect --method rare", table.kept_by("collect --method rare", TO_KEEP)),
    ]:
        print(f"  {name:38}{sum(table.labels[row] in rare for row in kept):12}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built evenly program")
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        shuttle, letter = (Table(name, program, Path(folder)) for name in ("shuttle", "letter"))
        show_accuracy(
            {"Shuttle: 43,500 rows, 7 states": shuttle, "Letter: 15,000 rows, 26 letters": letter}
        )
        show_rare_rows(shuttle)


if __name__ == "__main__":
    main()
