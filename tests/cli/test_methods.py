"""weigh --method shortcut, weigh --regression, and what tune makes of a shortcut."""

import csv
import statistics
from pathlib import Path

from program import QUICK, ProgramTest, csv_text, npy_bytes

FOLDER = Path(__file__).parents[1] / "conformance"
LINES = [line.split() for line in (FOLDER / "weighing.txt").read_text().splitlines()]
EXPECTED = {name: list(map(float, values)) for name, *values in LINES}
HEADER, *TEXT = (FOLDER / "shortcut.csv").read_text().splitlines()
ROWS = [[float(cell) for cell in line.split(",")] for line in TEXT]
TARGETS = [row[5] for row in ROWS]
CLASSES = "--label-column label --ignore-columns target"
SHORTCUT = f"{CLASSES} --method shortcut -o w.npy"
REGRESSION = "--label-column target --regression -o w.npy"
NAMES = ["=1+1", "dog\x1b[2J"]


def without_shortcut(wrong=()):
    """Every backdrop suits the row's class. The classes have NAMES, but for the `wrong` rows."""
    return [
        [row[0] + 8 * (i % 2 - look), *row[1:4], NAMES[(i + (i in wrong)) % 2], row[5]]
        for i, (row, look) in enumerate(zip(ROWS, EXPECTED["looks"], strict=True))
    ]


