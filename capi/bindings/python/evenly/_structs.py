"""The structs of evenly.h, field for field. The tests have a C++ compiler check each one."""

import ctypes
from ctypes import POINTER

U8 = ctypes.c_uint8
I32 = ctypes.c_int32
U32 = ctypes.c_uint32
I64 = ctypes.c_int64
U64 = ctypes.c_uint64
F32 = ctypes.c_float
F64 = ctypes.c_double
SIZE = ctypes.c_size_t
TEXT = ctypes.c_char_p
ADDRESS = ctypes.c_void_p  # of raw memory, an opaque handle or a function


class Error(ctypes.Structure):
    _fields_ = (
        ("row", I64),
        ("column", I64),
        ("needed_bytes", U64),
        ("status", I32),
        ("message", ctypes.c_char * 356),
    )


class Matrix(ctypes.Structure):
    _fields_ = (
        ("data", ADDRESS),
        ("type", I64),
        ("rows", I64),
        ("columns", I64),
        ("row_stride", I64),
        ("column_stride", I64),
    )


class Progress(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("done", I32),
        ("stage", I32),
        ("epoch", I32),
        ("fraction", F64),
        ("training_log_likelihood", F64),
        ("held_out_log_likelihood", F64),
    )


class Parallel(ctypes.Structure):
    _fields_ = (
        ("run", ADDRESS),
        ("context", ADDRESS),
        ("threads", I64),
    )


class WeightOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("label_rule", I32),
        ("tau", F64),
        ("ess_fraction", F64),
        ("cap_quantile", F64),
        ("junk_fraction", F64),
    )


class WeightSummary(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("warnings", U32),
        ("tau", F64),
        ("ess_fraction", F64),
        ("capped_share", F64),
        ("max_weight", F64),
        ("capped_rows", I64),
        ("classes", I64),
        ("class_capacity", I64),
        ("class_shares", POINTER(F64)),
    )


class LoadOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("kernels", I32),
        ("in_place", I64),
    )


class ModelInfo(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("format_version", I32),
        ("columns", I32),
        ("dimensions", I32),
        ("classes", I32),
        ("reducer", I32),
        ("scaling", I32),
        ("layers", I32),
        ("hidden", I32),
        ("kernels", I32),
        ("label_rule", I32),
        ("warnings", U32),
        ("parameters", I64),
        ("calibration_rows", I64),
        ("tau", F64),
        ("ess_fraction", F64),
        ("max_weight", F64),
        ("lowest_log_density", F64),
        ("held_out_log_likelihood", F64),
    )


class ColumnInfo(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("use", I32),
        ("step", F64),
        ("name", TEXT),
    )


class ClassInfo(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("known", I32),
        ("rows", I64),
        ("name", TEXT),
    )


class FlowArrays(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("columns", I32),
        ("classes", I32),
        ("layers", I32),
        ("depth", I64),
        ("widths", POINTER(I32)),
        ("order", POINTER(I32)),
        ("parameters", POINTER(F32)),
        ("parameter_count", I64),
        ("column_names", POINTER(TEXT)),
        ("class_names", POINTER(TEXT)),
    )


class FitOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("reducer", I32),
        ("dimensions", I32),
        ("units", I32),
        ("scaling", I32),
        ("layers", I32),
        ("hidden", I32),
        ("batch_size", I32),
        ("max_epochs", I32),
        ("patience", I32),
        ("folds", I32),
        ("kernels", I32),
        ("threads", I32),
        ("classes", I32),
        ("sample_rows", I64),
        ("step_rows", I64),
        ("seed", U64),
        ("learning_rate", F64),
        ("learning_rate_decay", F64),
        ("held_out_fraction", F64),
        ("column_names", POINTER(TEXT)),
        ("class_names", POINTER(TEXT)),
    )


class FitSummary(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("warnings", U32),
        ("epochs", I32),
        ("best_epoch", I32),
        ("rows", I64),
        ("training_rows", I64),
        ("held_out_rows", I64),
        ("outlier_rows", I64),
        ("training_log_likelihood", F64),
        ("held_out_log_likelihood", F64),
        ("baseline_log_likelihood", F64),
    )


class SelectionData(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("reserved", I32),
        ("rows", POINTER(Matrix)),
        ("labels", POINTER(I32)),
        ("priority", POINTER(F64)),
        ("have", POINTER(Matrix)),
        ("have_labels", POINTER(I32)),
        ("model", ADDRESS),
        ("typical", POINTER(Matrix)),
    )


class SelectionOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("method", I32),
        ("distance", I32),
        ("needs", U32),
        ("in_order", I64),
        ("reducers", ADDRESS),
    )


class Explanation(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("listed", I32),
        ("order", POINTER(I64)),
        ("stands_for", POINTER(F64)),
        ("weight", POINTER(F64)),
        ("rarity", POINTER(F64)),
        ("columns", POINTER(I32)),
        ("deviations", POINTER(F64)),
    )


class SelectionSummary(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("warnings", U32),
        ("method", I32),
        ("distance", I32),
        ("copies", I64),
        ("tau", F64),
        ("ess_fraction", F64),
        ("mean_gap", F64),
        ("far_gap", F64),
        ("random_mean_gap", F64),
        ("random_far_gap", F64),
    )


class TuneData(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("groups", I32),
        ("rows", POINTER(Matrix)),
        ("labels", POINTER(I32)),
        ("targets", POINTER(F64)),
        ("validation_rows", POINTER(Matrix)),
        ("validation_labels", POINTER(I32)),
        ("validation_targets", POINTER(F64)),
        ("validation_groups", POINTER(I32)),
    )


class TuneOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("probe_dimensions", I32),
        ("probe_rows", I64),
        ("cap_quantile", F64),
        ("junk_fraction", F64),
    )


class TuneSummary(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("warnings", U32),
        ("criterion", I32),
        ("candidates", I32),
        ("winner", I32),
        ("helps", I32),
    )


class TuneCandidate(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("weighting", I32),
        ("reducer", I32),
        ("dimensions", I32),
        ("scaling", I32),
        ("label_rule", I32),
        ("tau", F64),
        ("ess_fraction", F64),
        ("risk", F64),
        ("risk_error", F64),
        ("gain", F64),
        ("gain_error", F64),
        ("mean_risk", F64),
    )


class CollectorOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("sample_rows", I32),
        ("keep", I64),
        ("rate", F64),
        ("seed", U64),
        ("tau", F64),
        ("cap_quantile", F64),
        ("uniform_share", F64),
        ("novel_share", F64),
        ("repeat_distance", F64),
        ("false_alarm_rows", F64),
    )


class Decision(ctypes.Structure):
    _fields_ = (
        ("keep", I32),
        ("flags", U32),
        ("slot", I64),
        ("probability", F64),
        ("weight", F64),
        ("log_density", F64),
    )


class CollectorInfo(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("columns", I32),
        ("classes", I32),
        ("fit_pending", I32),
        ("slots", I64),
        ("rows", I64),
        ("kept", I64),
        ("novel_rows", I64),
        ("flood_rows", I64),
        ("stuck_rows", I64),
        ("drift_alarms", I64),
        ("last_drift_row", I64),
        ("fits", I64),
        ("tau", F64),
    )


class RiskReport(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("kind", U32),
        ("covers", U32),
        ("cautions", U32),
        ("risk", F64),
        ("dd_risk", F64),
        ("zero_one_bound", F64),
        ("additive_bound", F64),
        ("simplified_bound", F64),
        ("weighted_risk", F64),
        ("ess", F64),
        ("ess_fraction", F64),
        ("pareto_k", F64),
        ("pareto_k_limit", F64),
        ("risk_upper", F64),
        ("dd_risk_upper", F64),
        ("rows_needed", F64),
    )


class RiskOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("reserved", U32),
        ("confidence", F64),
        ("max_weight", F64),
        ("width", F64),
    )


class Estimate(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("kind", U32),
        ("cautions", U32),
        ("reserved", U32),
        ("rows", I64),
        ("value", F64),
    )


class BoxReport(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("kind", U32),
        ("distance", F64),
        ("reweighted_distance", F64),
        ("kl", F64),
        ("tail_probability", F64),
        ("outside_mass", F64),
    )


class Bound(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("kind", U32),
        ("covers", U32),
        ("cautions", U32),
        ("value", F64),
        ("confidence", F64),
        ("risk_term", F64),
        ("transport_term", F64),
        ("sampling_term", F64),
        ("distance_term", F64),
    )


class Movement(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("tensors", U32),
        ("parameters", I64),
        ("distance", F64),
        ("fisher_distance", F64),
        ("kl", F64),
    )


class EntropyReport(ctypes.Structure):
    _fields_ = (
        ("struct_size", U32),
        ("kind", U32),
        ("cautions", U32),
        ("reserved", U32),
        ("entropy", F64),
        ("uniform_entropy", F64),
        ("gap", F64),
    )
