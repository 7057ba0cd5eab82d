"""The image tasks as a pretrained network sees them. Needs torch and timm."""

from pathlib import Path

import numpy as np
import timm
import torch
from tasks import Array, Split, Task, colour, long_tail

NETWORK = "hf_hub:timm/resnet18.a1_in1k"
SIDE = 64  # pixels; the images have 28, and the network was trained on 224
CACHE = Path(__file__).resolve().parents[2] / "build" / "embeddings"


def as_rgb(rows: Array) -> torch.Tensor:
    """One channel becomes grey; two become red and green."""
    images = torch.from_numpy(rows).reshape(len(rows), -1, 28, 28)
    if images.shape[1] == 1:
        return images.expand(-1, 3, -1, -1)
    return torch.cat([images, torch.zeros_like(images[:, :1])], dim=1)


def embed(rows: Array) -> Array:
    """The 512 pooled features of each image."""
    network = (
        timm.create_model(NETWORK, pretrained=True, num_classes=0).eval().requires_grad_(False)
    )
    settings = timm.data.resolve_model_data_config(network)
    mean, deviation = (torch.tensor(settings[key]).reshape(3, 1, 1) for key in ("mean", "std"))
    features = []
    for batch in as_rgb(rows).split(128):
        images = torch.nn.functional.interpolate(batch, size=SIDE, mode="bilinear")
        images = ((images - mean) / deviation).contiguous(memory_format=torch.channels_last)
        features.append(network(images).numpy())
    return np.concatenate(features)


def cached(name: str, split: Split) -> Split:
    path = CACHE / f"{name}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(path, embed(split.rows))
    return Split(np.load(path), split.labels, split.groups)


def embedded_task(name: str, task: Task) -> Task:
    return Task(cached(f"{name} train", task.train), cached(f"{name} test", task.test))


def embedded_tasks() -> dict[str, Task]:
    plain = {"Colour": colour(), "Long tail": long_tail()}
    return {name: embedded_task(name, task) for name, task in plain.items()}
