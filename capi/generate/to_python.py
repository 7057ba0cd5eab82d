"""The Python package's declarations of the C ABI, and its keywords."""

from collections.abc import Iterator

from header import Header, Type, camel
from table import Option, Table

_SCALARS = {
    "uint8_t": "U8",
    "int32_t": "I32",
    "uint32_t": "U32",
    "int64_t": "I64",
    "uint64_t": "U64",
    "float": "F32",
    "double": "F64",
    "size_t": "SIZE",
}
_ALIASES = {
    **{alias: f"c_{name.removesuffix('_t')}" for name, alias in _SCALARS.items()},
    "SIZE": "c_size_t",
    "TEXT": "c_char_p",
    "ADDRESS": "c_void_p",
}
# Each class of keywords, with the job and the topics that it takes them from.
_KEYWORDS = {
    "WeightOptions": ("FIT", "PRESET", "WEIGHTS"),
    "DensityOptions": ("FIT", "DENSITY", "FOLDS", "RUNNING"),
    "ChoosingOptions": ("SELECT", "SELECTING"),
    "KeepingOptions": ("COLLECT", "COLLECTING"),
    "ProbeOptions": ("TUNE", "TUNING", "WEIGHTS"),
    "MethodOptions": ("WEIGH", "WEIGHING"),
    "AuditingOptions": ("AUDIT", "AUDITING", "RUNNING"),
}
_NAMED_ARGUMENTS = ("keep", "rate")  # of Collector
_SHORT_IN_ESTIMATOR = ("reduce", "ess")


def _type(header: Header, kind: Type, module: str = "") -> str:
    depth = len(kind.pointers)
    if kind.length:
        return f"ctypes.c_char * {kind.length}"
    if kind.base == "void" and depth == 0:
        return "None"
    if kind.base in ("void", "function", *header.handles):
        name, depth = "ADDRESS", depth - 1
    elif kind.base == "char":
        name, depth = "TEXT", depth - 1
    else:
        name = "I32" if kind.base == "evenly_status" else _SCALARS.get(kind.base, camel(kind.base))
    return "POINTER(" * depth + module + name + ")" * depth


def structs(header: Header) -> Iterator[str]:
    yield "import ctypes\nfrom ctypes import POINTER\n"
    yield from (f"{alias} = ctypes.{name}" for alias, name in _ALIASES.items())
    for struct in header.structs:
        yield f"\n\nclass {camel(struct.name)}(ctypes.Structure):\n    _fields_ = ("
        yield from (f'        ("{f.name}", {_type(header, f.type)}),' for f in struct.fields)
        yield "    )"


def signatures(header: Header) -> Iterator[str]:
    yield "from ctypes import POINTER\nfrom typing import Any\n\nfrom . import _structs as c\n"
    yield "# Each call without its prefix: the result, then the arguments."
    yield "CALLS: dict[str, tuple[Any, list[Any]]] = {"
    for call in header.calls:
        arguments = [_type(header, argument.type, "c.") for argument in call.arguments]
        arguments += ["POINTER(c.Error)"] * call.can_fail
        types = f"{_type(header, call.result, 'c.')}, [{', '.join(arguments)}]"
        yield f'    "{call.name.removeprefix("evenly_")}": ({types}),'
    yield "}"


def constants(header: Header) -> Iterator[str]:
    yield from (f"{name} = {value}" for name, value in header.constants.items())
    yield "\n# Each enumeration, by the words that stand for its values."
    for enum in header.enums:
        words = {name.lower().replace("_", "-"): value for name, value, _ in enum.members}
        yield f"{enum.prefix} = {words}"
    yield "\n# The fields that hold one, by their struct."
    yield "FIELDS = {"
    for struct in header.structs:
        for item in struct.fields:
            if item.enum:
                yield f'    ("{camel(struct.name)}", "{item.name}"): {item.enum},'
    yield "}"


def _annotation(option: Option) -> str:
    words = f"Literal[{', '.join(map(repr, option.words.split('|')))}]"
    if option.type == "CHOICE":
        return f"{'str' if option.name == 'reducer' else words} | None"
    number = {"INTEGER": "int", "REAL": "float", "SWITCH": "bool"}[option.type]
    return f"{number} | {words} | None" if option.words else f"{number} | None"


def keywords(table: Table) -> Iterator[str]:
    yield "from dataclasses import dataclass\nfrom typing import Literal, TypedDict"
    for title, (job, *topics) in _KEYWORDS.items():
        yield f"\n\nclass {title}(TypedDict, total=False):"
        yield '    """An option that is left out, or None, keeps its default."""\n'
        for option in table[job]:
            if option.topic in topics and option.name not in _NAMED_ARGUMENTS:
                for name in option.names:
                    yield f"    {name}: {_annotation(option)}"
                    yield f'    """{option.help}. Default: {option.initial}."""'
        if title == "DensityOptions":
            yield "    threads: int | None"
            yield '    """Results do not depend on it. Default: OMP_NUM_THREADS, or every core."""'
    yield "\n\n@dataclass(kw_only=True, repr=False, eq=False)\nclass EstimatorOptions:"
    for option in table["WEIGH"]:
        if option.topic not in ("RUNNING", "HOST"):
            name = option.short_name if option.short_name in _SHORT_IN_ESTIMATOR else option.name
            default = repr(option.initial) if option.topic == "PRESET" else "None"
            yield f"    {name}: {_annotation(option)} = {default}"
