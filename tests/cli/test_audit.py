"""evenly audit."""

import math
import random

from program import ProgramTest, csv_text, npy_bytes

HEADER = "age,status,dose"
PLANTED = "status = married and age > 45"


class Auditing(ProgramTest):
    """people.csv has 3,000 rows, and losses.csv a model that fails on the married over 45."""

    def setUp(self):
        super().setUp()
        draw = random.Random(3)
        self.people = [
            (
                draw.randint(20, 60),
                draw.choice(["married", "single", "widowed", "=1+1"]),
                "NA" if draw.random() < 0.1 else round(draw.gauss(5, 1), 2),
            )
            for _ in range(3000)
        ]
        self.planted = [status == "married" and age > 45 for age, status, _ in self.people]
        self.losses = [int(draw.random() < (0.9 if bad else 0.03)) for bad in self.planted]
        self.write("people.csv", csv_text(HEADER, self.people))
        self.write_losses(self.losses)

    def write_losses(self, losses):
        self.write("losses.csv", csv_text("loss", zip(losses)))

    def texts(self, line="audit people.csv --losses losses.csv"):
        return [found["text"] for found in self.summary(line)["slices"]]

    def test_it_names_the_slice_with_its_figures_and_its_rows(self):
        summary = self.summary("audit people.csv --losses losses.csv -o slices.npy")
        (found,) = summary["slices"]
        self.assertEqual((found["text"], found["rows"]), (PLANTED, sum(self.planted)))
        self.assertAlmostEqual(found["gamma"], -math.log(sum(self.planted) / 3000))
        self.assertTrue(found["low"] < 0.9 < found["high"] <= found["worst_case"])
        self.assertEqual(self.values("slices.npy"), [0 if bad else -1 for bad in self.planted])
        status, age = summary["conditions"]
        self.assertEqual((status["column"], status["levels"]), ("status", ["married"]))
        self.assertEqual((age["test"], age["low"], age["high"]), ("range", 45, None))

        printed = self.execute("audit people.csv --losses losses.csv")[0]
        for words in (PLANTED, "95% interval", "worst case", "confirmed on the other 1000"):
            self.assertIn(words, printed)

    def test_noise_gives_an_empty_list(self):
        random.Random(0).shuffle(self.losses)
        self.write_losses(self.losses)
        summary = self.summary("audit people.csv --losses losses.csv -o slices.npy")
        self.assertEqual((summary["slices"], summary["finding"]), ([], "nothing"))
        self.assertEqual(self.values("slices.npy"), [-1] * 3000)
        self.assertIn("No slice stands", self.execute("audit people.csv --losses losses.csv")[0])

    def test_a_column_of_losses_is_no_feature(self):
        rows = [(*row, loss) for row, loss in zip(self.people, self.losses, strict=True)]
        self.write("both.csv", csv_text(f"{HEADER},loss", rows))
        for losses in ("both.csv:loss", "./both.csv:3", "losses.csv", "losses.csv:loss"):
            self.assertEqual(self.texts(f"audit both.csv --losses {losses}"), [PLANTED])

    def test_labels_are_searched_as_a_category(self):
        self.assertEqual(
            self.texts("audit people.csv --losses losses.csv --label-column status"), [PLANTED]
        )
        self.write("labels.csv", csv_text("pet", [["dog" if b else "cat"] for b in self.planted]))
        self.assertEqual(
            self.texts("audit people.csv --losses losses.csv --labels labels.csv"), ["class = dog"]
        )

    def test_gaps_are_a_condition(self):
        self.write_losses(int(dose == "NA" and status == "=1+1") for _, status, dose in self.people)
        self.assertEqual(self.texts(), ["status = =1+1 and dose is missing"])

    def test_embeddings_are_shown_by_example_rows(self):
        draw = random.Random(1)
        centres = [[draw.gauss(0, 1) for _ in range(100)] for _ in range(10)]
        values = [draw.gauss(mean, 0.5) for row in range(1000) for mean in centres[row % 10]]
        self.write("vectors.npy", npy_bytes(values, (1000, 100)))
        self.write_losses(draw.random() + (row % 10 == 4) for row in range(1000))
        summary = self.summary("audit vectors.npy --losses losses.csv")
        found = summary["slices"][0]
        self.assertEqual((summary["slice_by"], found["rows"]), ("clusters", 100))
        self.assertEqual([row % 10 for row in found["examples"]], [4] * 5)

    def test_bad_losses_and_too_few_rows_are_refused(self):
        line = "audit people.csv --losses losses.csv"
        self.write_losses(self.losses[:-5])
        self.refused(line, 1, "losses.csv has 2995 rows but people.csv has 3000")
        for bad in ("inf", "nan"):
            self.write_losses([*self.losses[:7], bad, *self.losses[8:]])
            self.refused(line, 1, "losses.csv", "line 9")
        self.write("people.csv", csv_text(HEADER, self.people[:30]))
        self.write_losses(self.losses[:30])
        self.refused(line, 1, "too few rows to confirm anything", "not 30")
        self.refused("audit people.csv", 2, "--losses")
