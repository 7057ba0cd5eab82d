"""The Rust crate's declarations of the C ABI, in the macros of its declare.rs."""

import re
from collections.abc import Iterator

from header import Enum, Field, Header, Struct, Type, camel
from table import Table

_SCALARS = {
    "void": "c_void",
    "char": "Char",
    "function": "Option<Run>",
    "uint8_t": "u8",
    "int32_t": "i32",
    "uint32_t": "u32",
    "int64_t": "i64",
    "uint64_t": "u64",
    "float": "f32",
    "double": "f64",
    "size_t": "usize",
    "evenly_status": "Status",
}
# The enumerations whose names are not their prefixes.
_ENUMS = {
    "REDUCE": "Reducer",
    "SCALE": "Scaling",
    "LABELS": "LabelRule",
    "COLUMN": "ColumnUse",
    "ROW": "RowRole",
    "WARN": "Warnings",
    "COLLECT": "CollectMethod",
    "DECISION": "DecisionFlags",
    "RISK": "Notes",
    "NEED": "Needs",
    "OPTION": "OptionType",
    "BY": "SliceBy",
    "FOUND": "AuditFinding",
    "TEST": "ConditionTest",
    "WEIGH": "WeighMethod",
}
_SENTENCES = {"WARN": "evenly_warning_text", "RISK": "evenly_risk_text"}
# Users see a struct as it is if it holds options or a summary, or is named here.
# The others are called Raw.
_RESULTS = ("progress", "decision", "model_info", "collector_info", "merged_row")
_RENAMED = {"tune_candidate": "Candidate", "risk_report": "Report", "risk_options": "Options"}
_IN_RISK = (
    "Notes",
    "Report",
    "Options",
    "Estimate",
    "BoxReport",
    "Bound",
    "Movement",
    "EntropyReport",
    "GammaEstimate",
)
_INTERNAL = ("job_options", "load_options", "table_options")
_INTERNAL_ENUMS = ("VALUES", "SOURCE")
# Fields that a method gives in a better type, or that only the crate sets.
_HIDDEN = {
    *("reserved", "class_capacity", "progress.done", "tune_summary.helps"),
    *("decision.keep", "decision.slot", "collector_info.fit_pending", "audit_summary.message"),
    "shortcut_summary.message",
}
_JOB_OF = {
    "fit": "FIT",
    "weight": "FIT",
    "selection": "SELECT",
    "collector": "COLLECT",
    "weighing": "WEIGH",
}


def _name(c_name: str) -> str:
    short = c_name.removeprefix("evenly_")
    name = _RENAMED.get(short, camel(short))
    by_kind = short.endswith(("_options", "_summary")) and short not in _INTERNAL
    shown = by_kind or short in (*_RESULTS, *_RENAMED) or name in _IN_RISK
    return name if shown else f"Raw{name}"


def _enum_name(prefix: str) -> str:
    return _ENUMS.get(prefix, camel(prefix))


def _type(kind: Type, *, as_address: bool = False) -> str:
    if kind.length:
        return f"[u8; {kind.length}]"
    name = _SCALARS.get(kind.base) or _name(kind.base)
    for depth, const in enumerate(kind.pointers, 1):
        if as_address and depth == len(kind.pointers):
            return f"Address<{name}>"
        name = f"*{'const' if const else 'mut'} {name}"
    return "()" if name == "c_void" else name


def _doc(text: str, otherwise: str) -> str:
    """Brackets would be links."""
    text = text or otherwise.replace("_", " ").lower()
    text = re.sub(
        r"`[^`]*`|([\[\]*])", lambda found: f"\\{found[1]}" if found[1] else found[0], text
    )
    first = text[0].upper() if re.match(r"[a-z]+\b[^(]", f"{text} ") else text[0]
    return f"/// {first}{text[1:]}{'' if text.endswith('.') else '.'}"


def _identifier(name: str) -> str:
    return f"r#{name}" if name in ("type", "use") else name


