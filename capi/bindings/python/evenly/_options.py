"""Keyword options into the structs of a job, by the library's table."""

import ctypes
import functools
from collections.abc import Collection, Mapping
from typing import Any, Literal

from . import _structs as c
from ._constants import JOB, OPTION
from ._keywords import DensityOptions, WeightOptions
from ._library import call, encode, function, integer, real
from ._records import blank
from ._table_rows import TableOptions
from ._threads import thread_count

Kernels = Literal["auto", "scalar", "sse2", "avx2", "avx512", "neon"]
Precision = Literal["saved", "float32", "float16"]


class FitOptions(DensityOptions, WeightOptions, TableOptions, total=False):
    """Every option of a fit."""


def check_names(values: Mapping[str, Any], known: Collection[str]) -> None:
    for name in values:
        if name not in known:
            raise TypeError(f"unknown option {name!r}; choose from {', '.join(sorted(known))}")


@functools.cache
def _described(job: str) -> dict[str, c.OptionInfo]:
    found: dict[str, c.OptionInfo] = {}
    for number in range(function("option_count")(JOB[job])):
        info = blank(c.OptionInfo)
        call("option_describe", JOB[job], number, info)
        found |= {info.name.decode(): info, info.short_name.decode(): info}
    return found


def _text(name: str, value: Any, info: c.OptionInfo) -> str:
    is_word = isinstance(value, str) and encode(value) == info.words
    if is_word or info.type == OPTION["choice"]:
        return str(value)
    if info.type == OPTION["switch"]:
        return str(int(bool(value)))
    if info.type == OPTION["real"]:
        return repr(real(name, value))
    return str(integer(name, value, c.U64 if name == "seed" else c.I64))


class JobOptions:
    """The structs of a job, such as "fit". Keywords that are no options of it are passed over."""

    def __init__(self, job: str, values: Mapping[str, Any], model: Any = None) -> None:
        known = _described(job)
        given = {
            name: values[name] for name in values if name in known and values[name] is not None
        }
        given["threads"] = thread_count(values.get("threads"))
        texts = {name: _text(name, given[name], known[name]) for name in given if name in known}
        if job != "collect" and texts.get("tau", "").startswith("-"):
            raise ValueError(f"tau is {given['tau']}; give 0 or more, or None to have it chosen")
        self.threads: int = given["threads"]
        self.fit, self.weights = blank(c.FitOptions), blank(c.WeightOptions)
        self.selection, self.collector = blank(c.SelectionOptions), blank(c.CollectorOptions)
        self.tune, self.risk = blank(c.TuneOptions), blank(c.RiskOptions)
        self.load = blank(c.LoadOptions)
        self.weighing = blank(c.WeighingOptions)
        self.audit = blank(c.AuditOptions)
        out = blank(c.JobOptions)
        out.job, out.model = JOB[job], model
        for name, struct in vars(self).items():
            if isinstance(struct, ctypes.Structure):
                setattr(out, name, ctypes.pointer(struct))
        settings = [c.Setting(encode(name), encode(text)) for name, text in texts.items()]
        call("options_set", (c.Setting * len(settings))(*settings), len(settings), out)
