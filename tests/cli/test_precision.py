"""Models with 16-bit weights."""

from program import QUICK, ProgramTest


class Precision(ProgramTest):
    def setUp(self):
        super().setUp()
        self.execute(f"fit x.csv {QUICK} -o whole.model")
        self.converted = self.summary("convert whole.model --precision float16 -o half.model")

    def test_converting_shrinks_the_file_and_info_shows_it(self):
        self.assertEqual(self.converted["bytes"], len(self.read("half.model")))
        saving = len(self.read("whole.model")) - self.converted["bytes"]
        self.assertAlmostEqual(saving, 2 * self.converted["parameters"], delta=8)
        self.assertEqual(self.summary("info whole.model")["precision"], "float32")
        self.assertEqual(self.summary("info half.model")["precision"], "float16")
        self.execute("convert half.model --precision float32 -o back.model")
        self.assertEqual(self.summary("info back.model")["precision"], "float32")

    def test_a_model_is_saved_in_the_precision(self):
        self.execute(f"fit x.csv {QUICK} --precision float16 -o fitted.model")
        self.assertEqual(self.read("fitted.model"), self.read("half.model"))
        for command in ("weigh x.csv", "select x.csv --keep 9 --method rare"):
            self.execute(f"{command} {QUICK} --precision float16 --save-model saved.model -o o.npy")
            self.assertEqual(self.summary("info saved.model")["precision"], "float16")

    def test_a_model_is_loaded_in_the_precision(self):
        for command in (
            "score x.csv --model {}",
            "weigh x.csv --model {}",
            "transform x.csv --model {}",
            "select x.csv --keep 9 --method rare --model {}",
            "collect x.csv --keep 9 --model {}",
            "sample {} --count 9",
        ):
            with self.subTest(command):
                self.execute(command.format("half.model") + " -o saved.csv")
                self.execute(command.format("whole.model") + " --precision float16 -o loaded.csv")
                self.assertEqual(self.read("saved.csv"), self.read("loaded.csv"))
        self.execute("sample whole.model --count 9 -o exact.csv")
        self.assertNotEqual(self.read("exact.csv"), self.read("loaded.csv"))

    def test_a_collectors_state_belongs_to_one_precision(self):
        collect = "collect x.csv --keep 9 --state state -o kept.csv --model"
        self.execute(f"{collect} half.model")
        self.execute(f"{collect} whole.model --precision float16")
        self.refused(f"{collect} whole.model", 2, "another model")

    def test_the_flag_is_refused_where_it_cannot_work(self):
        self.refused("score x.csv --precision float16 -o o.npy", 2, "without a model")
        self.refused("convert whole.model -o o.model", 2, "--precision")
        self.refused("convert whole.model --precision int8 -o o.model", 2, "int8", "float16")
