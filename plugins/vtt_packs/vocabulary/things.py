"""The values that a rule can test or change, each with words for it and the values that it is known to take."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from vtt_bridge.api import Value
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_packs.expressions.shapes import TEXT, Shape
from vtt_packs.fields.part import PackPart
from vtt_packs.locations import known_locations
from vtt_packs.sheets import Sheets, shape_in
from vtt_packs.triggers import is_bookkeeping
from vtt_plugins.contracts.characters import CONDITIONS, DOWN

WHO = "WHO"
"""Stands for `actor` or `target` in the expression of a thing on a sheet."""
_SPELT = {"lar": "LAR", "har": "HAR", "armor": "armour", "arms": "weapon"}
_DICE = re.compile(r"\d+d")


class Thing(Value):
    path: list[str]
    read: str
    """The expression that gives it."""
    title: str
    about: str = ""
    type: Literal["number", "truth", "text", "names"]
    """With "names", it is a list or a table to look for a name in."""
    choices: list[Any] = []  # noqa: RUF012 (pydantic copies it)
    is_open: bool = True
    """It can have other values than its `choices`."""
    is_counter: bool = False
    """It is a pack's own number, which an effect can add to."""


class Things:
    """Finds the things in the values of one game, or of any if `system` is None."""

    def __init__(self, rules: Rules, system: str | None) -> None:
        self._rules, self._system = rules, system

    def inside(self, path: Sequence[str], shape: Shape, depth: int, schema: Any = None) -> Iterator[Thing]:
        """The value at a path if it is simple, or else its members down to some depth. `schema` is its field's."""
        if shape.members:
            for name in dict.fromkeys(shape.members) if depth and not is_bookkeeping(path) else ():
                yield from self.inside([*path, name], shape.member(name, ""), depth - 1, _field(shape, name))
            return
        schema, name, read = schema or {}, path[-1], ".".join(path)
        kind = _type_of(shape)
        if kind == "text" and _DICE.fullmatch(str(schema.get("default"))):
            kind, read = "number", f"dice({read})"
        if kind:
            about = " ".join(schema.get("description", "").replace("`", "").split())
            listed = (shape.item if "array" in shape.types else shape).choices
            choices = listed or (self._known(name, about) if kind in ("text", "names") else [])
            title = ": ".join(map(titled, path[1:] or path))
            yield Thing(
                path=[*path], read=read, title=title, about=about, type=kind, choices=choices, is_open=not listed
            )

    def on_sheets(self, sheets: Sheets) -> Iterator[Thing]:
        """What this game's sheets have. A part of every game's is notes or looks, but for conditions and packs'."""
        yield from self.inside([WHO, "name"], TEXT, 0)
        yield Thing(path=[WHO, "owner"], read=f"({WHO}.owner != null)", title="In the party", type="truth")
        for name, parts in sheets.parts.items():
            part = parts.get(self._system or "")
            if isinstance(part, PackPart):
                is_counter = part.field.spec.type in ("counter", "track")
                for thing in self.inside([WHO, name], shape_in(part, name), 0):
                    yield thing.but(title=part.field.title, is_counter=is_counter)
            elif part and (part.systems or part is CONDITIONS):
                about = {"description": part.model.model_fields[name].description or ""}
                yield from self.inside([WHO, name], shape_in(part, name), 1, about)

    def _known(self, name: str, about: str) -> list[Any]:
        """Values for a name: the rows of a table or the items of a setting that is named after it, or its examples."""
        if name in ("location", "limb"):
            return [*known_locations(self._rules)]
        if name == "conditions":
            return [*DOWN]
        if name == "method":
            return sorted(method for method, each in self._rules.methods.items() if each.signature.makes_entry)
        plurals = (name, f"{name}s", f"{name[:-1]}ies")
        tables = {table: rows for table, rows in self._rules.tables.items() if table.partition(".")[2] in plurals}
        if own := [rows for table, rows in tables.items() if table.startswith(f"{self._system}.")] or tables.values():
            return [*dict.fromkeys(str(row) for rows in own for row in rows)]
        settings = (each for plugin in self._rules.plugins.values() for each in plugin.settings)
        listed = next((value for key, value in settings if key in plurals and isinstance(value, list)), [])
        return [str(each) for each in listed] or re.findall(r'"([a-z_]+)"', about)


def titled(name: str) -> str:
    """`left_arm` is "Left arm"."""
    words = " ".join(_SPELT.get(word, word) for word in name.split("_"))
    return words[:1].upper() + words[1:]


def _field(shape: Shape, name: str) -> Any:
    return next(form["properties"][name] for form, _ in shape.forms if name in form.get("properties", ()))


def _type_of(shape: Shape) -> Literal["number", "truth", "text", "names"] | None:
    """How a value is compared, or None if that is not simple, as for one that can be a number or a name."""
    if shape.types == {"object"} or (shape.types == {"array"} and shape.item.types == {"string"}):
        return "names"
    if shape.types == {"number"}:
        return "number"
    return "truth" if shape.types == {"boolean"} else "text" if shape.types == {"string"} else None
