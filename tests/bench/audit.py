"""Compares the audit with sliceline on a table: the time, and the first slice on fresh rows.

python tests/bench/audit.py DATA.csv [--label COLUMN] [--seeds 3] [--show-label]

The rows are split in three. Boosted trees learn the label from one part, both tools search their
losses on the second, and the third judges each tool's first slice. sliceline takes only categories,
so its numbers are cut into 10 bins of equal count, which is not timed. It runs at its default alpha
and at 0.95, which favours smaller and worse slices. Both get three conditions and one thread.

z is how many standard errors a slice's loss lies above that of the other rows. The score at an
alpha is what sliceline maximises: alpha (loss / mean loss - 1) - (1 - alpha) (1 / share - 1).
"""

import argparse
import functools
import time
import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sliceline.slicefinder import Slicefinder
from threadpoolctl import threadpool_limits
from timing import print_header, print_row

import evenly

ALPHAS = (0.6, 0.95)


def coded(frame):
    """Each column as the numbers of its levels or bins, with -1 for a gap."""

    def codes(column):
        if pd.api.types.is_numeric_dtype(column) and column.nunique() > 10:
            column = pd.qcut(column, 10, duplicates="drop")
        return pd.factorize(column)[0]

    return np.column_stack([codes(frame[name]) for name in frame])


def losses_of(frame, labels, training):
    kinds = {name: "category" for name in frame if not pd.api.types.is_numeric_dtype(frame[name])}
    frame = frame.astype(kinds)
    model = HistGradientBoostingClassifier(random_state=0)
    chances = model.fit(frame.iloc[training], labels[training]).predict_proba(frame)
    own = (chances * (labels[:, None] == model.classes_)).sum(axis=1)
    return {"0-1": (own < chances.max(axis=1)).astype(float), "log": -np.log(own.clip(1e-15))}


def passes(condition, column):
    if condition.test == "range":
        ends = ["neither", "left", "right", "both"]
        inclusive = ends[condition.includes_low + 2 * condition.includes_high]
        return column.between(condition.low, condition.high, inclusive=inclusive)
    if condition.test in ("in", "not-in"):
        return column.isin(condition.levels) == (condition.test == "in")
    return column.isna() == (condition.test == "missing")


def ours(frame, searched, losses):
    """The seconds that the search takes, and which of all the rows each first condition passes."""
    rows, start = frame.iloc[searched], time.perf_counter()
    found = evenly.audit(rows, losses[searched], threads=1).slices
    seconds = time.perf_counter() - start
    return seconds, [passes(c, frame[c.column]) for one in found[:1] for c in one.conditions]


def theirs(codes, alpha, searched, losses):
    finder = Slicefinder(alpha=alpha, k=1, max_l=3, min_sup=15, verbose=False)
    rows, start = codes[searched], time.perf_counter()
    found = finder.fit(rows, losses[searched]).top_slices_
    seconds = time.perf_counter() - start
    levels = enumerate(found[0] if len(found) else ())
    return seconds, [codes[:, j] == level for j, level in levels if level is not None]


def judged(inside, losses):
    share, loss = inside.mean(), losses[inside].mean()
    z = (loss - losses.mean()) / losses.std() * np.sqrt(inside.sum() / (1 - share))
    scores = [a * (loss / losses.mean() - 1) - (1 - a) * (1 / share - 1) for a in ALPHAS]
    return [share, loss, z, *scores]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a CSV file with a header")
    parser.add_argument("--label", help="the column of classes; by default the last")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--show-label", action="store_true", help="let both slice by it too")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", evenly.DataWarning)
    frame = pd.read_csv(arguments.data, skipinitialspace=True)
    label = arguments.label or frame.columns[-1]
    frame = frame.dropna(subset=label)
    features, labels = frame.drop(columns=label), pd.factorize(frame[label])[0]
    shown = frame if arguments.show_label else features
    rivals = {"evenly": functools.partial(ours, shown)}
    rivals |= {f"sliceline, {a}": functools.partial(theirs, coded(shown), a) for a in ALPHAS}

    figures, times = {}, {}
    for seed in range(arguments.seeds):
        order = np.random.default_rng(seed).permutation(len(frame))
        training, searched, fresh = np.array_split(order, 3)
        for kind, losses in losses_of(features, labels, training).items():
            for name, search in rivals.items():
                seconds, conditions = search(searched, losses)
                times.setdefault((kind, name), []).append(seconds)
                found = figures.setdefault((kind, name), [])
                if conditions and 0 < (inside := np.all(conditions, axis=0)[fresh]).mean() < 1:
                    found.append(judged(inside, losses[fresh]))

    scores = (f"Score at {alpha}" for alpha in ALPHAS)
    print_header("Loss", "Tool", "Found", "Share", "Its loss", "z", *scores, "Seconds", "Ratio")
    for (kind, name), found in figures.items():
        means = [f"{mean:.3f}" for mean in np.mean(found, axis=0)] if found else [""] * 5
        seconds = np.median(times[kind, name])
        timed = f"{seconds:.3f}", f"{seconds / np.median(times[kind, 'evenly']):.1f}"
        print_row(kind, name, f"{len(found)} of {arguments.seeds}", *means, *timed)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
