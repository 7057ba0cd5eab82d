"""The program for Windows: its own calls on files and pipes, and the tests that need no POSIX."""

import os
import signal
import unittest

import test_conformance
import test_gzip
import test_saved_files
import test_states
from program import StreamTest
from test_states import COLLECT


class Windows(StreamTest):
    def test_names_may_be_in_any_script(self):
        self.write("данные-é.csv", self.read("x.csv"))
        self.execute("select данные-é.csv --keep 5 -o 行.npy")
        self.execute("select x.csv --keep 5 -o plain.npy")
        self.assertEqual(self.read("行.npy"), self.read("plain.npy"))
        self.refused("select 无.csv --keep 5 -o k.npy", 1, "无.csv", "No such file")

    def test_the_standard_streams_carry_bytes_unchanged(self):
        text = "x,note\r\n" + "".join(f"{i},a\x1ab\r\n" for i in range(9))
        line = "select - --columns x --keep 9 --rows - --quiet"
        self.assertEqual(self.execute(line, given=text.encode())[0], text)

    def test_a_column_may_follow_a_path_with_a_drive(self):
        path = "Z:" + str(self.folder / "data.csv").replace("/", "\\")
        self.execute(f"select x.csv --labels {path}:label --keep 4 -o k.npy")
        kept = [self.rows[row][2] for row in self.values("k.npy")]
        self.assertEqual(kept.count("dog"), 2)

    def test_an_output_replaces_its_file_but_never_an_input(self):
        self.write("k.csv", "earlier")
        before = self.names()
        self.execute("select x.csv --keep 3 -o k.csv")
        self.assertEqual(len(self.read("k.csv").splitlines()), 4)
        self.assertEqual(self.names(), before)
        self.refused("select x.csv --keep 3 -o X.CSV", 2, "same file")
        self.refused("select x.csv .\\x.csv --keep 3 -o k.csv", 2, "same file")
        self.refused("select . --keep 3 -o k.csv", 1, "directory")

    def test_an_idle_pipe_saves_and_bars_a_second_run_and_ctrl_c_loses_no_row(self):
        line = f"{COLLECT} - --rate 1 --rows k.csv --state s --save-every 1"
        process = self.start(line, preexec_fn=test_states.heed_interrupts, process_group=0)
        process.stdin.write(self.lines(range(300)).encode())
        process.stdin.flush()
        self.wait_until((self.folder / "s").exists)
        self.refused(line, 1, "in use by another run")
        os.killpg(process.pid, signal.SIGINT)
        process.wait(60)
        self.assertNotIn("s.lock", self.names())
        self.execute(line, given=self.lines(range(300, 400)).encode())
        self.assertEqual(self.text("k.csv"), self.lines(range(400)))


def load_tests(loader, tests, _pattern):
    resuming = [
        "test_many_runs_write_what_one_would_even_if_they_end_within_an_event",
        "test_a_file_that_was_moved_away_starts_anew_and_an_edited_one_is_added_to",
    ]
    tests.addTests(map(test_states.Resuming, resuming))
    return unittest.TestSuite(
        [tests, *map(loader.loadTestsFromModule, [test_conformance, test_gzip, test_saved_files])]
    )
