"""Runs clang-tidy on every source of a build: `python3 .ci/tidy.py BUILD [PATH...]`.

Most of clang-tidy's time goes on the standard headers, so the C++ files that one target takes from
one folder are read together. If that fails, as when two share a private name, each is read alone.
Files that Meson compiles as one are read as one.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path


def parts(source: Path) -> list[Path]:
    """The sources that a unity file of Meson's joins; of any other file, itself."""
    joined = re.findall(r"^#include<(.*\.cpp)>$", source.read_text(), re.MULTILINE)
    return [Path(part).resolve() for part in joined] or [source]


def groups(build: Path, wanted: list[str]) -> list[list[Path]]:
    found: dict[tuple[Path, Path], list[Path]] = defaultdict(list)
    paths = [Path(path).resolve() for path in wanted or ["."]]
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = (build / entry["file"]).resolve()
        if any(part.is_relative_to(path) for part in parts(source) for path in paths):
            is_alone = source.suffix != ".cpp" or parts(source) != [source]
            together = source if is_alone else source.parent
            found[Path(entry["output"]).parent, together].append(source)
    return sorted(found.values(), key=len, reverse=True)


def findings(build: Path, sources: list[Path]) -> str:
    flags = ["-Wno-unknown-warning-option", *(f"-include{source}" for source in sources[1:])]
    command = ["clang-tidy", "--quiet", "-p", str(build), "--config-file=.clang-tidy"]
    command += [f"--extra-arg={flag}" for flag in flags]
    run = subprocess.run([*command, str(sources[0])], capture_output=True, text=True, check=False)
    if run.returncode == 0:
        return ""
    if len(sources) == 1:
        return run.stdout + run.stderr
    return "".join(findings(build, [source]) for source in sources)


def main() -> int:
    build = Path(sys.argv[1])
    found = groups(build, sys.argv[2:])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = "".join(pool.map(partial(findings, build), found))
    count = sum(len(parts(source)) for group in found for source in group)
    print(reports or f"clang-tidy: {count} files are clean")
    return 1 if reports or not found else 0


if __name__ == "__main__":
    sys.exit(main())
