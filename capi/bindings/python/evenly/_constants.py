"""The constants of evenly.h. The tests have a C++ compiler check each one."""

from dataclasses import dataclass

ABI_VERSION = 2
MAX_THREADS = 256
COLLECT_ROUND = 256
FLOAT32 = 1
FLOAT64 = 2
TAU_AUTO = -1.0

BAD_ARGUMENT = 1
SHORT_BUFFER = 2
BAD_DATA = 3
UNKNOWN_LABEL = 4
BAD_FILE = 5
NEWER_VERSION = 6
UNSUPPORTED = 7
TOO_LARGE = 8
NOT_READY = 9
SYSTEM = 10


@dataclass(frozen=True)
class Choices:
    """A C enumeration, and the words that stand for it in Python."""

    prefix: str
    words: tuple[str, ...]
    first_bit: int | None = None
    """Where its values are consecutive flags; None where they count from 0."""

    def number(self, option: str, word: object) -> int:
        if word not in self.words:
            raise ValueError(f"{option} is {word!r}; choose from {', '.join(self.words)}")
        place = self.words.index(word)
        return place if self.first_bit is None else 1 << (self.first_bit + place)

    def word(self, number: int) -> str:
        place = number if self.first_bit is None else number.bit_length() - 1 - self.first_bit
        return self.words[place]


PRESETS = Choices("PRESET", ("default", "paper"))
KERNELS = Choices("KERNELS", ("auto", "scalar", "sse2", "avx2", "avx512", "neon"))
STAGES = Choices(
    "STAGE", ("check", "reduce", "train", "calibrate", "folds", "probe", "done", "select")
)
LABEL_RULES = Choices("LABELS", ("balanced", "paper", "ratio"))
REDUCERS = Choices("REDUCE", ("auto", "none", "pca", "umap"))
SCALINGS = Choices("SCALE", ("robust", "zscore", "max-norm"))
UNITS = Choices("UNITS", ("auto", "shared", "mixed"))
COLUMN_USES = Choices("COLUMN", ("used", "constant", "dependent"))
ROW_ROLES = Choices("ROW", ("unused", "training", "held-out", "outlier"))
METHODS = Choices("METHOD", ("auto", "cover", "sample", "rare"))
DISTANCES = Choices("DISTANCE", ("auto", "table", "cosine", "euclidean"))
NEEDS = Choices("NEED", ("probabilities", "rarity", "model"), 0)
CRITERIA = Choices("CRITERION", ("balanced", "worst-group"))
WEIGHTINGS = Choices("WEIGHTING", ("none", "classes", "density", "class-density"))
DECISION_FLAGS = Choices("DECISION", ("novel", "flood", "stuck", "drift"), 0)
RISK_KINDS = Choices("RISK", ("exact", "bound", "estimate", "upper-estimate", "lower-estimate"), 0)
RISK_COVERS = Choices("RISK_COVERS", ("uniform", "sampled", "reweighted"), 5)

# Struct fields that hold an enumeration, whichever struct they are in.
FIELD_CHOICES = {
    "kernels": KERNELS,
    "stage": STAGES,
    "label_rule": LABEL_RULES,
    "reducer": REDUCERS,
    "scaling": SCALINGS,
    "units": UNITS,
    "use": COLUMN_USES,
    "method": METHODS,
    "distance": DISTANCES,
    "criterion": CRITERIA,
    "weighting": WEIGHTINGS,
    "kind": RISK_KINDS,
    "covers": RISK_COVERS,
}
