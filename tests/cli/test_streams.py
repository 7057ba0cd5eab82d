"""collect: its methods, what a logger needs, and bad rows."""

import gzip
from itertools import pairwise

from program import QUICK, READINGS, StreamTest, csv_text, npy_bytes

COLLECT = "collect --time-column clock"


class Methods(StreamTest):
    def test_cover_is_the_default_and_what_only_rare_has_selects_that(self):
        self.execute(f"fit x.csv -o m {QUICK}")
        for flags, method, fits in [
            ("", "cover", False),
            ("--device 3 --memory-rows 16 --settle-rows 100", "cover", False),
            (f"--densities {QUICK}", "cover", True),
            (QUICK, "rare", True),
            (f"--method rare {QUICK}", "rare", True),
            ("--model m", "rare", False),
            ("--model m --method cover", "cover", False),
        ]:
            told = self.summary(f"collect x.csv --rate 0.1 -o k.npy {flags}")
            self.assertEqual((told["method"], told["fits"] > 0), (method, fits), flags)

    def test_the_summary_of_cover_speaks_of_no_model(self):
        moved = [(x + 50 * (row >= 600), y) for row, (x, y, _) in enumerate(self.rows)]
        self.write("moved.csv", csv_text("x,y", moved))
        shown = "".join(self.execute("collect moved.csv --rate 0.1 -o k.npy"))
        self.assertIn("Drift", shown)
        self.assertNotRegex(shown, "model|fitted|tau")

    def test_a_short_slow_stream_that_runs_over_its_rate_says_how_to_hold_it(self):
        self.write("slow.csv", csv_text("x,y", [(1.002**row, row**0.5) for row in range(3000)]))
        line = "collect slow.csv --rate 0.05 -o k.npy"
        self.assertIn("--settle-rows 0", self.execute(line)[0])
        self.assertAlmostEqual(self.summary(f"{line} --settle-rows 0")["kept"], 150, delta=7.5)

    def test_a_state_goes_on_with_its_own_method(self):
        self.execute(f"collect x.csv --rate 0.1 -o k.npy --state s {QUICK}")
        self.assertEqual(
            self.summary("collect x.csv --rate 0.1 -o k.npy --state s")["method"], "rare"
        )
        self.refused("collect x.csv --rate 0.1 -o k.npy --state s --method cover", 0, "own method")


