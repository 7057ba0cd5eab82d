"""select: its methods, more rounds, and what it says of the rows that it kept."""

import csv
import io

from program import QUICK, ProgramTest, csv_text, npy_bytes


class Selecting(ProgramTest):
    def table(self, name):
        return list(csv.DictReader(io.StringIO(self.read(name).decode())))

    def test_the_default_covers_better_than_a_random_choice_and_fits_nothing(self):
        told = self.summary("select x.csv --keep 40 -o k.npy")
        self.assertEqual((told["method"], told["distance"], told["tau"]), ("cover", "table", 0))
        self.assertLess(told["far_gap"], 0.6 * told["random_far_gap"])
        self.assertNotIn("epochs", told)

    def test_flags_of_the_other_methods_choose_them(self):
        self.execute(f"fit x.csv -o m {QUICK}")
        for flags, method in [
            ("--probabilities p.npy", "sample"),
            ("--model m", "rare"),
            (f"--tau 0.5 {QUICK}", "rare"),
            ("--save-model saved", "rare"),
            ("--model m --method cover", "cover"),
        ]:
            self.assertEqual(
                self.summary(f"select x.csv --keep 9 -o k.npy {flags}")["method"], method
            )

    def test_every_output_follows_the_order_of_choice(self):
        line = "select data.csv --label-column label --keep 30 --method sample"
        self.execute(f"{line} -o sorted.npy --explain sorted.csv --all-probabilities all.npy")
        self.execute(
            f"{line} -o k.npy --in-order --rows k.csv --explain e.csv --probabilities p.npy"
        )
        kept, chances = self.values("k.npy"), self.values("all.npy")
        self.assertEqual(sorted(kept), self.values("sorted.npy"))
        self.assertEqual(
            sorted(self.table("sorted.csv"), key=lambda row: int(row["order"])), self.table("e.csv")
        )
        self.assertEqual([int(row["row"]) for row in self.table("e.csv")], kept)
        self.assertEqual(
            self.read("k.csv").decode(), csv_text("x,y,label", [self.rows[row] for row in kept])
        )
        self.assertEqual(self.values("p.npy"), [chances[row] for row in kept])
        self.assertEqual({self.rows[row][2] for row in kept[:2]}, {"cat", "dog"})

    def test_the_explanation_names_the_odd_column_as_text(self):
        self.write("odd.csv", csv_text("x,=1+y", [(0, 250), *(row[:2] for row in self.rows)]))
        self.execute("select odd.csv --keep 20 -o plain.npy")
        self.execute("select odd.csv --keep 20 -o k.npy --explain e.csv")
        self.assertEqual(self.values("k.npy"), self.values("plain.npy"))
        odd, *others = self.table("e.csv")
        self.assertEqual(
            (odd["row"], odd["stands_for"], odd["column_1"], odd["value_1"]),
            ("0", "1", "'=1+y", "250"),
        )
        self.assertGreater(float(odd["rarity"]), 0.99)
        self.assertEqual(sum(int(row["stands_for"]) for row in others), 1000)

    def test_a_second_round_adds_to_the_first_whose_columns_are_matched_by_name(self):
        self.execute("select x.csv --keep 500 -o first.npy")
        first = self.values("first.npy")
        self.write("have.csv", csv_text("label,y,x", [self.rows[row][::-1] for row in first]))
        told = self.summary("select x.csv --keep 500 --have have.csv -o second.npy")
        self.assertEqual(sorted(first + self.values("second.npy")), list(range(1000)))
        self.assertEqual(told["in_hand"], 500)
        told = self.summary("select x.csv --keep 503 --have have.csv -o second.npy")
        self.assertIn("3 repeats", told["warnings"][0])

    def test_rows_in_hand_count_for_their_class_and_may_have_one_that_the_data_lacks(self):
        self.write("have.csv", csv_text("x,y,label", [(0, 50, "cat")] * 6 + [(1, 1, "owl")]))
        told = self.summary(
            "select data.csv --label-column label --keep 10 --have have.csv -o k.npy"
        )
        self.assertEqual([line["kept"] for line in told["classes"]], [2, 8])
        self.assertIn("have.csv: the labels of 1 row are not among", told["warnings"][0])

    def test_priority_steers_the_choice(self):
        self.write("p.csv", csv_text("doubt", [(int(x > 1),) for x, _, _ in self.rows]))
        self.execute("select x.csv --keep 25 --priority p.csv -o k.npy")
        self.assertGreater(min(self.rows[row][0] for row in self.values("k.npy")), 1)

    def test_a_priority_among_the_data_is_no_feature(self):
        self.write(
            "p.csv", csv_text("x,y,doubt", [(x, y, i % 7) for i, (x, y, _) in enumerate(self.rows)])
        )
        self.write("have.csv", "x,y\n0.5,50\n")
        line = "--keep 25 --priority p.csv:doubt --have have.csv -o"
        self.execute(f"select p.csv {line} within.npy")
        self.execute(f"select x.csv {line} apart.npy")
        self.assertEqual(self.values("within.npy"), self.values("apart.npy"))

    def test_a_second_file_in_hand_never_joins_the_data(self):
        for name in ["a.csv", "b.csv"]:
            self.write(name, "x,y\n0.5,50\n")
        self.refused("select x.csv --keep 5 --have a.csv b.csv -o k.npy", 2, "repeat the flag")
        self.assertEqual(self.summary("select --have a.csv x.csv --keep 5 -o k.npy")["rows"], 1000)

    def test_bad_input_names_its_file_and_cause(self):
        line = "select x.csv -o k.npy --keep"
        self.refused(f"{line} 1001", 1, "x.csv has only 1000 rows")
        self.write("have.csv", "x,z\n1.5,2.5\n")
        self.refused(f"{line} 5 --have have.csv", 1, "have.csv is missing", "'y'")
        self.write("have.npy", npy_bytes([1, 2, 3], (1, 3)))
        self.refused(f"{line} 5 --have have.npy", 1, "have.npy has 3 columns")
        self.write("have.npy", npy_bytes([1, float("nan")], (1, 2)))
        self.refused(f"{line} 5 --have have.npy", 1, "have.npy", "row 0, column 1 is NaN")
        for value, cause in [(-2, "row 7 is negative"), (float("nan"), "row 7 is NaN")]:
            self.write("p.npy", npy_bytes([1] * 7 + [value] * 993, (1000,)))
            self.refused(f"{line} 5 --priority p.npy", 1, "p.npy", cause)
        self.write("p.npy", npy_bytes([1, 2], (2,)))
        self.refused(f"{line} 5 --priority p.npy", 1, "p.npy", "1000")
        self.assertNotIn("k.npy", self.names())

    def test_flags_that_do_not_go_together_are_refused(self):
        line = "select x.csv -o k.npy --keep 5"
        self.refused(f"{line} --method cover --probabilities p.npy", 2, "use sample")
        self.refused(f"{line} --method cover --with-replacement", 2, "--with-replacement")
        self.refused(f"{line} --have-labels x.csv", 2, "--have-labels has no effect")
        self.refused(
            "select --weights x.csv:x --keep 5 -o k.npy --explain e.csv", 2, "without DATA"
        )
        self.refused("report x.csv -o r.html --method rare", 2, "without --keep")
