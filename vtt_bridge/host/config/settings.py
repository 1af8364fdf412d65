"""Giving each plugin its part of the `[settings]` tables."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from pydantic import ValidationError

from vtt_bridge.host.caches import cache_built_ins
from vtt_bridge.host.config.columns import COLUMNS
from vtt_bridge.host.config.file import Config
from vtt_bridge.host.config.row_changes import RowChanges, sort_changes
from vtt_bridge.host.config.tables import table_fields
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.sources import Classes, built_in_plugins
from vtt_bridge.kernel.checking import explain
from vtt_bridge.kernel.names import nearest, unknown
from vtt_bridge.kernel.plugins.declarations import Plugin, Settings
from vtt_bridge.kernel.plugins.rules import Layer
from vtt_bridge.kernel.plugins.tables import Table
from vtt_protocol.values import JsonObject

Tables = Mapping[str, Mapping[str, Any]]

METHODS = "methods"
HOST_TABLES = (COLUMNS, METHODS)
"""The `[settings]` tables that the host reads by itself."""


class MergedSettings(NamedTuple):
    """A campaign's settings from every layer."""

    file: Path
    """What a mistake is blamed on, unless `origins` knows better."""
    tables: Tables
    origins: dict[str, str]
    """Where a row came from, by its path, if not from `file`."""
    columns: dict[str, JsonObject]
    """The added columns with their defaults, by table."""
    layers: Sequence[Layer]
    """What `tables` was merged from, lowest first."""
    warnings: list[str]


def own_table(table: str, plugins: Classes) -> str | None:
    """The plugin, if any, that keeps its settings in a table. One of `HOST_TABLES` then gives way to it."""
    readers = (name for name, each in plugins.items() if (each.settings_table or name) == table)
    return next((name for name in readers if settings_model(plugins[name]).model_fields), None)


def check_names(file: Path, tables: Tables, plugins: Classes) -> None:
    """Refuse a table or a key that none of `plugins` reads. Several plugins may share a table."""
    known: dict[str, set[str]] = {}
    for name, plugin in plugins.items():
        if fields := settings_model(plugin).model_fields:
            known.setdefault(table_of(name, plugin), set()).update(fields)
    for table, keys in tables.items():
        if table in HOST_TABLES and table not in known:
            continue
        if table not in known and table in plugins and (shared := table_of(table, plugins[table])) != table:
            raise CampaignError(f"{file}: the settings of {table} go under [settings.{shared}]")
        if table not in known:
            raise CampaignError(f"{file}: in settings, {unknown('table', table, [*known, *HOST_TABLES])}")
        for key in keys:
            if key not in known[table] and key in Config.model_fields:
                raise CampaignError(f"{file}: {key} is under [settings.{table}]; move it above the first [table]")
            if key not in known[table]:
                raise CampaignError(f"{file}: in settings.{table}, {unknown('setting', key, known[table])}")


def settings_for(merged: MergedSettings, written: Mapping[str, Any], name: str, plugin: type[Plugin]) -> Settings:
    """Check and build one plugin's settings from what is `written` in its table."""
    model, section = settings_model(plugin), table_of(name, plugin)
    given = {key: value for key, value in written.items() if key in model.model_fields}
    changed: dict[str, RowChanges] = {}
    try:
        for field in table_fields(model):
            table = f"{section}.{field.key}"
            if isinstance(rows := given.get(field.key), Mapping):
                changed[field.key] = sort_changes(table, field, rows, merged.columns.get(table, {}))
                given[field.key] = changed[field.key].rows
            elif table in merged.columns:
                changed[field.key] = RowChanges({}, {}, set())
        settings = model.model_validate(given)
    except ValidationError as error:
        words = explain(error, model, given, under=f"settings.{section}", noun="key")
        raise _mistake(merged, words + _near_a_built_in_row(error, model)) from None
    except ValueError as error:
        raise _mistake(merged, str(error)) from None
    tables = {
        key: Table(getattr(settings, key), columns, changes.cells, changes.removed)
        for key, changes in changed.items()
        if (columns := merged.columns.get(f"{section}.{key}")) or changes.removed
    }
    return settings.model_copy(update=tables) if tables else settings


def _mistake(merged: MergedSettings, words: str) -> CampaignError:
    """Blame a mistake on the place that its row came from."""
    fault = words.partition(";")[0]
    paths = [path for path in merged.origins if path in fault and re.search(rf"{re.escape(path)}(?!\w)", fault)]
    return CampaignError(f"{merged.origins[max(paths, key=len)] if paths else merged.file}: {words}")


def _near_a_built_in_row(error: ValidationError, model: type[Settings]) -> str:
    """Suggest the built-in row that a faulty one may be a misspelling of. A misspelt name starts a new, bare row."""
    key, row, *_ = [*map(str, error.errors()[0]["loc"]), "", ""]
    if key not in model.model_fields or any(each.is_required() for each in model.model_fields.values()):
        return ""
    built_in = getattr(model(), key)
    guess = nearest(row, built_in) if isinstance(built_in, dict) and row and row not in built_in else None
    return f"; for {row!r}, did you mean {guess!r}?" if guess else ""


def tables_in(name: str, plugin: Plugin) -> dict[str, Table]:
    """Those of a plugin's settings that are tables of rows, by their full names."""
    prefix = table_of(name, type(plugin))
    return {
        f"{prefix}.{key}": value if isinstance(value, Table) else Table(value)
        for key, value in plugin.settings
        if isinstance(value, dict)
    }


def table_of(name: str, plugin: type[Plugin]) -> str:
    """The name of the `[settings]` table that a plugin reads. A subclass of a built-in one reads that one's table."""
    replaced = (other for other, each in built_in_plugins().items() if issubclass(plugin, each))
    return plugin.settings_table or next(replaced, name)


@cache_built_ins
def settings_model(plugin: type[Plugin]) -> type[Settings]:
    """The `Settings` class that a plugin's `settings` is annotated with."""
    model = get_type_hints(plugin)["settings"]
    if not (isinstance(model, type) and issubclass(model, Settings)):
        raise CampaignError(f"{plugin.__name__}.settings must be annotated with a subclass of Settings")
    return model
