"""Packs: house rules as one TOML file, compiled into what a plugin would declare. See docs/packs.md.

`file/` reads the text, `expressions/` checks and evaluates the formulas in it, and each other module compiles one
section of it. The bridge finds this package by its entry point, and calls only the functions here.
"""

from importlib.resources import files

from vtt_bridge.host.config.schema import settings_schema
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_packs.file.format import PackFile
from vtt_packs.pack import Pack
from vtt_packs.vocabulary import describe_vocabulary
from vtt_protocol.values import JsonObject


def read(name: str, text: str) -> Pack:
    """Read a pack's text. Raises `CampaignError`, with the line, for a mistake."""
    return Pack(name, text)


def bundled() -> dict[str, str]:
    """The texts of the packs that come with the bridge, by name."""
    found = sorted((files(__package__) / "bundled").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in found if file.name.endswith(".toml")}


def template() -> str:
    """The text that a new pack starts from."""
    return (files(__package__) / "new_pack.toml").read_text("utf-8")


def rule_vocabulary(rules: Rules) -> JsonObject:
    """What a rule can be built from in a campaign, for a page that lets a GM pick it."""
    return describe_vocabulary(rules)


def schema() -> JsonObject:
    """The JSON Schema of a pack, for editors to complete one by."""
    settings, own = settings_schema(), PackFile.model_json_schema()
    own["$defs"] |= settings.pop("$defs")
    own["properties"]["settings"] = settings
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **own, "title": "A pack for vtt-bridge"}
