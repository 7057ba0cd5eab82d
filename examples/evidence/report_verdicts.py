"""Shows that `evenly report` tells Fashion-MNIST's test images from inverted ones.

python examples/evidence/report_verdicts.py [--program build/src/cli/evenly] [--pages FOLDER]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tasks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--program", default="build/src/cli/evenly")
    parser.add_argument("--pages", type=Path, help="a folder in which to keep the pages")
    options = parser.parse_args()
    test = tasks.fashion("t10k").rows
    cases = [("test", test, "same domain"), ("inverted", 1 - test, "domain shift")]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "train.npy", tasks.fashion("train").rows)
        for case, rows, expected in cases:
            np.save(folder / f"{case}.npy", rows)
            command = [options.program, "report", folder / "train.npy", "--json"]
            command += ["--compare", folder / f"{case}.npy"]
            command += ["-o", (options.pages or folder) / f"{case}.html"]
            summary = json.loads(subprocess.check_output(command))
            print(f"{case} images: {summary['verdict']}")
            for check in summary["checks"]:
                print("  {name:22}{value:7.3f}, limit {limit:.3f}".format(**check))
            if summary["verdict"] != expected:
                sys.exit(f"expected the verdict {expected}")


if __name__ == "__main__":
    main()
