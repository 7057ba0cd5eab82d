"""Small classifiers, 2-32-32-1 with ReLUs, trained several at a time by Adam.

Arrays are laid out as [network][feature][row]. Each layer's input ends in a row of ones, so that
its bias is the last column of its matrix.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

WIDTH = 32
SHAPES = ((WIDTH, 3), (WIDTH, WIDTH + 1), (1, WIDTH + 1))
BATCH = 500
LEARNING_RATE = 0.01


def layers_of(flat: Array) -> list[Array]:
    """Each layer's matrices, as views of one row of numbers for each network."""
    ends = np.cumsum([rows * columns for rows, columns in SHAPES])
    parts = np.split(flat, ends[:-1], axis=1)
    return [part.reshape(-1, *shape) for part, shape in zip(parts, SHAPES, strict=True)]


def initial_parameters(seed: int) -> Array:
    """Uniform within 1 / sqrt(inputs), as PyTorch starts a linear layer."""
    random = np.random.default_rng([seed, 1])
    parts = [
        random.uniform(-1, 1, rows * columns) / (columns - 1) ** 0.5 for rows, columns in SHAPES
    ]
    return np.concatenate(parts).astype(np.float32)


def standardised(points: Array) -> Array:
    """Gives the unit square mean 0 and variance 1. Uncentred, many networks stay nearly linear."""
    return np.asarray((points.mT - 0.5) * 12**0.5)


class Networks:
    """One network for each seed. A seed always starts from the same parameters."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self.parameters = np.stack([initial_parameters(seed) for seed in seeds])
        self.layers = layers_of(self.parameters)

    def predict(self, points: Array) -> Array:
        """The class of each of each network's points, [network][row][2]."""
        logits = self._forward(self._activations(points))
        return np.asarray(logits[:, 0] > 0)

    def train(self, points: Array, labels: Array, weights: Array, steps: int) -> Iterator[int]:
        """Lowers the weighted cross-entropy, and yields the number of each step after taking it.

        A step takes the next 500 rows, or all if there are no more than that. The learning rate
        falls to 0 over the second half of the steps.
        """
        rows = labels.shape[1]
        batch = min(BATCH, rows)
        activations = self._activations(points[:, :batch])
        labels, shares = labels.astype(np.float32), (weights / batch).astype(np.float32)
        gradient, mean, square = (np.zeros_like(self.parameters) for _ in range(3))
        gradients = layers_of(gradient)
        for step in range(1, steps + 1):
            taken = np.arange((step - 1) * batch, step * batch) % rows
            if batch < rows:
                activations[0][:, :2] = standardised(points[:, taken])
            chance = 0.5 + 0.5 * np.tanh(0.5 * self._forward(activations))
            residual = (chance - labels[:, None, taken]) * shares[:, None, taken]
            self._backward(activations, residual, gradients)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            rate = LEARNING_RATE * min(1, 2 * (1 - (step - 1) / steps)) / (1 - 0.9**step)
            self.parameters -= rate * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
            yield step

    @staticmethod
    def _activations(points: Array) -> list[Array]:
        count, rows, _ = points.shape
        activations = [np.ones((count, columns, rows), np.float32) for _, columns in SHAPES]
        activations[0][:, :2] = standardised(points)
        return activations

    def _forward(self, activations: list[Array]) -> Array:
        zeros = np.zeros_like(activations[1][0])  # NumPy is slower against a scalar
        for layer, inputs, outputs in zip(self.layers, activations, activations[1:], strict=False):
            np.matmul(layer, inputs, out=outputs[:, :WIDTH])
            np.maximum(outputs, zeros, out=outputs)
        logits: Array = self.layers[-1] @ activations[-1]
        return logits

    def _backward(self, activations: list[Array], residual: Array, gradients: list[Array]) -> None:
        inputs, first, second = activations
        gradients[2][:] = residual @ second.mT
        # The last layer has one output, so its weights can scale small matrices instead of rows.
        readout = self.layers[2][:, :, :WIDTH].mT
        slope = (second[:, :WIDTH] > 0).astype(np.float32)
        slope *= residual
        gradients[1][:] = readout * (slope @ first.mT)
        slope = (readout * self.layers[1][:, :, :WIDTH]).mT @ slope
        slope *= first[:, :WIDTH] > 0
        gradients[0][:] = slope @ inputs.mT
