"""Bad usage, hostile text, and failures of the system."""

import json
import os
import resource
import signal
from pathlib import Path

from program import QUICK, ProgramTest, csv_text, npy_bytes


def is_draft(path):
    return path.name.startswith(".evenly-")


def is_asleep(process):
    return Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2].startswith("S")


class Usage(ProgramTest):
    def test_bad_usage_is_status_2_and_names_the_flag(self):
        self.execute(f"fit x.csv -o m {QUICK}")
        for line, word in [
            ("", "command"),
            ("wiegh", "'wiegh'"),
            ("weigh x.csv", "--output"),
            ("weigh x.csv -o w.npy --frobnicate", "--frobnicate"),
            ("weigh x.csv -o w.xlsx", ".npy, .csv or .parquet"),
            ("weigh x.csv -o w.npy --tau 1 --ess 0.5", "--ess"),
            ("weigh x.csv -o w.npy --reduce pca:0", "--reduce"),
            ("weigh x.csv -o w.npy --layers 129", "128"),
            ("weigh x.csv -o w.npy --seed 1 --seed 2", "--seed"),
            ("weigh x.csv -o w.npy --label-rule ratio", "no effect"),
            ("weigh x.csv -o w.npy --model m --layers 3", "no effect"),
            ("collect x.csv -o k.npy", "--rate"),
            ("collect x.csv -o k.npy --rate 0.1 --annotate", "no effect"),
            ("collect x.csv -o k.npy --rate 0.1 --replay-from 0", "without --state"),
            ("collect x.csv -o k.npy --rate 0.1 --state s --save-every soon", "--save-every"),
            ("collect x.csv -o k.npy --rate 0.1 --method cover --tau 1", "--tau"),
            ("collect x.csv -o k.npy --keep 5 --before 2", "need a rate"),
            ("collect x.csv -o k.npy --keep 5 --skip-bad-rows --labels data.csv:2", "out of step"),
            ("merge m -o k.npy", "--keep"),
        ]:
            self.refused(line, 2, word)

    def test_json_is_one_object_even_for_a_failure(self):
        told = json.loads(self.execute("weigh absent.csv -o w.npy --json", 1)[0])
        self.assertIn("absent.csv", told["error"])

    def test_names_from_a_file_stay_text_everywhere(self):
        rows = [(x, y, "\x1b[2J" if label == "dog" else "=cmd()") for x, y, label in self.rows]
        self.write("odd.csv", csv_text("=A1,caf?,label", rows).encode().replace(b"?", b"\xe9"))
        shown = "".join(self.execute(f"fit odd.csv --label-column label -o m {QUICK}"))
        self.assertNotIn("\x1b", shown)
        self.assertIn("\\x1b[2J", shown)
        self.assertEqual(self.summary("info m")["column_names"], ["=A1", "caf\ufffd"])
        self.execute("transform odd.csv --model m -o t.csv")
        self.assertTrue(self.read("t.csv").startswith(b"'=A1,"))
        self.execute("collect odd.csv --columns 0,1 --rate 1 -o k.npy --rows k.csv --max-epochs 1")
        self.assertEqual(self.read("k.csv").count(b",'=cmd()\n"), 800)


class Faults(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("good.csv", "earlier")
        self.before = self.names()

    def check_nothing_changed(self):
        self.assertEqual(self.read("good.csv"), b"earlier")
        self.assertEqual(self.names(), self.before)

    def start_writing(self):
        """A run that has a draft of good.csv on disk, and waits to open its other output."""
        os.mkfifo(self.folder / "unread")
        self.before = self.names()
        process = self.start(f"select x.csv --keep 3 -o good.csv --probabilities unread {QUICK}")
        self.wait_until(lambda: any(map(is_draft, self.folder.iterdir())) and is_asleep(process))
        return process

    def test_a_full_disk_leaves_every_earlier_output(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        line = f"select x.csv --keep 3 -o good.csv --all-probabilities p.npy {QUICK}"
        self.refused(line, 1, "cannot write p.npy", preexec_fn=limit_files)
        self.check_nothing_changed()

    def test_a_closed_pipe_is_an_error_and_not_a_crash(self):
        reading, writing = os.pipe()
        os.close(reading)
        for output in ["-", "good.csv"]:
            self.refused(f"weigh x.csv -o {output} {QUICK}", 1, "standard output", stdout=writing)
        os.close(writing)
        self.check_nothing_changed()

    def test_a_signal_in_mid_write_leaves_the_earlier_output_and_no_draft(self):
        process = self.start_writing()
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.check_nothing_changed()

    def test_a_hard_kill_in_mid_write_leaves_the_earlier_output(self):
        process = self.start_writing()
        process.kill()
        process.wait(60)
        self.assertEqual(self.read("good.csv"), b"earlier")

    def test_an_array_that_is_cut_while_it_is_mapped_is_an_error_and_not_a_crash(self):
        whole = npy_bytes([value for row in self.rows for value in row[:2]], (1000, 2))
        os.mkfifo(self.folder / "labels")
        self.before = sorted([*self.names(), "x.npy"])
        for size in [100, len(whole) - 8]:  # only the first raises a signal
            self.write("x.npy", whole)
            process = self.start(f"weigh x.npy --labels labels -o good.csv --json {QUICK}")
            with (self.folder / "labels").open("w") as labels:  # it opens once DATA is mapped
                os.truncate(self.folder / "x.npy", size)
                labels.write("0\n1\n" * 500)
            self.assertEqual(process.wait(60), 1)
            self.assertIn("x.npy was cut short", json.load(process.stdout)["error"])
            self.check_nothing_changed()

    def test_an_output_that_cannot_be_written_is_refused_before_any_row_is_read(self):
        process = self.start("weigh - -o absent/w.npy")
        self.assertEqual(process.wait(60), 1)
        self.assertIn(b"cannot write absent/w.npy", process.stderr.read())

    def test_an_input_is_never_overwritten(self):
        (self.folder / "link.csv").symlink_to("x.csv")
        for line in [
            "weigh x.csv -o ./x.csv",
            "weigh x.csv -o link.csv",
            "weigh x.csv --labels data.csv:label -o data.csv",
            "weigh x.csv -o w.csv --save-model w.csv",
        ]:
            self.refused(line, 2, "same file")

    def test_a_replaced_output_keeps_its_link_and_permissions(self):
        (self.folder / "good.csv").chmod(0o640)
        (self.folder / "link.csv").symlink_to("good.csv")
        self.execute(f"weigh x.csv -o link.csv {QUICK}")
        self.assertTrue(self.read("good.csv").startswith(b"weight\n"))
        self.assertEqual((self.folder / "good.csv").stat().st_mode & 0o777, 0o640)

    def test_a_damaged_model_is_refused_by_name(self):
        self.execute(f"fit x.csv -o whole.model {QUICK}")
        whole = self.read("whole.model")
        for content in [b"", whole[:-1], whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]]:
            self.write("bad.model", content)
            self.refused("score x.csv --model bad.model -o good.csv", 1, "bad.model")
        self.assertEqual(self.read("good.csv"), b"earlier")
