"""The keyword options of fitting and weighing. One that is left out, or None, keeps its default."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

from . import _structs as c
from ._constants import PRESETS, REDUCERS, TAU_AUTO
from ._library import real
from ._records import defaults, fill
from ._threads import thread_count

Preset = Literal["default", "paper"]
LabelRule = Literal["balanced", "paper", "ratio"]
Scaling = Literal["robust", "zscore", "max-norm"]
Units = Literal["auto", "shared", "mixed"]
Kernels = Literal["auto", "scalar", "sse2", "avx2", "avx512", "neon"]


class WeightOptions(TypedDict, total=False):
    """How log-densities become weights: log w = min(-tau log p, cap), scaled to mean 1."""

    preset: Preset | None
    """The defaults to start from. "paper" is the recipe as printed; its weights often collapse."""
    tau: float | None
    """The temperature. By default, the largest up to 1 that keeps `ess`."""
    ess: float | None
    """The effective sample size to keep, as a fraction: 0.7. Give this or `tau`."""
    cap_quantile: float | None
    """Weights are capped at this quantile: 0.99."""
    junk_fraction: float | None
    """This share of the most extreme rows gets less weight, not more: 0."""
    label_rule: LabelRule | None
    """What labels do to the weights: "balanced" gives each class the same total."""


class DensityOptions(TypedDict, total=False):
    """How the density is fitted. fit.h gives each default."""

    reduce: str | None
    """One of "auto", "none", "pca:K" or "umap:K", for K dimensions."""
    units: Units | None
    scaling: Scaling | None
    layers: int | None
    hidden: int | None
    batch_size: int | None
    max_epochs: int | None
    patience: int | None
    folds: int | None
    sample_rows: int | None
    step_rows: int | None
    learning_rate: float | None
    learning_rate_decay: float | None
    held_out_fraction: float | None
    seed: int | None
    kernels: Kernels | None
    threads: int | None
    """Results do not depend on it. By default OMP_NUM_THREADS, or else every core."""


class FitOptions(DensityOptions, WeightOptions, total=False):
    """Every option of a fit."""


def _preset(options: Mapping[str, Any]) -> int:
    return PRESETS.number("preset", options.get("preset") or "default")


def weight_options(
    options: Mapping[str, Any], start: c.WeightOptions | None = None
) -> c.WeightOptions:
    """The struct for `options`, on top of `start` or else of their preset."""
    struct = start or defaults(c.WeightOptions, "weight", _preset(options))
    if options.get("tau") is not None:
        if options.get("ess") is not None:
            raise ValueError("give tau or ess, not both: ess chooses tau")
        if real("tau", options["tau"]) < 0:
            raise ValueError(f"tau is {options['tau']}; give 0 or more, or None to have it chosen")
    if options.get("ess") is not None:
        fill(struct, {"tau": TAU_AUTO, "ess_fraction": options["ess"]})
    return fill(struct, options)


def _reduction(reduce: object) -> dict[str, int | str]:
    if reduce is None:
        return {}
    name, colon, dimensions = str(reduce).partition(":")
    sized = name in ("pca", "umap") and dimensions.isdecimal() and int(dimensions) > 0
    if name not in REDUCERS.words or (colon and not sized):
        raise ValueError(f"reduce is {reduce!r}; give 'auto', 'none', 'pca:K' or 'umap:K'")
    return {"reducer": name, "dimensions": int(dimensions or 0)}


def fit_options(options: Mapping[str, Any], start: c.FitOptions | None = None) -> c.FitOptions:
    """The struct for `options`, on top of `start` or else of their preset."""
    struct = start or defaults(c.FitOptions, "fit", _preset(options))
    threads = thread_count(options.get("threads"))
    return fill(struct, {**options, **_reduction(options.get("reduce")), "threads": threads})
