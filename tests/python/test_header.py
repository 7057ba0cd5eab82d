"""The generated ctypes declarations against evenly.h, as a C++ compiler reads it."""

import ctypes
import os
import re
import subprocess
from pathlib import Path

import pytest
from samples import ROOT

import evenly
from evenly import _constants, _library, _signatures, _structs

HEADERS = "".join(path.read_text() for path in (ROOT / "include/evenly").glob("*.h"))
DECLARATIONS = re.sub(r"/\*.*?\*/", "", HEADERS, flags=re.DOTALL)
CALLS = sorted(_signatures.CALLS)
STRUCTS = [
    kind
    for kind in vars(_structs).values()
    if isinstance(kind, type) and issubclass(kind, ctypes.Structure)
]
SCALARS = {
    None: "void",
    ctypes.c_char: "char",
    ctypes.c_char_p: "char *",
    ctypes.c_void_p: "void *",
    ctypes.c_float: "float",
    ctypes.c_double: "double",
}

# Plain<T> is T as ctypes sees it: no const, integers by size and sign, and a pointer to a handle
# or a function as a pointer to void.
PRELUDE = """
#include <evenly/evenly.h>
#include <cstddef>
#include <type_traits>
template <size_t Size, bool Signed> struct Integer {};
template <class T, class = void> struct Target { using type = void; };
template <class T, class = void> struct View { using type = T; };
template <class T> using Plain = typename View<std::remove_const_t<T>>::type;
template <class T> struct Target<T, std::enable_if_t<!std::is_void_v<T> && !std::is_function_v<T>,
    std::void_t<decltype(sizeof(T))>>> { using type = Plain<T>; };
template <class T> struct View<T, std::enable_if_t<std::is_integral_v<T>>> {
    using type = Integer<sizeof(T), std::is_signed_v<T>>; };
template <class T> struct View<T *> { using type = typename Target<T>::type *; };
template <class R, class... A> struct View<R(A...)> { using type = Plain<R>(Plain<A>...); };
template <class A, class B> constexpr bool same = std::is_same_v<Plain<A>, Plain<B>>;
"""


def c_name(kind):
    if kind in SCALARS:
        return SCALARS[kind]
    if issubclass(kind, ctypes.Structure):
        return "evenly" + re.sub("([A-Z])", r"_\1", kind.__name__).lower()
    if issubclass(kind, ctypes.Array):
        return f"{c_name(kind._type_)}[{kind._length_}]"
    if issubclass(kind, ctypes._Pointer):
        return f"{c_name(kind._type_)} *"
    return f"{'u' if kind(-1).value > 0 else ''}int{8 * ctypes.sizeof(kind)}_t"


def complaints(claims):
    source = PRELUDE + "".join(f'static_assert({claim}, "{claim}");\n' for claim in claims)
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-fsyntax-only", "-xc++", "-"]
    command.append(f"-I{ROOT}/include")
    run = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    return run.stderr if run.returncode else ""


def struct_claims(kind):
    name = c_name(kind)
    yield f"sizeof({name}) == {ctypes.sizeof(kind)}"
    for field, field_type in kind._fields_:
        yield f"offsetof({name}, {field}) == {getattr(kind, field).offset}"
        yield f"same<decltype({name}::{field}), {c_name(field_type)}>"


def call_claim(name):
    declared = _library.function(name)
    arguments = ", ".join(map(c_name, declared.argtypes))
    return f"same<decltype(evenly_{name}), {c_name(declared.restype)}({arguments})>"


def test_structs_have_the_headers_sizes_offsets_and_types():
    assert complaints(claim for kind in STRUCTS for claim in struct_claims(kind)) == ""


def test_calls_have_the_headers_signatures():
    assert complaints(map(call_claim, CALLS)) == ""


def test_constants_have_the_headers_values():
    claims = []
    for name, value in vars(_constants).items():
        if isinstance(value, int | float):
            claims.append(f"EVENLY_{name} == {value}")
        elif name.isupper() and name != "FIELDS":
            prefix = "EVENLY" if name == "STATUS" else f"EVENLY_{name}"
            claims += [f"{prefix}_{w.upper().replace('-', '_')} == {value[w]}" for w in value]
    assert complaints(claims) == ""


@pytest.mark.parametrize(
    "claim",
    [
        "same<decltype(evenly_error::row), uint64_t>",
        "same<decltype(evenly_pool_size), int32_t(int64_t, size_t *, evenly_error *)>",
        "same<decltype(evenly_pool_size), int32_t(int32_t, size_t *, evenly_matrix *)>",
    ],
)
def test_the_compiler_objects_to_a_wrong_declaration(claim):
    assert "static" in complaints([claim])


def test_every_struct_and_call_of_the_header_is_declared():
    assert set(re.findall(r"typedef struct (\w+) \{", DECLARATIONS)) == set(map(c_name, STRUCTS))
    assert sorted(re.findall(r"EVENLY_API [\w *]+?\s*evenly_(\w+)\(", DECLARATIONS)) == CALLS


def test_every_call_is_used_by_the_package():
    sources = Path(evenly.__file__).parent.rglob("*.py")
    text = "".join(path.read_text() for path in sources if path.name != "_signatures.py")
    calls = [name for name in CALLS if not name.endswith("_options_init")]  # set by name instead
    # The calls for a cold start and for an attachment do all that these do.
    calls = [name for name in calls if not name.startswith(("collector_cover", "collector_save"))]
    stems = [re.sub("(_size|_save_size|_save)$", "", name) for name in calls]
    stems.remove("selection_weights")  # its summary has the figures that Python gives
    assert [
        stem for stem in stems if f'"{stem}"' not in text and f"evenly_{stem}" not in text
    ] == []
