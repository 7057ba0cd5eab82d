"""Checks the manual: each code sample is an excerpt of a file that CI runs, and each link resolves.

A sample's fence follows a line `<!-- from: PATH -->`. Fences of plain text or output need none.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FENCE = re.compile(r"(?:<!-- from: (\S+) -->\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]+)")


def lines_of(text: str) -> str:
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def faults(page: Path) -> Iterator[str]:
    text = page.read_text()
    for source, language, sample in FENCE.findall(text):
        start = sample.partition("\n")[0]
        if source and lines_of(sample) not in lines_of(Path(source).read_text()):
            yield f"{page}: the sample that starts {start!r} is not in {source}"
        if not source and language not in ("", "text"):
            yield f"{page}: the sample that starts {start!r} names no file"
    for target in LINK.findall(FENCE.sub("", text)):
        if not (page.parent / target).exists():
            yield f"{page}: there is no {target}"


def main() -> int:
    pages = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    found = [fault for page in pages for fault in faults(page)]
    print("\n".join(found) or f"manual: {len(pages)} pages agree with the code")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
