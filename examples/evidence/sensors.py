"""Compares collectors with simple rules, on streams in their own order.

    python examples/evidence/sensors.py FILE...

Each CSV file has a header. Its columns of numbers are the stream, but for a last one named `event`,
which marks the rows of interest and is unseen. A cell gives the event rows kept, the miss and the
far miss: the root mean square and the 0.999 quantile of each row's distance to the nearest kept
row, in standard deviations. For those distances and for send-on-delta, a gap takes the last value.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import peers
import table
from sklearn.neighbors import NearestNeighbors
from tasks import Array

import evenly

METHODS = ("random", "send-on-delta", "rare", "cover", "cover, reservoir")


def send_on_delta(scores: Array, keep: int) -> Array:
    """Rows far enough from the last kept one. The threshold is found in hindsight."""
    low, high = 1e-3, 200.0
    for _ in range(12):
        threshold, kept = np.sqrt(low * high), [0]
        for number, row in enumerate(scores):
            step = row - scores[kept[-1]]
            if step @ step > threshold**2:
                kept.append(number)
        low, high = (threshold, high) if len(kept) > keep else (low, threshold)
    return np.array(kept)


def z_scores(frame: pd.DataFrame) -> Array:
    filled = frame.ffill().bfill()
    return np.asarray(((filled - filled.mean()) / filled.std()).fillna(0))


def choose(method: str, frame: pd.DataFrame, rate: float, seed: int) -> Array:
    rows, keep = frame.to_numpy(float), round(rate * len(frame))
    if method == "random":
        return peers.at_random(rows, keep, seed)
    if method == "send-on-delta":
        return send_on_delta(z_scores(frame), keep)
    options: evenly.CollectorOptions = {"method": "rare" if method == "rare" else "cover"}
    options["seed"] = seed
    if np.isnan(rows).any():
        options["missing_values"] = np.nan
    if method == "cover, reservoir":
        collector = evenly.Collector(columns=rows.shape[1], keep=keep, **options)
        collector.offer(rows)
        return collector.read()[0]
    return evenly.Collector(columns=rows.shape[1], rate=rate, **options).collect(rows).row


def judge(scores: Array, events: Array, kept: Array) -> list[float]:
    miss = NearestNeighbors(n_neighbors=1).fit(scores[kept]).kneighbors(scores)[0]
    return [events[kept].sum(), np.sqrt(np.mean(miss**2)), np.quantile(miss, 0.999)]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--rate", type=float, default=0.02, help="the share to keep (0.02)")
    parser.add_argument("--seeds", type=int, default=3, help="how many (3)")
    options = parser.parse_args(arguments)
    table.heading("Stream", *METHODS)
    for path in options.files:
        frame = pd.read_csv(path).select_dtypes("number")
        events = np.asarray(frame.pop("event") > 0 if "event" in frame else np.zeros(len(frame)))
        scores, cells = z_scores(frame), []
        for method in METHODS:
            seeds = range(1 if method == "send-on-delta" else options.seeds)
            runs = [judge(scores, events, choose(method, frame, options.rate, s)) for s in seeds]
            count, miss, far = np.mean(runs, axis=0)
            cells.append(f"{f'{count:.0f} / ' if events.any() else ''}{miss:.2f} / {far:.2f}")
        table.row(path.name.partition(".")[0], *cells)


if __name__ == "__main__":
    main()