class Logging(StreamTest):
    def kept(self, flags):
        self.execute(f"{COLLECT} log.csv -o k.npy --rows k.csv --probabilities p.npy {flags}")
        kept = self.values("k.npy")
        self.assertEqual(self.text("k.csv"), self.lines(kept))
        self.assertEqual(self.array("p.npy")[0], (len(kept),))
        self.assertEqual(kept, sorted(set(kept)))
        return kept

    def test_rows_around_an_event_are_kept_with_it(self):
        kept = set(self.kept("--rate 0.2 --before 5 --after 3"))
        whole = [
            spike for spike in range(249, 1990, 250) if kept >= set(range(spike - 5, spike + 4))
        ]
        self.assertGreaterEqual(len(whole), 4)

    def test_kept_rows_are_no_further_apart_than_the_longest_gap(self):
        kept = self.kept("--rate 0.05 --max-gap 30")
        self.assertLessEqual(max(b - a for a, b in pairwise([-1, *kept, 2000])), 30)

    def test_windows_are_kept_whole_across_batches(self):
        for budget in ["--rate 0.3", "--keep 600"]:
            kept = self.kept(f"{budget} --window 100")
            self.assertTrue(kept)
            self.assertEqual(kept, [start + i for start in kept[::100] for i in range(100)])

    def test_the_time_column_is_passed_on_and_changes_no_choice(self):
        kept = self.kept("--rate 0.1")
        self.write("bare.csv", csv_text("level,heat,mode", [row[1:] for row in self.log]))
        self.assertEqual(self.summary("collect bare.csv --rate 0.1 -o bare.npy")["columns"], 3)
        self.assertEqual(self.values("bare.npy"), kept)
        self.refused("collect bare.csv --rate 0.1 -o k.npy --time-column clock", 1, "'clock'")

    def test_a_late_gap_and_a_new_level_are_taken_and_stand_out(self):
        self.log[1200] = (*self.log[1200][:2], "", "run")
        self.log[1600] = (*self.log[1600][:3], "fault")
        self.write("log.csv", self.lines(range(2000)))
        self.assertLessEqual({1200, 1600}, set(self.kept("--rate 0.2")))

    def test_arrays_of_integers_are_read_as_their_numbers_and_may_mark_gaps(self):
        counts = [round(100 * value) for row in self.log for value in row[1:3]]
        counts[2001] = -32768
        shown = []
        for code in "dhi":
            self.write("a.npy", npy_bytes(counts, (2000, 2), code))
            self.execute("collect a.npy --rate 0.1 --missing-values -32768 -o k.npy --rows k.csv")
            shown.append(self.values("k.npy"))
        self.assertEqual(shown[1:], shown[:1] * 2)
        rows = [f"{counts[2 * row]},{counts[2 * row + 1]}" for row in shown[0]]
        self.assertEqual(self.text("k.csv").splitlines(), rows)

    def test_annotated_rows_carry_their_numbers_and_probabilities(self):
        for budget in ["--rate 0.1", "--keep 50"]:
            self.execute(
                f"{COLLECT} log.csv {budget} -o k.npy --rows k.csv --probabilities p.npy --annotate"
            )
            notes = zip(self.values("k.npy"), self.values("p.npy"), strict=True)
            rows = [(row, chance, *self.log[row]) for row, chance in notes]
            self.assertEqual(
                self.text("k.csv"), csv_text(f"evenly_row,evenly_probability,{READINGS}", rows)
            )

    def test_annotations_stay_apart_from_any_kind_of_line(self):
        start = "evenly_row{0}evenly_probability{0}"
        for given, expected in [
            ("x\n1,5\n", start.format(",") + 'x\n0,1.0,"1,5"\n'),
            ("# x y\n 1.5  2\n", start.format(" ") + "x y\n0 1.0 1.5 2\n"),
            ("x;y;\r\n1,5;=A1;\r\n", start.format(";") + "x;y\r\n0;1.0;1,5;'=A1\r\n"),
        ]:
            line = "collect - --rate 1 -o - --annotate --columns x --decimal"
            mark = "comma" if "," in given else "point"
            self.assertEqual(self.execute(f"{line} {mark}", given=given.encode())[0], expected)


