"""collect over many runs, and merge."""

import json
import os
import resource
import shutil
import signal
import zlib
from pathlib import Path

from program import READINGS, StreamTest, csv_text, readings

COLLECT = "collect --time-column clock"
# The first release saved it, for `--keep 20` and the first 100 rows of x.csv.
RELEASED = Path(__file__).with_name("release-1.state")


def heed_interrupts():
    """A shell makes its background jobs ignore SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Resuming(StreamTest):
    def run_parts(self, line, ends):
        for first, end in zip([0, *ends], ends, strict=False):
            self.execute(f"{COLLECT} - {line}", given=self.lines(range(first, end)).encode())

    def test_many_runs_write_what_one_would_even_if_they_end_within_an_event(self):
        for budget, names in [
            ("--rate 0.2 --before 6 --after 3", ["k.csv", "k.npy", "p.csv.gz"]),
            ("--rate 0.3 --window 10", ["k.csv.gz", "n.csv", "p.npy"]),
            ("--keep 50", ["k.csv", "k.npy", "p.csv"]),
            ("--keep 60 --window 10", ["k.csv", "k.npy", "p.npy"]),
        ]:
            flags = budget + " --rows {0}{1} -o {0}{2} --probabilities {0}{3}"
            self.execute(f"{COLLECT} log.csv {flags.format('whole-', *names)}")
            self.run_parts(f"{flags.format('', *names)} --state s", [497, 498, 751, 1247, 2000])
            for name in names:
                read = self.read if name.endswith(".npy") else self.text
                self.assertEqual(read(name), read(f"whole-{name}"), (budget, name))
            (self.folder / "s").unlink()

    def test_a_state_holds_its_rows_though_no_run_has_asked_for_them(self):
        self.run_parts("--keep 50 -o k.npy --state s", [1999])
        output = self.execute(f"{COLLECT} log.csv --keep 50 -o - --state s --replay-from 0")[0]
        self.assertEqual(output, self.execute(f"{COLLECT} log.csv --keep 50 -o -")[0])

    def test_later_columns_are_matched_by_name_and_written_in_the_first_order(self):
        self.write("first.csv", self.lines(range(1000)))
        turned = csv_text("MODE,heat,level,clock", [row[::-1] for row in self.log[1000:]])
        self.write("second.csv", turned.replace(",", ";"))
        for budget in ["--rate 0.1", "--keep 50"]:
            for name in ["first.csv", "second.csv"]:
                self.execute(f"{COLLECT} {name} {budget} --rows k.csv --state {budget[2]}")
            self.assertEqual(
                self.text("k.csv"), self.execute(f"{COLLECT} log.csv {budget} -o -")[0]
            )

    def test_a_reservoir_takes_a_new_column_and_leaves_it_empty_in_earlier_rows(self):
        self.run_parts("--keep 50 -o k.npy --state s", [1000])
        self.write(
            "more.csv", csv_text(f"note,{READINGS}", [("=A1", *row) for row in self.log[1000:]])
        )
        self.refused(f"{COLLECT} more.csv --keep 50 -o k.npy --rows k.csv --state s", 0, "'note'")
        rows = [(*self.log[row], "'=A1" if row >= 1000 else "") for row in self.values("k.npy")]
        self.assertEqual(self.text("k.csv"), csv_text(f"{READINGS},note", rows))

    def test_a_state_holds_its_classes(self):
        line = "collect data.csv --label-column label --keep 30 -o k.npy --state s"
        self.refused(line, 2, "--classes")
        self.execute(f"{line} --classes dog,cat")
        self.assertEqual(self.summary(line)["rows"], 2000)
        self.refused(f"{line} --classes cat,emu", 1, "'emu'", "'dog'")

    def test_a_file_that_cannot_be_added_to_is_refused_and_left_as_it_is(self):
        line = f"{COLLECT} log.csv --rate 0.1 --state s"
        self.execute(f"{line} --rows k.csv -o k.npy.gz --probabilities p.npy")
        before = {name: self.read(name) for name in self.names()}
        for flags in ["--rows k.csv --annotate", "--rows x.csv", "-o k.npy.gz", "-o p.npy"]:
            self.refused(f"{line} {flags}", 1, flags.split()[1], "give a new name")
        self.assertEqual({name: self.read(name) for name in self.names()}, before)

    def test_a_file_that_was_moved_away_starts_anew_and_an_edited_one_is_added_to(self):
        line = f"{COLLECT} - --rate 1 --rows k.csv --state s"
        self.execute(line, given=self.lines(range(300)).encode())
        (self.folder / "k.csv").unlink()
        self.execute(line, given=self.lines(range(300, 400)).encode())
        self.write("k.csv", self.read("k.csv").rstrip())
        self.execute(line, given=self.lines(range(400, 500)).encode())
        self.assertEqual(self.text("k.csv"), self.lines(range(300, 500)))

    def test_rows_that_a_full_disk_cut_off_are_completed_by_the_next_run(self):
        for name in ["k.csv", "k.csv.gz"]:
            line = f"{COLLECT} --rate 1 --rows {name} -o {name}.npy --state {name}.state"
            self.log = readings(6000)
            self.execute(f"{line} -", given=self.lines(range(5950)).encode())
            limit = len(self.read(name)) + 100

            def fill_disk(limit=limit):
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

            given = self.lines(range(5950, 5990)).encode()
            self.refused(f"{line} -", 1, f"cannot write {name}:", given=given, preexec_fn=fill_disk)
            self.assertEqual(len(self.read(name)), limit)
            self.execute(f"{line} -", given=self.lines(range(5990, 6000)).encode())
            self.assertEqual(self.text(name), self.lines(range(6000)))
            self.assertEqual(self.array(f"{name}.npy"), ((6000,), list(range(6000))))

    def test_rows_that_a_closed_pipe_refused_are_passed_on_by_the_next_run(self):
        reading, writing = os.pipe()
        os.close(reading)
        line = f"{COLLECT} log.csv --rate 1 -o - --state s --replay-from 0"
        self.refused(line, 1, "standard output", stdout=writing)
        os.close(writing)
        self.assertEqual(self.execute(line)[0], self.text("log.csv"))

    def test_a_replay_that_is_not_the_stream_is_refused(self):
        self.run_parts("--keep 50 -o k.npy --state s", [1000])
        saved = self.read("s")
        for first, numbers, words in [
            (0, range(900), "ends before row 900"),
            (0, range(1, 2000), "row 999 is not"),
            (1001, range(1001, 2000), "rows are missing"),
        ]:
            line = f"{COLLECT} - --keep 50 -o k.npy --state s --replay-from {first}"
            self.refused(line, 1, words, given=self.lines(numbers).encode())
        self.assertEqual(self.read("s"), saved)

    def test_a_released_state_goes_on_and_says_which_rows_it_lacks(self):
        shutil.copy(RELEASED, self.folder / "s")
        self.write("more.csv", csv_text("x,y", [row[:2] for row in self.rows[100:200]]))
        told = self.summary("collect more.csv --keep 20 --state s -o k.npy --rows k.csv")
        self.assertEqual((told["method"], told["rows"]), ("rare", 200))
        held = [self.rows[row][:2] for row in self.values("k.npy") if row >= 100]
        self.assertEqual(self.text("k.csv"), csv_text("x,y", held))
        self.assertIn(f"k.csv lacks {20 - len(held)} kept rows", told["warnings"][0])
        self.refused("merge s --keep 20 -o -", 0, f"lacks {20 - len(held)} kept rows")

    def test_an_attachment_that_is_not_this_release_s_is_never_saved_over(self):
        line = f"{COLLECT} log.csv --keep 5 -o k.npy --state s"
        self.execute(line)
        state, start = self.read("s"), b"EVENLYRW\1\0\0\0\0\0\0\0"
        for old, new, words in [
            (start, b"A HOST'S OWN ...", "another program"),
            (start, start.replace(b"\1", b"\2"), "later release"),
            (start + b"\4\0\0\0", start + b"\4\0\0\1", "damaged"),
        ]:
            rest = state.replace(old, new)[16:]
            self.write("s", state[:12] + zlib.crc32(rest).to_bytes(4, "little") + rest)
            self.refused(line, 1, words)


class Stopping(StreamTest):
    def start_fed(self, flags):
        """A run that has read past the start of a pipe, which stays open after half a line."""
        line = f"{COLLECT} - {flags} --json"
        process = self.start(line, bufsize=0, pipesize=4096, preexec_fn=heed_interrupts)
        process.stdin.write(self.read("log.csv") + b"1700002000,0.5,4")
        return process

    def test_a_signal_saves_every_whole_row_that_was_sent(self):
        expected = self.execute(f"{COLLECT} log.csv --keep 50 -o -")[0]
        for stop, state in [(signal.SIGTERM, "--state s"), (signal.SIGINT, "")]:
            process = self.start_fed(f"--keep 50 --rows {stop.name}.csv {state}")
            process.send_signal(stop)
            self.assertEqual(process.wait(60), -stop)
            told = json.load(process.stdout)
            self.assertEqual((told["rows"], told["stopped"]), (2000, True))
            self.assertEqual(self.text(f"{stop.name}.csv"), expected)
        self.assertEqual(self.execute("merge s --keep 50 -o -")[0], expected)

    def test_a_signal_within_the_first_rows_of_a_resumed_run_loses_none(self):
        line = f"{COLLECT} - --rate 1 --rows k.csv --state s"
        self.execute(line, given=self.lines(range(256)).encode())
        process = self.start(line, bufsize=0, pipesize=4096)
        process.stdin.write(self.lines(range(256, 500)).encode())
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertEqual(self.text("k.csv"), self.lines(range(500)))

    def test_an_idle_pipe_saves_and_its_state_is_refused_to_a_second_run(self):
        flags = "--rate 1 --rows k.csv --state s"
        process = self.start_fed(f"{flags} --save-every 1")
        self.wait_until(lambda: self.read("k.csv") == self.read("log.csv"))
        line = f"{COLLECT} log.csv {flags} --replay-from 0"
        self.refused(line, 1, "s is in use")
        process.kill()
        process.wait(60)
        self.assertEqual(self.summary(line)["replayed_rows"], 2000)
        self.assertEqual(self.read("k.csv"), self.read("log.csv"))
        self.assertNotIn("s.lock", self.names())

    def test_rows_are_saved_while_only_bad_lines_come(self):
        process = self.start_fed("--rate 1 --rows k.csv --state s --save-every 0.3 --skip-bad-rows")

        def is_saved():
            process.stdin.write(b"\nERR")
            return self.read("k.csv") == self.read("log.csv")

        self.wait_until(is_saved)


class Merging(StreamTest):
    def setUp(self):
        super().setUp()
        self.logs = [self.log, readings(500, seed=1)]
        self.write("b.csv", csv_text("mode,heat,level,clock", [row[::-1] for row in self.logs[1]]))
        for state, data in [("a", "log.csv"), ("b", "b.csv")]:
            outputs = f"-o {state}.npy --probabilities {state}-p.npy"
            self.execute(f"{COLLECT} {data} --keep 40 --state {state} {outputs}")

    def merged(self, flags):
        """The probability of each (state, row), after checking the rows themselves."""
        told = self.summary(f"merge a b -o k.npy --rows k.csv --probabilities p.npy {flags}")
        shape, numbers = self.array("k.npy")
        self.assertEqual(shape, (told["kept"], 2))
        pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
        rows = [self.logs[state][row] for state, row in pairs]
        self.assertEqual(self.text("k.csv"), csv_text(READINGS, rows))
        return dict(zip(pairs, self.values("p.npy"), strict=True))

    def test_merged_rows_are_the_states_own_and_stand_for_as_many(self):
        held = {
            (state, row): chance
            for state, name in enumerate("ab")
            for row, chance in zip(
                self.values(f"{name}.npy"), self.values(f"{name}-p.npy"), strict=True
            )
        }
        self.assertEqual(self.merged("--keep 100"), held)
        chosen = self.merged("--keep 30")
        self.assertEqual(len(chosen), 30)
        self.assertTrue(all(0 < chance <= held[pair] for pair, chance in chosen.items()))
        self.assertLess(sum(chosen.values()), sum(held[pair] for pair in chosen))
        self.assertNotEqual(self.merged("--keep 30 --seed 1"), chosen)

    def test_annotated_rows_name_their_state(self):
        chosen = self.merged("--keep 30")
        self.execute("merge a b --keep 30 --rows k.csv --annotate")
        notes = {
            (int(row["evenly_state"]), int(row["evenly_row"])): float(row["evenly_probability"])
            for row in self.records("k.csv")
        }
        self.assertEqual(notes, chosen)

    def test_a_state_that_cannot_be_merged_is_named(self):
        self.execute("collect x.csv --keep 5 -o k.npy --state narrow")
        self.execute(f"{COLLECT} log.csv --rate 0.1 -o k.npy --state rated")
        shutil.copy(self.folder / "a", self.folder / "copy")
        self.write("cut", self.read("b")[:-9])
        for name in ["narrow", "rated", "copy", "cut", "x.csv"]:
            self.refused(f"merge a {name} --keep 5 -o k.npy", 1, f"error: {name}: ")
        self.refused("merge a b --keep 5 --rows b", 2, "same file")
