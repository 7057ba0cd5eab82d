"""Keyword options into C structs, and C structs into dataclasses, matched by field name."""

import ctypes
import dataclasses
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from . import _structs as c
from ._constants import FIELD_CHOICES
from ._library import INTEGERS, call, decode, function, integer, real, warning_sentences

Struct = TypeVar("Struct", bound=ctypes.Structure)
Record = TypeVar("Record")


def blank(kind: type[Struct]) -> Struct:
    """A zeroed struct that knows its size."""
    return kind(struct_size=ctypes.sizeof(kind))


def defaults(kind: type[Struct], name: str, *preset: int) -> Struct:
    """The options that `evenly_<name>_options_init` gives."""
    options = kind()
    call(f"{name}_options_init", *preset, ctypes.sizeof(kind), options)
    return options


def fill(struct: Struct, values: Mapping[str, Any]) -> Struct:
    """Sets the fields of `struct` that `values` has, except to None, which keeps the default."""
    for name, kind, *_ in struct._fields_:
        value = values.get(name)
        if value is None:
            continue
        if name in FIELD_CHOICES:
            value = FIELD_CHOICES[name].number(name, value)
        elif kind in INTEGERS:
            value = integer(name, value, kind)
        elif kind is c.F64:
            value = real(name, value)
        setattr(struct, name, value)
    return struct


def check_names(values: Mapping[str, Any], known: Collection[str]) -> None:
    for name in values:
        if name not in known:
            raise TypeError(f"unknown option {name!r}; choose from {', '.join(sorted(known))}")


def read(kind: type[Record], struct: ctypes.Structure, **given: Any) -> Record:
    """The dataclass `kind`, with each field that is not given taken from `struct`."""
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        if field.name in given:
            continue
        value = getattr(struct, field.name)
        if field.name in FIELD_CHOICES:
            value = FIELD_CHOICES[field.name].word(value)
        elif field.name == "warnings":
            value = warning_sentences(value)
        elif field.name == "cautions":
            value = warning_sentences(value, function("risk_text"))
        elif field.type is bool:
            value = bool(value)
        elif isinstance(value, bytes):
            value = decode(value)
        given[field.name] = value
    return kind(**given)


def fetch(kind: type[Record], struct: type[ctypes.Structure], name: str, *arguments: Any) -> Record:
    """The record of a call whose last output is a `struct`."""
    output = blank(struct)
    call(name, *arguments, output)
    return read(kind, output)
