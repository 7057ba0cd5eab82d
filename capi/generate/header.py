"""Reads the C header: its constants, enumerations, structs and calls, with their comments."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

_COMMENT = r"/\*(?:(?!\*/).)*\*/"
_ABOVE = rf"(?:^ *(?P<above>{_COMMENT})\n)?"
_BESIDE = rf" *(?P<beside>{_COMMENT})?"
_FLAGS = re.MULTILINE | re.DOTALL


@dataclass(frozen=True)
class Type:
    base: str
    """Such as int32_t, or evenly_matrix."""
    pointers: tuple[bool, ...] = ()
    """For each star from the inside out, whether what it points to is const."""
    length: int = 0
    """Of an array."""


@dataclass(frozen=True)
class Field:
    """A struct's field, or a call's argument."""

    name: str
    type: Type
    comment: str = ""
    enum: str | None = None
    """The prefix of the enumeration that its values come from."""


@dataclass(frozen=True)
class Struct:
    name: str
    comment: str
    fields: list[Field]

    @property
    def sized(self) -> bool:
        return self.fields[0].name == "struct_size"


@dataclass(frozen=True)
class Enum:
    prefix: str
    """Such as REDUCE. That of the statuses is STATUS, though their names have none."""
    comment: str
    members: list[tuple[str, int, str]]
    """The name without the prefix, the value, and the comment."""
    are_flags: bool


@dataclass(frozen=True)
class Call:
    name: str
    result: Type
    arguments: list[Field]
    """Without the closing error of a call that returns a status."""

    @property
    def can_fail(self) -> bool:
        return self.result.base == "evenly_status"


@dataclass
class Header:
    constants: dict[str, int | float] = field(default_factory=dict)
    enums: list[Enum] = field(default_factory=list)
    handles: list[str] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)


def camel(name: str) -> str:
    return name.removeprefix("evenly_").title().replace("_", "")


def _words(*comments: str | None) -> str:
    text = " ".join(comment[2:-2] for comment in comments if comment)
    return " ".join(re.sub(r"\n *\*", " ", text).split())


def _value(text: str) -> int | float:
    if "|" in text:
        return sum(map(_value, text.split("|")))
    terms = re.findall(r"-?\d+(?:\.\d+)?", text.replace("INT64_C", ""))
    if "<<" in text:
        return int(terms[0]) << int(terms[1])
    return float(terms[0]) if "." in terms[0] else int(terms[0])


def _declaration(text: str) -> Field:
    if function := re.match(r"\w+ \(\*(\w+)\)", text):
        return Field(function[1], Type("function"))
    *kind, name = re.findall(r"\*|[\w\[\]]+", text)
    base = next(word for word in kind if word != "const")
    pointers = tuple("const" in part for part in " ".join(kind).split("*")[:-1])
    name, _, length = name.rstrip("]").partition("[")
    return Field(name, Type(base, pointers, int(length or 0)))


def _read_enum(header: Header, comment: str, body: str) -> None:
    pattern = rf"{_ABOVE} *EVENLY_(?P<name>\w+) =\s+(?P<value>\d+(?: << \d+)?),?{_BESIDE}"
    found = list(re.finditer(pattern, body, _FLAGS))
    names = [member["name"] for member in found]
    prefix = names[0].rpartition("_")[0]
    while prefix and not all(name.startswith(f"{prefix}_") for name in names):
        prefix = prefix.rpartition("_")[0]
    if not prefix and "OK" not in names:
        header.constants |= {member["name"]: _value(member["value"]) for member in found}
        return
    members = [
        (
            member["name"].removeprefix(f"{prefix}_"),
            int(_value(member["value"])),
            _words(member["beside"] or member["above"]),
        )
        for member in found
    ]
    header.enums.append(Enum(prefix or "STATUS", comment, members, "<<" in body))


def _read_file(header: Header, text: str) -> None:
    for name, value in re.findall(r"^#define EVENLY_(\w+) +([-(\d][^/\n]*)", text, re.MULTILINE):
        header.constants[name] = _value(value)
    header.handles += re.findall(r"^typedef struct (\w+) \1;", text, re.MULTILINE)
    for enum in re.finditer(rf"{_ABOVE}^enum {{(?P<body>.*?)}};", text, _FLAGS):
        _read_enum(header, _words(enum["above"]), enum["body"])
    pattern = rf"{_ABOVE}^typedef struct (?P<name>\w+) {{\n(?P<body>.*?)^}}"
    for struct in re.finditer(pattern, text, _FLAGS):
        line = rf"{_ABOVE}^ +(?P<text>\w[^;/]*);{_BESIDE}"
        fields = [
            replace(_declaration(item["text"]), comment=_words(item["above"], item["beside"]))
            for item in re.finditer(line, struct["body"], _FLAGS)
        ]
        header.structs.append(Struct(struct["name"], _words(struct["above"]), fields))
    code = re.sub(_COMMENT, "", text, flags=re.DOTALL)
    for start, inside in re.findall(r"^EVENLY_API\s([^(]*)\(([^;]*)\);", code, re.MULTILINE):
        named = _declaration(start)
        arguments = [_declaration(part) for part in inside.split(",") if part != "void"]
        can_fail = named.type.base == "evenly_status"
        header.calls.append(Call(named.name, named.type, arguments[:-1] if can_fail else arguments))


def _link_enums(header: Header) -> None:
    """A field's comment starts by naming a constant; or that of one of its name and type does."""

    def named_by(item: Field) -> str | None:
        if item.type.base == "evenly_status":
            return "STATUS"
        start = re.match(r"(?:a sum of |one |0; )?EVENLY_(\w+)", item.comment)
        prefixes = [e.prefix for e in header.enums if start and start[1].startswith(f"{e.prefix}_")]
        return prefixes[0] if prefixes and holds_enums(item) else None

    def holds_enums(item: Field) -> bool:
        return item.type.base in ("int32_t", "uint32_t", "evenly_status") and not item.type.pointers

    by_name = {
        (item.name, item.type): named_by(item)
        for struct in header.structs
        for item in struct.fields
        if named_by(item)
    }
    for struct in header.structs:
        for place, item in enumerate(struct.fields):
            enum = named_by(item) or by_name.get((item.name, item.type))
            struct.fields[place] = replace(item, enum=enum)


def read(folder: Path) -> Header:
    """The files come in an order in which each follows those that it includes."""
    header, seen = Header(), set()

    def visit(name: str) -> None:
        seen.add(name)
        text = (folder / name).read_text()
        for included in re.findall(r'#include "(.*?)"', text):
            if included not in seen:
                visit(included)
        _read_file(header, text)

    visit("evenly.h")
    _link_enums(header)
    return header
