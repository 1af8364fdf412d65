"""Describing a campaign's settings and tables for people: what each means, what it is, and who set it."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from vtt_bridge.host.config.columns import COLUMNS, column_schema
from vtt_bridge.host.config.file import Config
from vtt_bridge.host.config.new_names import renamable_of
from vtt_bridge.host.config.settings import METHODS, own_table, table_of
from vtt_bridge.host.config.tables import TableField, table_fields
from vtt_bridge.host.loader.methods_off import MethodSettings
from vtt_bridge.kernel.names import name_key
from vtt_bridge.kernel.plugins.rules import KERNEL, Layer, Rules
from vtt_bridge.kernel.values import Value, dump_nested
from vtt_protocol.values import JsonObject

_HOUSE = "house guess"
"""A setting is this project's own guess, and no rule of its game, if its docstring has these words."""
_SWITCHES = ("player_dice", "players_edit")
_AT_THE_TABLE = "At the table"


class Given(Value):
    """What one place wrote for a setting or a row."""

    kind: str
    """One of "plugin", "pack", "file" (a CSV file) and "campaign"."""
    name: str
    """The plugin's or the file's name, or the pack's title."""
    key: str
    """The key as it is written there, which for a row can be an alias."""
    value: Any


class Described(Value):
    path: list[str]
    """Its keys in the params of `campaign.configure`."""
    group: str
    title: str
    about: str
    house: bool
    """Its default is a house guess."""
    type: JsonObject
    """The JSON Schema of its value or, for a table, of one row."""


class Setting(Described):
    value: Any
    default: Any
    set_by: list[Given]
    """The last one wins."""


class DescribedTable(Described):
    rows: JsonObject
    default: JsonObject
    """The built-in rows, as their plugin wrote them."""
    set_by: dict[str, list[Given]]
    """By row, with those that were removed. Each is laid over those before it."""
    names: list[str]
    """The only names that a row can have, if there is such a list."""
    false_removes: bool
    merges: bool
    """Rows that are given go over the built-in ones. Otherwise they take the place of all of them."""


class Description(Value):
    settings: list[Setting]
    tables: list[DescribedTable]
    warnings: list[str]
    """What may not work as was meant."""


def describe_settings(rules: Rules) -> Description:
    """Describe every setting and table of the plugins that are on. One that several plugins read is listed once."""
    settings = {tuple(each.path): each for each in _switches(rules)}
    tables: dict[tuple[str, ...], DescribedTable] = {}
    for name, plugin in rules.plugins.items():
        section, model = table_of(name, type(plugin)), type(plugin.settings)
        schema, fields = model.model_json_schema(), {field.key: field for field in table_fields(model)}
        group = model.model_config.get("title") or _titled(name)
        for key, value in plugin.settings:
            common = _common(["settings", section, key], group, model, schema)
            if key in fields:
                tables[section, key] = _table(rules, fields[key], common)
            else:
                default = model.model_fields[key].get_default(call_default_factory=True)
                settings[section, key] = _setting(rules, common, value, default)
    if not own_table(METHODS, {name: type(plugin) for name, plugin in rules.plugins.items()}):
        settings[METHODS, "off"] = _methods_off(rules)
    return Description(settings=[*settings.values()], tables=[*tables.values()], warnings=rules.warnings)


def _switches(rules: Rules) -> Iterator[Setting]:
    schema = Config.model_json_schema()
    for key in _SWITCHES:
        common = _common([key], _AT_THE_TABLE, Config, schema)
        yield Setting(**common, value=getattr(rules, key), default=Config.model_fields[key].default, set_by=[])


def _methods_off(rules: Rules) -> Setting:
    common = _common(["settings", METHODS, "off"], _AT_THE_TABLE, MethodSettings, MethodSettings.model_json_schema())
    on = (name for name, method in rules.methods.items() if method.code.plugin != KERNEL)
    common["type"]["items"] = {"enum": sorted({*rules.methods_off, *(n for n in on if not n.startswith("pack."))})}
    return _setting(rules, common, sorted(rules.methods_off), [])


def _common(path: list[str], group: str, model: type[Value], schema: JsonObject) -> dict[str, Any]:
    """The fields of a `Described`, for the field of a model that a path ends in."""
    field = model.model_fields[key := path[-1]]
    about = " ".join((field.description or "").split())
    own = schema["properties"].get(field.alias or key, {})
    return {
        "path": path,
        "group": group,
        "title": field.title or _titled(key),
        "about": about.removesuffix(f" A {_HOUSE}."),
        "house": _HOUSE in about,
        "type": _standing_alone(own, schema.get("$defs", {})),
    }


def _standing_alone(schema: JsonObject, named: JsonObject) -> JsonObject:
    """A part of a schema with the definitions that it may refer to, and without the words about it."""
    own = {key: value for key, value in schema.items() if key not in ("title", "description")}
    return own | {"$defs": named} if "$ref" in repr(own) else own


def _setting(rules: Rules, common: dict[str, Any], value: Any, default: Any) -> Setting:
    _, section, key = common["path"]
    set_by = [
        _given(layer, key, layer.settings[section][key])
        for layer in rules.layers
        if key in layer.settings.get(section, {})
    ]
    return Setting(**common, value=_plain(value), default=_plain(default), set_by=set_by)


def _table(rules: Rules, field: TableField, common: dict[str, Any]) -> DescribedTable:
    _, section, key = common["path"]
    table, shipped, whole = rules.tables[f"{section}.{key}"], field.shipped, common["type"]
    set_by: dict[str, list[Given]] = {}
    for layer in rules.layers:
        for name, row in layer.settings.get(section, {}).get(key, {}).items():
            set_by.setdefault(shipped.key(name) if shipped else name_key(name), []).append(_given(layer, name, row))
    named = whole.get("$defs", {})
    row_type = _followed(whole.get("additionalProperties"), named)
    if columns := _added_columns(rules, section, key):
        row_type = row_type | {"properties": row_type.get("properties", {}) | columns}
    renamable = renamable_of(field)
    common["type"] = _standing_alone(row_type, named)
    return DescribedTable(
        **common,
        rows={str(name): table.row(name) if isinstance(row, Value) else _plain(row) for name, row in table.items()},
        default=_plain(dict(field.default_rows)),
        set_by=set_by,
        names=[*renamable._keys] if renamable else _followed(whole.get("propertyNames"), named).get("enum", []),
        false_removes=field.false_removes,
        merges=bool(shipped) or not field.default_rows,
    )


def _added_columns(rules: Rules, section: str, key: str) -> JsonObject:
    """The schemas of the columns that the campaign or its packs have added to a table."""
    return {
        name_key(column): column_schema(default) | {"default": default}
        for layer in rules.layers
        for column, default in _inside(layer.settings, COLUMNS, section, key).items()
    }


def _inside(table: Any, *keys: str) -> Mapping[str, Any]:
    for key in keys:
        table = next((inner for name, inner in table.items() if name_key(name) == key and isinstance(inner, dict)), {})
    return dict(table)


def _followed(schema: Any, named: JsonObject) -> JsonObject:
    if not isinstance(schema, dict):
        return {}
    return dict(named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema)


def _given(layer: Layer, key: str, value: Any) -> Given:
    return Given(kind=layer.kind, name=layer.name, key=key, value=_plain(value))


def _plain(value: Any) -> Any:
    return to_jsonable_python(dump_nested(value), by_alias=False, fallback=str)


def _titled(name: str) -> str:
    return name.replace("_", " ").capitalize()
