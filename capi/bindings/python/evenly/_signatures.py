"""The calls of evenly.h, without their prefix. The tests have a C++ compiler check each one."""

from ctypes import POINTER
from typing import Any

from . import _structs as c
from ._structs import ADDRESS, F64, I32, I64, SIZE, TEXT, U8, U32, U64

F64S = POINTER(F64)
I32S = POINTER(I32)
I64S = POINTER(I64)
U8S = POINTER(U8)
SIZE_OUT = POINTER(SIZE)
HANDLE_OUT = POINTER(ADDRESS)
MATRIX = POINTER(c.Matrix)
PARALLEL = POINTER(c.Parallel)
BUFFER = (ADDRESS, SIZE)
SELECTION = (
    POINTER(c.SelectionData),
    I64,
    POINTER(c.SelectionOptions),
    POINTER(c.FitOptions),
    POINTER(c.WeightOptions),
)

# Calls that cannot fail: the result, then the arguments.
PLAIN: dict[str, tuple[Any, list[Any]]] = {
    "abi_version": (I32, []),
    "version": (TEXT, []),
    "warning_text": (TEXT, [U32]),
    "pool_destroy": (None, [ADDRESS]),
    "fit_warning_text": (TEXT, [ADDRESS, U32]),
    "all_reducers": (ADDRESS, []),
    "risk_text": (TEXT, [U32]),
}

