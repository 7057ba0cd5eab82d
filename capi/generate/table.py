"""Reads the table of options from a built library."""

import ctypes
from dataclasses import dataclass
from pathlib import Path

from header import Header

_TYPES = {"int32_t": ctypes.c_int32, "uint32_t": ctypes.c_uint32, "int64_t": ctypes.c_int64}


@dataclass(frozen=True)
class Option:
    name: str
    short_name: str
    help: str
    words: str
    range: str
    initial: str
    type: str
    """Such as REAL."""
    topic: str
    """Such as DENSITY."""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.short_name, self.name]))


Table = dict[str, list[Option]]
"""The options of each job, such as FIT."""


def read(header: Header, path: Path) -> Table:
    words = {enum.prefix: {value: name for name, value, _ in enum.members} for enum in header.enums}
    (struct,) = (s for s in header.structs if s.name == "evenly_option_info")

    class Info(ctypes.Structure):
        _fields_ = tuple(
            (
                item.name,
                ctypes.c_char_p
                if item.type.pointers
                else _TYPES.get(item.type.base) or ctypes.c_char * item.type.length,
            )
            for item in struct.fields
        )

    library = ctypes.CDLL(str(path))

    def describe(job: int, number: int) -> Option:
        info = Info(ctypes.sizeof(Info))
        if library.evenly_option_describe(job, number, ctypes.byref(info), None) != 0:
            raise SystemExit(f"{path} is older than the header; build it again")
        names = ("name", "short_name", "help", "words", "range", "initial")
        texts = {name: (getattr(info, name) or b"").decode() for name in names}
        return Option(**texts, type=words["OPTION"][info.type], topic=words["TOPIC"][info.topic])

    return {
        name: [describe(job, number) for number in range(library.evenly_option_count(job))]
        for job, name in words["JOB"].items()
    }
