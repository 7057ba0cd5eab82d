"""Times `evenly weigh` from file to file. `tests/bench/run pipeline` calls it."""

import argparse
import copy
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from peer_flows import train_epoch, zuko_flow
from program import run, write_embeddings
from sklearn.decomposition import PCA
from timing import print_header, print_row

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples" / "evidence"))
import tasks


def fit_peer(points, context, seed):
    """zuko, on evenly's schedule: the same batch, rate, decay, held-out share and patience."""
    flow = zuko_flow(points.shape[1], 5, 64, classes=context.shape[1], seed=seed)
    optimiser = torch.optim.Adam(flow.parameters(), 3e-3, fused=True)
    held, training = torch.randperm(len(points)).tensor_split([len(points) // 10])
    best, stale, epochs = -np.inf, 0, 0
    while stale < 10 and epochs < 200:
        train_epoch(flow, optimiser, 256, points[training], context[training])
        with torch.no_grad():
            score = flow(context[held]).log_prob(points[held]).mean().item()
        stale, epochs = 0 if score > best + 1e-3 else stale + 1, epochs + 1
        if score > best:
            best, state = score, copy.deepcopy(flow.state_dict())
        if stale and stale % 3 == 0:
            optimiser.param_groups[0]["lr"] /= 2
    flow.load_state_dict(state)
    return flow, epochs


def default_weights(log_density, labels):
    """The default rule, in NumPy."""
    counts = np.bincount(labels)
    caps = np.array([np.quantile(log_density[labels == c], 0.01) for c in range(len(counts))])
    excess = np.maximum(log_density - caps[labels], 0)

    def weights(tau):
        raw = np.exp(-tau * excess)
        return raw / np.bincount(labels, raw)[labels]

    low, high = 0, 1
    for _ in range(30):
        middle = (low + high) / 2
        enough = 0.7 * (weights(middle) ** 2).sum() <= (weights(0) ** 2).sum()
        low, high = (middle, high) if enough else (low, middle)
    return weights(low) / weights(low).mean()


def weigh_with_peers(folder, seed):
    """Returns log p(x|y) as a function, and the epochs run."""
    rows, labels = np.load(folder / "rows.npy"), np.load(folder / "labels.npy")
    pca = PCA(4, svd_solver="randomized", random_state=0).fit(rows)
    deviations = np.sqrt(pca.explained_variance_)

    def inputs(rows, labels):
        points = torch.from_numpy(pca.transform(rows) / deviations).float()
        return points, torch.eye(10)[torch.from_numpy(labels).long()]

    @torch.no_grad()
    def log_density(points, context):
        return flow(context).log_prob(points).numpy() - np.log(deviations).sum()

    own = inputs(rows, labels)
    flow, epochs = fit_peer(*own, seed)
    np.save(folder / "peer.npy", default_weights(log_density(*own), labels))
    return lambda rows, labels: log_density(*inputs(rows, labels)), epochs


def compare_long_tail(program, folder, turns):
    task = tasks.long_tail()
    for name, values in {
        "rows": task.train.rows,
        "labels": task.train.labels,
        "test": task.test.rows,
        "test_labels": task.test.labels,
    }.items():
        np.save(folder / name, values)
    data = folder / "rows.npy", "--labels", folder / "labels.npy", "--threads", 1
    test = folder / "test.npy", "--labels", folder / "test_labels.npy"
    shares = np.bincount(task.train.labels)[task.test.labels]  # the test set is balanced
    ours, theirs = [], []
    for seed in range(turns):
        summary, taken, _ = run(program, "weigh", *data, "--seed", seed, "-o", folder / "ours.npy")
        run(program, "fit", *data, "--seed", seed, "-o", folder / "model")
        run(program, "score", *test, "--model", folder / "model", "-o", folder / "density.npy")
        likelihood = np.average(np.load(folder / "density.npy"), weights=shares)
        ours.append((taken, summary["epochs"], likelihood))

        start = time.perf_counter()
        log_density, epochs = weigh_with_peers(folder, seed)
        taken = time.perf_counter() - start
        likelihood = np.average(log_density(task.test.rows, task.test.labels), weights=shares)
        theirs.append((taken, epochs, likelihood))
        agreement = np.corrcoef(np.load(folder / "ours.npy"), np.load(folder / "peer.npy"))[0, 1]
        assert agreement > 0.85, f"the two pipelines' weights correlate at only {agreement}"

    print_header(f"Long tail, means of {turns} seeds", "Seconds", "Epochs", "Test log-likelihood")
    means = {"evenly": np.mean(ours, axis=0), "scikit-learn and zuko": np.mean(theirs, axis=0)}
    for name, (taken, epochs, likelihood) in means.items():
        print_row(name, f"{taken:.2f}", f"{epochs:.0f}", f"{likelihood:.3f}")
    ratio = means["scikit-learn and zuko"][0] / means["evenly"][0]
    print(f"\nRatio {ratio:.1f}×, on one thread, and not counting Python's imports.")


def compare_sizes(program, folder):
    print_header("Rows × 512", "`weigh`: seconds", "MB", "`score`: seconds", "MB")
    rows, model, out = folder / "big.npy", folder / "big.evenly", folder / "out.npy"
    for count in (100_000, 1_000_000):
        write_embeddings(rows, count)
        if not model.exists():
            run(program, "fit", rows, "-o", model)
        commands = ("weigh", rows, "-o", out), ("score", rows, "--model", model, "-o", out)
        runs = [[run(program, *command)[1:] for command in commands] for _ in range(3)]
        print_row(f"{count:,}", *(f"{figure:.3g}" for figure in np.median(runs, axis=0).flat))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/src/cli/evenly")
    parser.add_argument("--work", nargs="+", default=["long-tail", "sizes"])
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory(dir="build") as folder:
        if "long-tail" in options.work:
            compare_long_tail(options.program, Path(folder), options.turns)
        if "sizes" in options.work:
            compare_sizes(options.program, Path(folder))


if __name__ == "__main__":
    main()
