"""Checks the manual against the code: its commands, its code samples and its links.

python3 .ci/manual.py [PAGE...], from the repository's root and with evenly on PATH.

- A `console` fence is run. A line that starts with `$ ` is a command, and the lines below it are
  what it prints; `...` stands for any text. A command with no lines below it need only succeed. A
  page's commands run in order, in a copy of examples/data.
- Any other fence with a language follows a line `<!-- from: PATH -->`, and is an excerpt of that
  file, which CI runs.
"""

import math
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

FENCE = re.compile(r"(?:<!-- from: (\S+) -->\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
WORD = re.compile(r"\.\.\.|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|[^\W\d]+|\S")
TOLERANCE = 0.05  # how far a figure may move between processors


def lines_of(text: str) -> str:
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def same_word(shown: str, printed: str) -> bool:
    try:
        return shown == printed or math.isclose(float(shown), float(printed), rel_tol=TOLERANCE)
    except ValueError:
        return False


def agrees(shown: str, printed: str) -> bool:
    """Word by word, so that a page may wrap a long line."""
    words = WORD.findall(printed)
    reached = {0}  # the numbers of printed words that the shown ones so far can stand for
    for word in WORD.findall(shown):
        if word == "..." and reached:
            reached = set(range(min(reached), len(words) + 1))
        else:
            reached = {i + 1 for i in reached if i < len(words) and same_word(word, words[i])}
    return len(words) in reached


def command_faults(text: str) -> Iterator[str]:
    session = "".join(body for _, language, body in FENCE.findall(text) if language == "console")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree("examples/data", folder, dirs_exist_ok=True)
        for command, shown in COMMAND.findall(session):
            run = subprocess.run(
                ["bash", "-e", "-c", command],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            if run.returncode != 0 or (shown and not agrees(shown, run.stdout)):
                yield f"`{command}` ends with status {run.returncode}, and prints:\n{run.stdout}"


def sample_faults(text: str) -> Iterator[str]:
    for source, language, sample in FENCE.findall(text):
        start = sample.partition("\n")[0]
        if source and lines_of(sample) not in lines_of(Path(source).read_text()):
            yield f"the sample that starts {start!r} is not in {source}"
        if not source and language not in ("", "text", "console"):
            yield f"the sample that starts {start!r} names no file"


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def link_faults(page: Path, text: str) -> Iterator[str]:
    for name, anchor in LINK.findall(FENCE.sub("", text)):
        target = page.parent / name if name else page
        if not target.exists():
            yield f"there is no {name}"
        elif anchor and anchor not in anchors(target):
            yield f"{target} has no heading #{anchor}"


def faults(page: Path) -> list[str]:
    text = page.read_text()
    found = [*command_faults(text), *sample_faults(text), *link_faults(page, text)]
    return [f"{page}: {fault}" for fault in found]


def main() -> int:
    pages = [*map(Path, sys.argv[1:])] or [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    found = [fault for page in pages for fault in faults(page)]
    print("\n".join(found) or f"manual: {len(pages)} pages agree with the code")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
