"""The combat plugin's settings, and the rows of its tables."""

from typing import Annotated, Literal

from pydantic import Field

from vtt_bridge.api import Name, Settings, Value, rows


class Maneuver(Value):
    on: Literal["any", "attack", "melee", "melee_or_thrown", "itself"] = "attack"
    cost: int = Field(default=1, ge=0)
    replaces_damage: bool = False
    aliases: list[Name] = Field(default_factory=list)


class Range(Value):
    dice: int = 0
    gobble: int = Field(default=0, ge=0)


class CombatSettings(Settings, title="Wild Talents: combat"):
    sniper_die_on_top: bool = Field(default=True, title="The sniper's die is extra")
    """The sniper's die is outside the limit that aiming shares with extra time and Inspiration."""
    gunfire_needs_speed: bool = Field(default=True, title="Only the fast dodge bullets")
    """Dodging or blocking gunfire takes Coordination 6d or a Defends power."""
    contests_by: Literal["height", "width"] = Field(default="height", title="Contests go by")
    """Whether the taller or the wider set wins a contest. The other breaks a tie. A house guess."""
    pins_restrict: bool = Field(default=True, title="A pin limits what can be done")
    """A pinned character can only try to escape, or attack the holder. A house guess."""
    choke_damage: int = Field(default=1, ge=1, title="Damage of a choke")
    """A choke's points to the head each round. A house guess."""
    fall_location: Name = Field(default="torso", title="Where a knockdown hurts")
    """Where the Shock of a knockdown or a wrestle goes. A house guess."""
    suppression_width: int = Field(default=2, ge=2, title="Width of suppressing fire")
    """The width of a hit from suppressing fire. A house guess."""
    knockback_yards: float = Field(default=1, ge=0, title="Yards of knockback")
    """How far each point of damage before armour throws a target. 0 turns knockback off. A house guess."""
    person_weight: float = Field(default=150, gt=0, title="Weight of a person")
    """What someone weighs, in pounds, if their sheet does not say. A house guess."""
    maneuvers: Annotated[dict[str, Maneuver], rows(__package__, "maneuvers.toml")] = Field(
        default_factory=dict, title="Maneuvers"
    )
    """What each maneuver costs in dice, and the actions that it can go with."""
    ranges: Annotated[dict[str, Range], rows(__package__, "ranges.toml")] = Field(default_factory=dict, title="Ranges")
    """The dice that an attack gains or loses at each range."""
