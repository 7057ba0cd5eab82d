"""C structs into dataclasses, matched by field name."""

import ctypes
import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

from ._constants import FIELDS
from ._library import call, decode, function, warning_sentences

Struct = TypeVar("Struct", bound=ctypes.Structure)
Record = TypeVar("Record")


def blank(kind: type[Struct]) -> Struct:
    """A zeroed struct that knows its size."""
    return kind(struct_size=ctypes.sizeof(kind))


def word(choices: Mapping[str, int], number: int) -> str:
    """The word for a value of an enumeration."""
    return next(word for word, value in choices.items() if value == number).removeprefix("covers-")


def read(kind: type[Record], struct: ctypes.Structure, **given: Any) -> Record:
    """The dataclass `kind`, with each field that is not given taken from `struct`."""
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        if field.name in given:
            continue
        value = getattr(struct, field.name)
        if field.name == "warnings":
            value = warning_sentences(value)
        elif field.name == "cautions":
            value = warning_sentences(value, function("risk_text"), routine=0)
        elif choices := FIELDS.get((type(struct).__name__, field.name)):
            value = word(choices, value)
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
