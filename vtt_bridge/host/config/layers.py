"""A campaign's settings from all four places: plugins' rows, then packs, then spreadsheets, then `campaign.toml`."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vtt_bridge.host.config.columns import COLUMNS, read_columns
from vtt_bridge.host.config.file import TABLE_ENDINGS, TABLES
from vtt_bridge.host.config.settings import MergedSettings, Tables, own_table, settings_model, table_of
from vtt_bridge.host.config.spreadsheets import NoTable, TableFile, listed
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
    """Lay the `[settings]` written in `file` over a folder's spreadsheets, over the packs, over the plugins' rows."""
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
    warnings: list[str] = []
    for table, path in _table_files(folder / TABLES, fields, warnings) if folder else ():
        kept = TableFile(fields[table], columns.get(table, {}))
        try:
            kept.read(path)
        except NoTable as error:
            # A campaign that loaded with a draft workbook beside its tables has to go on loading.
            if path.suffix.lower() == ".csv":
                raise
            warnings.append(f"{error}. It is not read".replace(str(path), f"{TABLES}/{path.name}", 1))
            continue
        layers.append(Layer("file", path.name, _under(table, kept.rows)))
        warnings += kept.warnings
        for row, place in kept.places.items():
            origins.setdefault(f"settings.{table}.{row.partition('.')[0]}", place)
            origins[f"settings.{table}.{row}"] = place
    layers.append(own)
    # Each layer is spelt out by itself, so that what a higher one says of a field wins, however either is written.
    layers = [_spelt_out(each, fields, columns, file, origins, warnings) for each in layers]
    merged = MergedSettings(file, _merged([each.settings for each in layers]), origins, columns, layers, warnings)
    for table, field in fields.items():
        _check_removals(merged, table, field)
    return merged


def _spelt_out(
    layer: Layer,
    fields: Mapping[str, TableField],
    columns: Mapping[str, JsonObject],
    file: Path,
    origins: Mapping[str, str],
    warnings: list[str],
) -> Layer:
    """A layer with each row passed through its type's `from_written`, where the type has one."""
    settings = dict(layer.settings)
    source = f"the {layer.kind} {layer.name}" if layer.kind in ("plugin", "pack") else layer.name
    for table, field in fields.items():
        section, _, key = table.partition(".")
        rows = settings.get(section, {}).get(key)
        if not (isinstance(rows, Mapping) and (from_written := getattr(field.record, "from_written", None))):
            continue
        rows, added = dict(rows), columns.get(table, {})
        left_out: list[str] = []
        for name, row in rows.items():
            if not isinstance(row, Mapping):
                continue
            cells = {name_key(column): cell for column, cell in row.items()}
            own = {column: cells.pop(column) for column in list(cells) if column not in added}
            try:
                rows[name] = from_written(own, left_out.append) | cells
            except ValueError as error:
                path = f"settings.{table}.{name_key(name)}"
                place = origins[path] if layer.kind == "file" else file if layer.kind == "campaign" else source
                raise CampaignError(f"{place}: in {path}, {error}") from None
        settings[section] = {**settings[section], key: rows}
        if left_out:
            warnings.append(f"in {source}, the rules have no use for {listed(left_out)} in the {key}")
    return layer._replace(settings=settings)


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


def _table_files(folder: Path, fields: Mapping[str, TableField], warnings: list[str]) -> list[tuple[str, Path]]:
    """The spreadsheets to read, each with its table.

    A workbook may be there only as the source of a CSV file, or for the GM's own use, so neither is a mistake.
    """
    found: list[tuple[str, Path]] = []
    # Office programs keep a lock file, whose name starts with . or ~, beside one that is open.
    files = [each for each in folder.glob("[!.~]*") if each.suffix.lower() in TABLE_ENDINGS]
    for file in sorted(files, key=lambda each: (not _is_csv(each), each)):
        try:
            table = _table_for(file, fields)
        except ValueError as error:
            if _is_csv(file):
                raise CampaignError(f"{file} {error}") from None
            warnings.append(f"{TABLES}/{file.name} is not read, since it {error}")
            continue
        first = next((other for its_table, other in found if its_table == table), None)
        if first and not _is_csv(first):
            raise CampaignError(f"{first} and {file.name} are both the table {table}; keep one")
        if first:
            fate = "goes over" if _is_csv(file) else "is not read, since the same table is in"
            warnings.append(f"{TABLES}/{file.name} {fate} {first.name}; keep one")
        if not first or _is_csv(file):
            found.append((table, file))
    return found


def _is_csv(file: Path) -> bool:
    return file.suffix.lower() == ".csv"


def _table_for(file: Path, fields: Mapping[str, TableField]) -> str:
    """The full name of the table that a file is named after. Raises `ValueError` with what is amiss."""
    name = name_key(file.stem)
    fits = [table for table in fields if name in (table, table.partition(".")[2])]
    # A new built-in table gives way to a campaign's own.
    fits = [each for each in fits if not (is_new("setting", each) and is_built_in(fields[each].model))] or fits
    if len(fits) > 1:
        raise ValueError(f"could be for several tables; name it {' or '.join(each + file.suffix for each in fits)}")
    if not fits:
        raise ValueError(f"has to be named after its table, and {unknown('table', file.stem, fields)}")
    return fits[0]
