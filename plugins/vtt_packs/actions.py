"""A pack's `[[actions]]`, and its tables' buttons. Each is a command, `action.PACK.NAME`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pydantic

from vtt_bridge.api import GMS, Refused, Transaction, Value, name_key, owner_of, viewers_of
from vtt_bridge.kernel.plugins.rules import Method, Signature
from vtt_packs.compiler import Compiler
from vtt_packs.effects.base import Place
from vtt_packs.effects.events import Acted
from vtt_packs.effects.lists import Effects, RandomTable
from vtt_packs.effects.price import Price
from vtt_packs.errors import Mistake, no_such
from vtt_packs.expressions.moment import Moment
from vtt_packs.expressions.names import Names, Reading, value_root
from vtt_packs.expressions.shapes import Shape
from vtt_packs.fields.base import title_of
from vtt_packs.file import format
from vtt_packs.file.lines import Path
from vtt_packs.generated import Generated
from vtt_packs.inputs import param_type
from vtt_plugins.contracts._parts import a_sheet
from vtt_plugins.contracts.characters import Character, CharacterId, Characters
from vtt_protocol.values import JsonObject


class _DrawParams(Value):
    character: CharacterId | None = None
    """Whom the result is for."""


class Action:
    """One action, which a character has if its game has every field of `actor` that the action uses."""

    def __init__(
        self, compiler: Compiler, written: format.Action, path: Path, tables: Mapping[str, RandomTable]
    ) -> None:
        self._compiler, self._written = compiler, written
        self._systems = set(compiler.sheets.systems)
        with compiler.source.at(*path, "system"):
            if written.system not in (None, *self._systems):
                raise Mistake(no_such("system", written.system or "", self._systems))
        params, inputs = self._params(path)
        place = Place(compiler, written.name, path, self._names(inputs), "actor")
        self._when = compiler.condition(written.when, place.names, path)
        self._otherwise = place.sentence(written.otherwise or "{actor.name} cannot do that now", "otherwise")
        self._price = Price(place, written.spend)
        self._effects = Effects(compiler, written.name, path, written.do, place.names, tables)
        self._systems = {written.system} if written.system else self._systems
        with compiler.source.at(*path):
            if not self._systems:
                raise Mistake("no game has all the fields that this action uses; give it a system")
        role: Any = "gm" if written.by == "gm" else "player"
        doc = "\n".join(" ".join(each.split()) for each in (written.name, written.about) if each)
        self.method = _add_method(compiler, written.name, (*path, "name"), doc, role, params, self._run)

    def _params(self, path: Path) -> tuple[type[Value], Shape]:
        """The command's params, and the shape of `input`."""
        asked: dict[str, Any] = {}
        for name, kind in self._written.ask.items():
            with self._compiler.source.at(*path, "ask", name):
                annotation, _ = param_type(name, kind)
            asked[name] = (annotation, pydantic.Field(False if annotation is bool else ..., title=title_of(name)))
        whom: dict[str, Any] = dict.fromkeys(["character", *["target"] * self._written.target], (CharacterId, ...))
        schema = pydantic.create_model("Input", __base__=Generated, **asked).model_json_schema()
        return pydantic.create_model("ActionParams", __base__=Generated, **whom, **asked), Shape.of(schema)

    def _names(self, inputs: Shape) -> Names:
        """What its expressions can name. Each field of the actor that they do name narrows the action's systems."""
        compiler, written = self._compiler, self._written
        names = compiler.names("actor", *["target"] * written.target, system=written.system)

        def actor(path: Sequence[str]) -> Reading:
            if len(path) > 1 and path[1] in compiler.sheets.parts:
                self._systems &= compiler.sheets.parts[path[1]].keys()
            return names.reading(path)

        return names.plus(actor=actor, **({"input": value_root(inputs)} if written.ask else {}))

    def _run(self, tx: Transaction, params: Any) -> None:
        compiler, written, characters = self._compiler, self._written, tx.use(Characters)
        character = characters.actor(tx, params.character)
        target = characters.target(tx, params.target) if written.target else None
        if character.system not in self._systems:
            raise Refused(f"{character.name} has {a_sheet(tx, character.system)}, and those have no {written.name}")
        moment = Moment(tx, {"input": params}, character.id, target.id if target else None)
        if not compiler.run(written.name, self._when.is_true, moment):
            reason = compiler.run(written.name, lambda: self._otherwise.text(moment, for_sender=True))
            raise Refused(reason or f"{character.name} cannot do that now")
        if (amounts := compiler.run(written.name, self._price.amounts, moment)) is None:
            raise Refused(f"{character.name} has no way to pay for that")
        if written.takes_turn:
            characters.take_action(tx, character, "act", target=moment.target)
        event = Acted(pack=compiler.source.name, rule=written.name, character=character.id, target=moment.target)
        tx.emit(
            event,
            f"{character.name}: {written.name}{f', on {target.name}' if target else ''}.",
            to=viewers_of(character.id),
        )
        self._price.pay(moment, amounts)
        compiler.run(written.name, self._effects.do, moment)

    def described(self, tx: Transaction, character: Character) -> JsonObject | None:
        """Its button on a character's sheet, or None if the sender has no such button there."""
        compiler, written = self._compiler, self._written
        if character.system not in self._systems or not _may_send(compiler, tx, self.method, character):
            return None
        moment, price, is_able = Moment(tx, {}, character.id), "", True
        if not self._when.roots & {"input", "target"}:
            is_able = bool(compiler.run(written.name, self._when.is_true, moment))
        if not self._price.roots & {"input", "target"}:
            amounts = compiler.run(written.name, self._price.amounts, moment) or {}
            price, is_able = self._price.in_words(moment, amounts), is_able and not self._price.lack(moment, amounts)
        return {
            "method": self.method,
            "name": written.name,
            "about": written.about or "",
            "price": price,
            "able": is_able,
            "asks": bool(written.target or written.ask),
        }


