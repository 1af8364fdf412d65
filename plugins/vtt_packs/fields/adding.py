"""Putting a pack's fields on sheets: starting them, checking what people type into them, and refilling them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from vtt_bridge.api import InvalidParams, Transaction, Value
from vtt_bridge.kernel.request import Options
from vtt_packs.compiler import Compiler, check_plain_name
from vtt_packs.effects.events import Said
from vtt_packs.errors import Mistake, RuleFault, no_such
from vtt_packs.fields.base import Field
from vtt_packs.fields.lists import List
from vtt_packs.fields.part import PackPart
from vtt_packs.fields.single import Check, Counter, Derived, Text
from vtt_packs.file.format import FieldSpec
from vtt_plugins.characters.messages import CopyParams, CreateParams
from vtt_plugins.characters.notes import WRITINGS
from vtt_plugins.characters.sheets import parts_among, systems_among
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.healing import Rested
from vtt_plugins.scenes import SceneStarted, SessionStarted

_TYPES: dict[str, type[Field]] = {
    "counter": Counter,
    "track": Counter,
    "check": Check,
    "text": Text,
    "list": List,
    "derived": Derived,
}
_KEYS_OF_ALL = {"type", "system", "title", "seen_by"}
_TAKEN = {*CreateParams.model_fields, *CopyParams.model_fields, *Options.model_fields, *dir(Value)}
_REFILLS = {SessionStarted.type: {"session", "scene"}, SceneStarted.type: {"scene"}, Rested.type: {"rest"}}


def add_parts(compiler: Compiler) -> list[Field]:
    """Add a sheet part for each field."""
    fields = []
    for name, spec in compiler.file.fields.items():
        _check(compiler, name, spec)
        fields.append(field := _TYPES[spec.type](compiler, name, spec))
        compiler.rules.kinds[field.part.name] = field.part
    return fields


def _check(compiler: Compiler, name: str, spec: FieldSpec) -> None:
    kinds, at = list(compiler.rules.kinds.values()), partial(compiler.source.at, "fields", name)
    systems = systems_among(kinds)
    with at():
        check_plain_name(name, _TAKEN)
        if Characters not in compiler.rules.providers:
            raise Mistake("fields need the plugin characters, which is off")
    with at("system"):
        if spec.system not in (None, *systems):
            raise Mistake(no_such("system", spec.system or "", systems))
    for key in spec.model_fields_set - (usable := _KEYS_OF_ALL | _TYPES[spec.type].keys):
        with at(key):
            raise Mistake(f"a {spec.type} field has no use for {key}. Here you can use {', '.join(sorted(usable))}")
    with at("edit"):
        if spec.edit == "owner" and spec.seen_by == "gm":
            raise Mistake("an owner cannot edit what only GMs see; change edit or seen_by")
    for system in [spec.system] if spec.system else systems:
        for part in parts_among(kinds, system):
            if name in part.model.model_fields and part not in WRITINGS:
                whose = f", from the pack {part.field.pack}" if isinstance(part, PackPart) else ""
                with at():
                    raise Mistake(f"{system} sheets already have a field {name}{whose}; choose another name")


def add_upkeep(compiler: Compiler, fields: Sequence[Field]) -> None:
    """Compile the fields' expressions, and add the hooks and reactions that keep them."""
    if not fields:
        return
    for field in fields:
        field.cost()
    by_part = {field.part: field for field in fields}
    compiler.add_hook("sheet_start", partial(_start, by_part))
    compiler.add_hook("sheet_changed", partial(_check_given, {field.name: field for field in fields}))
    for event, occasions in _REFILLS.items():
        if due := [field for field in fields if occasions.intersection(field.spec.refill)]:
            compiler.rules.reactions.setdefault(event, []).append(compiler.owned(partial(_refill, due)))


def _start(fields: Mapping[Any, Field], arguments: Mapping[str, Any]) -> Value | None:
    if (field := fields.get(arguments["part"])) is None:
        return None
    tx, character = arguments["tx"], arguments["character"].id
    # A list that a new sheet is given takes the place of the start, and is not added to it.
    is_replaced = field.name in arguments["given"] and tx._method != "character.update"
    try:
        start: Value = field.part.model(**{} if is_replaced else {field.name: field.start(tx, character)})
    except RuleFault as fault:
        # One field must not stop a character from being made, edited or hidden.
        event = Said(pack=field.pack, rule=fault.data["rule"], character=character)
        tx.emit(event, f"{field.title} starts blank, since its start in the pack {field.pack} failed: {fault.cause}")
        return None
    return start


def _check_given(fields: Mapping[str, Field], arguments: Mapping[str, Any]) -> None:
    """Refuse what a person typed out of bounds. A copied or imported sheet is held within them instead."""
    tx, character = arguments["tx"], arguments["character"].id
    for name, given in arguments["edit"].given.items():
        if (field := fields.get(name)) is None or (stored := tx.get(field.part, character)) is None:
            continue
        if tx._method == "character.update" and not field.is_settable:
            raise InvalidParams(f"{name} is worked out from other fields, so it cannot be set")
        if given is None:
            field.write(tx, character, field.start(tx, character))
            continue
        if tx._method in ("character.create", "character.update") and (words := field.objection(tx, character, given)):
            raise InvalidParams(f"{name} {words}")
        field.write(tx, character, getattr(stored, name))


def _refill(fields: Sequence[Field], tx: Transaction, event: Any) -> None:
    for field in fields:
        for character in [event.target] if isinstance(event, Rested) else tx.all(field.part):
            if tx.get(field.part, character) is not None:
                field.write(tx, character, field.start(tx, character))
