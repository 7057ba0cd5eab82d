"""bounds."""

import math
import random
from statistics import NormalDist

from program import QUICK, ProgramTest, csv_text

FLOW = "--layers 2 --hidden 16 --max-epochs 20"


def by_name(told, key):
    return {row["name"]: row for row in told[key]}


class Bounds(ProgramTest):
    def setUp(self):
        """A standard normal on [-4, 4], with a loss that rises from 0 to 1 across it."""
        super().setUp()
        draw = random.Random(0)
        self.xs = [x for x in (draw.gauss(0, 1) for _ in range(3000)) if abs(x) < 4]
        self.write("n.csv", csv_text("x", [(x,) for x in self.xs]))
        self.write("l.csv", csv_text("loss", [((x + 4) / 8,) for x in self.xs]))

    def test_the_terms_of_a_normal_have_their_closed_forms(self):
        told = self.summary(f"bounds n.csv --lower=-4 --upper 4 {FLOW}")
        terms = {name: row["value"] for name, row in by_name(told, "terms").items()}
        log_peak = -math.log(2 * math.pi) / 2
        self.assertAlmostEqual(terms["entropy_gap"], math.log(8) + log_peak - 0.5, delta=0.05)
        self.assertAlmostEqual(terms["kl"], 16 / 6 - log_peak - math.log(8), delta=0.3)
        crossing = math.sqrt(2 * (log_peak + math.log(8)))
        above = 2 * NormalDist().cdf(crossing) - 1 - crossing / 4
        self.assertAlmostEqual(terms["distance"], 2 * above, delta=0.06)
        self.assertLess(terms["reweighted_distance"], terms["distance"])
        self.assertEqual((told["bounds"], told["domain"][0]["upper"]), ([], 4))

    def test_each_bound_is_its_formula_on_the_terms_that_are_shown(self):
        self.execute(f"fit x.csv --columns x {FLOW} -o m")
        told = self.summary("bounds n.csv --model m --losses l.csv --loss-slope 0.125")
        rows, bounds = by_name(told, "terms"), by_name(told, "bounds")
        terms = {name: row["value"] for name, row in rows.items()}
        self.assertAlmostEqual(terms["risk"], 0.5 + sum(self.xs) / len(self.xs) / 8)
        self.assertAlmostEqual(terms["uniform_risk"], 0.5, delta=0.15)
        self.assertAlmostEqual(bounds["shift"]["value"], terms["risk"] + terms["distance"])
        self.assertEqual(bounds["validation"]["risk_term"], terms["uniform_risk"])
        beta = terms["max_weight"]
        total = (beta / 8 + terms["weight_lipschitz"]) * terms["wasserstein"]
        total += 2 * beta * math.sqrt(2 * math.log(20) / len(self.xs))
        total += terms["weighted_risk"] + terms["reweighted_distance"]
        self.assertAlmostEqual(bounds["rebalancing"]["value"], total)
        self.assertTrue(bounds["rebalancing"]["vacuous"])
        self.assertEqual({bound["kind"] for bound in bounds.values()}, {"estimate"})
        names = "max_weight", "loss_lipschitz", "weight_lipschitz", "wasserstein"
        kinds = ["exact", "given", "lower estimate", "upper estimate"]
        self.assertEqual([rows[name]["kind"] for name in names], kinds)
        self.assertNotIn("4.3", " ".join(told["warnings"]))

    def test_it_says_when_the_rebalancing_theorem_does_not_hold(self):
        self.write("l.csv", csv_text("loss", [(int(x > 1),) for x, _, _ in self.rows]))
        told = self.summary(
            f"bounds data.csv --label-column label --losses l.csv --loss-slope 1 {QUICK}"
        )
        for words in ("a loss that jumps", "fitted on others"):
            self.assertIn(words, " ".join(told["warnings"]))

    def test_finetuning_takes_parameters_or_their_divergence(self):
        self.write("p.csv", "old,new\n1,1.3\n2,1.6\n")
        self.write("l.csv", "loss\n0\n1\n")
        for flags in ("--before p.csv:old --after p.csv:new --spread 5", "--finetuning-kl 0.005"):
            [bound] = self.summary(f"bounds --losses l.csv {flags}")["bounds"]
            self.assertAlmostEqual(bound["value"], 0.5 + 2 * math.sqrt(2 * 0.005))
            self.assertEqual(bound["kind"], "bound")

    def test_too_many_dimensions_leave_the_entropy_gap_out(self):
        draw = random.Random(0)
        rows = [[draw.random() for _ in range(8)] for _ in range(300)]
        self.write("wide.csv", csv_text(",".join("abcdefgh"), rows))
        told = self.summary(f"bounds wide.csv {QUICK}")
        self.assertNotIn("entropy_gap", by_name(told, "terms"))
        self.assertIn("cannot fill a grid", " ".join(told["warnings"]))

    def test_bad_input_is_named(self):
        self.refused("bounds", 2, "DATA")
        self.refused("bounds data.csv", 1, "'label'", "--columns")
        self.refused("bounds x.csv --losses l.csv", 1, "x.csv has 1000")
        self.refused("bounds x.csv --losses data.csv:y", 1, "row 0", "[0, 1]")
        self.refused(f"bounds n.csv --lower 0 {QUICK}", 1, "'x' runs from")
        self.refused(f"bounds n.csv --upper 5,5 {QUICK}", 2, "2 values")
        self.refused("bounds n.csv --loss-slope 1", 2, "--losses")
        self.refused("bounds n.csv --confidence 0.9", 2, "without --loss-slope")
        self.refused("bounds --losses l.csv --before l.csv --after l.csv", 2, "--spread")
        self.refused("bounds --losses l.csv --finetuning-kl 1 --tau 1", 2, "without DATA")
