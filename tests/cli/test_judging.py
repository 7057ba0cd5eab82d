"""risk and tune."""

import math
import random

from program import QUICK, ProgramTest, csv_text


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
