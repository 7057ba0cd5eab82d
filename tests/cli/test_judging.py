"""risk and tune."""

import math
import random

from program import QUICK, ProgramTest, csv_text, normal_rows


def divergence(a, b):
    return a * math.log(a / b) + (1 - a) * math.log((1 - a) / (1 - b))


class Risk(ProgramTest):
    def test_a_known_risk_gives_the_closed_forms(self):
        told = self.summary("risk --gamma 0.5 --uniform-risk 0.02")
        self.assertAlmostEqual(divergence(told["dd_risk"], 0.02), 0.5)
        self.assertAlmostEqual(told["additive_bound"], 0.52)
        self.assertAlmostEqual(told["simplified_bound"], (0.5 + math.log(2)) / -math.log(0.02))
        self.assertEqual(told["warnings"], [])

    def test_a_list_of_gammas_gives_lists_and_names_the_vacuous_one(self):
        told = self.summary("risk --gamma 0,9 --uniform-risk 0.25")
        self.assertEqual((told["gamma"], told["dd_risk"]), ([0, 9], [0.25, 1]))
        self.assertIn("'9'", told["warnings"][0])

    def test_budgets_lie_on_the_edge_of_the_ball(self):
        told = self.summary("risk --gamma 0.5 --uniform-risk 0.02 --target 0.3")
        self.assertAlmostEqual(divergence(0.3, told["risk_budget"]), 0.5)
        self.assertAlmostEqual(told["gamma_budget"], divergence(0.3, 0.02))

    def test_weighted_losses_give_a_worst_case_and_a_limit(self):
        self.write("r.csv", csv_text("loss,weight", [(1, 2)] * 10 + [(0, 1)] * 180))
        flags = "--losses r.csv:loss --weights r.csv:weight --confidence 0.95"
        told = self.summary(f"risk --gamma 0.2 {flags} --max-weight 2 -o q.npy")
        self.assertAlmostEqual(divergence(told["dd_risk"], 0.1), 0.2)
        self.assertAlmostEqual(sum(self.values("q.npy")[:10]), told["dd_risk"])
        self.assertGreater(told["dd_risk_upper"], told["dd_risk"])
        self.refused(f"risk --gamma 0.2 {flags}", 2, "--max-weight")

    def test_bad_input_is_named(self):
        self.refused("risk --gamma -1 --uniform-risk 0.1", 2, "--gamma")
        self.refused("risk --gamma nan --uniform-risk 0.1", 2, "--gamma")
        self.refused("risk --gamma 1 --uniform-risk 1.5", 2, "[0, 1]")
        self.write("l.csv", "loss,zero,gap\n0.5,0,1\n1,0,nan\n")
        self.write("empty.csv", "")
        self.refused("risk --gamma 1 --losses l.csv:gap", 1, "line 3", "NaN")
        self.refused("risk --gamma 1 --losses l.csv:loss --weights l.csv:zero", 1, "weight")
        self.refused("risk --gamma 1 --losses empty.csv", 1, "empty")
        self.refused("risk --gamma 1 --losses l.csv", 1, "l.csv:gap")

    def test_rows_that_tie_are_not_listed_as_the_worst(self):
        self.write("l.csv", csv_text("loss", [(int(row % 10 == 3),) for row in range(200)]))
        self.write("w.csv", csv_text("w", [(1 + row,) for row in range(200)]))
        for flags in ("--gamma 0.5", "--gamma 0", "--gamma 9", "--gamma 0.5 --weights w.csv"):
            text = self.execute(f"risk {flags} --losses l.csv")[0]
            self.assertIn("20 rows tie for the worst loss, 1.", text)
            self.assertIn("evenly audit", text)
            self.assertNotIn("count most", text)
        told = self.summary("risk --gamma 0.5 --losses l.csv")
        self.assertEqual([row["row"] for row in told["worst_rows"]], [3, 13, 23, 33, 43])
        self.assertEqual(told["tied_rows"], 20)
        for count, tie in [(2, True), (20, False), (21, False)]:
            text = self.execute(f"risk --gamma 0.5 --losses l.csv --worst-rows {count}")[0]
            self.assertEqual(("count most" in text, "rows tie" in text), (True, tie))
        self.write("l.csv", csv_text("loss", [(row / 200,) for row in range(200)]))
        for gamma in (0, 0.5, 9):
            told = self.summary(f"risk --gamma {gamma} --losses l.csv --worst-rows 2")
            self.assertEqual([row["row"] for row in told["worst_rows"]], [199, 198])
            self.assertEqual(told["tied_rows"], 0)


