"""Keeps 1,000 of 43,500 Space Shuttle sensor rows three ways, and counts the rare states kept.

Usage: python3 examples/evidence/demo.py PATH_TO_EVENLY
"""

import argparse
import csv
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

SHUTTLE = Path(__file__).resolve().parents[1] / "data" / "shuttle.csv"
KEEP = 1000
RARE_CLASSES = 4


def write_unlabelled(path: Path) -> list[str]:
    """Writes three rows in four without their labels, and returns those labels."""
    with SHUTTLE.open(newline="") as source:
        header, *rows = csv.reader(source)
    rows = [row for number, row in enumerate(rows) if number % 4 != 0]
    with path.open("w", newline="") as target:
        csv.writer(target).writerows(row[:-1] for row in [header, *rows])
    return [row[-1] for row in rows]


def kept_by(program: str, command: str, data: Path) -> list[int]:
    output = data.with_name(f"{command}.csv")
    arguments = [program, command, str(data), "--keep", str(KEEP), "-o", str(output)]
    finished = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if finished.returncode != 0:
        raise SystemExit(finished.stderr)
    with output.open(newline="") as kept:
        return [int(line["row"]) for line in csv.DictReader(kept)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built evenly program")
    program = parser.parse_args().program

    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "shuttle.csv"
        labels = write_unlabelled(data)
        rare = dict(Counter(labels).most_common()[-RARE_CLASSES:])
        total = sum(rare.values())
        print(f"Shuttle: {len(labels):,} rows, of which {total} are in the four rarest states.")
        print(f"Rare rows among {KEEP:,} kept, with the labels unseen:")

        def show(name: str, kept: list[int]) -> None:
            found = sum(labels[row] in rare for row in kept)
            print(f"  {name:44}{found:4} of {total}", flush=True)

        show("at random", random.Random(0).sample(range(len(labels)), KEEP))
        show("evenly select", kept_by(program, "select", data))
        show("evenly collect (one pass, no model at first)", kept_by(program, "collect", data))


if __name__ == "__main__":
    main()
