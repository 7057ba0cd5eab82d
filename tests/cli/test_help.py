"""What --help says, and what counts as a warning."""

import re

from program import QUICK, ProgramTest, csv_text, visits


class Help(ProgramTest):
    def test_each_commands_example_lacks_only_its_files(self):
        (self.folder / "data.csv").unlink()
        commands = re.findall(r"^  ([a-z]+)  +[A-Z]", self.execute("--help")[0], re.MULTILINE)
        self.assertEqual(len(commands), 15)
        for command in commands:
            shown = self.execute(f"{command} --help")[0]
            self.assertLessEqual(max(map(len, shown.splitlines())), 100)
            example = re.search(rf"^Example:\n  evenly ({command} .*)", shown, re.MULTILINE)
            self.refused(example[1], 1, "No such file")


class Notes(ProgramTest):
    def test_a_sample_and_a_constant_column_are_no_warning(self):
        self.write("flat.csv", csv_text("x,y,flat", [(x, y, 7) for x, y, _ in self.rows]))
        told = self.summary(f"weigh flat.csv -o w.csv --sample-rows 300 {QUICK}")
        notes = " ".join(told["remarks"])
        for words in ("300 of 1000 rows", 'column "flat"'):
            self.assertIn(words, notes)
            self.assertNotIn(words, " ".join(told["warnings"]))

    def test_an_id_that_is_left_out_is_no_warning(self):
        self.write("ids.csv", csv_text("id,site", [(i, row[1]) for i, row in enumerate(visits())]))
        shown, errors = self.execute("select ids.csv --keep 3 -o k.csv")
        self.assertIn("Note: column 'id' looks like an id", shown)
        self.assertEqual(errors, "")
