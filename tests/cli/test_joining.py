"""Several files as one data set."""

import gzip
import math

from program import QUICK, ProgramTest, csv_text, npy_bytes


class Joining(ProgramTest):
    def setUp(self):
        """data.csv in three parts: the second in another order, and the third packed."""
        super().setUp()
        self.write("a.csv", csv_text("x,y,label", self.rows[:301]))
        self.write("b.csv", csv_text("label,Y,x", [row[::-1] for row in self.rows[301:700]]))
        last = csv_text("x,y,label", self.rows[700:]).replace(",", ";")
        self.write("c.csv.gz", gzip.compress(last.encode()))

    def write_array(self, name, rows):
        self.write(name, npy_bytes([value for row in rows for value in row[:2]], (len(rows), 2)))

    def test_every_command_takes_the_parts_as_it_takes_the_whole(self):
        for command in [
            "fit -o -",
            "score -o -",
            "transform -o -",
            "weigh -o -",
            "select --keep 50 -o -",
            "select --keep 50 --in-order --rows -",
            "collect --keep 50 --classes cat,dog -o -",
            "collect --rate 0.1 --classes cat,dog -o -",
        ]:
            line = f"{command} --label-column label {QUICK}"
            whole = self.start(f"{line} data.csv").communicate()[0]
            parts = self.start(f"{line} a.csv - c.csv.gz").communicate(self.read("b.csv"))[0]
            self.assertTrue(whole, command)
            self.assertEqual(parts, whole, command)

    def test_other_tables_may_be_repeated_and_a_list_runs_through_all_files(self):
        line = f"select data.csv --ignore-columns label --keep 5 -o k.npy {QUICK}"
        self.assertEqual(self.summary(f"{line} --have a.csv --have b.csv")["in_hand"], 700)
        line = "collect --columns x,y --labels data.csv:label --rate 1 -o k.npy a.csv b.csv"
        self.assertEqual(self.summary(f"{line} c.csv.gz {QUICK}")["rows"], 1000)
        self.refused(line, 1, "a.csv + b.csv has 700")

    def test_a_file_without_names_goes_by_position_and_one_without_rows_is_named(self):
        self.write_array("more.npy", self.rows[:10])
        self.write("none.csv", "y,x\n")
        told = self.summary(f"weigh x.csv none.csv more.npy -o w.npy {QUICK}")
        self.assertEqual(told["rows"], 1010)
        self.assertIn("none.csv has no rows", told["warnings"][0])
        self.assertIn("more.npy has no column names", told["warnings"][1])

    def test_an_error_names_the_file_at_fault(self):
        for content, words in [
            ("x,label\n1.5,cat\n", ["bad.csv has no column 'y'"]),
            ("x,y,label,z\n1.5,2,cat,3\n", ["bad.csv", "'z'"]),
            ("1.5,2\n", ["bad.csv has 2 columns"]),
            ("label,y,x\ncat,1.5,2\ncat,oops,3\n", ["bad.csv, line 3", "'y'"]),
            ("label,y,x\ncat,1.5,2\n,2,3\n", ["bad.csv, line 3"]),
        ]:
            self.write("bad.csv", content)
            for command in ["weigh", "collect --rate 0.1"]:
                line = f"{command} a.csv bad.csv b.csv --label-column label -o w.npy {QUICK}"
                self.refused(line, 1, *words)
        self.write_array("good.npy", self.rows)
        self.write_array("bad.npy", [(1, 2), (3, math.nan)])
        for line in [
            "weigh good.npy bad.npy",
            "collect good.npy bad.npy --rate 0.1",
            "select x.csv --keep 5 --have good.npy --have bad.npy",
        ]:
            self.assertRegex(self.execute(f"{line} -o w.npy {QUICK}", 1)[1], r": bad.npy:.*row 1\b")

    def test_no_file_is_read_twice_or_overwritten(self):
        self.refused("weigh a.csv b.csv ./a.csv -o w.npy", 2, "same file")
        self.refused("weigh - - -o w.npy", 2, "same file")
        self.refused("weigh a.csv b.csv -o b.csv", 2, "same file")
        self.assertEqual(self.execute("collect x.csv absent.csv --rate 1 -o -", 1)[0], "")