class EstimatedGamma(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("l.csv", csv_text("loss", [(int(y > 65),) for _, y, _ in self.rows]))
        self.others = normal_rows(2000, seed=1)
        dogs = [(label, y, x) for x, y, label in self.others if label == "dog"]
        self.write("dogs.csv", csv_text("label,y,x", dogs))

    def test_a_slice_gives_its_gamma_and_the_worst_case_there(self):
        line = "risk data.csv --losses l.csv --compare dogs.csv"
        told = self.summary(f"{line} -o q.npy")
        self.assertAlmostEqual(told["estimated_gamma"], math.log(5), delta=0.05)
        self.assertEqual((told["differing_column"], told["covered"]), ("label", True))
        self.assertAlmostEqual(divergence(told["dd_risk"], told["risk"]), told["estimated_gamma"])
        self.assertAlmostEqual(sum(self.values("q.npy")), 1)
        self.assertIn("too low", told["remarks"][0])
        self.assertEqual(self.summary(f"{line} --gamma 0.1")["gamma"], [0.1, told["gamma"]])
        self.assertLess(self.summary(f"{line} --label-column label")["gamma"], 0.02)

    def test_weights_move_the_reference(self):
        self.write("w.csv", csv_text("w", [(1 + 3 * (row[2] == "dog"),) for row in self.rows]))
        told = self.summary("risk data.csv --losses l.csv --weights w.csv --compare dogs.csv")
        self.assertAlmostEqual(told["gamma"], math.log(2), delta=0.05)

    def test_rows_where_the_data_has_none_get_no_number(self):
        self.write(
            "far.csv", csv_text("x,y", [(x + 9 * (c == "dog"), y) for x, y, c in self.others])
        )
        line = "risk x.csv --losses l.csv --compare far.csv"
        told = self.summary(f"{line} --target 0.5")
        self.assertEqual((told["estimated_gamma"], told["covered"]), (None, False))
        self.assertNotIn("dd_risk", told)
        self.assertAlmostEqual(told["outside_share"], 0.2, delta=0.02)
        self.assertIn("no gamma covers them", told["warnings"][0])
        self.refused(f"{line} -o q.npy", 1, "no worst case")

    def test_bad_input_is_named(self):
        self.write("few.csv", csv_text("x,y", [row[:2] for row in self.rows[:5]]))
        self.refused("risk x.csv --losses l.csv --compare few.csv", 1, "too few rows")
        self.refused("risk few.csv --losses l.csv --compare x.csv", 1, "1000 rows", "has 5")
        self.refused("risk data.csv --losses l.csv --compare x.csv", 1, "x.csv", "'label'")
        self.refused("risk --losses l.csv --compare x.csv", 2, "evenly risk DATA")
        self.refused("risk x.csv --losses l.csv --gamma 1", 2, "without --compare")
        self.refused("risk --losses l.csv", 2, "--gamma or --compare")


class Tune(ProgramTest):
    def test_balancing_rescues_a_rare_class(self):
        draw = random.Random(0)
        for name, period in [("train.csv", 20), ("valid.csv", 2)]:
            rare = [int(row % period == 0) for row in range(1000)]
            self.write(
                name, csv_text("x,y,rare", [(draw.gauss(r), draw.gauss(0), r) for r in rare])
            )
        told = self.summary(
            "tune train.csv --label-column rare --validation valid.csv "
            f"--validation-groups valid.csv:rare -o w.npy {QUICK}"
        )
        self.assertTrue(told["helps"])
        self.assertEqual(told["candidates"][0]["weighting"], "no weights")
        self.assertAlmostEqual(sum(self.values("w.npy")[::20]), 500, delta=1)

    def test_it_says_when_nothing_helps_a_regression(self):
        draw = random.Random(0)
        for name in ["train.csv", "valid.csv"]:
            inputs = [(draw.random(), draw.random()) for _ in range(500)]
            self.write(
                name, csv_text("x,y,t", [(x, y, x + y + draw.gauss(0, 0.01)) for x, y in inputs])
            )
        line = f"tune train.csv --label-column t --validation valid.csv -o w.npy {QUICK}"
        self.refused(line, 1, "--regression")
        self.assertIn("does not help", self.summary(f"{line} --regression")["warnings"][0])
