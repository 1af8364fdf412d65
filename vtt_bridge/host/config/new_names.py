"""Reading the settings that rename a plugin's keys, which comes first because other settings may use the new names."""

from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from vtt_bridge.host.config.settings import MergedSettings
from vtt_bridge.host.config.tables import TableField
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.checking import explain
from vtt_bridge.kernel.names import name_key
from vtt_bridge.kernel.plugins.renaming import NewNames, Renamable


def renamable_of(field: TableField) -> Renamable | None:
    """The keys that a table renames, if it is that kind of table."""
    return next((each for each in field.model.model_fields[field.key].metadata if isinstance(each, Renamable)), None)


def new_names(merged: MergedSettings, section: str, key: str, renamable: Renamable, given: object) -> NewNames:
    """Check the names that one setting gives. Those of lower layers are still read, since their rows may use them."""
    setting = f"{section}.{key}"
    if isinstance(given, Mapping):
        given = {each: name for each, name in given.items() if name is not False}
    try:
        shown = renamable._checked(TypeAdapter(dict[str, str]).validate_python(given, strict=True))
    except ValidationError as error:
        raise CampaignError(f"{merged.file}: {explain(error, dict, given, under=f'settings.{setting}')}") from None
    except ValueError as error:
        raise CampaignError(f"{merged.file}: settings.{setting}: {error}") from None
    keys = {
        name_key(name): name_key(each)
        for layer in merged.layers
        if isinstance(names := layer.settings.get(section, {}).get(key), Mapping)
        for each, name in names.items()
        if isinstance(name, str)
    }
    keys |= {name_key(name): each for each, name in shown.items()} | {each: each for each in renamable._keys}
    return NewNames(shown, keys)
