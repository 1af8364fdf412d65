"""The weapon and armour tables, and the other damage settings under `[settings.ore]`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from vtt_bridge.api import Name, Settings, Value, rows
from vtt_plugins.contracts.damage import Rating
from vtt_plugins.contracts.pool_notation import PoolText
from vtt_plugins.contracts.pools import StatName
from vtt_plugins.ore_damage.formula import read_formula


def _readable(text: str) -> str:
    read_formula(text)
    return text


class Weapon(Value):
    damage: Annotated[str, AfterValidator(_readable)]
    skill: Name = "ranged_weapon"
    stat: StatName | None = None
    """By default, the skill's."""
    penetration: Rating = 0
    location: Name | None = None
    """Where it always lands, on a body that has such a place."""
    unarmed: bool = False
    """Needs no carrying."""
    area: PoolText | None = None
    burn: bool = False
    daze: bool = False
    spray: Rating = 0
    aliases: list[Name] = Field(default_factory=list)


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
