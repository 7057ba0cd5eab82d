"""Runs the program that $EVENLY_PROGRAM names, in a scratch folder."""

import array
import ast
import csv
import gzip
import json
import os
import random
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["EVENLY_PROGRAM"]).resolve()
RELAY = PROGRAM.with_name("relay.exe")
COMMAND = ["wine", RELAY, PROGRAM] if PROGRAM.suffix == ".exe" else [PROGRAM]
READINGS = "clock,level,heat,mode"
QUICK = "--layers 2 --hidden 16 --max-epochs 5"


def normal_rows(count, seed=0):
    """Two independent normal columns, with deviations 1 and 10, and a label of 20% dogs."""
    draw = random.Random(seed)
    return [
        (draw.gauss(0, 1), draw.gauss(50, 10), "cat" if row % 5 else "dog") for row in range(count)
    ]


def visits():
    """600 rows of a 19-digit patient id, a site, a time, a dose, a pulse and a free note.

    Each patient has 5 rows, and the rarest site 3. Doses have gaps, and pulses the marker -9999.
    """
    draw = random.Random(1)
    return [
        (
            9007199254740992000 + row // 5,
            "<b>moon" if row % 200 == 9 else draw.choice(["north", "south", "east"]),
            f"2024-01-{draw.randint(1, 28):02} {draw.randrange(24):02}:00:00",
            "NA" if row % 25 == 3 else round(draw.gauss(5, 1), 3),
            -9999 if row % 100 == 50 else round(draw.gauss(70, 8)),
            f"seen by nurse {draw.randrange(10**6)}",
        )
        for row in range(600)
    ]


def readings(count, seed=0):
    """A logger's clock, two noisy channels, and a mode. Level spikes in every 250th row."""
    draw = random.Random(seed)
    return [
        (
            1700000000 + row,
            round(draw.gauss(40 if row % 250 == 249 else 0, 1), 3),
            round(draw.gauss(50, 10), 3),
            draw.choice(["idle", "run"]),
        )
        for row in range(count)
    ]


def csv_text(header, rows):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


def npy_bytes(values, shape, code="d"):
    kind = {"d": "<f8", "h": "<i2", "i": "<i4"}[code]
    header = repr({"descr": kind, "fortran_order": False, "shape": shape}).encode() + b"\n"
    start = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little")
    return start + header + array.array(code, values).tobytes()


class ProgramTest(unittest.TestCase):
    """Each test starts with data.csv (x, y, label), and x.csv (the same without the label)."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.rows = normal_rows(1000)
        self.write("data.csv", csv_text("x,y,label", self.rows))
        self.write("x.csv", csv_text("x,y", [row[:2] for row in self.rows]))

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def array(self, name):
        """The shape and the values of a .npy file."""
        content = self.read(name)
        end = 10 + int.from_bytes(content[8:10], "little")
        header = ast.literal_eval(content[10:end].decode())
        code = {"<f8": "d", "<i8": "q"}[header["descr"]]
        return header["shape"], array.array(code, content[end:]).tolist()

    def values(self, name):
        return self.array(name)[1]

    def wait_until(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.005)

    def start(self, line, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([*COMMAND, *line.split()], cwd=self.folder, **pipes | options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def execute(self, line, status=0, given=b"", **options):
        """Returns the standard output and error, after checking the exit status."""
        process = self.start(line, **options)
        output, errors = process.communicate(given, timeout=120)
        self.assertEqual(process.returncode, status, f"{line}\n{errors}")
        return (output or b"").decode(), errors.decode()

    def summary(self, line):
        return json.loads(self.execute(f"{line} --json")[0], parse_constant=self.fail)

    def refused(self, line, status, *words, **options):
        errors = self.execute(line, status, **options)[1]
        for word in words:
            self.assertIn(word, errors)


class StreamTest(ProgramTest):
    """Each test also has log.csv, which holds `self.log`."""

    def setUp(self):
        super().setUp()
        self.log = readings(2000)
        self.write("log.csv", self.lines(range(2000)))

    def lines(self, numbers):
        return csv_text(READINGS, [self.log[number] for number in numbers])

    def text(self, name):
        content = self.read(name)
        return (gzip.decompress(content) if name.endswith(".gz") else content).decode()

    def records(self, name):
        return list(csv.DictReader(self.text(name).splitlines()))