class BadRows(StreamTest):
    def spoiled(self, faults):
        """log.csv, with each bad line before the row of that number."""
        lines = self.lines(range(2000)).splitlines(keepends=True)
        for row in sorted(faults, reverse=True):
            lines.insert(row + 1, faults[row] + "\n")
        return "".join(lines).encode()

    def test_skipped_lines_are_named_and_the_rest_is_kept_as_if_they_were_not_there(self):
        faults = {
            0: "1,2",
            7: "1,oops,3,run",
            300: READINGS,
            301: "1,2,3,run,5",
            700: '1,"2,3,run',
            900: "1,2\0\0,3,run",
            1000: "1,inf,3,run",
            1001: "1,2,ERR,run",
            1500: "\ufeff" + READINGS,
        }
        dirty = self.spoiled(faults) + b"1700002000,0.5,4"
        self.write("dirty.csv", dirty)
        numbers = [row + 2 + i for i, row in enumerate(faults)] + [2011]
        for budget in ["--rate 0.1 --before 2", "--keep 50"]:
            clean = self.execute(f"{COLLECT} log.csv {budget} -o - --annotate")[0]
            for data, given in [("dirty.csv", b""), ("-", dirty)]:
                line = f"{COLLECT} {data} {budget} --skip-bad-rows --rows k.csv --annotate"
                output, errors = self.execute(line, given=given)
                self.assertEqual(self.text("k.csv"), clean)
                self.assertRegex(output, "bad rows skipped +10\n")
                self.assertRegex(errors, "(?s)" + ".*".join(rf"line {n}\b" for n in numbers))

    def test_a_last_line_without_an_end_is_a_row_unless_bad_rows_are_skipped(self):
        self.write("cut.csv", self.read("x.csv")[:-4])
        line = "collect cut.csv --rate 0.1 -o k.npy"
        self.assertEqual(self.summary(line)["rows"], 1000)
        told = self.summary(f"{line} --skip-bad-rows")
        self.assertEqual((told["rows"], told["bad_rows"]), (999, 1))
        self.assertIn("line 1001 has no line end", told["warnings"][0])

    def test_json_counts_every_bad_row_and_lists_a_hundred(self):
        self.write("dirty.csv", self.spoiled(dict.fromkeys(range(300, 600), "1,ERR,3,run")))
        told = self.summary(f"{COLLECT} dirty.csv --rate 0.1 -o k.npy --skip-bad-rows")
        self.assertEqual((told["rows"], told["bad_rows"], len(told["warnings"])), (2000, 300, 100))

    def test_rows_that_a_model_or_the_classes_refuse_are_skipped_also_in_a_replay(self):
        self.execute(f"fit data.csv --label-column label -o m {QUICK}")
        rows = [*self.rows[:50], ("", 1, "cat"), (1, 2, "emu"), *self.rows[50:]]
        self.write("first.csv", csv_text("x,y,label", rows[:502]))
        self.write("dirty.csv", csv_text("x,y,label", rows))
        line = "collect --model m --label-column label --keep 30 --skip-bad-rows"
        self.execute(f"{line} data.csv -o clean.npy")
        for name in ["first.csv", "dirty.csv"]:
            told = self.summary(f"{line} {name} -o k.npy --state s --replay-from 0")
            self.assertEqual(told["bad_rows"], 2)
        self.assertEqual(self.values("k.npy"), self.values("clean.npy"))

    def test_a_header_in_another_order_is_never_skipped(self):
        given = self.spoiled({500: "clock,heat,level,mode"})
        line = f"{COLLECT} - --rate 0.1 -o k.npy --skip-bad-rows"
        self.refused(line, 1, "line 502", "another order", given=given)

    def test_a_bad_line_saves_the_rows_before_it_and_the_mended_input_goes_on(self):
        for row, budget in [(40, "--rate 0.1"), (1300, "--rate 0.1"), (1300, "--keep 50")]:
            self.write("before.csv", self.lines(range(row)))
            self.write("dirty.csv", self.spoiled({row: "1,oops,3,run"}))
            line = f"{COLLECT} {budget} --rows k.csv --state {row}{budget[2]}"
            self.refused(f"{line} dirty.csv", 1, f"line {row + 2} ", "--replay-from 0")
            self.assertEqual(
                self.text("k.csv"), self.execute(f"{COLLECT} before.csv {budget} -o -")[0]
            )
            self.assertEqual(self.summary(f"{line} log.csv --replay-from 0")["replayed_rows"], row)
            self.assertEqual(
                self.text("k.csv"), self.execute(f"{COLLECT} log.csv {budget} -o -")[0]
            )

    def test_without_a_state_the_rows_before_a_bad_line_replace_no_file(self):
        given, expected = self.spoiled({300: "1,2"}), self.lines(range(300))
        self.assertEqual(self.execute(f"{COLLECT} - --rate 1 -o -", 1, given)[0], expected)
        self.write("k.csv", "earlier")
        for prefix in ["partial-1-", "partial-2-"]:
            line = f"{COLLECT} - --rate 1 -o k.npy --rows k.csv"
            self.refused(line, 1, "line 302", f"{prefix}k.csv", given=given)
            self.assertEqual(self.text(f"{prefix}k.csv"), expected)
            self.assertEqual(self.values(f"{prefix}k.npy"), list(range(300)))
        self.assertEqual(self.text("k.csv"), "earlier")

    def test_a_gzip_that_is_cut_short_gives_its_rows_and_a_damaged_one_none(self):
        stored = gzip.compress(self.read("log.csv"), compresslevel=0)
        line = f"{COLLECT} - --keep 2000 --rows k.csv --state s"
        self.refused(line, 1, "damaged", given=stored.replace(b"1700001000", b"1700001001"))
        self.assertNotIn("s", self.names())
        self.refused(line, 1, "cut short", given=stored[: stored.index(b"1700001000") + 14])
        self.assertEqual(self.text("k.csv"), self.lines(range(1000)))
