"""Runs the program on large files."""

import json
import re
import subprocess
import time
from pathlib import Path

import numpy as np


def run(*command):
    """The program's summary, its seconds, and its peak megabytes outside mapped files."""
    start = time.perf_counter()
    with subprocess.Popen([*map(str, command), "--json"], stdout=subprocess.PIPE) as process:
        most = 0
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            most = max(most, *map(int, re.findall(r"RssAnon:\s*(\d+)", status)), 0)
            time.sleep(0.005)
        assert process.returncode == 0
        return json.load(process.stdout), time.perf_counter() - start, most / 1024


def write_embeddings(path, count, columns=512):
    """Clusters of uneven sizes on a curved 16-D surface, with noise in every column."""
    random = np.random.default_rng(0)
    centres = 2 * random.standard_normal((30, 16), np.float32)
    mixing = (
        random.standard_normal((16, columns), np.float32)
        / np.arange(4, 20, dtype=np.float32)[:, None]
    )
    rows = np.lib.format.open_memmap(path, "w+", np.float32, (count, columns))
    for block in np.array_split(rows, max(count // 20000, 1)):
        hidden = centres[random.zipf(1.5, len(block)) % 30] + random.standard_normal(
            (len(block), 16), np.float32
        )
        block[:] = np.tanh(hidden @ mixing) + 0.3 * random.random(block.shape, np.float32)
    rows.flush()
