"""select and collect."""

import gzip
import json
import os
import select
import statistics

from program import QUICK, ProgramTest, csv_text, normal_rows


class Keeping(ProgramTest):
    def distance(self, numbers):
        """The mean squared distance from the centre, in deviations. It is 2 for random rows."""
        rows = [self.rows[number] for number in numbers]
        return statistics.fmean(x**2 + ((y - 50) / 10) ** 2 for x, y, _ in rows)

    def lines(self, numbers):
        return csv_text("x,y,label", [self.rows[number] for number in numbers])

    def test_select_keeps_the_rare_rows_and_gives_their_chances(self):
        self.execute(
            "select data.csv --ignore-columns label --keep 100 -o k.npy --rows k.csv "
            f"--probabilities p.npy --all-probabilities all.npy {QUICK}"
        )
        kept, chances = self.values("k.npy"), self.values("all.npy")
        self.assertEqual(len(set(kept)), 100)
        self.assertGreater(self.distance(kept), 3.5)
        self.assertAlmostEqual(sum(chances), 100)
        self.assertEqual(self.values("p.npy"), [chances[row] for row in kept])
        self.assertEqual(self.read("k.csv").decode(), self.lines(kept))

    def test_kept_rows_are_written_as_they_came_from_a_file_or_a_pipe(self):
        marks = ["+", " - ", '"++"', "=1+1"]
        rows = [f'{x:.6f} , "{y:.3e}",{marks[i % 4]}' for i, (x, y, _) in enumerate(self.rows[:40])]
        text = "".join(f"{line}\r\n" for line in ["x , y,@mark", *rows]).encode()
        safe = text.replace(b"=", b"'=").replace(b"@", b"'@")
        self.write("odd.csv", text)
        for command in ["select --keep 40", "collect --keep 40", "collect --rate 1"]:
            for data, given in [("odd.csv", b""), ("-", text), ("-", gzip.compress(text))]:
                line = f"{command} {data} --columns x,y"
                self.execute(f"{line} --rows k.csv", given=given)
                self.assertEqual(self.read("k.csv"), safe)
                output = self.execute(f"{line} --rows - --verbatim", given=given)[0]
                self.assertEqual(output, text.decode())

    def test_some_output_is_needed_and_verbatim_needs_rows(self):
        for command in ["select", "collect"]:
            self.refused(f"{command} x.csv --keep 5", 2, "-o or --rows")
            self.refused(f"{command} x.csv --keep 5 -o k.npy --verbatim", 2, "no effect")

    def test_select_follows_given_weights_with_and_without_replacement(self):
        self.write("w.txt", "1\n0\n3\n")
        self.assertEqual(self.execute("select --weights w.txt --keep 2 -o -")[0], "row\n0\n2\n")
        self.execute("select --weights w.txt --keep 4000 --with-replacement -o k.npy")
        self.assertAlmostEqual(self.values("k.npy").count(2), 3000, delta=120)
        self.refused("select --weights w.txt --keep 4 -o k.npy", 1, "only 3 rows")

    def test_collect_passes_on_the_rows_whose_numbers_it_would_write(self):
        for budget in ["--rate 0.1", "--keep 50"]:
            flags = f"--ignore-columns label {budget} {QUICK}"
            self.execute(f"collect data.csv -o k.npy {flags}")
            output, errors = self.execute(
                f"collect - -o - --json {flags}", given=self.read("data.csv")
            )
            kept = self.values("k.npy")
            self.assertEqual(output, self.lines(kept))
            self.assertEqual(json.loads(errors)["kept"], len(kept))
            self.assertGreater(self.distance(kept), 2.5)

    def test_collect_passes_a_row_on_before_the_next_one_comes(self):
        process = self.start("collect - --rate 1 -o -", bufsize=0)
        for text in [b"x,y\n1.5,2\n", b"3,4\n", b"5,6\n"]:
            process.stdin.write(text)
            self.assertTrue(select.select([process.stdout], [], [], 60)[0])
            self.assertEqual(os.read(process.stdout.fileno(), 100), text)

    def test_a_resumed_collector_decides_as_one_that_never_stopped(self):
        self.write("first.csv", self.lines(range(600)))
        self.write("second.csv", self.lines(range(600, 1000)))
        flags = f"--label-column label --classes cat,dog --keep 40 {QUICK}"
        self.execute(f"collect data.csv -o whole.npy {flags}")
        self.execute(f"collect first.csv -o parts.npy --state s {flags}")
        self.execute(f"collect second.csv -o parts.npy --state s {flags}")
        self.assertEqual(self.values("parts.npy"), self.values("whole.npy"))
        self.refused("collect x.csv -o k.npy --state s --rate 0.1", 1, "--keep 40")

    def test_collect_warns_when_the_stream_leaves_the_model(self):
        self.execute(f"fit x.csv -o m {QUICK}")
        moved = [(x + 6, y) for x, y, _ in normal_rows(2000, seed=1)]
        self.write("stream.csv", csv_text("x,y", [row[:2] for row in self.rows] + moved))
        told = self.summary("collect stream.csv --model m --rate 0.05 -o k.npy")
        self.assertGreaterEqual(told["first_drift_row"], 1000)
        self.assertIn("Drift", told["warnings"][0])
