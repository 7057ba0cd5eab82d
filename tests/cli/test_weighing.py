"""fit, score, transform, weigh, sample and info."""

import math
import statistics
from pathlib import Path

from program import QUICK, ProgramTest, csv_text, npy_bytes


class Weighing(ProgramTest):
    def test_scores_are_log_densities_in_the_datas_own_units(self):
        self.execute("score x.csv -o s.npy --layers 2 --hidden 16")
        truth = [
            -(x**2 + ((y - 50) / 10) ** 2) / 2 - math.log(20 * math.pi) for x, y, _ in self.rows
        ]
        shape, scores = self.array("s.npy")
        self.assertEqual(shape, (1000,))
        self.assertLess(
            statistics.fmean(abs(a - b) for a, b in zip(scores, truth, strict=True)), 0.2
        )

    def test_weights_have_mean_one_and_the_ess_that_is_reported(self):
        told = self.summary(f"weigh x.csv -o w.npy --ess 0.5 {QUICK}")
        weights = self.values("w.npy")
        self.assertAlmostEqual(statistics.fmean(weights), 1)
        self.assertAlmostEqual(told["ess_fraction"], 1000 / sum(w * w for w in weights))
        self.assertAlmostEqual(told["ess_fraction"], 0.5, delta=0.01)
        self.assertEqual(weights[told["heaviest"][0]["row"]], max(weights))

    def test_outside_log_densities_give_the_closed_form(self):
        self.write("p.csv", csv_text("id,log_p", [(0, 0), (1, -math.log(4)), (2, -math.log(9))]))
        self.execute("weigh --log-densities p.csv:log_p --tau 0.5 --cap-quantile 1 -o w.npy")
        for weight, expected in zip(self.values("w.npy"), [0.5, 1, 1.5], strict=True):
            self.assertAlmostEqual(weight, expected)

    def test_formats_pipes_and_threads_give_the_same_numbers(self):
        self.write("x.npy", npy_bytes([v for row in self.rows for v in row[:2]], (1000, 2)))
        self.execute(f"weigh x.csv -o a.npy --threads 1 {QUICK}")
        self.execute(f"weigh x.npy -o b.csv --threads 3 {QUICK}")
        output, _ = self.execute(f"weigh - -o - {QUICK}", given=self.read("x.npy"))
        self.assertEqual(output, self.read("b.csv").decode())
        self.assertEqual([float(line) for line in output.split()[1:]], self.values("a.npy"))

    def test_labels_may_come_from_a_column_or_any_kind_of_list(self):
        told = self.summary(f"weigh data.csv --label-column label -o a.npy {QUICK}")
        self.assertEqual(
            [(c["name"], c["rows"]) for c in told["classes"]], [("cat", 800), ("dog", 200)]
        )
        self.assertAlmostEqual(sum(self.values("a.npy")[::5]), 500)
        labels = [row[2] for row in self.rows]
        self.write("bare.txt", "\n".join(labels))
        self.write("headed.csv", "\r\n".join(["Pets", "", "kind", *labels]))
        self.write("pandas.csv", csv_text(",kind", enumerate(labels)))
        self.write("numbers.npy", npy_bytes([7 * (label == "dog") for label in labels], (1000,)))
        for source in ["bare.txt", "headed.csv", "pandas.csv", "numbers.npy", "data.csv:label"]:
            self.execute(f"weigh x.csv --labels {source} -o b.npy {QUICK}")
            self.assertEqual(self.read("b.npy"), self.read("a.npy"), source)

    def test_a_list_of_labels_that_is_one_short_is_refused_with_or_without_a_header(self):
        labels = [row[2] for row in self.rows[1:]]
        self.write("bare.txt", "\n".join(labels))
        self.write("headed.txt", "\n".join(["kind", *labels]))
        self.refused("weigh x.csv --labels bare.txt -o w.npy", 1, "999", "1000")
        self.refused("weigh x.csv --labels headed.txt -o w.npy", 1, "'kind'", "--list-header")

    def test_a_saved_model_matches_columns_and_classes_by_name(self):
        self.execute(f"weigh data.csv --label-column label -o all.npy --save-model m {QUICK}")
        dogs = [(label, "note", y, x) for x, y, label in self.rows[::5]]
        self.write("dogs.csv", csv_text("label,extra,y,x", dogs))
        self.execute("weigh dogs.csv --label-column label --model m -o dogs.npy")
        for alone, among in zip(self.values("dogs.npy"), self.values("all.npy")[::5], strict=True):
            self.assertAlmostEqual(alone / among, 1, places=4)

        self.write("fox.csv", "x,y,label\n1,2,cat\n3,4,fox\n")
        self.refused("weigh fox.csv --label-column label --model m -o w.npy", 1, "line 3", "'fox'")
        self.write("other.csv", "x,z\n1,2\n")
        self.refused("score other.csv --model m -o s.npy", 1, "missing", "'y'")
        self.refused("weigh x.csv --model m -o w.npy", 2, "--labels")

    def test_weighting_flags_recalibrate_a_saved_model(self):
        self.execute(f"fit x.csv -o m {QUICK}")
        self.execute("weigh x.csv --model m --tau 0 -o w.npy")
        self.assertEqual({round(weight, 9) for weight in self.values("w.npy")}, {1})
        self.execute("fit x.csv --model m --tau 0.25 -o n")
        self.assertEqual(self.summary("info n")["tau"], 0.25)

    def test_out_of_fold_weights_differ_from_the_models_own(self):
        self.execute(f"weigh x.csv -o a.npy {QUICK}")
        self.assertTrue(self.summary(f"weigh x.csv -o b.npy --folds 2 {QUICK}")["out_of_fold"])
        self.assertNotEqual(self.read("a.npy"), self.read("b.npy"))
        self.assertGreater(statistics.correlation(self.values("a.npy"), self.values("b.npy")), 0.8)

    def test_a_flag_overrides_the_preset(self):
        self.execute("fit x.csv -o m --preset paper --hidden 8 --max-epochs 1")
        told = self.summary("info m")
        self.assertEqual((told["layers"], told["hidden"], told["tau"]), (10, 8, 1))
        self.assertEqual(told["column_names"], ["x", "y"])

    def test_the_first_component_follows_the_widest_column(self):
        self.execute(f"transform x.csv --reduce pca:1 --units shared -o t.npy {QUICK}")
        shape, values = self.array("t.npy")
        self.assertEqual(shape, (1000, 1))
        self.assertGreater(
            abs(statistics.correlation(values, [row[1] for row in self.rows])), 0.999
        )

    def test_samples_look_like_the_data(self):
        self.execute(f"fit x.csv -o m {QUICK}")
        self.execute("sample m --count 2000 -o s.npy")
        second = self.values("s.npy")[1::2]
        self.assertAlmostEqual(statistics.fmean(second), 50, delta=2)
        self.assertAlmostEqual(statistics.median(abs(y - 50) for y in second), 6.74, delta=1.5)

    def test_nan_in_an_array_is_refused_by_its_row(self):
        self.execute(f"fit x.csv -o m {QUICK}")
        self.write("long.npy", npy_bytes([0.5] * 80001 + [math.nan], (40001, 2)))
        self.refused("score long.npy --model m -o s.npy", 1, "long.npy", "row 40000", "column '1'")

    def test_a_released_model_matches_the_labels_that_it_matched(self):
        released = Path(__file__).parents[1] / "abi/models/v1-labels.evenly"  # of 007, 1.10 and 2
        self.write("old", released.read_bytes())
        self.write("codes.csv", 'a,b,label\n0,1,007\n1,0,1.10\n1,1," 2"\n')
        self.write("plain.csv", "a,b,label\n0,1,7\n1,0,1.1\n1,1,2\n")
        self.assertEqual(self.summary("info old")["format_version"], 1)
        self.execute("fit codes.csv --label-column label --model old -o again")
        self.assertEqual(self.summary("info again")["format_version"], 2)
        for model in ("old", "again"):
            scores = [
                self.execute(f"score {name} --label-column label --model {model} -o -")[0]
                for name in ("codes.csv", "plain.csv")
            ]
            self.assertEqual(*scores)
