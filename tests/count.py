"""Prints how many test cases of a Meson test log passed and failed."""

import json
import re
import sys
from pathlib import Path

passed = failed = 0
for line in Path(sys.argv[1]).read_text().splitlines():
    test = json.loads(line)
    output = test.get("stdout", "") + test.get("stderr", "")
    good = test["result"] == "OK"
    if doctest := re.search(r"test cases: *\d+ \| *(\d+) passed \| *(\d+) failed", output):
        cases, bad = int(doctest[1]) + int(doctest[2]), int(doctest[2])
    elif unittest := re.search(r"^Ran (\d+) test", output, re.MULTILINE):
        cases, bad = int(unittest[1]), len(re.findall(r"^(FAIL|ERROR): ", output, re.MULTILINE))
    else:
        cases, bad = 1, 0
    bad = 0 if good else max(bad, 1)
    passed += max(cases - bad, 0)
    failed += bad
print(f"{passed} passed, {failed} failed")
sys.exit(1 if failed or not passed else 0)
