"""Parquet in and out. These need a program built with it, and pyarrow; .ci/checks/parquet.sh."""

import random
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
from program import QUICK, ProgramTest, csv_text, visits

NAMES = ["patient_id", "site", "when", "dose", "pulse", "note"]


class Parquet(ProgramTest):
    def setUp(self):
        super().setUp()
        rows = visits()
        self.write("visits.csv", csv_text(",".join(NAMES), rows))
        patient, site, when, dose, pulse, note = zip(*rows, strict=True)
        columns = [
            pa.array(patient),
            pa.array(site).dictionary_encode(),
            pa.array(map(datetime.fromisoformat, when), pa.timestamp("ms", "UTC")),
            pa.array([None if value == "NA" else value for value in dose]),
            pa.array(pulse, pa.int16()),
            pa.array(note),
        ]
        self.table = pa.table(columns, NAMES)
        self.save("visits.parquet", self.table)

    def save(self, name, table, **options):
        pq.write_table(table, self.folder / name, row_group_size=250, **options)

    def load(self, name):
        return pq.read_table(self.folder / name)

    def chosen(self, line):
        self.execute(f"{line} -o k.npy")
        return self.values("k.npy")

    def test_a_table_gives_the_same_rows_in_any_format_and_number_of_files(self):
        self.write("unnamed", self.read("visits.parquet"))
        self.save("a.parquet", self.table[:300])
        self.save("b.parquet", self.table[300:].select(NAMES[::-1]))
        self.write("b.csv", csv_text(",".join(NAMES), visits()[300:]))
        for command in ["select --keep 40", f"collect --keep 40 {QUICK}"]:
            expected = self.chosen(f"{command} visits.csv")
            for files in ["unnamed", "a.parquet b.parquet", "a.parquet b.csv"]:
                self.assertEqual(self.chosen(f"{command} {files}"), expected, files)

    def test_labels_groups_and_other_tables_may_be_parquet(self):
        flags = "--keep 30 --group-column patient_id --have {0} --labels {0}:site"
        line = f"select {{0}} {flags} --have-labels {{0}}:site --priority {{0}}:patient_id"
        self.assertEqual(
            self.chosen(line.format("visits.parquet")), self.chosen(line.format("visits.csv"))
        )

    def test_kept_rows_keep_their_types_and_every_column(self):
        table = self.table.append_column("extra", pa.array([{"k": [i]} for i in range(600)]))
        self.save("a.parquet", table[:300])
        self.save("b.parquet", table[300:].select(table.column_names[::-1]))
        for command in ["select --keep 40 --in-order", f"collect --keep 40 {QUICK}"]:
            rows = self.chosen(f"{command} a.parquet b.parquet --rows kept.parquet")
            self.assertEqual(self.load("kept.parquet").schema, self.load("a.parquet").schema)
            self.assertEqual(self.load("kept.parquet").to_pylist(), table.take(rows).to_pylist())

    def test_rows_that_a_state_holds_are_written_as_values(self):
        self.write("a.csv", 'x;k\n1,5;"a;b"\n')
        self.write("b.csv", "k,x\n=1+1,2.5\n")
        line = "collect --keep 5 --columns x --state s"
        self.execute(f"{line} a.csv -o k.npy")
        self.execute(f"{line} b.csv --rows kept.parquet")
        self.execute("merge s --keep 5 --rows merged.parquet --annotate")
        rows = {"x": [1.5, 2.5], "k": ["a;b", "=1+1"]}
        notes = {"evenly_state": [0, 0], "evenly_row": [0, 1], "evenly_probability": [1.0, 1.0]}
        self.assertEqual(self.load("kept.parquet").to_pydict(), rows)
        self.assertEqual(self.load("merged.parquet").to_pydict(), notes | rows)

    def test_a_resumed_rate_writes_parquet_under_a_new_name(self):
        line = "collect visits.parquet --rate 0.2 --before 2 --state s"
        for first in [0, 600]:
            self.execute(f"{line} --rows {first}.parquet -o {first}-rows.parquet")
            rows = [row % 600 for row in self.load(f"{first}-rows.parquet")["row"].to_pylist()]
            self.assertEqual(
                self.load(f"{first}.parquet")["note"].to_pylist(),
                self.table.take(rows)["note"].to_pylist(),
            )
        self.refused(f"{line} --rows 0.parquet", 1, "give a new name")

    def test_kept_rows_pass_between_csv_and_parquet(self):
        self.write("codes.csv", 'zip;x;n;k\n007;1,5;1;"a;b"\n12;NA;;=1+1\n')
        self.execute("select codes.csv --keep 2 --rows kept.parquet")
        self.assertEqual(
            self.load("kept.parquet").to_pydict(),
            {"zip": ["007", "12"], "x": [1.5, None], "n": [1, None], "k": ["a;b", "=1+1"]},
        )
        self.execute("select kept.parquet --keep 2 --rows kept.csv")
        self.assertEqual(self.read("kept.csv"), b'zip,x,n,k\n007,1.5,1,"a;b"\n12,,,\'=1+1\n')

    def test_results_may_be_parquet(self):
        rows = self.chosen("select visits.csv --keep 9")
        self.execute("select visits.csv --keep 9 -o k.parquet")
        self.assertEqual(self.load("k.parquet").to_pydict(), {"row": rows})

    def test_a_list_gives_a_feature_for_each_place(self):
        points = pa.array([row[:2] for row in self.rows], pa.list_(pa.float64(), 2))
        self.save("points.parquet", pa.table({"p": points}))
        for name in ["points.parquet", "x.csv"]:
            self.execute(f"fit {name} -o m {QUICK}")
            self.execute(f"score {name} --model m -o {name}.npy")
        self.assertEqual(self.values("points.parquet.npy"), self.values("x.csv.npy"))

    def test_damage_is_refused_or_harmless(self):
        self.save("small.parquet", self.table[:40], write_page_checksum=True)
        whole = self.read("small.parquet")
        for size in range(0, len(whole), len(whole) // 10):
            self.write("bad.parquet", whole[:size])
            self.refused("select bad.parquet --keep 3 -o k.npy", 1, "bad.parquet", "cut short")
        draw = random.Random(0)
        for _ in range(30):
            flipped = bytearray(whole)
            flipped[draw.randrange(len(whole))] ^= 1 << draw.randrange(8)
            self.write("bad.parquet", flipped)
            process = self.start("select bad.parquet --keep 3 --rows k.parquet")
            errors = process.communicate(timeout=60)[1]
            self.assertIn(process.returncode, [0, 1], errors)
            self.assertTrue(process.returncode == 0 or b"bad.parquet" in errors, errors)
