"""Loading libevenly and calling it. ctypes releases the GIL for the length of each call."""

import ctypes
import functools
import operator
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._constants import ABI_VERSION, ROUTINE_WARNINGS
from ._errors import BY_STATUS, Error, Note
from ._signatures import CALLS

Memory = NDArray[np.uint8]


def _load() -> ctypes.CDLL:
    name = "libevenly" + {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")
    path = os.environ.get("EVENLY_LIBRARY") or str(Path(__file__).with_name(name))
    try:
        loaded = ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(
            f"cannot load the evenly library ({error}); install the package with pip, "
            f"or set EVENLY_LIBRARY to the path of {name}"
        ) from error
    version = loaded.evenly_abi_version()
    if version < ABI_VERSION:
        raise ImportError(f"{path} has ABI version {version}; this package needs {ABI_VERSION}")
    return loaded


_LIBRARY = _load()


@functools.cache
def function(name: str) -> Any:
    """`evenly_<name>`, with its types declared."""
    found = _LIBRARY[f"evenly_{name}"]
    found.restype, found.argtypes = CALLS[name]
    return found


def integer(name: str, value: Any, kind: Any = c.I64) -> int:
    """`value` if the C type `kind` can hold it. ctypes alone would let it wrap around."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if kind(number).value != number:
        raise ValueError(f"{name} is {number}, which is out of range")
    return number


def natural(name: str, value: Any) -> int:
    """`value` if it can count rows."""
    if integer(name, value) < 0:
        raise ValueError(f"{name} is {value}; give 0 or more")
    return int(value)


def real(name: str, value: Any) -> float:
    """`value` as a float, if it is a number and not text."""
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def reals(**values: Any) -> list[float]:
    return [real(name, value) for name, value in values.items()]


@functools.cache
def _element(dtype: np.dtype[Any]) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype)


def pointer(array: NDArray[Any]) -> Any:
    """A pointer to a contiguous array that keeps it alive. ctypes checks its element type."""
    return array.ctypes.data_as(ctypes.POINTER(_element(array.dtype)))


def call(name: str, *arguments: Any) -> None:
    """Calls `evenly_<name>`, and raises if it fails. Arrays and structs pass by address."""
    error = c.Error()
    passed = [pointer(item) if isinstance(item, np.ndarray) else item for item in arguments]
    status = function(name)(*passed, error)
    if status != 0:
        raise BY_STATUS.get(status, Error)(
            error.message.decode(errors="replace"),
            error.row if error.row >= 0 else None,
            error.column if error.column >= 0 else None,
        )


def result(kind: Any, name: str, *arguments: Any) -> Any:
    """The value of a call whose last output is one number of the C type `kind`."""
    output = kind()
    call(name, *arguments, output)
    return output.value


def allocate(name: str, *arguments: Any) -> Memory:
    """As many bytes as `evenly_<name>_size` asks for."""
    return np.empty(result(c.SIZE, f"{name}_size", *arguments), np.uint8)


def buffer(name: str, *arguments: Any) -> tuple[Memory, int]:
    """The same bytes, as the pair of arguments that calls take."""
    memory = allocate(name, *arguments)
    return memory, memory.size


def place(name: str, memory: Memory, *arguments: Any) -> ctypes.c_void_p:
    """The handle that `evenly_<name>` places in `memory`. It keeps that memory alive."""
    handle = ctypes.c_void_p()
    call(name, *arguments, memory, memory.size, handle)
    handle.__dict__["memory"] = memory
    return handle


def saved_bytes(name: str, handle: Any) -> bytes:
    """What `evenly_<name>_save` writes."""
    content = allocate(f"{name}_save", handle)
    call(f"{name}_save", handle, content, content.size)
    return content.tobytes()


def c_strings(texts: Sequence[str | None] | None) -> Any:
    """An array of C strings, or NULL."""
    if texts is None:
        return None
    encoded = [None if text is None else encode(check_text(text)) for text in texts]
    return (c.TEXT * len(texts))(*encoded)


def check_text(text: str) -> str:
    """`text` if a C string can hold it."""
    if "\0" in text:
        raise ValueError(f"the name {text!r} holds a NUL character; rename it")
    return text


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decode(text: bytes) -> str:
    """The program stores a file's names as it found them, so they need not be UTF-8."""
    return text.decode(errors="surrogateescape")


def warning_sentences(
    flags: int,
    text_of: Callable[[int], bytes | None] | None = None,
    routine: int = ROUTINE_WARNINGS,
) -> tuple[str, ...]:
    """A sentence for each raised flag: from `text_of` if it has one, else the general one."""
    raised = [1 << bit for bit in range(flags.bit_length()) if flags >> bit & 1]
    texts = [(text_of and text_of(flag)) or function("warning_text")(flag) for flag in raised]
    return tuple(
        (Note if flag & routine else str)(text.decode(errors="replace"))
        for flag, text in zip(raised, texts, strict=True)
        if text
    )
