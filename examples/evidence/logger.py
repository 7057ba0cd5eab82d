"""Compares the hours of weather that the C logger keeps with those of send-on-delta.

build/examples/devices/logger < examples/data/weather.csv | python examples/evidence/logger.py
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import table
from sensors import judge, send_on_delta, z_scores


def main() -> None:
    weather = pd.read_csv(Path(__file__).parents[1] / "data/weather.csv").select_dtypes("number")
    scores, wet = z_scores(weather), np.asarray(weather["rain"] >= 0.1)
    choices = {
        "The logger": np.asarray(pd.read_csv(sys.stdin, header=None)[0]),
        "Send-on-delta": send_on_delta(scores, len(scores) // 20),
    }
    table.heading("Rule", "Kept", f"Of {wet.sum()} wet hours", "Miss", "Far miss", "Longest gap")
    for name, kept in choices.items():
        count, miss, far = judge(scores, wet, kept)
        gap = np.diff(kept).max()
        table.row(name, str(len(kept)), str(count), f"{miss:.2f}", f"{far:.2f}", str(gap))


if __name__ == "__main__":
    main()
