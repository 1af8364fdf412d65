"""What a value can be, read from its type's JSON Schema: for checking names at load, and fitting numbers in play."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import PydanticUserError, TypeAdapter

from vtt_bridge.host.caches import cache_built_ins
from vtt_packs.errors import Mistake, no_such
from vtt_plugins.imports.fitting import Schema, alternatives

_MOST_FORMS = 24
_WORDS = {"boolean": "true or false", "number": "a number", "string": "text", "array": "a list", "object": "a table"}


@dataclass(frozen=True, eq=False)
class Shape:
    """The forms that a value can take. Each is a schema with the definitions that it refers to. None means any."""

    forms: tuple[tuple[Schema, Schema], ...] = ()

    @staticmethod
    def of(schema: Schema, named: Schema | None = None) -> "Shape":
        named = schema.get("$defs", {}) if named is None else named
        forms = tuple((each, named) for each in alternatives(schema, named))
        return Shape(forms if all(isinstance(form.get("type"), str) for form, _ in forms) else ())

    def __or__(self, other: "Shape") -> "Shape":
        return any_of([self, other])

    @cached_property
    def types(self) -> frozenset[str]:
        """Its JSON types, but for null, with "number" for whole numbers too. Empty if it can be anything."""
        return frozenset("number" if form["type"] == "integer" else form["type"] for form, _ in self.forms) - {"null"}

    @cached_property
    def members(self) -> list[str]:
        return [name for form, _ in self.forms for name in form.get("properties", ())]

    @property
    def required(self) -> set[str]:
        return {name for form, _ in self.forms for name in form.get("required", ())}

    def member(self, name: str, of: str) -> "Shape":
        """The shape of a member. Raises `Mistake`, in which `of` names this value, if it can have no such one."""
        if self.types and "object" not in self.types:
            raise Mistake(f"{of} is {self.in_words}, so it has no {name}")
        found = [
            Shape.of(inner if isinstance(inner, dict) else {}, named)
            for form, named in self.forms
            if form["type"] == "object"
            and (inner := form["properties"].get(name) if "properties" in form else _values_of(form)) is not None
        ]
        if self.types and not found:
            raise Mistake(f"in {of}, {no_such('name', name, self.members)}")
        return any_of(found)

    def without(self, type: str) -> "Shape":
        """The shape with no form of this JSON type."""
        return Shape(tuple(form for form in self.forms if form[0]["type"] != type))

    @property
    def item(self) -> "Shape":
        """The shape of what an index finds."""
        return any_of(
            [
                Shape.of(form.get("items", {}) if form["type"] == "array" else _values_of(form), named)
                for form, named in self.forms
                if form["type"] != "null"
            ]
        )

    @property
    def choices(self) -> list[Any]:
        """Every value that it can be, but null, if its type lists them."""
        listed = [form.get("enum") for form, _ in self.forms if form["type"] != "null"]
        return [value for each in listed for value in each or ()] if all(listed) else []

    @property
    def in_words(self) -> str:
        return " or ".join(_WORDS[each] for each in sorted(self.types))

    def check_is(self, wanted: "Shape", what: str) -> None:
        """Raise `Mistake` if no value of this shape could be one of the `wanted` shape."""
        if self.types and wanted.types and not self.types & wanted.types:
            raise Mistake(f"{what} has to be {wanted.in_words}, and this gives {self.in_words}")

    def fit(self, value: Any) -> Any:
        """Round a number down if a whole one is wanted, and hold it within its bounds. Lists are fitted by item."""
        if isinstance(value, list):
            item = self.item
            return [item.fit(each) for each in value]
        if type(value) not in (int, float):
            return value
        for form, _ in self.forms:
            if form["type"] in ("integer", "number"):
                value = min(max(value, form.get("minimum", value)), form.get("maximum", value))
                return whole(value) if form["type"] == "integer" else value
        return value


def whole(number: float) -> int:
    """Round down, but not for the hair by which `0.1 * 30` misses 3."""
    return math.floor(number + 1e-9)


ANY = Shape()
NUMBER, TEXT, TRUTH, LIST, TABLE = (
    Shape.of({"type": each}) for each in ("number", "string", "boolean", "array", "object")
)


@cache_built_ins
def shape_of(annotation: Any) -> Shape:
    """The shape of a Python type. One that has no schema can be anything."""
    if isinstance(annotation, type) and issubclass(annotation, tuple) and hasattr(annotation, "_fields"):
        members = {name: TypeAdapter(each).json_schema() for name, each in get_type_hints(annotation).items()}
        return Shape.of({"type": "object", "properties": members})
    try:
        return Shape.of(TypeAdapter(annotation).json_schema(mode="serialization"))
    except PydanticUserError:
        return ANY


def schema_like(value: Any) -> dict[str, Any]:
    """The schema of a value that an author wrote."""
    if isinstance(value, dict):
        return {"type": "object", "properties": {key: schema_like(each) for key, each in value.items()}}
    return {"type": {bool: "boolean", str: "string", list: "array"}.get(type(value), "number")}


def _values_of(form: Schema) -> Schema:
    inner = form.get("additionalProperties")
    return inner if isinstance(inner, dict) else {}


def any_of(shapes: Sequence[Shape]) -> Shape:
    """The shape of a value that has one of these. Past a few forms it can be anything, so that none grows and grows."""
    forms = {id(form[0]): form for each in shapes for form in each.forms}
    return Shape(tuple(forms.values()) if len(forms) <= _MOST_FORMS and all(each.forms for each in shapes) else ())
