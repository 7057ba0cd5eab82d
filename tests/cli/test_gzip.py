"""gzip, in and out."""

import gzip
import os
import select
import zlib

from program import QUICK, ProgramTest, npy_bytes


class Gzip(ProgramTest):
    def weights(self, data, **options):
        return self.execute(f"weigh {data} -o - {QUICK}", **options)[0]

    def test_the_content_tells_gzip_in_files_pipes_and_lists(self):
        text = self.read("x.csv")
        expected = self.weights("x.csv")
        array = npy_bytes([value for row in self.rows for value in row[:2]], (1000, 2))
        members = b"".join(map(gzip.compress, [text[:777], b"", text[777:]])) + bytes(100)
        for packed in [gzip.compress(text), gzip.compress(array), members]:
            self.write("packed", packed)
            self.assertEqual(self.weights("packed"), expected)
            self.assertEqual(self.weights("-", given=packed), expected)
        self.write("packed", gzip.compress(self.read("data.csv")))
        self.assertEqual(
            self.weights("x.csv --labels packed:label"),
            self.weights("x.csv --labels data.csv:label"),
        )

    def test_an_output_named_gz_is_compressed(self):
        self.write("w.txt", "1\n2\n3\n")
        line = "select --weights w.txt --keep 100000 --with-replacement"
        for name in ["k.csv", "k.npy"]:
            self.execute(f"{line} -o {name}")
            self.execute(f"{line} -o {name}.gz")
            self.assertEqual(gzip.decompress(self.read(f"{name}.gz")), self.read(name))
        self.refused(f"{line} -o k.gz", 2, ".npy, .csv or .parquet")
        self.execute(f"fit x.csv -o m.gz {QUICK}")
        self.assertEqual(self.summary("info m.gz")["column_names"], ["x", "y"])

    def test_damage_is_named_whatever_the_bytes_before_the_checksum_say(self):
        text = self.read("x.csv")
        stored = gzip.compress(text + text[4:] * 5, compresslevel=0)
        self.write("good.csv", "earlier")
        for packed in [
            stored[:5],
            stored[:5000],
            stored[:-1],
            stored + b"more",
            stored.replace(b"x,y", b"x,x"),
            stored.replace(b"x,y", b"x\0y"),
            stored.replace(text[9000:9020], b"?" * 20, 1),
        ]:
            self.write("bad.gz", packed)
            self.refused("weigh bad.gz -o good.csv", 1, "bad.gz", "gzip file", "damaged")
            line = f"collect - --rate 0.1 -o good.csv {QUICK}"
            self.refused(line, 1, "gzip file", "damaged", given=packed)
        self.assertEqual(self.read("good.csv"), b"earlier")

    def test_a_live_pipe_gives_its_rows_and_its_errors_without_ending(self):
        process = self.start("collect - --rate 1 -o -", bufsize=0)
        packer = zlib.compressobj(wbits=31)
        for text in [b"x,y\n1.5,2\n", b"3,4\n"]:
            process.stdin.write(packer.compress(text) + packer.flush(zlib.Z_SYNC_FLUSH))
            self.assertTrue(select.select([process.stdout], [], [], 60)[0])
            self.assertEqual(os.read(process.stdout.fileno(), 100), text)
        process.stdin.write(packer.compress(b"5,oops\n") + packer.flush(zlib.Z_SYNC_FLUSH))
        self.assertEqual(process.wait(60), 1)
        self.assertIn(b"line 4", process.stderr.read())
