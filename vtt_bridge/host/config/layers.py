"""A campaign's settings from all four places: plugins' rows, then packs, then CSV files, then `campaign.toml`."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vtt_bridge.host.config.columns import COLUMNS, column_schema, read_columns
from vtt_bridge.host.config.file import TABLES
from vtt_bridge.host.config.settings import MergedSettings, Tables, own_table, settings_model, table_of
from vtt_bridge.host.config.spreadsheets import Sheet, read_sheet
from vtt_bridge.host.config.tables import TableField, table_fields
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.packs import Pack
from vtt_bridge.host.loader.released import is_new
from vtt_bridge.host.loader.sources import Classes, built_in_plugins, declared
from vtt_bridge.kernel.names import merge_patch, name_key, unknown
from vtt_bridge.kernel.plugins.rules import Layer, is_built_in
from vtt_protocol.values import JsonObject

_SURELY_A_SLIP = 0.8
_MOST_STRAYS_TOLD = 5


def merge_settings(
    file: Path, written: Tables, plugins: Classes, packs: Sequence[Pack] = (), folder: Path | None = None
) -> MergedSettings:
    """Lay the `[settings]` written in `file` over a folder's CSV files, over the packs, over the plugins' own rows."""
    fields = {
        f"{table_of(name, plugin)}.{field.key}": field
        for name, plugin in {**built_in_plugins(), **plugins}.items()
        for field in table_fields(settings_model(plugin))
    }
    layers: list[Layer] = []
    origins: dict[str, str] = {}
    for name, plugin in plugins.items():
        for each in declared(plugin, "table_rows"):
            if each.table not in fields:
                raise CampaignError(f"in the plugin {name}, {unknown('table', each.table, fields)}")
            layers.append(Layer("plugin", name, _under(each.table, each.rows)))
            origins.update({f"settings.{each.table}.{name_key(row)}": f"the plugin {name}" for row in each.rows})
    layers += [Layer("pack", pack.title, pack.settings) for pack in packs]
    own = Layer("campaign", file.name, written)
    declared_columns = _merged([each.settings.get(COLUMNS, {}) for each in (*layers, own)])
    try:
        columns = {} if own_table(COLUMNS, plugins) else read_columns(declared_columns, fields)
    except ValueError as error:
        raise CampaignError(f"{file}: {error}") from None
    for csv in sorted((folder / TABLES).glob("*.[cC][sS][vV]")) if folder else ():
        # Office programs keep a lock file beside one that is open.
        if not csv.name.startswith((".", "~")):
            table = _table_for(csv, fields)
            sheet = _read_table(csv, fields[table], columns.get(table, {}))
            layers.append(Layer("file", csv.name, _under(table, sheet.rows)))
            for path, line in sheet.lines.items():
                origins.setdefault(f"settings.{table}.{path.partition('.')[0]}", f"{csv}, row {line}")
                origins[f"settings.{table}.{path}"] = f"{csv}, row {line}"
    layers.append(own)
    merged = MergedSettings(file, _merged([each.settings for each in layers]), origins, columns, layers, [])
    for table, field in fields.items():
        _check_removals(merged, table, field)
    return merged


def _under(table: str, rows: Any) -> Tables:
    section, _, key = table.partition(".")
    return {section: {key: rows}}


def _merged(layers: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        merged = merge_patch(merged, layer)
    return merged


def _check_removals(merged: MergedSettings, table: str, field: TableField) -> None:
    """Refuse the removal of what looks like a misspelt row. Any other may be of a pack that has gone, so only warn."""
    section, _, key = table.partition(".")
    given = [
        (name_key(name), row)
        for layer in merged.layers
        if isinstance(rows := layer.settings.get(section, {}).get(key), Mapping)
        for name, row in rows.items()
    ]
    removed = {name for name, row in given if row is False}
    if not (removed and field.false_removes):
        return
    known = {*map(name_key, field.default_rows), *(name for name, row in given if row is not False)}
    known.update(shipped.aliases if (shipped := field.shipped) else ())
    for name in sorted(removed - known)[:_MOST_STRAYS_TOLD]:
        if difflib.get_close_matches(name, known, cutoff=_SURELY_A_SLIP):
            place = merged.origins.get(f"settings.{table}.{name}", merged.file)
            raise CampaignError(f"{place}: in settings.{table}, {unknown('row', name, known)}")
        merged.warnings.append(f"the table {table} has no row {name} to remove")


def _read_table(file: Path, field: TableField, columns: JsonObject) -> Sheet:
    schema = field.model.model_json_schema()
    row = schema["properties"][field.key].get("additionalProperties")
    added = {column: column_schema(default) for column, default in columns.items()}
    return read_sheet(file, row if isinstance(row, dict) else {}, schema.get("$defs", {}), added, field.false_removes)


def _table_for(file: Path, fields: Mapping[str, TableField]) -> str:
    """The full name of the table that a CSV file is named after."""
    name = name_key(file.stem)
    fits = [table for table in fields if name in (table, table.partition(".")[2])]
    # A new built-in table gives way to a campaign's own.
    fits = [each for each in fits if not (is_new("setting", each) and is_built_in(fields[each].model))] or fits
    if len(fits) > 1:
        raise CampaignError(f"{file} could be for several tables; name it {' or '.join(f'{t}.csv' for t in fits)}")
    if not fits:
        raise CampaignError(f"{file} has to be named after its table, and {unknown('table', file.stem, fields)}")
    return fits[0]
