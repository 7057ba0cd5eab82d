"""What a model and a fit say about themselves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModelInfo:
    """A model's shape and calibration. Figures that it does not have are NaN."""

    format_version: int
    columns: int
    dimensions: int
    """Of the coordinates, in which the density was fitted."""
    classes: int
    """0 if it was fitted without labels."""
    reducer: str
    scaling: str
    layers: int
    """Of the flow; 0 for another density."""
    hidden: int
    kernels: str
    label_rule: str
    parameters: int
    calibration_rows: int
    """0 for an imported flow, which cannot weigh until it is calibrated."""
    tau: float
    ess_fraction: float
    max_weight: float
    """The largest weight that any row can get, as `risk.validate` needs it."""
    lowest_log_density: float
    held_out_log_likelihood: float
    warnings: tuple[str, ...]
    density: str = "flow"
    """One of flow, gaussian, mixture, levels and none."""
    loose_labels: bool = False
    """Whether any spelling of a number matches a class, as in a model of format 1."""
    has_kinds: bool = False
    """Whether it has categories, times, gaps or missing values."""
    takes_gaps: bool = False
    precision: str = "float32"
    """Of the flow's stored weights: float32 or float16."""


@dataclass(frozen=True)
class ColumnInfo:
    """One column of a model's rows."""

    name: str | None
    use: str
    """One of used, constant, dependent, and levels: it counts, but gives no coordinate."""
    step: float
    """The width of the noise that dequantised it in training, or 0."""
    kind: str = "number"
    """One of number, category and time."""
    has_gaps: bool = False
    """Whether it had some in fitting, or is a stream's."""


@dataclass(frozen=True)
class ClassInfo:
    """One class of a model's labels."""

    name: str | None
    known: bool
    rows: int
    """In calibration."""


@dataclass(frozen=True)
class FitSummary:
    """How training went. Likelihoods are means a row, and NaN where there were no such rows."""

    epochs: int
    best_epoch: int
    rows: int
    training_rows: int
    held_out_rows: int
    outlier_rows: int
    training_log_likelihood: float
    held_out_log_likelihood: float
    baseline_log_likelihood: float
    """Held out, before training."""
    warnings: tuple[str, ...]
