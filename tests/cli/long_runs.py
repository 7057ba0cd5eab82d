"""collect under a hundred stops, and on a long pipe. CI runs these; the everyday tests do not."""

import json
import random
import re
import signal
import time
from pathlib import Path

from program import READINGS, StreamTest, csv_text, readings

COLLECT = "collect - --time-column clock --skip-bad-rows --json"
STOPS = 100
ROWS = 60000


class Stops(StreamTest):
    def setUp(self):
        super().setUp()
        self.draw = random.Random(0)
        header, *lines = csv_text(READINGS, readings(ROWS)).encode().splitlines(keepends=True)
        faults = [b"1,ERR,3,run\n", b"1,2\n", header]
        self.header = header
        self.pieces = [
            line + (faults[row % 3] if row % 997 == 500 else b"") for row, line in enumerate(lines)
        ]

    def input(self, first=0, end=ROWS):
        return self.header + b"".join(self.pieces[first:end])

    def run_with_stops(self, flags):
        """Gives what each run wrote to standard output. The last run reaches the end."""
        outputs, known, reached = [], 0, set()
        stops = [signal.SIGTERM, signal.SIGKILL] * (STOPS // 2)
        self.draw.shuffle(stops)
        for stop, end in zip(
            stops, sorted(self.draw.sample(range(1000, ROWS), STOPS)), strict=True
        ):
            first = max(0, known - self.draw.randrange(1000))
            every = self.draw.choice([0, 0, 0.002, 10])
            line = f"{COLLECT} {flags} --state s --replay-from {first} --save-every {every}"
            given = self.input(first, end)
            with (self.folder / "out").open("wb") as out:
                process = self.start(line, bufsize=0, pipesize=4096, stdout=out)
            process.stdin.write(given[: len(given) - self.draw.randrange(20)])
            time.sleep(self.draw.uniform(0, 0.1) ** 2)
            process.send_signal(stop)
            self.assertEqual(process.wait(60), -stop, line)
            errors = process.communicate()[1]
            outputs.append(self.read("out"))
            if stop == signal.SIGTERM:
                told = errors if "-o - " in line else outputs[-1]
                known = json.loads(told).get("rows", known) if told else known
                reached.add(known)
        self.assertGreater(len(reached), STOPS // 4)
        last = self.execute(f"{COLLECT} {flags} --state s --replay-from 0", given=self.input())[0]
        return [*(output.decode() for output in outputs), last]

    def check_files(self, budget):
        flags = budget + " --rows {0}k.csv -o {0}k.npy --probabilities {0}p.csv.gz"
        self.execute(f"{COLLECT} {flags.format('whole-')} --state whole-s", given=self.input())
        self.run_with_stops(flags.format(""))
        self.assertGreater(len(self.values("k.npy")), 400)
        for name in ["k.csv", "k.npy", "s"]:
            self.assertEqual(self.read(name), self.read(f"whole-{name}"), name)
        self.assertEqual(self.text("p.csv.gz"), self.text("whole-p.csv.gz"))

    def test_a_rate_writes_the_files_of_a_run_that_never_stopped(self):
        self.check_files("--rate 0.1 --before 5 --after 3")

    def test_a_reservoir_ends_as_one_that_never_stopped(self):
        self.check_files("--keep 500")

    def test_a_pipe_gets_every_kept_row_and_repeats_show_by_their_numbers(self):
        flags = "--rate 0.1 --before 5 -o - --annotate"
        whole = self.execute(f"{COLLECT} {flags}", given=self.input())[0].splitlines()[1:]
        passed, highest = [], -1
        for output in self.run_with_stops(flags):
            for line in output.split("\n")[1:-1]:
                if (row := int(line.partition(",")[0])) > highest:
                    passed.append(line)
                    highest = row
        self.assertEqual(passed, whole)


class Memory(StreamTest):
    def test_memory_stays_fixed_on_a_long_pipe(self):
        header, _, body = self.read("log.csv").partition(b"\n")
        outputs = "-o k.npy --rows k.csv --probabilities p.npy"
        # In kB; 8 bytes a row would add 20,800. A rate with a state has a backlog of 4,096.
        limits = {
            "--rate 1": 4000,
            "--rate 1 --before 9 --state r": 10000,
            "--keep 500 --state k": 4000,
        }
        for flags, limit in limits.items():
            process = self.start(f"{COLLECT} {flags} {outputs}", bufsize=0)
            process.stdin.write(header + b"\n")
            peaks = []
            for repeats in [200, 1300]:
                for _ in range(repeats):
                    process.stdin.write(body + b"1,2\n" * 100)
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]))
            self.assertEqual(json.loads(process.communicate(timeout=60)[0])["rows"], 3 * 10**6)
            self.assertLess(peaks[1] - peaks[0], limit, flags)
