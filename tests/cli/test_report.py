"""report."""

import json
import math
import random
from html.parser import HTMLParser
from statistics import NormalDist

from program import QUICK, ProgramTest, csv_text, normal_rows

TAGS = "html|head|meta|title|style|body|header|footer|section|div|span|h[1-3]|p|ul|li|b|i"
TAGS += "|table|tr|th|td|svg|g|path|polyline|rect|text"


class Page(HTMLParser):
    """A page's tags, attributes and runs of text, as a browser would read them."""

    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)


def check_named(summary, name):
    return next(check for check in summary["checks"] if check["name"] == name)


class PageTest(ProgramTest):
    def report(self, flags):
        """The summary and the page, which is checked to be inert and to have finite marks."""
        summary = self.summary(f"report {flags} -o page.html")
        page = Page(self.read("page.html"))
        for tag in page.tags:
            self.assertRegex(tag, f"^({TAGS})$")
        for name, value in page.attributes:
            self.assertNotRegex(name, "^on|src|href")
            self.assertNotRegex(value, r"\b(nan|inf)\b|url\(")
        self.assertIn(summary["verdict"], page.texts)
        return summary, page


class Report(PageTest):
    def compare(self, rows):
        self.write("other.csv", csv_text("x,y", [row[:2] for row in rows]))
        return self.report(f"x.csv --compare other.csv {QUICK}")[0]

    def test_new_rows_of_the_same_kind_are_the_same_domain(self):
        for count in (3, 50, 2000):
            told = self.compare(normal_rows(count, seed=1))
            self.assertEqual((told["verdict"], told["compared_rows"]), ("same domain", count))
            self.assertTrue(all(check["passed"] for check in told["checks"]))
            self.assertEqual("estimated_gamma" in told, count >= 10)

    def test_other_proportions_are_the_same_domain_and_the_gap_is_measured(self):
        told = self.compare([(x + 0.7, y) for x, y, _ in normal_rows(2000, seed=1)])
        spread = check_named(told, "compared_spread")
        self.assertEqual((told["verdict"], spread["passed"]), ("same domain", False))
        self.assertAlmostEqual(spread["value"], 2 * NormalDist().cdf(0.35) - 1, delta=0.05)

    def test_gamma_is_estimated_and_sees_a_change_in_the_levels_alone(self):
        dogs = [row for row in normal_rows(2000, seed=1) if row[2] == "dog"]
        self.write("dogs.csv", csv_text("x,y,label", dogs))
        told, page = self.report(f"data.csv --compare dogs.csv {QUICK}")
        self.assertAlmostEqual(told["estimated_gamma"], math.log(5), delta=0.05)
        self.assertEqual(told["verdict"], "same domain")
        failed = [check["name"] for check in told["checks"] if not check["passed"]]
        self.assertEqual(failed, ["compared_gamma"])
        for text in (f"{told['estimated_gamma']:.2f}", "\u03b3, estimated"):
            self.assertIn(text, page.texts)

    def test_a_shift_in_what_the_reducer_discards_is_a_domain_shift(self):
        def rows(seed, gap):
            draw = random.Random(seed)
            return [(x, x + draw.gauss(gap, 0.01)) for x, _, _ in normal_rows(600, seed=seed)]

        self.write("a.csv", csv_text("x,y", rows(1, 0)))
        self.write("b.csv", csv_text("x,y", rows(2, 0.3)))
        told = self.report(f"a.csv --compare b.csv --reduce pca:1 {QUICK}")[0]
        self.assertTrue(check_named(told, "compared_range")["passed"])
        self.assertEqual((told["verdict"], told["covered"]), ("domain shift", False))

    def test_a_far_set_and_a_far_fifth_are_domain_shifts(self):
        rows = normal_rows(500, seed=1)
        for moved in (500, 100):
            told = self.compare([(x + 9, y) for x, y, _ in rows[:moved]] + rows[moved:])
            self.assertEqual(told["verdict"], "domain shift")
            outside = check_named(told, "compared_range")["value"]
            self.assertAlmostEqual(outside, moved / 500, delta=0.02)
            self.assertIn("collect some", told["warnings"][-1])

    def test_a_reversed_correlation_is_a_domain_shift_though_each_column_is_unchanged(self):
        self.write("up.csv", csv_text("x,y", [(x, x + (y - 50) / 50) for x, y, _ in self.rows]))
        self.write("down.csv", csv_text("x,y", [(x, (y - 50) / 50 - x) for x, y, _ in self.rows]))
        told = self.report("up.csv --compare down.csv --layers 2 --hidden 16 --max-epochs 40")[0]
        self.assertEqual(told["verdict"], "domain shift")
        self.assertTrue(check_named(told, "compared_spread")["passed"])

    def test_a_curve_is_a_poor_fit_until_the_flow_is_trained(self):
        self.write("curve.csv", csv_text("x,y", [(x, x * x + y / 50) for x, y, _ in self.rows]))
        for seed in range(3):
            line = f"curve.csv --layers 2 --hidden 16 --seed {seed}"
            told = self.report(f"{line} --max-epochs 1 --learning-rate 1e-9")[0]
            self.assertEqual(told["verdict"], "poor fit")
            self.assertFalse(check_named(told, "drawn_pairs")["passed"])
            self.assertEqual(self.report(f"{line} --max-epochs 60")[0]["verdict"], "good fit")

    def test_common_rows_on_one_side_of_the_split_do_not_decide_the_verdict(self):
        """Four rows make up a third of the table, and no one of them stands out as a repeat."""
        draw = random.Random(0)
        common = [(0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0)] * 120
        common += [(i, j, k, 1) for i in (-1, 0, 1) for j in (-1, 0, 1) for k in (-1, 0, 1)] * 15
        rest = [tuple(round(draw.gauss(0, 3)) for _ in range(4)) for _ in range(900)]
        self.write("t.csv", csv_text("a,b,c,d", common + rest))
        for seed in range(8):
            told = self.summary(f"report t.csv --seed {seed} {QUICK} -o page.html")
            self.assertTrue(check_named(told, "held_out_log_density")["passed"], seed)

    def test_one_set_is_not_spoken_of_as_a_domain(self):
        told, page = self.report(f"x.csv {QUICK}")
        self.assertEqual(told["verdict"], "good fit")
        self.assertNotIn("domain", json.dumps(told) + " ".join(page.texts))

    def test_a_saved_model_is_judged_on_the_rows_that_it_is_given(self):
        self.execute(f"fit data.csv --label-column label {QUICK} -o m")
        self.write("far.csv", csv_text("y,label,x", [(y + 90, c, x) for x, y, c in self.rows]))
        for flags, verdict in [
            ("data.csv", "good fit"),
            ("data.csv --compare x.csv --tau 0.5", "same domain"),
            ("data.csv --compare far.csv", "domain shift"),
            ("far.csv", "poor fit"),
        ]:
            told = self.report(f"{flags} --label-column label --model m")[0]
            self.assertEqual(told["verdict"], verdict, flags)

    def test_the_page_shows_the_classes_and_the_row_that_weigh_finds_heaviest(self):
        flags = f"data.csv --label-column label {QUICK} --cap-quantile 1"
        self.execute(f"weigh {flags} -o w.npy")
        weights = self.values("w.npy")
        texts = self.report(flags)[1].texts
        self.assertEqual(texts[texts.index("dog") :][:3], ["dog", "20.0%", "50.0%"])
        listed = texts[texts.index("Heaviest rows") :]
        self.assertEqual(listed[listed.index("y") + 1], str(weights.index(max(weights))))
        for title in ("Log-density", "Learning curve", "Weights", "Before and after"):
            self.assertIn(title, texts)

    def test_names_stay_text(self):
        column, label, file = (
            "</svg><script>a()</script>",
            "<img src=x onerror=b()>&lt;",
            "<u>'.csv",
        )
        rows = [(x, y, label if c == "dog" else "\x1b[2J") for x, y, c in self.rows]
        self.write(file, csv_text(f"{column},y,label", rows))
        texts = self.report(f"{file} --compare {file} --label-column label {QUICK}")[1].texts
        for name in (column, label, file, "\\x1b[2J"):
            self.assertIn(name, texts)

    def test_awkward_tables_still_get_a_page(self):
        draw = random.Random(0)
        tables = {
            "one column": ("x", [(draw.gauss(0, 1),) for _ in range(300)]),
            "equal rows": ("x,y", [(1.5, 2.5)] * 100),
            "few rows": ("x,y", [row[:2] for row in self.rows[:12]]),
            "flags": ("x,y", [(draw.randrange(2), draw.randrange(7)) for _ in range(300)]),
            "extreme units": ("x,y", [(1e9 + x, 1e-12 * y) for x, y, _ in self.rows]),
            "outlier": ("x,y", [(1e200, 0.5)] + [row[:2] for row in self.rows]),
            "repeats": ("x,y", [row[:2] for row in self.rows + self.rows[:1] * 1000]),
        }
        for name, (header, rows) in tables.items():
            with self.subTest(name):
                self.write("t.csv", csv_text(header, rows))
                told = self.report(f"t.csv --compare t.csv {QUICK}")[0]
                self.assertEqual(
                    told["verdict"], "poor fit" if name == "equal rows" else "same domain"
                )

    def test_the_page_is_the_same_for_any_thread_count_and_on_standard_output(self):
        self.execute(f"report x.csv {QUICK} --threads 1 -o page.html")
        page, told = self.execute(f"report x.csv {QUICK} --threads 2 -o - --json")
        self.assertEqual(page.encode(), self.read("page.html"))
        self.assertEqual(json.loads(told)["verdict"], "good fit")

    def test_a_bad_compared_file_is_named_and_the_earlier_page_is_kept(self):
        self.write("page.html", "earlier")
        self.write("other.csv", csv_text("x,z", [row[:2] for row in self.rows]))
        self.refused(
            f"report x.csv --compare other.csv {QUICK} -o page.html", 1, "other.csv", "'y'"
        )
        self.assertEqual(self.read("page.html"), b"earlier")

    def test_keep_shows_the_rows_that_select_keeps(self):
        self.write("odd.csv", csv_text("x,<b>y", [(0, 250), *(row[:2] for row in self.rows)]))
        selected = self.summary("select odd.csv --keep 30 -o k.npy")
        summary, page = self.report(f"odd.csv --keep 30 {QUICK}")
        self.assertEqual(summary["mean_gap"], selected["mean_gap"])
        self.assertTrue(any(text.startswith("<b>y = 250") for text in page.texts))
        dots = [value for name, value in page.attributes if name == "d" and "h0" in value]
        self.assertEqual([path.count("M") for path in dots], [30, 30])
        self.assertIn("Coverage", self.report(f"odd.csv --columns x --keep 1 {QUICK}")[1].texts)