class Draw:
    """The command with which a GM rolls on a table, for a character or for nobody."""

    def __init__(self, compiler: Compiler, table: RandomTable) -> None:
        self._compiler, self._table, self._name = compiler, table, f"Roll on {table.title}"
        self.method = _add_method(
            compiler, table.name, ("tables", table.name), self._name, "gm", _DrawParams, self._run
        )

    def _run(self, tx: Transaction, params: _DrawParams) -> None:
        character = tx.use(Characters).actor(tx, params.character).id if params.character else None
        self._compiler.run(self._table.title, self._table.draw, tx, character)

    def described(self, tx: Transaction, character: Character) -> JsonObject | None:
        if not _may_send(self._compiler, tx, self.method, character):
            return None
        return {"method": self.method, "name": self._name, "about": "", "price": "", "able": True, "asks": False}


def add_actions(compiler: Compiler, tables: Mapping[str, RandomTable]) -> list[Action | Draw]:
    actions = [Action(compiler, each, ("actions", index), tables) for index, each in enumerate(compiler.file.actions)]
    return [*actions, *(Draw(compiler, table) for table in tables.values())]


def _may_send(compiler: Compiler, tx: Transaction, name: str, character: Character) -> bool:
    method = compiler.rules.methods.get(name)
    return bool(method and tx.may_see(GMS if method.signature.role == "gm" else owner_of(character.id)))


def _add_method(compiler: Compiler, name: str, path: Path, doc: str, role: Any, params: Any, function: Any) -> str:
    key = re.sub(r"\W+", "_", name_key(name)).strip("_") or "unnamed"
    method = f"action.{compiler.source.name}.{key}"
    with compiler.source.at(*path):
        if method in compiler.rules.methods:
            raise Mistake(f"another action or table is already {method}; give this one another name")
    signature = Signature(method, doc, role, params, makes_entry=True)
    compiler.rules.methods[method] = Method(signature, compiler.owned(function), True, role == "player")
    return method