# Calls that return a status: the arguments before the closing `evenly_error *`.
FALLIBLE: dict[str, list[Any]] = {
    # base.h
    "pool_size": [I32, SIZE_OUT],
    "pool_init": [I32, *BUFFER, HANDLE_OUT, PARALLEL],
    # weights.h
    "weight_options_init": [I32, SIZE, POINTER(c.WeightOptions)],
    "weigh_size": [I64, I32, SIZE_OUT],
    "weigh": [
        F64S,
        I32S,
        I64,
        I32,
        POINTER(c.WeightOptions),
        *BUFFER,
        F64S,
        POINTER(c.WeightSummary),
    ],
    "heaviest": [F64S, F64S, I64, I64, I64S],
    # model.h
    "load_options_init": [SIZE, POINTER(c.LoadOptions)],
    "model_load_size": [*BUFFER, POINTER(c.LoadOptions), SIZE_OUT],
    "model_load": [*BUFFER, POINTER(c.LoadOptions), *BUFFER, HANDLE_OUT],
    "model_save_size": [ADDRESS, SIZE_OUT],
    "model_save": [ADDRESS, *BUFFER],
    "model_describe": [ADDRESS, POINTER(c.ModelInfo)],
    "model_describe_column": [ADDRESS, I32, POINTER(c.ColumnInfo)],
    "model_describe_class": [ADDRESS, I32, POINTER(c.ClassInfo)],
    "model_scratch_size": [ADDRESS, I32, SIZE_OUT],
    "model_score": [ADDRESS, MATRIX, I32S, PARALLEL, *BUFFER, F64S],
    "model_weigh": [ADDRESS, MATRIX, I32S, PARALLEL, *BUFFER, F64S, POINTER(c.WeightSummary)],
    "model_transform": [ADDRESS, MATRIX, PARALLEL, *BUFFER, F64S],
    "model_forward": [ADDRESS, MATRIX, I32S, *BUFFER, F64S, F64S, F64S],
    "model_inverse": [ADDRESS, MATRIX, I32S, *BUFFER, F64S],
    "model_sample": [ADDRESS, I32S, I64, U64, *BUFFER, F64S],
    "model_import_size": [POINTER(c.FlowArrays), SIZE_OUT],
    "model_import": [POINTER(c.FlowArrays), *BUFFER, HANDLE_OUT],
    # fit.h
    "fit_options_init": [I32, SIZE, POINTER(c.FitOptions)],
    "fit_size": [MATRIX, I32S, POINTER(c.FitOptions), SIZE_OUT],
    "fit_init": [
        MATRIX,
        I32S,
        POINTER(c.FitOptions),
        POINTER(c.WeightOptions),
        *BUFFER,
        HANDLE_OUT,
    ],
    "calibrate_size": [ADDRESS, I64, I32, SIZE_OUT],
    "calibrate_init": [ADDRESS, MATRIX, I32S, POINTER(c.WeightOptions), I32, *BUFFER, HANDLE_OUT],
    "fit_step": [ADDRESS, PARALLEL, POINTER(c.Progress)],
    "fit_model": [ADDRESS, HANDLE_OUT],
    "fit_weights": [ADDRESS, I32, F64S, F64S, POINTER(c.WeightSummary)],
    "fit_row_roles": [ADDRESS, U8S],
    "fit_describe": [ADDRESS, POINTER(c.FitSummary)],
    # select.h
    "select_fit_options_init": [SIZE, POINTER(c.FitOptions)],
    "select_options_init": [I32, SIZE, POINTER(c.WeightOptions)],
    "select_size": [I64, I32, SIZE_OUT],
    "select": [
        F64S,
        I32S,
        I64,
        I32,
        I64,
        U64,
        POINTER(c.WeightOptions),
        *BUFFER,
        I64S,
        F64S,
        POINTER(c.WeightSummary),
    ],
    "select_weighted_size": [I64, SIZE_OUT],
    "select_weighted": [F64S, I64, I64, U64, *BUFFER, I64S, F64S],
    "sampler_size": [I64, SIZE_OUT],
    "sampler_init": [F64S, I64, *BUFFER, HANDLE_OUT],
    "sampler_draw": [ADDRESS, I64, I64, U64, I64S],
    # selection.h
    "selection_options_init": [SIZE, POINTER(c.SelectionOptions)],
    "selection_weight_options_init": [SIZE, POINTER(c.WeightOptions)],
    "selection_size": [*SELECTION, SIZE_OUT],
    "selection_init": [*SELECTION, *BUFFER, HANDLE_OUT],
    "selection_step": [ADDRESS, PARALLEL, POINTER(c.Progress)],
    "selection_rows": [ADDRESS, I64S],
    "selection_probabilities": [ADDRESS, F64S],
    "selection_explain": [ADDRESS, POINTER(c.Explanation)],
    "selection_describe": [ADDRESS, POINTER(c.SelectionSummary)],
    "selection_gaps": [ADDRESS, I64, F64S, F64S],
    "selection_fit": [ADDRESS, HANDLE_OUT],
    # tune.h
    "tune_options_init": [SIZE, POINTER(c.TuneOptions)],
    "tune_size": [POINTER(c.TuneData), POINTER(c.FitOptions), POINTER(c.TuneOptions), SIZE_OUT],
    "tune_init": [
        POINTER(c.TuneData),
        POINTER(c.FitOptions),
        POINTER(c.TuneOptions),
        *BUFFER,
        HANDLE_OUT,
    ],
    "tune_step": [ADDRESS, PARALLEL, POINTER(c.Progress)],
    "tune_describe": [ADDRESS, POINTER(c.TuneSummary)],
    "tune_describe_candidate": [ADDRESS, I32, POINTER(c.TuneCandidate)],
    "tune_weights": [ADDRESS, F64S],
    # collect.h
    "collector_options_init": [SIZE, POINTER(c.CollectorOptions)],
    "collector_size": [ADDRESS, POINTER(c.CollectorOptions), SIZE_OUT],
    "collector_init": [ADDRESS, POINTER(c.CollectorOptions), *BUFFER, HANDLE_OUT],
    "collector_cold_size": [I32, POINTER(c.CollectorOptions), POINTER(c.FitOptions), SIZE_OUT],
    "collector_cold_init": [
        I32,
        POINTER(c.CollectorOptions),
        POINTER(c.FitOptions),
        *BUFFER,
        HANDLE_OUT,
    ],
    "collector_offer": [ADDRESS, MATRIX, I32S, POINTER(c.Decision)],
    "collector_step": [ADDRESS, PARALLEL, POINTER(c.Progress)],
    "collector_describe": [ADDRESS, POINTER(c.CollectorInfo)],
    "collector_read": [ADDRESS, I64, I64S, F64S],
    "collector_model": [ADDRESS, HANDLE_OUT],
    "collector_save_size": [ADDRESS, SIZE_OUT],
    "collector_save": [ADDRESS, *BUFFER],
    "collector_load_size": [ADDRESS, *BUFFER, SIZE_OUT],
    "collector_load": [ADDRESS, *BUFFER, *BUFFER, HANDLE_OUT],
    "collector_cold_load_size": [*BUFFER, SIZE_OUT],
    "collector_cold_load": [*BUFFER, *BUFFER, HANDLE_OUT],
    # risk.h
    "dd_risk": [F64, F64, POINTER(c.RiskReport)],
    "risk_options_init": [SIZE, POINTER(c.RiskOptions)],
    "assess_size": [I64, SIZE_OUT],
    "assess": [F64S, F64S, I64, F64, POINTER(c.RiskOptions), *BUFFER, F64S, POINTER(c.RiskReport)],
    "tangent_bound": [F64, F64, F64, F64S],
    "risk_budget": [F64, F64, F64S],
    "gamma_budget": [F64, F64, F64S],
    "pareto_k": [F64S, I64, *BUFFER, POINTER(c.Estimate)],
    "wasserstein_size": [I64, SIZE_OUT],
    "wasserstein": [MATRIX, MATRIX, I64, U64, *BUFFER, POINTER(c.Estimate)],
    "estimator_size": [ADDRESS, SIZE_OUT],
    "weight_lipschitz": [ADDRESS, MATRIX, I32S, *BUFFER, POINTER(c.Estimate)],
    "box_distances": [ADDRESS, F64S, F64S, I64, I64, U64, *BUFFER, POINTER(c.BoxReport)],
    "shift_bound": [F64, F64, I32, POINTER(c.Bound)],
    "rebalancing_bound": [F64, I64, F64, F64, F64, F64, F64, F64, I32, POINTER(c.Bound)],
    "validation_bound": [F64, I64, F64, F64, I32, POINTER(c.Bound)],
    "finetuning_bound": [F64, F64, I32, POINTER(c.Bound)],
    "movement_add": [MATRIX, MATRIX, MATRIX, MATRIX, POINTER(c.Movement)],
    "choose_checkpoint": [F64S, F64S, I64, F64, I64S],
    "entropy_size": [I64, SIZE_OUT],
    "entropy": [MATRIX, F64S, F64S, I64, *BUFFER, POINTER(c.EntropyReport)],
    "adversary": [MATRIX, F64S, F64S, F64S, I64, F64, *BUFFER, U8S, POINTER(c.Estimate)],
}
