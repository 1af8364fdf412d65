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
    """A row of the weapons table, or an attacking power. Its dice are used unless a pool, stat or skill is given."""
    cover: Layers = Field(default_factory=list)
    """What the target is behind: a row of the armour table, or {"name": ..., "covers": [locations]}."""
    spray: bool = False
    """Add the weapon's Spray dice, and hit with every set."""
    more_targets: CharacterIds = Field(default_factory=list)
    """Where every set hits, they go to the target and these in turn."""
    caught: CharacterIds = Field(default_factory=list)
    """Who else is within an Area weapon's radius."""
    yards: Annotated[float, Field(ge=0)] | None = None
    """The distance, to check against a power's range."""


class DamageParams(Value):
    target: CharacterId
    weapon: Name | None = None
    """Goes with width and height."""
    width: Annotated[int, Field(ge=2, le=100)] | None = None
    height: Face | None = None
    location: Name | None = None
    """Goes with shock and killing."""
    shock: _Points | None = None
    killing: _Points | None = None
    penetration: Rating = 0
    """On top of the weapon's own."""
    cover: Layers = Field(default_factory=list)
    """What the target is behind, as for ore.attack."""
    caught: CharacterIds = Field(default_factory=list)
    """Who else is within an Area weapon's radius."""
    ignore_armor: bool = False
