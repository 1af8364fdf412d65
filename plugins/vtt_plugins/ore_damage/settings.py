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


class DamageSettings(Settings, title="Wild Talents: damage"):
    har_layers: Stacking = Field(default="sum", title="Layers of heavy armour")
    """How the HAR of several layers combines. A house guess."""
    lar_layers: Stacking = Field(default="highest", title="Layers of light armour")
    """How the LAR of several layers combines. A house guess."""
    weapons: Annotated[dict[str, Weapon], rows(__package__, "weapons.toml")] = Field(
        default_factory=dict, title="Weapons"
    )
    """Each weapon's damage, the skill that attacks with it, and its qualities."""
    armor: Annotated[dict[str, Armor], rows(__package__, "armor.toml")] = Field(default_factory=dict, title="Armour")
    """The ratings of armour and cover. A row protects every location unless it lists some."""
