"""Write docs/reference/ from the code. Run it after changing a method, event, hook, contract or setting."""

import importlib
import inspect
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args, get_type_hints

import vtt_packs
from docs.contracts_reference import contracts
from docs.reference_text import names, one_line, table
from vtt_bridge.host import openrpc
from vtt_bridge.host.config.schema import config_schema
from vtt_bridge.host.config.settings import settings_model
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.loader.load import load_rules
from vtt_bridge.host.loader.sources import built_in_plugins
from vtt_bridge.kernel.methods.core import Core
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_bridge.kernel.request import Options
from vtt_bridge.kernel.values import Value
from vtt_bridge.server.session.methods import SIGNATURES

FOLDER = Path(__file__).with_name("reference")
NOTICE = "<!-- Made by docs/make_reference.py. Edit the code, and run that again. -->"
WHO = {"gm": "GMs", "player": "Players and GMs", "overlay": "Everyone"}
WORDS = {"string": "text", "integer": "integer", "number": "number", "boolean": "boolean"}

Schema = dict[str, Any]


def pages() -> dict[str, str]:
    with tempfile.TemporaryDirectory() as data:
        rules = load_rules(DataFolder(Path(data)).create_campaign("reference"))
    document = openrpc.document("reference", rules, SIGNATURES)
    made = {
        "methods": methods(document),
        "events": events(document),
        "hooks": hooks(rules),
        "contracts": contracts(),
        "settings": settings(),
    }
    schemas = {"campaign": config_schema(), "pack": vtt_packs.schema()}
    return {
        **{f"{name}.md": "\n".join([f"# {name.title()}", "", NOTICE, "", *lines, ""]) for name, lines in made.items()},
        **{f"{name}.schema.json": json.dumps(schema) + "\n" for name, schema in schemas.items()},
    }


def methods(document: Schema) -> Iterator[str]:
    schemas = document["components"]["schemas"]
    yield "`?` marks what may be left out. A command also takes [the common params](../protocol.md), and its result"
    yield "also has `seq` and `trace`."
    for method in document["methods"]:
        kind = "a command" if method["x-makes-entry"] else "makes no entry"
        yield from [
            "",
            f"## {method['name']}",
            "",
            f"{one_line(method['description'])} {WHO[method['x-role']]}; {kind}.",
        ]
        rows = [
            [
                f"`{each['name']}`{'' if each['required'] else '?'}",
                shape(each["schema"], schemas) + default(each["schema"]),
                each["description"],
            ]
            for each in method["params"]
            if each["name"] not in Options.model_fields
        ]
        yield from table(["param", "type", "meaning"], rows)
        if fields := method["result"]["schema"].get("properties"):
            yield from ["", f"Result: {names(fields)}."]


def events(document: Schema) -> Iterator[str]:
    yield "Each event also has a sentence, in `text`."
    rows = [
        [f"`{event['type']}`", event["description"], names(event["schema"].get("properties", {}))]
        for event in document["x-events"]
    ]
    yield from table(["type", "meaning", "data"], rows)


def hooks(rules: Rules) -> Iterator[str]:
    yield "An implementation takes any of its hook's arguments, by name. A stage's second argument is the value that"
    yield "[`adjust`](../plugins.md) changes. [Contracts](contracts.md) has the arguments' types and their fields."
    yield "The built-in plugins run in the order given, and a campaign's own run after them."
    owners = [base for plugin in (Core, *built_in_plugins().values()) for base in reversed(plugin.__mro__)]
    for spec in dict.fromkeys(spec for base in owners for spec in vars(base).get("hooks", ())):
        yield from ["", f"## {spec.__name__}({', '.join(inspect.signature(spec).parameters)})", ""]
        yield one_line(inspect.getdoc(spec) or "")
        if plugins := [each.code.plugin for each in rules.hooks[spec.__name__]]:
            yield from ["", f"Built in, in order: {names(plugins)}."]
        types = get_type_hints(spec).items()
        rows = [[f"`{name}`", names(each.model_fields)] for name, each in types if is_value(each) and each is not Value]
        yield from table(["argument", "fields"], rows)


def settings() -> Iterator[str]:
    yield "Each built-in plugin, in running order, with what it reads from [`campaign.toml`](../campaigns.md)."
    for name, plugin in built_in_plugins().items():
        model = settings_model(plugin)
        defaults, schema = model(), model.model_json_schema()
        needs = [other for other, each in built_in_plugins().items() if issubclass(each, tuple(plugin.requires))]
        about = inspect.getdoc(importlib.import_module(f"vtt_plugins.{name}")) or ""
        yield from ["", f"## {name}", "", one_line(about) + (f" It needs {names(needs)}." if needs else "")]
        tables = {key: value for key, value in defaults if isinstance(value, dict)}
        heading = f"[settings.{plugin.settings_table or name}"
        rows = [
            [
                f"`{key}`",
                shape(field, schema.get("$defs", {})),
                f"`{plain(getattr(defaults, key))}`",
                field.get("description", ""),
            ]
            for key, field in schema.get("properties", {}).items()
            if key not in tables
        ]
        yield from table([f"`{heading}]`", "type", "default", "meaning"], rows)
        for key, built_in in tables.items():
            row = shape(schema["properties"][key]["additionalProperties"], schema.get("$defs", {}))
            about = one_line(schema["properties"][key].get("description", ""))
            yield from ["", f"`{heading}.{key}]` is a table. {about} A row is: {row}. Built in: {names(built_in)}."]


def shape(schema: Schema, named: Schema) -> str:
    if "$ref" in schema:
        return shape(named[schema["$ref"].rpartition("/")[2]], named)
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(shape(each, named) for each in schema["anyOf"] if each != {"type": "null"}))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{each}`" for each in schema.get("enum") or [schema["const"]])
    if schema.get("type") == "array":
        return f"list of ({shape(schema.get('items', {}), named)})".replace("(text)", "text")
    if "properties" in schema:
        required = schema.get("required", ())
        return "{" + ", ".join(f"`{key}`{'' if key in required else '?'}" for key in schema["properties"]) + "}"
    if isinstance(inner := schema.get("additionalProperties"), dict):
        return f"{{name: {shape(inner, named)}}}"
    limits = f" {schema['minimum']} to {schema['maximum']}" if {"minimum", "maximum"} <= schema.keys() else ""
    return WORDS.get(schema.get("type", ""), schema.get("type", "any")) + limits


def default(schema: Schema) -> str:
    value = schema.get("default")
    return f"; `{plain(value)}` by default" if value and not isinstance(value, dict) else ""


def plain(value: Any) -> str:
    return json.dumps(value, default=dict)


def is_value(annotation: Any) -> bool:
    return not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, Value)


if __name__ == "__main__":
    for file, text in pages().items():
        (FOLDER / file).write_text(text, encoding="utf-8", newline="\n")
