"""Makes the saved model, rows and expected results that every language must reproduce.

A line of expected.txt is a name, then values, with spaces between. Row numbers count from 0.
Densities, weights and probabilities hold to `tolerance`, relative to max(1, |value|); the rest
exactly. Run it with the evenly package installed, and only when results are meant to change.
"""

import math
from pathlib import Path

import make_collected
import numpy as np

import evenly

HERE = Path(__file__).parent
CLASSES = np.array([2, 10, 33])  # in another order as text than as numbers
SEED, KEEP, RATE, RISK, GAMMA = 7, 12, 0.25, 0.125, 0.5


def draw(random, count):
    classes = random.choice(3, count, p=[0.45, 0.3, 0.25])
    latent = random.standard_normal((count, 3))
    latent[:, 1] += 0.5 * latent[:, 0] ** 2 + classes
    mixing = np.cos(np.arange(18) ** 2).reshape(3, 6)
    rows = latent @ mixing + 0.05 * random.standard_normal((count, 6))
    return np.round(rows * 256) / 256, CLASSES[classes]  # exact as float32 and as text


def dd_risk(risk, gamma):
    """The largest e with kl(e || risk) <= gamma, by bisection and without the library."""
    low, high = risk, 1.0
    for _ in range(50):
        e = (low + high) / 2
        kl = e * math.log(e / risk) + (1 - e) * math.log((1 - e) / (1 - risk))
        low, high = (e, high) if kl <= gamma else (low, e)
    return low


def main():
    random = np.random.default_rng(SEED)
    model = evenly.fit(*draw(random, 3000), reduce="pca:3", layers=2, hidden=12, seed=SEED)
    rows, labels = draw(random, 64)
    expected = {
        "tolerance": 1e-4,
        "columns": rows.shape[1],
        "class_names": CLASSES,
        "labels": labels,
        "coordinates": model.transform(rows),
        "log_density": model.log_density(rows, labels),
        "log_density_without_labels": model.log_density(rows),
        "weights": model.weigh(rows, labels),
        "seed": SEED,
        "keep": KEEP,
        "selected": evenly.select(rows, KEEP, labels, model=model, seed=SEED),
        "rate": RATE,
        "risk": RISK,
        "gamma": GAMMA,
        "dd_risk": dd_risk(RISK, GAMMA),
    }
    model.save(HERE / "model.evenly")
    np.savetxt(HERE / "rows.csv", rows, fmt="%.12g", delimiter=",")
    with (HERE / "expected.txt").open("w") as file:
        for name, values in expected.items():
            print(name, *(f"{value:.9g}" for value in np.ravel(values)), file=file)
    make_collected.main()


if __name__ == "__main__":
    main()
