"""The weapon and armour tables, and the other damage settings under `[settings.ore]`."""

from typing import Annotated, Literal

from pydantic import Field

from vtt_bridge.api import Name, Settings, Value, rows
from vtt_plugins.contracts.damage import Rating, Weapon


class Armor(Value):
    lar: Rating = 0
    har: Rating = 0
    hardened: bool = False
    covers: list[Name] = Field(default_factory=list)
    aliases: list[Name] = Field(default_factory=list)


Stacking = Literal["sum", "highest"]


class DamageSettings(Settings):
    har_layers: Stacking = "sum"
    """How the HAR of several layers combines."""
    lar_layers: Stacking = "highest"
    """How the LAR of several layers combines."""
    weapons: Annotated[dict[str, Weapon], rows(__package__, "weapons.toml")] = Field(default_factory=dict)
    armor: Annotated[dict[str, Armor], rows(__package__, "armor.toml")] = Field(default_factory=dict)
