"""A text table of many pieces, from each kind of source and on any number of threads."""

import gzip
import os
import subprocess
import unittest
from pathlib import Path

from program import QUICK, ProgramTest, csv_text, normal_rows, npy_bytes


class Reading(ProgramTest):
    def setUp(self):
        super().setUp()
        self.rows = normal_rows(20_000)
        notes = ['"two\n1,2,lines"' if row % 100 == 99 else "plain" for row in range(20_000)]
        lines = [(x, y, note) for (x, y, _), note in zip(self.rows, notes, strict=True)]
        self.text = csv_text("x,y,note", lines).encode()
        self.execute(f"fit x.csv -o model {QUICK}")

    def ways(self, text):
        """Each way to score this text, as a command and its standard input."""
        self.write("long.csv", text)
        self.write("long.gz", gzip.compress(text, 1))
        sources = [("long.csv", b""), ("long.gz", b""), ("-", text), ("-", self.read("long.gz"))]
        for threads in 1, 2, 7:
            for name, given in sources:
                yield f"score {name} --model model -o out.npy --threads {threads}", given

    def test_text_gives_the_scores_of_the_same_array(self):
        values = [value for row in self.rows for value in row[:2]]
        self.write("long.npy", npy_bytes(values, (len(self.rows), 2)))
        self.execute("score long.npy --model model -o expected.npy")
        for line, given in self.ways(self.text):
            self.execute(line, given=given)
            self.assertEqual(self.read("out.npy"), self.read("expected.npy"), line)

    def test_a_late_bad_row_has_its_line_and_its_row(self):
        for bad, words in [(b"1,2\n", "2 cells"), (b"1,oops,plain\n", "'oops'")]:
            for line, given in self.ways(self.text + bad + self.text[9:] + bad):
                self.refused(line, 1, "line 20202 (row 20000)", words, given=given)

    @unittest.skipUnless(Path("/proc/self/task").is_dir(), "it counts threads as Linux lists them")
    def test_one_thread_means_one(self):
        process = self.start(
            "score - --model model -o out.npy --threads 1",
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.DEVNULL,
        )
        process.stdin.write(self.text)  # far more than a pipe holds, so most has been read
        process.stdin.flush()
        self.assertEqual(len(list(Path(f"/proc/{process.pid}/task").iterdir())), 1)
        process.stdin.close()
        self.assertEqual(process.wait(60), 0)
