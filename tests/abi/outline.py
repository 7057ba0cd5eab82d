"""Writes the C header again as two programs: its calls with empty bodies, and its constants."""

import re
import sys
from pathlib import Path

folder = Path(sys.argv[1])
text = "".join(path.read_text() for path in sorted(Path("include/evenly").glob("*.h")))
text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
include = "#include <evenly/evenly.h>\n"

calls = re.findall(r"^EVENLY_API\s([^;]*);", text, re.MULTILINE)
(folder / "outline.c").write_text(include + "".join(f"{call} {{}}\n" for call in calls))

names = re.findall(r"\b(EVENLY_\w+) =", text) + re.findall(r"#define (EVENLY_\w+) +[-(\d]", text)
prints = "".join(f'printf("{name} %.17g\\n", (double){name});\n' for name in sorted(names))
(folder / "constants.c").write_text(f"{include}#include <stdio.h>\nint main(void) {{\n{prints}}}\n")
