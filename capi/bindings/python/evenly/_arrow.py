"""Arrow's C data interface: taking over the arrays that an object exports, and releasing them."""

import ctypes
import os
import weakref
from collections.abc import Sequence
from ctypes import POINTER
from typing import Any

from . import _structs as c
from ._constants import SOURCE
from ._errors import DataError
from ._library import decode

Release = ctypes.CFUNCTYPE(None, c.ADDRESS)


class Schema(ctypes.Structure):
    pass


class Array(ctypes.Structure):
    pass


Schema._fields_ = (
    ("format", c.TEXT),
    ("name", c.TEXT),
    ("metadata", c.ADDRESS),
    ("flags", c.I64),
    ("n_children", c.I64),
    ("children", POINTER(POINTER(Schema))),
    ("dictionary", POINTER(Schema)),
    ("release", Release),
    ("private_data", c.ADDRESS),
)
Array._fields_ = (
    ("length", c.I64),
    ("null_count", c.I64),
    ("offset", c.I64),
    ("n_buffers", c.I64),
    ("n_children", c.I64),
    ("buffers", POINTER(c.ADDRESS)),
    ("children", POINTER(POINTER(Array))),
    ("dictionary", POINTER(Array)),
    ("release", Release),
    ("private_data", c.ADDRESS),
)


class Stream(ctypes.Structure):
    _fields_ = (
        ("get_schema", ctypes.CFUNCTYPE(ctypes.c_int, c.ADDRESS, c.ADDRESS)),
        ("get_next", ctypes.CFUNCTYPE(ctypes.c_int, c.ADDRESS, c.ADDRESS)),
        ("get_last_error", ctypes.CFUNCTYPE(c.TEXT, c.ADDRESS)),
        ("release", Release),
        ("private_data", c.ADDRESS),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(c.ADDRESS, ctypes.py_object, c.TEXT)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def exports_arrow(data: Any) -> bool:
    """pandas is not asked: it would need pyarrow, and add its index as a column."""
    kind = type(data)
    exports = hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__")
    return exports and not hasattr(kind, "iloc")


def arrow_source(schema: Schema, chunks: Sequence[Array], owner: Any) -> c.Source:
    """A source that keeps `owner` alive. The library reads copies of the chunks' structs."""
    side_by_side = (Array * len(chunks))(*chunks)
    source = c.Source(None, SOURCE["arrow"], 0, ctypes.addressof(side_by_side), len(chunks))
    source.stride, source.arrow_schema = ctypes.sizeof(Array), ctypes.addressof(schema)
    vars(source).update(held=(side_by_side, schema, owner))
    return source


def schema_of(source: c.Source) -> Schema | None:
    return Schema.from_address(source.arrow_schema) if source.arrow_schema else None


def field_names(source: c.Source) -> list[str] | None:
    """Those of a record's columns; None for anything else. The library must have checked it."""
    schema = schema_of(source)
    if schema is None or schema.format != b"+s":
        return None
    return [decode(schema.children[i].contents.name or b"") for i in range(schema.n_children)]


def _release(structs: list[Any]) -> None:
    while structs:
        struct = structs.pop()
        if struct.release:
            struct.release(ctypes.addressof(struct))


class _Import:
    """Owns the structs that it takes, and releases them when nothing refers to it any more."""

    def __init__(self, what: str) -> None:
        self._what = what
        self.structs: list[Any] = []
        self.release = weakref.finalize(self, _release, self.structs)
        self.release.atexit = False  # another thread may still be reading

    def malformed(self, fault: str) -> DataError:
        return DataError(f"the Arrow data of {self._what} is malformed: {fault}")

    def take(self, capsule: Any, kind: Any, name: str) -> Any:
        """Moves the struct out of a capsule, which then has nothing to release."""
        try:
            theirs = kind.from_address(_capsule_pointer(capsule, name.encode()))
        except ValueError:
            raise self.malformed(f"it gave a {type(capsule).__name__}, not an {name}") from None
        if not theirs.release:
            raise self.malformed(f"its {name} was already released")
        self.structs.append(kind.from_buffer_copy(theirs))
        theirs.release = Release()
        return self.structs[-1]

    def receive(self, stream: Stream, method: Any, kind: Any) -> Any:
        received = kind()
        if code := method(ctypes.addressof(stream), ctypes.addressof(received)):
            told = stream.get_last_error and stream.get_last_error(ctypes.addressof(stream))
            cause = told.decode(errors="replace") if told else os.strerror(code)
            raise DataError(f"the Arrow stream of {self._what} failed: {cause}")
        self.structs.append(received)
        return received

    def read(self, data: Any) -> tuple[Schema, list[Array]]:
        if not hasattr(type(data), "__arrow_c_stream__"):
            pair = data.__arrow_c_array__()
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise self.malformed("it gave no pair of a schema and an array")
            schema = self.take(pair[0], Schema, "arrow_schema")
            return schema, [self.take(pair[1], Array, "arrow_array")]
        stream = self.take(data.__arrow_c_stream__(), Stream, "arrow_array_stream")
        if not stream.get_schema or not stream.get_next:
            raise self.malformed("its stream lacks a callback")
        schema, chunks = self.receive(stream, stream.get_schema, Schema), []
        while (chunk := self.receive(stream, stream.get_next, Array)).release:
            chunks.append(chunk)
        _release([self.structs.pop(0)])  # the stream, which its chunks outlive
        return schema, chunks


def import_arrow(data: Any, what: str) -> c.Source:
    """All that `data` exports, without a copy. A stream is read to its end."""
    imported = _Import(what)
    try:
        return arrow_source(*imported.read(data), imported)
    except BaseException:
        imported.release()
        raise
