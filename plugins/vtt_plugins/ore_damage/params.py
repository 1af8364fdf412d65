"""The params of `ore.attack` and `ore.damage`."""

from typing import Annotated

from pydantic import Field

from vtt_bridge.api import Name, Value
from vtt_plugins.contracts.characters import CharacterId, CharacterIds
from vtt_plugins.contracts.damage import Layers, Rating
from vtt_plugins.contracts.pools import Face, NamedOptions, RollParams
from vtt_plugins.contracts.wounds import MOST_HARM

_Points = Annotated[int, Field(ge=0, le=MOST_HARM)]


class AttackParams(NamedOptions, RollParams):
    character: CharacterId
    """Who attacks."""
    target: CharacterId
    weapon: Name | None = None
    """A weapon or an attacking power, whose dice are used unless a pool, stat or skill is given.

    A weapon is a row of the weapons table.
    """
    cover: Layers = Field(default_factory=list)
    """What the target is behind. Give a row of the armour table, or {"name": ..., "covers": [locations]}."""
    spray: bool = False
    """Add the weapon's Spray dice, and hit with every set."""
    more_targets: CharacterIds = Field(default_factory=list)
    """Who else is hit when every set counts, as in a spray. The sets go to the target and these in turn."""
    caught: CharacterIds = Field(default_factory=list)
    """Who else is within an Area weapon's radius."""
    yards: Annotated[float, Field(ge=0)] | None = None
    """The distance, to check against a power's range."""


class DamageParams(Value):
    target: CharacterId
    weapon: Name | None = None
    """The weapon that hit, with the width and height of its set."""
    width: Annotated[int, Field(ge=2, le=100)] | None = None
    height: Face | None = None
    location: Name | None = None
    """Where the Shock and Killing go, in place of a weapon."""
    shock: _Points | None = None
    killing: _Points | None = None
    penetration: Rating = 0
    """Penetration on top of the weapon's own."""
    cover: Layers = Field(default_factory=list)
    """What the target is behind. It is given as for `ore.attack`."""
    caught: CharacterIds = Field(default_factory=list)
    """Who else is within an Area weapon's radius."""
    ignore_armor: bool = False
