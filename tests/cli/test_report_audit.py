"""report --losses."""

import math
import random
import re

from program import QUICK, csv_text
from test_report import PageTest

LEVEL = "<img src=x onerror=alert(1)>&amp;"


def pixels(text):
    return [float(number) for number in re.findall(r"[\d.]+", text)]


class AuditedReport(PageTest):
    """t.csv has the losses of a model that fails on one level, a tenth of the rows."""

    def setUp(self):
        super().setUp()
        draw = random.Random(0)
        self.table = []
        for row in range(1500):
            loss = int(draw.random() < (0.03 if row % 10 else 0.6))
            self.table.append((draw.gauss(0, 1), "plain" if row % 10 else LEVEL, loss))
        self.write("t.csv", csv_text("x,<b>kind,loss", self.table))
        self.line = f"t.csv --losses t.csv:loss {QUICK}"

    def test_it_lists_the_slices_that_audit_finds_and_their_text_stays_text(self):
        told, page = self.report(self.line)
        self.assertEqual(told["slices"], self.summary("audit t.csv --losses t.csv:loss")["slices"])
        self.assertEqual(told["columns"], 2)
        (found,) = told["slices"]
        self.assertEqual(found["rows"], 150)
        self.assertIn("<b>kind", found["text"])
        for text in (found["text"], "10.0%", f"{math.log(10):.2f}"):
            self.assertIn(text, page.texts)

    def test_a_slice_is_drawn_at_its_gamma_under_the_worst_case(self):
        told = self.report(self.line)[0]
        chart = re.search(r'class="wide".*?</svg>', self.read("page.html").decode())[0]
        curve = pixels(re.search(r'"curve blue" points="([^"]*)', chart)[1])
        x, y, _ = pixels(re.search(r'"dots large" d="([^"]*)', chart)[1])
        # The curve starts at the mean loss, and reaches 1 where gamma is minus its logarithm.
        (left, bottom), top = curve[:2], curve[-1]
        ticks = dict(map(reversed, re.findall(r'"middle" x="([\d.]+)"[^>]*>([\d.]+)<', chart)))
        gamma = (x - left) / (float(ticks["1"]) - left)
        loss = told["loss"] + (1 - told["loss"]) * (bottom - y) / (bottom - top)
        self.assertAlmostEqual(gamma, math.log(10), delta=0.01)
        self.assertAlmostEqual(loss, told["slices"][0]["loss"], delta=0.01)
        first_at_top = curve[2 * curve[1::2].index(top)]
        reach = (first_at_top - left) / (float(ticks["1"]) - left)
        self.assertAlmostEqual(reach, -math.log(told["loss"]), delta=0.15)

    def test_report_audit_and_risk_agree_on_the_worst_case_at_an_estimated_gamma(self):
        halves = [(x, kind) for x, kind, _ in self.table if x > 0]
        self.write("half.csv", csv_text("x,<b>kind", halves))
        told, page = self.report(f"{self.line} --compare half.csv")
        self.assertAlmostEqual(told["estimated_gamma"], math.log(2), delta=0.1)
        self.assertIn("compared rows, estimated", page.texts)
        for command in ("audit", "risk"):
            other = self.summary(f"{command} t.csv --losses t.csv:loss --compare half.csv")
            for key in ("estimated_gamma", "dd_risk"):
                self.assertEqual(other[key], told[key])

    def test_rows_that_no_gamma_covers_get_no_worst_case(self):
        self.write("far.csv", csv_text("x,<b>kind", [(x + 20, kind) for x, kind, _ in self.table]))
        told, page = self.report(f"{self.line} --compare far.csv")
        self.assertNotIn("compared rows, estimated", page.texts)
        for one in (told, self.summary("audit t.csv --losses t.csv:loss --compare far.csv")):
            self.assertEqual((one["covered"], one["dd_risk"]), (False, None))

    def test_a_saved_model_serves_too(self):
        self.execute(f"fit t.csv --ignore-columns loss {QUICK} -o m")
        self.assertEqual(len(self.report("t.csv --losses t.csv:loss --model m")[0]["slices"]), 1)

    def test_a_cluster_is_shown_by_its_rows(self):
        self.write("l.csv", csv_text("loss", [(int(x > 1),) for x, _, _ in self.rows]))
        told, page = self.report(f"x.csv --losses l.csv --slice-by clusters {QUICK}")
        self.assertIn(str(told["slices"][0]["examples"][0]), told["slices"][0]["text"])
        self.assertIn(told["slices"][0]["text"], page.texts)

    def test_where_nothing_stands_out_it_says_so_above_the_curve(self):
        draw = random.Random(1)
        for finding, loss in [("nothing", lambda: draw.gauss(-5, 1)), ("equal-losses", lambda: 0)]:
            self.write("l.csv", csv_text("loss", [(loss(),) for _ in self.rows]))
            told, page = self.report(f"x.csv --losses l.csv {QUICK}")
            self.assertEqual((told["finding"], told["slices"]), (finding, []))
            self.assertIn(told["remarks"][0], " ".join(page.texts))
            self.assertIn("Worst case", page.texts)
            self.assertNotIn("Slice", page.texts)

    def test_bad_input_is_named(self):
        self.refused("report x.csv --losses t.csv:loss -o p.html", 1, "1500 rows", "has 1000")
        self.refused("report x.csv --slices 3 -o p.html", 2, "without --losses")
        self.write("few.csv", csv_text("x,kind,loss", self.table[:30]))
        self.refused("report few.csv --losses few.csv:loss -o p.html", 1, "30", "60")