def _enum(enum: Enum) -> Iterator[str]:
    name = _enum_name(enum.prefix)
    yield f"\n{'c_flags' if enum.are_flags else 'c_choice'}! {{"
    yield f"    {_doc(enum.comment, f'The values of `EVENLY_{enum.prefix}_*`')}"
    if enum.are_flags:
        sentences = f", {_SENTENCES[enum.prefix]}" if enum.prefix in _SENTENCES else ""
        yield f"    pub struct {name}{sentences} {{"
    else:
        yield f"    pub struct {name}({'u8' if enum.prefix == 'ROW' else 'i32'}) {{"
    for member, value, comment in enum.members:
        yield f"        {_doc(comment, member)}\n        {member} = {value},"
    yield "    }\n}"


def _struct(struct: Struct, table: Table) -> Iterator[str]:
    name, short = _name(struct.name), struct.name.removeprefix("evenly_")
    shown = not name.startswith("Raw")
    is_options = shown and short.endswith("_options")
    job = short.removesuffix("_options")
    options = table.get(_JOB_OF.get(job, job.upper()), []) if is_options else []
    helps = {option.name: f"{option.help}. Default: {option.initial}" for option in options}

    def line(item: Field) -> str:
        hidden = item.type.pointers or {item.name, f"{short}.{item.name}"} & _HIDDEN
        kind = _enum_name(item.enum) if item.enum else _type(item.type, as_address=struct.sized)
        declared = f"{_identifier(item.name)}: {kind},"
        if hidden or not shown:
            return f"        pub(crate) {declared}"
        return (
            f"        {_doc(helps.get(item.name, item.comment), item.name)}\n        pub {declared}"
        )

    yield f"\n{'c_options' if is_options else 'c_sized' if struct.sized else 'c_struct'}! {{"
    if shown:
        yield f"    /// `{struct.name}`. {_doc(struct.comment, '.')[4:].lstrip('.')}".rstrip()
    if short in ("decision", "merged_row"):
        yield "    #[derive(Default, PartialEq)]"
    yield f"    {'pub' if shown else 'pub(crate)'} struct {name} {{"
    yield from map(line, struct.fields[struct.sized :])
    yield "    }\n}"


def declarations(header: Header, table: Table) -> Iterator[str]:
    yield "#![allow(dead_code)]\n\nuse core::ffi::c_void;\n"
    yield "use crate::memory::{Address, Char};\nuse crate::parallel::Run;\n"
    for name, value in header.constants.items():
        yield f"pub(crate) const {name}: {'f64' if isinstance(value, float) else 'i64'} = {value};"
    for handle in header.handles:
        yield f"\n#[repr(C)]\n#[derive(Debug)]\npub(crate) struct {_name(handle)}([u8; 0]);"
    for enum in header.enums:
        yield from _enum(enum)
    for struct in header.structs:
        yield from _struct(struct, table)
    for can_fail, start in (True, "c_calls! {"), (False, 'extern "C" {'):
        yield f"\n{start}"
        for call in (call for call in header.calls if call.can_fail == can_fail):
            arguments = ", ".join(f"{_identifier(a.name)}: {_type(a.type)}" for a in call.arguments)
            result = "" if can_fail or call.result == Type("void") else f" -> {_type(call.result)}"
            yield f"    {'' if can_fail else 'pub(crate) '}fn {call.name}({arguments}){result};"
        yield "}"
    names = [_enum_name(e.prefix) for e in header.enums if e.prefix not in _INTERNAL_ENUMS]
    names += [name for s in header.structs if not (name := _name(s.name)).startswith("Raw")]
    for module, in_risk in ("for_crate", False), ("for_risk", True):
        listed = ", ".join(name for name in names if (name in _IN_RISK) == in_risk)
        yield f"\npub(crate) mod {module} {{\n    pub use super::{{{listed}}};\n}}"
