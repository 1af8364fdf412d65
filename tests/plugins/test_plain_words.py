"""What the table page shows of the server's own words is free of the terms that only programs use."""

import ast
import re
from pathlib import Path

import vtt_bridge.kernel
import vtt_plugins

ERRORS = {"Refused", "Forbidden", "Conflict", "NotFound", "InvalidParams", "WrongDice"}
# A method or a file, a name in snake case, JSON, a setting, and the words for those.
JARGON = re.compile(r'[a-z]\.[a-z]|[a-z]_[a-z]|\{"|[:=] (true|false)|`|\b(params?|plugins?|null|JSON|ORE)\b')
# Only a program's mistake can cause these.
FOR_PROGRAMMERS = ("state.snapshot lists those", "belongs to the request itself")


def messages():
    """Yield the place and the text of each error that is made, with "…" for what it fills in."""
    files = [file for package in (vtt_plugins, vtt_bridge.kernel) for file in Path(package.__path__[0]).rglob("*.py")]
    # An import's errors are about a file, and have to name its keys.
    for file in (each for each in files if each.parent.name not in ("imports", "formats")):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ERRORS and node.args:
                yield f"{file.parent.name}/{file.name}:{node.lineno}", text_of(node.args[0])


def text_of(node):
    if isinstance(node, ast.Constant):
        return str(node.value)
    if isinstance(node, ast.FormattedValue):
        is_a_key = isinstance(node.value, ast.Attribute) and node.value.attr in ("system", "id", "method")
        return ast.unparse(node.value) if is_a_key else "…"
    return "".join(map(text_of, ast.iter_child_nodes(node)))


def test_no_refusal_names_a_method_a_param_or_a_file():
    found = dict(messages())
    assert len(found) > 150
    for_people = {place: text for place, text in found.items() if not any(each in text for each in FOR_PROGRAMMERS)}
    assert {place: text for place, text in for_people.items() if JARGON.search(text)} == {}


async def test_the_help_on_a_form_starts_with_a_plain_sentence(table):
    methods = [each for each in (await table.gm.call("rpc.discover"))["methods"] if "x-button" in each]
    parts = (await table.gm.call("character.systems"))["parts"].values()
    models = [*parts, *(inner for part in parts for inner in part.get("$defs", {}).values())]
    described = [
        *methods,
        *(param for method in methods for param in method["params"]),
        *(field for model in models for field in model.get("properties", {}).values()),
    ]
    firsts = {re.split(r"(?<=\.)\s", each.get("description", ""))[0] for each in described}
    assert len(firsts) > 100
    assert [first for first in firsts if JARGON.search(first)] == []
