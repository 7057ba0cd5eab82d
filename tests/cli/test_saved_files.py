"""Files that the first release of format 2 saved. They and their results are never made again."""

import json
import re
import shutil
import struct
from pathlib import Path

from program import ProgramTest

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "tests/abi/format-2"


def section_tags(content):
    place = 24
    while place < len(content):
        tag, _, size = struct.unpack_from("<4sIq", content, place)
        yield tag.decode()
        place += 16 + size + -size % 8


class SavedFiles(ProgramTest):
    def test_models_and_states_give_the_results_that_they_always_did(self):
        shutil.copytree(FOLDER, self.folder, dirs_exist_ok=True)
        for case in map(json.loads, (FOLDER / "expected.jsonl").read_text().splitlines()):
            lines = self.execute(f"{case['run']} --kernels scalar")[0].splitlines()[1:]
            # A state gives the first cell of each row that it goes on to keep.
            for line, value in zip(lines, case["gives"], strict=True):
                found = float(line.split(",")[0])
                self.assertAlmostEqual(found, value, None, case["run"], 1e-4 * (1 + abs(value)))

    def test_every_section_in_the_manual_is_in_a_saved_file(self):
        models = [*FOLDER.glob("*.evenly"), *(ROOT / "tests/abi/models").glob("v2-*.evenly")]
        _, of_models, of_states = (ROOT / "docs/formats.md").read_text().split("\n| Tag |")
        for table, paths in [(of_models, models), (of_states, FOLDER.glob("*.state"))]:
            saved = {tag for path in paths for tag in section_tags(path.read_bytes())}
            self.assertEqual(set(re.findall(r"^\| `(\w{4})` \|", table, re.MULTILINE)), saved)
