"""Make training data even.

    weights = evenly.weigh(X, labels=y)   # a weight for each row
    rows = evenly.select(X, keep=1000)    # the numbers of the rows to keep
    found = evenly.audit(X, losses)       # the slices where a model does worst
    model = evenly.fit(X)                 # to score, weigh, save and load

`evenly.risk` bounds a trained model's risk on diverse test data.
"""

from . import dask, risk
from ._audit import Audit, AuditOptions, Condition, Slice, audit
from ._collect import Collector, CollectorOptions
from ._decisions import CollectorInfo, Decision, Decisions, Kept
from ._descriptions import ClassInfo, ColumnInfo, FitSummary, ModelInfo
from ._errors import (
    ArgumentError,
    DataError,
    DataWarning,
    Error,
    FileError,
    NotReadyError,
    UnknownLabelError,
    UnsupportedError,
)
from ._estimator import Rebalancer
from ._fit import Calibration, Fit, fit
from ._imports import from_zuko
from ._keywords import WeightOptions
from ._library import function as _function
from ._model import Model, load
from ._options import FitOptions
from ._progress import Progress
from ._sampler import Sampler
from ._select import Selection, select_log_density, select_weighted
from ._select_rows import Explanation, SelectionSummary, SelectOptions, select
from ._shortcut import Shortcut
from ._states import Merged, StateInfo, describe_state, merge
from ._table import Table
from ._table_rows import TableColumn, TableOptions
from ._tune import Candidate, TuneOptions, Tuning, tune
from ._weighing import Weighing, WeighOptions, weigh
from ._weights import WeightSummary, heaviest, weigh_log_density

__version__: str = _function("version")().decode()

__all__ = [
    "ArgumentError",
    "Audit",
    "AuditOptions",
    "Calibration",
    "Candidate",
    "ClassInfo",
    "Collector",
    "CollectorInfo",
    "CollectorOptions",
    "ColumnInfo",
    "Condition",
    "DataError",
    "DataWarning",
    "Decision",
    "Decisions",
    "Error",
    "Explanation",
    "FileError",
    "Fit",
    "FitOptions",
    "FitSummary",
    "Kept",
    "Merged",
    "Model",
    "ModelInfo",
    "NotReadyError",
    "Progress",
    "Rebalancer",
    "Sampler",
    "SelectOptions",
    "Selection",
    "SelectionSummary",
    "Shortcut",
    "Slice",
    "StateInfo",
    "Table",
    "TableColumn",
    "TableOptions",
    "TuneOptions",
    "Tuning",
    "UnknownLabelError",
    "UnsupportedError",
    "WeighOptions",
    "Weighing",
    "WeightOptions",
    "WeightSummary",
    "audit",
    "dask",
    "describe_state",
    "fit",
    "from_zuko",
    "heaviest",
    "load",
    "merge",
    "risk",
    "select",
    "select_log_density",
    "select_weighted",
    "tune",
    "weigh",
    "weigh_log_density",
]
