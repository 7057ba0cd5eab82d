"""Makes what collectors must keep in every language: stream.txt, and three lines of expected.txt.

It fits nothing. Run it with the evenly package installed, and only when a collector's decisions
are meant to change.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import evenly

HERE = Path(__file__).parent


def lines(results: dict[str, Any]) -> dict[str, str]:
    return {name: " ".join(f"{v:.9g}" for v in np.ravel(results[name])) for name in results}


def write(name: str, texts: dict[str, str]) -> None:
    (HERE / name).write_text("".join(f"{key} {text}\n" for key, text in texts.items()))


def with_the_saved_model(saved: dict[str, str]) -> dict[str, Any]:
    model, rows = evenly.load(HERE / "model.evenly"), np.loadtxt(HERE / "rows.csv", delimiter=",")
    labels, seed = np.array(saved["labels"].split(), int), int(saved["seed"])
    gate = evenly.Collector(model, rate=float(saved["rate"]), seed=seed).offer(rows, labels)
    reservoir = evenly.Collector(model, keep=int(saved["keep"]), seed=seed)
    reservoir.offer(rows, labels)
    return {
        "rate_keeps": gate.keep.astype(int),
        "rate_probabilities": gate.probability,
        "reservoir_rows": reservoir.read()[0],
    }


def stream() -> NDArray[np.int16]:
    """Each language computes it. The second column is idle but for a spike in every 170 rows."""
    return np.array([[i * 37 % 101, 900 * (i % 170 == 169)] for i in range(1200)], np.int16)


def under_cover() -> dict[str, Any]:
    logger = evenly.Collector(columns=2, rate=0.1, before=2, after=1, max_gap=100, seed=7)
    kept = logger.collect(stream())
    devices = [evenly.Collector(columns=2, keep=24, window=4, device=n) for n in (0, 1)]
    for device in devices:
        device.collect(stream())
    merged = evenly.merge(devices, 32, seed=7)
    return {
        "tolerance": 1e-6,
        "kept_rows": kept.row,
        "kept_probabilities": kept.probability,
        "merged_states": merged.state,
        "merged_slots": merged.slot,
        "merged_rows": merged.row,
        "merged_probabilities": merged.probability,
    }


def main() -> None:
    saved = dict(line.split(" ", 1) for line in (HERE / "expected.txt").read_text().splitlines())
    write("expected.txt", saved | lines(with_the_saved_model(saved)))
    write("stream.txt", lines(under_cover()))


if __name__ == "__main__":
    main()
