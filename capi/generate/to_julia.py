"""The Julia package's declarations of the C ABI."""

from collections.abc import Iterator

from header import Header, Type

_SCALARS = {
    "void": "Cvoid",
    "function": "Ptr{Cvoid}",
    "char": "Cchar",
    "uint8_t": "UInt8",
    "int32_t": "Int32",
    "uint32_t": "UInt32",
    "int64_t": "Int64",
    "uint64_t": "UInt64",
    "float": "Float32",
    "double": "Float64",
    "size_t": "Csize_t",
    "evenly_status": "Int32",
}
# These lie side by side in arrays, which a mutable struct cannot.
_IN_ARRAYS = ("decision", "setting", "source", "role", "quota", "saved_state", "merged_row")


def _type(kind: Type) -> str:
    name = _SCALARS.get(kind.base, kind.base)
    if kind.length:
        return f"NTuple{{{kind.length},{name}}}"
    return "Ptr{" * len(kind.pointers) + name + "}" * len(kind.pointers)


def declarations(header: Header) -> Iterator[str]:
    yield from (f"const {name} = {value}" for name, value in header.constants.items())
    yield ""
    for enum in header.enums:
        members = ", ".join(f"{name.lower()} = {value}" for name, value, _ in enum.members)
        yield f"const {enum.prefix} = {'Flags' if enum.are_flags else 'Choices'}((; {members}))"
    yield '\n"The constants that each field of each struct holds."\nconst FIELDS = Dict{Tuple,Any}('
    for struct in header.structs:
        yield from (
            f"    (:{struct.name}, :{f.name}) => {f.enum}," for f in struct.fields if f.enum
        )
    yield ")\n"
    yield from (f"abstract type {handle} end" for handle in header.handles)
    # Nor can one lie inside another struct.
    inside = {
        f.type.base for struct in header.structs for f in struct.fields if not f.type.pointers
    }
    for struct in header.structs:
        plain = struct.name.removeprefix("evenly_") in _IN_ARRAYS or struct.name in inside
        yield f"\nstruct {struct.name}" if plain else f"\nmutable struct {struct.name} <: CStruct"
        yield from (f"    {item.name}::{_type(item.type)}" for item in struct.fields)
        yield "end"
    yield ""
    for call in header.calls:
        signature = f"{call.name}({', '.join(_type(item.type) for item in call.arguments)})"
        yield (
            f"@c_call {signature}"
            if call.can_fail
            else f"@c_plain {_type(call.result)} {signature}"
        )
