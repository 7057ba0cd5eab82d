"""Tables with categories, times and gaps."""

import csv
import math
import os
import select
from collections import Counter

from program import QUICK, ProgramTest, csv_text, npy_bytes, visits

HEADER = "patient_id,site,when,dose,pulse,note"


class Mixed(ProgramTest):
    def setUp(self):
        super().setUp()
        self.visits = visits()
        self.write("visits.csv", csv_text(HEADER, self.visits))

    def kept(self, flags, column):
        summary = self.summary(f"select visits.csv -o k.npy {flags}")
        return summary, Counter(self.visits[row][column] for row in self.values("k.npy"))

    def records(self, name):
        return list(csv.DictReader(self.read(name).decode().splitlines()))

    def test_the_summary_states_the_kinds_and_what_was_left_out(self):
        summary, sites = self.kept("--keep 30", 1)
        self.assertEqual(
            [tuple(feature.values()) for feature in summary["features"]],
            [
                ("site", "category", 0, 4),
                ("when", "time", 0, None),
                ("dose", "number", 24, None),
                ("pulse", "number", 0, None),
            ],
        )
        self.assertEqual(summary["left_out"], ["patient_id", "note"])
        self.assertIn("--categories", " ".join(summary["remarks"]))
        for words in ["-9999", "--missing-values"]:
            self.assertIn(words, " ".join(summary["warnings"]))
        self.assertEqual((len(sites), summary["missed_levels"]), (4, 0))
        text = self.execute("select visits.csv --keep 30 -o k.npy")[0]
        self.assertRegex(text, r"site +category +0 +4")

    def test_flags_override_the_guesses(self):
        flags = "--keep 9 --categories patient_id --missing-values -9999 --numbers 3 --times when"
        features = self.kept(flags, 1)[0]["features"]
        self.assertEqual((features[0]["levels"], features[4]["gaps"]), (120, 6))
        line = "select visits.csv --keep 9 -o k.npy"
        self.refused(f"{line} --numbers site", 1, "line 2", "'site'", "not a number")
        self.refused(f"{line} --times wen", 1, "'wen'", "--times")
        self.refused(f"{line} --numbers dose --categories dose", 2, "'dose'")

    def test_listed_columns_are_features_in_the_order_listed(self):
        summary = self.kept("--keep 9 --columns pulse,0,site", 1)[0]
        self.assertEqual(summary["column_names"], ["pulse", "patient_id", "site"])

    def test_a_stray_word_is_placed_in_its_file_and_line(self):
        self.write("late.csv", HEADER + '\n1,east,2024-01-01,1,60,"a\nb"\n\n1,east,,1,n.m.,c\n')
        line = "select visits.csv late.csv --keep 9 -o k.npy"
        self.refused(line, 1, "late.csv, line 5 (row 1)", "'pulse'", "'n.m.'")
        self.assertEqual(self.summary(f"{line} --missing-values n.m.")["rows"], 602)

    def test_quotas_hold_for_a_feature_an_ignored_column_and_the_label(self):
        for role in ["", "--ignore-columns site", "--label-column site"]:
            summary, sites = self.kept(f"--keep 30 --min-per site:5 --max-per SITE:9 {role}", 1)
            self.assertEqual(sorted(sites.values()), [3, 9, 9, 9])
            self.assertEqual(summary["short_levels"], 1)
            self.assertIn("--min-per", " ".join(summary["warnings"]))
        line = "select visits.csv --keep 30 -o k.npy"
        self.refused(f"{line} --max-per site:2", 1, "'site'")
        self.refused(f"{line} --min-per site", 2, "COLUMN:N")
        self.refused(f"{line} --min-per site:1 --with-replacement", 2, "--min-per")

    def test_a_quota_s_column_may_hold_a_colon_and_numbers(self):
        self.write("a.csv", csv_text("x,a:b", [(row[0], i % 3) for i, row in enumerate(self.rows)]))
        self.execute("select a.csv --keep 6 --max-per a:b:2 --columns 1,0 -o k.npy")
        self.assertEqual(sorted(row % 3 for row in self.values("k.npy")), [0, 0, 1, 1, 2, 2])

    def test_groups_stay_whole_even_if_their_ids_are_long(self):
        summary, patients = self.kept("--keep 33 --group-column patient_id --rows k.csv", 0)
        self.assertEqual(list(patients.values()), [5] * 6)
        self.assertEqual((summary["kept"], summary["groups"]), (30, 6))
        self.assertEqual(len(self.records("k.csv")), 30)

    def test_an_array_refuses_nan_unless_it_is_named(self):
        values = [
            math.nan if i == 7 else value for i, value in enumerate(row[0] for row in self.rows)
        ]
        self.write("x.npy", npy_bytes(values, (500, 2)))
        line = "select x.npy --keep 9 -o k.npy"
        self.refused(line, 1, "row 3, column 1", "--missing-values nan")
        self.assertEqual(self.summary(f"{line} --missing-values nan")["features"][1]["gaps"], 1)

    def test_one_column_of_text_needs_to_know_of_its_header(self):
        self.write("sites.csv", csv_text("site", [row[1:2] for row in self.visits]))
        self.refused("select sites.csv --keep 4 -o k.npy", 1, "--header 1")
        self.assertEqual(self.summary("select sites.csv --keep 4 -o k.npy --header 1")["rows"], 600)

    def test_parquet_is_told_by_its_content(self):
        self.write("cut", b"PAR1\x15\x04\x15")
        self.refused("select cut --keep 1 -o k.npy", 1, "cut is", "Parquet", "Arrow")
        self.write("named.csv", "PAR1,PAR2\n1.5,2\n")
        self.assertEqual(self.summary("select named.csv --keep 1 -o k.npy")["columns"], 2)

    def test_a_model_brings_its_kinds_and_missing_values(self):
        self.execute(f"fit visits.csv --missing-values -9999 -o m {QUICK}")
        kinds = [feature["kind"] for feature in self.summary("info m")["features"]]
        self.assertEqual(kinds, ["category", "time", "number", "number"])
        rows = [(pulse, 1.5, "2024-01-02", site) for pulse, site in [(-9999, 7), ("", 7), (60, 7)]]
        self.write("new.csv", csv_text("pulse,dose,when,site", rows))
        self.execute("score new.csv --model m -o s.npy")
        marked, empty, usual = self.values("s.npy")
        self.assertEqual(marked, empty)
        self.assertNotEqual(marked, usual)
        self.refused("sample m --count 3 -o p.csv", 1, "categories")

    def test_rows_in_hand_are_read_like_the_data(self):
        self.write("have.csv", "pulse,site,dose,when\n-9999,<b>moon,,2024-01-01\n")
        summary = self.kept("--keep 3 --have have.csv --missing-values -9999", 1)[0]
        self.assertEqual((summary["in_hand"], summary["kept"]), (1, 3))

    def test_explanations_and_the_report_show_levels_as_text(self):
        self.execute(f"select visits.csv --keep 30 --explain why.csv --method cover {QUICK}")
        shown = {(row["column_1"], row["value_1"]) for row in self.records("why.csv")}
        self.assertIn(("site", "<b>moon"), shown)
        line = "report visits.csv --columns site,dose --keep 30 --compare visits.csv"
        self.execute(f"{line} -o r.html {QUICK}")
        page = self.read("r.html").decode()
        self.assertIn("&#60;b&#62;moon", page)
        self.assertNotRegex(page, r"<b>moon|\bnan\b")

    def test_a_report_needs_no_numbers(self):
        line = f"report visits.csv --columns site,when --keep 9 -o r.html {QUICK}"
        self.assertEqual(self.summary(line)["verdict"], "good fit")

    def test_a_resumed_stream_finds_its_columns_by_name(self):
        self.write("first.csv", csv_text(HEADER, self.visits[:300]))
        turned = ",".join(reversed(HEADER.split(",")))
        self.write("second.csv", csv_text(turned, [row[::-1] for row in self.visits[300:]]))
        flags = f"--keep 40 --missing-values -9999 {QUICK}"
        self.execute(f"collect - -o whole.npy {flags}", given=self.read("visits.csv"))
        for name in ["first.csv", "second.csv"]:
            self.execute(f"collect {name} -o parts.npy --state s {flags}")
        self.assertEqual(self.values("parts.npy"), self.values("whole.npy"))

    def test_a_live_pipe_of_text_starts_at_once_and_keeps_its_columns(self):
        process = self.start("collect - --rate 1 -o - --json", bufsize=0)
        for text in [b"site,kind,dose\nnorth,a,\nsouth,b,\n", b"east,a,1.5\n"]:
            process.stdin.write(text)
            self.assertTrue(select.select([process.stdout], [], [], 60)[0])
            self.assertEqual(os.read(process.stdout.fileno(), 100), text)
        self.assertIn(b'"columns": 3', process.communicate(timeout=60)[1])
