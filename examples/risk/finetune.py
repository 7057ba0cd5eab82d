"""Chooses checkpoints on Colour by WDL2 and by validation loss, with and without weights.

    python examples/risk/finetune.py

The network has one hidden layer. It is pretrained to tell the ten kinds of clothing apart, on other
images whose colour is random, and then finetuned whole under a new readout. Validation rows have
the training rows' bias. The test rows, which have none, play no part in any choice.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import evenly

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "evidence"))
import tasks
from tasks import Array, Split

Network = dict[str, Array]

HIDDEN = 64
BATCH = 128
LEARNING_RATE = 0.001
CEILINGS = (0.1, 0.05, 0.025)  # on the training error


def layer(name: str, inputs: int, outputs: int, random: np.random.Generator) -> Network:
    matrix = random.uniform(-1, 1, (inputs, outputs)) / inputs**0.5
    return {name: matrix.astype(np.float32), f"{name} bias": np.zeros(outputs, np.float32)}


def forward(network: Network, rows: Array) -> tuple[Array, Array]:
    """The hidden layer, and each class's log-probability."""
    hidden = np.maximum(rows @ network["body"] + network["body bias"], 0)
    logits = hidden @ network["head"] + network["head bias"]
    return hidden, logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def gradients(network: Network, batch: Split, weights: Array) -> Network:
    hidden, log_chances = forward(network, batch.rows)
    residual = np.exp(log_chances)
    residual[np.arange(BATCH), batch.labels] -= 1
    residual *= weights[:, None] / BATCH
    slope = (residual @ network["head"].T) * (hidden > 0)
    return {
        "body": batch.rows.T @ slope,
        "body bias": slope.sum(axis=0),
        "head": hidden.T @ residual,
        "head bias": residual.sum(axis=0),
    }


def train(start: Network, split: Split, weights: Array, steps: int, seed: int) -> Iterator[Network]:
    """Adam on the weighted cross-entropy. Yields 30 checkpoints, closer together at the start."""
    random = np.random.default_rng(seed)
    network = dict(start)
    means, squares = ({k: np.zeros_like(v) for k, v in start.items()} for _ in range(2))
    checkpoints = np.geomspace(4, steps, 30).round()
    for step in range(1, steps + 1):
        taken = random.integers(len(weights), size=BATCH)
        rate = LEARNING_RATE * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for name, gradient in gradients(network, split.take(taken), weights[taken]).items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.001 * (gradient * gradient - squares[name])
            network[name] = network[name] - rate * means[name] / (np.sqrt(squares[name]) + 1e-8)
        if step in checkpoints:
            yield dict(network)


def pretrained(steps: int) -> Network:
    random = np.random.default_rng(1)
    images = tasks.fashion("train").take(slice(8000, 18_000))  # Colour has the first 8,000
    split = Split(tasks.coloured(images, 0.5, random).rows, images.labels, images.labels)
    start = layer("body", split.rows.shape[1], HIDDEN, random) | layer("head", HIDDEN, 10, random)
    *_, last = train(start, split, np.ones(len(split.rows)), steps, 1)
    return last


def predict(network: Network, split: Split) -> Array:
    return np.asarray(forward(network, split.rows)[1].argmax(axis=1))


def cross_entropies(network: Network, split: Split) -> Array:
    return np.asarray(-forward(network, split.rows)[1][np.arange(len(split.rows)), split.labels])


def choices(
    start: Network, checkpoints: list[Network], splits: list[Split], weights: list[Array]
) -> Iterator[tuple[str, Network]]:
    """Each rule's checkpoint. `splits` and `weights` are the training, then the validation ones."""
    training, validation = splits
    losses = [np.average(cross_entropies(c, validation), weights=weights[1]) for c in checkpoints]
    yield "validation loss", checkpoints[np.argmin(losses)]

    errors = [
        np.average(predict(c, training) != training.labels, weights=weights[0]) for c in checkpoints
    ]
    distances = [evenly.risk.distance_to_init(start, c).distance for c in checkpoints]
    for ceiling in CEILINGS:
        if min(errors) <= ceiling:
            chosen = evenly.risk.choose_checkpoint(distances, errors, max_risk=ceiling)
            yield f"WDL2, error ≤ {ceiling:.1%}", checkpoints[chosen]


def trial(body: Network, seed: int, steps: int) -> Iterator[tuple[str, list[float]]]:
    """Each rule's distance from the start, and its mean and worst-group accuracy in percent."""
    task = tasks.colour(seed)
    validation, training = tasks.hold_out(task.train, 1000)
    splits = [training, validation]
    model = evenly.fit(training.rows, training.labels, seed=seed)
    start = body | layer("head", HIDDEN, 2, np.random.default_rng(seed))
    for name, weights in (
        ("no", [np.ones(len(split.rows)) for split in splits]),
        ("yes", [model.weigh(split.rows, split.labels) for split in splits]),
    ):
        checkpoints = list(train(start, training, weights[0], steps, seed))
        for rule, network in choices(start, checkpoints, splits, weights):
            predicted = predict(network, task.test)
            distance = evenly.risk.distance_to_init(start, network).distance
            mean = (predicted == task.test.labels).mean()
            worst = tasks.group_accuracies(predicted, task.test).min()
            yield f"{name} | {rule}", [distance, 100 * mean, 100 * worst]


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares ways to choose a checkpoint.")
    parser.add_argument("--quick", action="store_true", help="1 seed and 100 steps, as a check")
    seeds, steps = (1, 100) if parser.parse_args().quick else (5, 1000)
    body = pretrained(steps)
    results = defaultdict(list)
    for seed in range(seeds):
        for name, figures in trial(body, seed, steps):
            results[name].append(figures)

    print("| Weights | Checkpoint by | Seeds | Distance | Mean accuracy | Worst group |")
    print("|---" * 6 + "|")
    for name, runs in results.items():
        cells = (f"{column.mean():.1f} ± {column.std():.1f}" for column in np.transpose(runs))
        print(f"| {name} | {len(runs)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
