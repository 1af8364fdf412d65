"""The powers contract: Miracles, hyperstats and hyperskills."""

from abc import abstractmethod
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from vtt_bridge.api import Contract, Declared, Event, Name, Transaction, Value, owner_of
from vtt_plugins.contracts.characters import CharacterId, SheetPart
from vtt_plugins.contracts.damage import DamageText, Qualities, Rating, Reach
from vtt_plugins.contracts.pool_notation import PoolText, read_pool
from vtt_plugins.contracts.pools import SYSTEM, Attempt, DiceSet, StatName

Amount = Annotated[float, Field(ge=0)]


class Strength(Value):
    """The part of a power that can weaken. A level of 0 means that it lacks that quality."""

    dice: PoolText
    """Its pool."""
    attacks: Rating = 0
    """Its level of Attacks."""
    defends: Rating = 0
    """Its level of Defends."""
    useful: Rating = 0
    """Its level of Useful."""
    lar: Rating = 0
    """The light armour that it gives."""
    har: Rating = 0
    """The heavy armour that it gives."""


class Power(Qualities, Strength):
    """A Miracle, a hyperstat or a hyperskill."""

    stat: StatName | None = None
    """Makes it a hyperstat: its dice are added to that stat."""
    skill: Name | None = None
    """Makes it a hyperskill."""
    capacities: list[Literal["range", "mass", "speed"]] = Field(default=["range"], max_length=3)
    """How far, how much and how fast it works. With no range, it works by touch."""
    damage: DamageText | None = None
    """The damage at its first Attacks level, if not the campaign's usual."""
    reach: Reach | None = None
    """By default ranged if it has range, and otherwise melee."""
    heals: bool = False
    """Whether a use can heal a location."""
    influences: bool = False
    """It changes its target's body or mind, and so can be resisted with Willpower."""
    boosters: Rating = 0
    """Each makes its capacities ten times as great."""
    doublings: Rating = 0
    """How often No Upward Limit doubles its mass capacity."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.stat and self.skill:
            raise ValueError("a power adds to a stat or to a skill, not both")
        if not read_pool(self.dice).pool.size:
            raise ValueError("a power needs at least one die")
        return self


class PowerList(Value):
    powers: dict[Name, Power] = Field(default_factory=dict, max_length=50)
    """Miracles, hyperstats and hyperskills, by name."""


POWERS = SheetPart("sheet.powers", PowerList, owner_of, systems=(SYSTEM,), edited_by="players_edit")


class Use(Value):
    """A use of a Miracle that is neither an attack nor a defence."""

    character: CharacterId
    """Who uses it."""
    power: Name
    """The power's name on the sheet."""
    target: CharacterId | None = None
    """Whom it is used on."""
    location: Name | None = None
    """Where a healing power works."""
    yards: Amount | None = None
    """The distance, to check against the power's range."""
    pounds: Amount | None = None
    """The weight, to check against the power's mass capacity."""
    mph: Amount | None = None
    """The speed, to check against the power's top speed."""


class Used(Event):
    """A Miracle worked."""

    type = "miracle.used"
    character: str
    power: str
    target: str | None
    set: DiceSet


class Resisted(Event):
    """Width was bought off a power, which fails below 2. Whoever saw it used also gets the `width` left."""

    type = "miracle.resisted"
    target: str
    failed: bool


def power_strength(tx: Transaction, strength: Strength, character: str, power: str) -> None:
    """Stage: a power's dice and levels, whenever it is used or counted."""


class Powers(Contract):
    kinds: Declared = (POWERS,)
    events: Declared = (Used, Resisted)
    hooks: Declared = (power_strength,)

    @abstractmethod
    def power(self, tx: Transaction, character: str, name: str) -> Power:
        """One of a character's powers, at its present strength. Raises `InvalidParams` if there is none."""

    @abstractmethod
    def top_speed(self, tx: Transaction, character: str, name: str) -> float:
        """In yards a round."""

    @abstractmethod
    def attempt(self, tx: Transaction, use: Use) -> Attempt:
        """The roll for a use. Raises `Refused` if the power cannot do that."""

    @abstractmethod
    def take_effect(self, tx: Transaction, use: Use, dice: DiceSet) -> None:
        """Carry out a use that succeeded with this set."""

    @abstractmethod
    def resist(self, tx: Transaction, target: str, width: int) -> None:
        """Take width off the power that is changing the target this round. Raises `Refused` if there is none."""
