"""Turns abidw's description of the library into facts, one a line, that every release keeps."""

import sys
from xml.etree import ElementTree

root = ElementTree.parse(sys.stdin).getroot()
types = {node.get("id"): node for node in root.iter() if node.get("id")}


def signature(node):
    return f"({', '.join(map(type_of, node.findall('parameter')))}) {type_of(node.find('return'))}"


def type_of(user):
    node = types[user.get("type-id")]
    if node.tag == "pointer-type-def":
        return f"{type_of(node)}*"
    if node.tag == "qualified-type-def":
        return f"{type_of(node)} const"
    if node.tag == "array-type-def":
        return f"{type_of(node)}[{node[0].get('length')}]"
    return signature(node) if node.tag == "function-type" else node.get("name")


def facts():
    for call in root.iter("function-decl"):
        yield f"call {call.get('name')}{signature(call)}"
    for alias in root.iter("typedef-decl"):
        if alias.get("name").startswith("evenly_") and type_of(alias) != alias.get("name"):
            yield f"type {alias.get('name')} {type_of(alias)}"
    for struct in root.iter("class-decl"):
        name, members = struct.get("name"), struct.findall("data-member")
        for member in members:
            offset = int(member.get("layout-offset-in-bits")) // 8
            yield f"field {name} {offset:03} {member[0].get('name')} {type_of(member[0])}"
        if members and members[0][0].get("name") != "struct_size":  # it can never grow
            yield f"size {name} {int(struct.get('size-in-bits')) // 8}"


print(*sorted(set(facts())), sep="\n")
