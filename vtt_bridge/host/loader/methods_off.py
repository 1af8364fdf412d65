"""`[settings.methods]`: turning off plugins' methods, one by one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from vtt_bridge.host.config.settings import METHODS, Tables, own_table
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.marks import is_reserved, method_names
from vtt_bridge.host.loader.packs import Pack
from vtt_bridge.host.loader.sources import Classes, built_in_plugins
from vtt_bridge.kernel.checking import explain
from vtt_bridge.kernel.names import name_key, unknown
from vtt_bridge.kernel.plugins.rules import KERNEL, Rules
from vtt_bridge.kernel.values import Value


class MethodSettings(Value, title="At the table"):
    off: list[str] = Field(default_factory=list, title="Actions that are turned off")
    """The rolls, attacks and other methods that nobody may use."""


def off_by_packs(rules: Rules, packs: Sequence[Pack], plugins: Classes) -> set[str]:
    """The methods that any pack turns off. Ask before packs add their own, so that none depends on another's."""
    if own_table(METHODS, plugins):
        return set()
    return {
        method
        for pack in packs
        if METHODS in pack.settings
        for method in _read(pack.place(["settings", METHODS, "off"]), pack.settings[METHODS], rules)
    }


def turn_off(rules: Rules, file: Path, written: Tables, by_packs: set[str], plugins: Classes) -> None:
    """Take methods out of the rules: those that `campaign.toml` lists or, if it has no list, those of the packs."""
    given = {} if own_table(METHODS, plugins) else written.get(METHODS)
    rules.methods_off = frozenset(_read(file, given, rules) if given else by_packs)
    for method in rules.methods_off:
        rules.methods.pop(method, None)


def _read(place: Path | str, given: Mapping[str, Any], rules: Rules) -> list[str]:
    try:
        names = MethodSettings.model_validate(given).off
    except ValidationError as error:
        words = explain(error, MethodSettings, given, under=f"settings.{METHODS}", noun="setting")
        raise CampaignError(f"{place}: {words}") from None
    kernels = {name for name, method in rules.methods.items() if method.code.plugin == KERNEL}
    # Turning a plugin off does not make its settings a mistake.
    known = {*rules.methods, *(name for each in built_in_plugins().values() for name in method_names(each))} - kernels
    by_key = {name_key(name): name for name in known}
    for name in names:
        key = name_key(name)
        if key in kernels or is_reserved(key) or key.startswith("pack."):
            raise CampaignError(f"{place}: in settings.methods.off, {key} is the server's own, and has to stay on")
        if key not in by_key:
            raise CampaignError(f"{place}: in settings.methods.off, {unknown('method', name, known)}")
    return [name if name in known else by_key[name_key(name)] for name in names]
