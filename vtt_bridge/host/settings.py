"""Giving each plugin its part of the `[settings]` tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import ValidationError

from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.sources import Classes
from vtt_bridge.kernel.checking import explain
from vtt_bridge.kernel.names import unknown
from vtt_bridge.kernel.plugin import Plugin, Settings

Tables = Mapping[str, Mapping[str, Any]]


def check_names(file: Path, tables: Tables, plugins: Classes) -> None:
    """Refuse a table or a key that none of `plugins` reads. Several plugins may share a table."""
    known: dict[str, set[str]] = {}
    for name, plugin in plugins.items():
        if fields := settings_model(plugin).model_fields:
            known.setdefault(plugin.settings_table or name, set()).update(fields)
    for table, keys in tables.items():
        if table in plugins and (shared := plugins[table].settings_table) not in (None, table):
            raise CampaignError(f"{file}: the settings of {table} go under [settings.{shared}]")
        if table not in known:
            raise CampaignError(f"{file}: in settings, {unknown('table', table, known)}")
        for key in keys:
            if key not in known[table]:
                raise CampaignError(f"{file}: in settings.{table}, {unknown('setting', key, known[table])}")


def settings_for(file: Path, tables: Tables, name: str, plugin: type[Plugin]) -> Settings:
    model, table = settings_model(plugin), plugin.settings_table or name
    given = {key: value for key, value in tables.get(table, {}).items() if key in model.model_fields}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        words = explain(error, model, given, under=f"settings.{table}", noun="key")
        raise CampaignError(f"{file}: {words}") from None


def settings_model(plugin: type[Plugin]) -> type[Settings]:
    model = get_type_hints(plugin)["settings"]
    if not (isinstance(model, type) and issubclass(model, Settings)):
        raise CampaignError(f"{plugin.__name__}.settings must be annotated with a subclass of Settings")
    return model
