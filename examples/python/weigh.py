"""Weighs the rows of a table and keeps its rare ones: python weigh.py examples/data/shuttle.csv"""

import sys

import numpy as np

import evenly

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, dtype=str)
X, labels = table[:, :-1].astype(float), table[:, -1]

model = evenly.fit(X, progress=sys.stderr.isatty())  # it never sees the labels
model.save("shuttle.evenly")

weights = evenly.load("shuttle.evenly").weigh(X)
print(f"weights from {weights.min():.2f} to {weights.max():.2f}, with mean {weights.mean():.2f}")

kept = evenly.select(X, keep=1000)
for name in np.unique(labels):
    print(f"{name:10} kept {np.sum(labels[kept] == name):4} of {np.sum(labels == name)}")
