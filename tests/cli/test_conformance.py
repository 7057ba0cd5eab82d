"""The whole jobs of tests/conformance/make_jobs.py, through the program."""

from pathlib import Path

from program import ProgramTest, npy_bytes

FOLDER = Path(__file__).parents[1] / "conformance"
LINES = [line.split() for line in (FOLDER / "jobs.txt").read_text().splitlines()]
EXPECTED = {name: list(map(float, values)) for name, *values in LINES}
TABLE = (FOLDER / "table.csv").read_text().splitlines(keepends=True)
LABELLED = "--label-column label --ignore-columns flag"
SETTINGS = "--kernels scalar --seed 5"
SMALL = "--layers 1 --hidden 8 --max-epochs 3"


class Conformance(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("table.csv", "".join(TABLE))
        self.write("table.evenly", (FOLDER / "table.evenly").read_bytes())

    def check(self, line, name):
        self.execute(f"{line} -o out.npy")
        for got, value in zip(self.values("out.npy"), EXPECTED[name], strict=True):
            self.assertAlmostEqual(got, value, delta=EXPECTED["tolerance"][0] * max(1, abs(value)))

    def test_text_and_booleans_are_classes_and_nan_is_none(self):
        found = self.summary(f"fit table.csv {LABELLED} {SMALL} -o model")["classes"]
        names = [line.split('"')[1] for line in TABLE[1:]]
        self.assertEqual([found[int(k)]["name"] for k in EXPECTED["class_numbers"]], names)
        self.write("flat.npy", npy_bytes([0] * 280, (280,)))
        self.check("weigh --log-densities flat.npy --labels table.csv:flag", "boolean_weights")
        self.write("nan.csv", "x,label\n1,1\n2,2\n3,NaN\n")
        self.refused("fit nan.csv --label-column label -o model", 1, "line 4", "missing")

    def test_weights_are_out_of_fold(self):
        self.check(f"weigh table.csv {LABELLED} {SETTINGS} {SMALL} --folds 3", "fold_weights")

    def test_columns_are_matched_in_any_order(self):
        cells = [line.split(",", 3) for line in TABLE]
        self.write("other.csv", "".join(",".join([z, x, y, rest]) for x, y, z, rest in cells))
        self.check("score other.csv --label-column label --model table.evenly", "log_density")

    def test_recalibration_keeps_the_rule_and_a_class_that_its_rows_lack(self):
        self.write("first.csv", "".join(TABLE[:141]))
        self.execute(f"fit first.csv {LABELLED} --model table.evenly --tau 0.5 -o again")
        self.check(f"weigh table.csv {LABELLED} --model again", "recalibrated_weights")

    def test_selection(self):
        self.check(f"select table.csv {LABELLED} --keep 21 {SETTINGS}", "covered")
        self.check(
            f"select table.csv --columns x,y,z --keep 21 --method sample {SETTINGS}", "sampled"
        )

    def test_audit(self):
        lines = map(str.split, (FOLDER / "audit.txt").read_text().splitlines())
        expected = {name: list(map(float, values)) for name, *values in lines}
        self.write("losses.npy", npy_bytes(expected["losses"], (280,)))
        line = f"audit table.csv {LABELLED} --losses losses.npy --seed 5 -o out.npy"
        first = self.summary(line)["slices"][0]
        self.assertEqual(self.values("out.npy"), expected["assigned"])
        names = ("rows", "share", "loss", "low", "high", "observed_loss", "gamma", "worst_case")
        for name, value in zip(names, expected["figures"], strict=True):
            self.assertAlmostEqual(first[name], value, delta=expected["tolerance"][0])

    def test_a_float32_label_is_spelled_as_one(self):
        content = npy_bytes([], (1000,)).replace(b"<f8", b"<f4")
        self.write("labels.npy", content + b"\xcd\xcc\xcc\x3d\x00\x00\x00\x40" * 500)
        found = self.summary(f"fit x.csv --labels labels.npy {SMALL} -o model")["classes"]
        self.assertEqual([line["name"] for line in found], ["0.1", "2"])