class Planted(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("s.csv", csv_text(HEADER, ROWS))

    def assert_near(self, got, wanted):
        for a, b in zip(got, wanted, strict=True):
            self.assertAlmostEqual(a, b, delta=EXPECTED["tolerance"][0] * max(1, b))


class Shortcut(Planted):
    def test_the_planted_groups_are_found_and_evened_out(self):
        told = self.summary(f"weigh s.csv {SHORTCUT} --groups-out g.npy")
        self.assert_near(self.values("w.npy"), EXPECTED["weights"])
        self.assertEqual(self.values("g.npy"), EXPECTED["groups"])
        self.assertEqual((told["finding"], told["warnings"]), ("shortcut", []))
        self.assertEqual(
            [(g["label"], g["look"], g["rows"], round(g["share"], 6)) for g in told["groups"]],
            [
                ("3", "3", 216, 0.25),
                ("3", "7", 24, 0.25),
                ("7", "3", 24, 0.25),
                ("7", "7", 216, 0.25),
            ],
        )
        self.assertGreater(told["accuracy_after"], told["accuracy_before"])

    def test_a_person_sees_the_groups_and_no_density(self):
        output, _ = self.execute(f"weigh s.csv {SHORTCUT} --heaviest 2 --groups-out g.csv")
        for words in ["Found a shortcut", "looks like", "Heaviest"]:
            self.assertIn(words, output)
        for words in ["tau", "log-density", "cap"]:
            self.assertNotIn(words, output)
        written = list(csv.DictReader(self.read("g.csv").decode().splitlines()))
        self.assertEqual([int(row["look"] == "7") for row in written], EXPECTED["looks"])

    def test_wrong_labels_are_listed_and_the_names_stay_text(self):
        wrong = range(0, len(ROWS), 15)
        self.write("wrong.csv", csv_text(HEADER, without_shortcut(wrong)))
        told = self.summary(f"weigh wrong.csv {SHORTCUT} --groups-out g.csv")
        listed = [suspect["row"] for suspect in told["suspects"]]
        self.assertEqual(len(listed), told["suspect_rows"])
        self.assertGreater(len(listed), len(wrong) / 2)
        self.assertLessEqual(set(listed), set(wrong))
        self.assertEqual([s["look"] for s in told["suspects"]], [NAMES[row % 2] for row in listed])

        written = list(csv.DictReader(self.read("g.csv").decode().splitlines()))
        self.assertEqual(list(written[2]), ["group", "label", "look", "trust", "suspect"])
        self.assertEqual(written[2]["label"], "'=1+1")
        marked = [number for number, row in enumerate(written) if row["suspect"] == "1"]
        self.assertEqual(marked, sorted(listed))
        self.assertNotIn("\x1b", "".join(self.execute(f"weigh wrong.csv {SHORTCUT}")))

    def test_a_fall_back_to_class_balancing_is_a_warning(self):
        line = "weigh data.csv --label-column label --method shortcut -o w.npy"
        told = self.summary(line)
        self.assertEqual(told["warnings"], [told["message"]])
        self.assert_near(self.values("w.npy"), [2.5, 0.625, 0.625, 0.625, 0.625] * 200)
        self.refused(f"{line} --quiet", 0, "warning", "only balance the classes")
        self.assertGreater(self.summary(f"{line} --assume-shortcut")["minority_rows"], 0)

    def test_too_few_rows_one_class_and_no_labels_are_each_named(self):
        self.write("few.csv", csv_text(HEADER, ROWS[:12]))
        self.refused(f"weigh few.csv {SHORTCUT}", 0, "Too few rows")
        self.refused(f"weigh s.csv {SHORTCUT} --probe-rows 12", 0, "Too few rows")
        self.write("one.csv", csv_text(HEADER, ROWS[::2]))
        self.refused(f"weigh one.csv {SHORTCUT}", 1, "one.csv", "two classes")
        self.refused("weigh x.csv --method shortcut -o w.npy", 2, "--label-column")

    def test_flags_of_the_other_method_are_refused(self):
        for flags in [
            "--model m",
            "--save-model m",
            "--log-densities x.csv:x",
            "--tau 1",
            "--regression",
        ]:
            self.refused(f"weigh s.csv {SHORTCUT} {flags}", 2, flags.split()[0], "shortcut")
        for flags in ["--groups-out g.csv", "--assume-shortcut", "--probe-dimensions 3"]:
            self.refused(f"weigh x.csv -o w.npy {flags}", 2, flags.split()[0])


class Regression(Planted):
    def test_rare_targets_weigh_more(self):
        told = self.summary(f"weigh s.csv {REGRESSION} --ess {EXPECTED['ess'][0]}")
        weights = self.values("w.npy")
        self.assertAlmostEqual(statistics.fmean(weights), 1)
        self.assertAlmostEqual(told["ess_fraction"], EXPECTED["ess"][0], delta=0.01)
        self.assertGreater(weights[int(EXPECTED["rare_row"][0])], 1)
        self.assertLess(weights[int(EXPECTED["usual_row"][0])], 1)
        self.assertEqual(told["heaviest"][0]["target"], TARGETS[told["heaviest"][0]["row"]])

    def test_only_the_targets_are_read_wherever_they_are(self):
        self.execute(f"weigh s.csv {REGRESSION} {QUICK}")
        self.write("t.csv", csv_text("target", zip(TARGETS)))
        self.write("t.npy", npy_bytes(TARGETS, (len(ROWS),)))
        self.write(
            "bad.csv", csv_text("x,target", zip(["inf", "", "1"] * 160, TARGETS, strict=True))
        )
        for source in [
            "t.csv",
            "t.csv --label-column target",
            "bad.csv --label-column target",
            "bad.csv --labels t.npy",
            "--labels s.csv:target",
        ]:
            self.execute(f"weigh {source} --regression -o again.npy {QUICK}")
            self.assertEqual(self.read("again.npy"), self.read("w.npy"), source)

    def test_the_few_wet_days_among_dry_ones_weigh_more(self):
        self.write("rain.csv", csv_text("rain", [[0]] * 1984 + [[0.3 * i] for i in range(1, 17)]))
        self.execute(f"weigh rain.csv --regression -o w.npy {QUICK}")
        weights = self.values("w.npy")
        self.assertGreater(statistics.median(weights[1984:]), 2 * weights[0])

    def test_a_saved_model_weighs_later_targets_alike(self):
        first = self.summary(f"weigh s.csv {REGRESSION} --save-model m {QUICK}")
        weights = self.values("w.npy")
        self.write("later.csv", csv_text(HEADER, ROWS[:9]))
        self.execute(f"weigh later.csv {REGRESSION} --model m")
        self.assert_near(self.values("w.npy"), weights[:9])
        again = self.summary(f"weigh s.csv {REGRESSION} --model m --preset default")
        self.assertAlmostEqual(again["tau"], first["tau"], places=3)

        self.refused("weigh s.csv --label-column target --model m -o w.npy", 2, "--regression")
        self.execute(f"fit x.csv -o other {QUICK}")
        self.refused(f"weigh s.csv {REGRESSION} --model other", 1, "no model of a number")

    def test_a_bad_target_is_named_by_its_row(self):
        for cell, flags in [("", ""), ("NaN", ""), ("inf", ""), ("-99", "--missing-values=-99")]:
            self.write("gap.csv", f"x,target\n1,2.5\n2,{cell}\n3,4\n")
            self.refused(f"weigh gap.csv {REGRESSION} {flags}", 1, "line 3 (row 1)", "'target'")
        self.refused("weigh data.csv --label-column label --regression -o w.npy", 1, "'dog'")
        self.refused("weigh s.csv --regression -o w.npy", 2, "--label-column")
        self.refused("weigh x.csv --labels s.csv:target --regression -o w.npy", 1, "480", "1000")
        for flags in ["--columns a", "--reduce pca", "--log-densities x.csv:x"]:
            self.refused(f"weigh s.csv {REGRESSION} {flags}", 2, flags.split()[0])

    def test_numbers_that_are_taken_for_classes_get_a_warning(self):
        self.write("n.csv", csv_text("x,t", [(row[1], i % 30 / 4) for i, row in enumerate(ROWS)]))
        for command in ["weigh", "fit", "tune --validation n.csv --scaling robust"]:
            told = self.summary(f"{command} n.csv --label-column t -o out.npy {QUICK}")
            self.assertIn("--regression", told["warnings"][0])
        told = self.summary(f"weigh s.csv {CLASSES} -o w.npy {QUICK}")
        self.assertNotIn("--regression", "".join(told["warnings"]))


class Tuning(Planted):
    def line(self, training="s.csv", validation="s.csv"):
        flags = f"{CLASSES} --reduce pca:2 --scaling robust -o w.npy {QUICK}"
        return f"tune {training} --validation {validation} {flags}"

    def test_it_tries_the_shortcut_and_points_to_inferred_groups(self):
        told = self.summary(self.line())
        self.assertEqual(told["candidates"][2]["weighting"], "shortcut")
        self.assertEqual((told["shortcut_found"], told["groups_inferred"]), (True, False))
        self.assertIn("--infer-groups", told["remarks"][-1])

        told = self.summary(f"{self.line()} --infer-groups")
        self.assertEqual((told["criterion"], told["groups_inferred"]), ("worst-group risk", True))
        self.assertGreater(told["candidates"][2]["gain"], 0.1)

    def test_it_says_why_no_groups_were_inferred(self):
        self.write("usual.csv", csv_text(HEADER, ROWS[2:20]))
        self.write("plain.csv", csv_text(HEADER, without_shortcut()))
        for line, reason in [
            (self.line(validation="usual.csv"), "too few validation rows"),
            (self.line("plain.csv", "plain.csv"), "no shortcut was found"),
        ]:
            self.refused(f"{line} --infer-groups", 0, reason, "class-balanced risk")

    def test_inferring_groups_is_refused_where_it_cannot_apply(self):
        for flags in ["--regression", "--validation-groups s.csv:label"]:
            self.refused(f"{self.line()} --infer-groups {flags}", 2, "--infer-groups")
