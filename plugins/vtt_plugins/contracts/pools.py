"""The pools contract: One-Roll Engine dice, from a sheet or a typed pool to the set that is used."""

from abc import abstractmethod
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from vtt_bridge.api import Contract, Declared, Event, Later, Name, Transaction, Value, name_key, owner_of
from vtt_plugins.contracts.characters import CharacterId, SheetPart
from vtt_plugins.contracts.pool_notation import MOST_DICE, PoolText

SYSTEM = "ore"

Face = Annotated[int, Field(ge=1, le=10)]
DiceCount = Annotated[int, Field(ge=0, le=MOST_DICE)]
StatName = Annotated[
    Literal["body", "coordination", "sense", "mind", "charm", "command"],
    BeforeValidator(lambda name: name_key(name) if isinstance(name, str) else name),
]


class Stats(Value):
    body: PoolText = "2d"
    coordination: PoolText = "2d"
    sense: PoolText = "2d"
    mind: PoolText = "2d"
    charm: PoolText = "2d"
    command: PoolText = "2d"


class Skill(Value):
    stat: StatName | None = None
    """Taken from the campaign's table of skills if it is left out. Without one, each roll names a stat."""
    dice: PoolText


def _skill(given: Any) -> Any:
    return given if isinstance(given, dict | Skill) else {"dice": given}


class Abilities(Value):
    stats: Stats = Stats()
    """ORE: the dice in body, coordination, sense, mind, charm and command."""
    skills: dict[Name, Annotated[Skill, BeforeValidator(_skill, json_schema_input_type=Skill | int | str)]] = Field(
        default_factory=dict, max_length=200
    )
    """ORE: each skill's dice, or its stat and dice."""


ABILITIES = SheetPart("sheet.ore", Abilities, owner_of, systems=(SYSTEM,))


class RollParams(Value):
    pool: int | Annotated[str, Field(max_length=600)] | None = None
    """A number of dice, or text such as "6d+2hd+1wd", in place of a stat and a skill."""
    character: CharacterId | None = None
    """Who rolls."""
    stat: StatName | None = None
    """May be left out if the skill has one."""
    skill: Name | None = None
    """One that is not on the sheet adds no dice."""
    difficulty: Face = 1
    """The least height that counts."""
    bonus: DiceCount = 0
    """Bonus dice."""
    penalty: DiceCount = 0
    """Penalty dice."""
    wiggle: Literal["best"] | list[Face] | None = None
    """The faces for wiggle dice, given ahead. Otherwise they are asked for after the roll."""
    choose_set: bool = False
    """Ask which set to use if there are several, instead of taking the widest, then tallest."""


class Attempt(RollParams):
    """A roll, and what it is for."""

    action: str = "roll"
    """Such as "attack"."""
    target: str | None = None
    weapon: str | None = None


class PoolPlan(Value):
    """A pool before its bonuses, its penalties and the cap are worked in."""

    normal: int = Field(ge=0)
    hard: int = Field(ge=0)
    wiggle: int = Field(ge=0)
    bonus: int = Field(ge=0)
    penalty: int = Field(ge=0)
    difficulty: Face


class Dice(Value):
    faces: list[Face]


class DiceSet(Value):
    width: int = Field(ge=1)
    height: Face

    def __str__(self) -> str:
        return f"{self.width}×{self.height}"


class Reading(Value):
    set: DiceSet | None
    """The set that is used. With none, the roll fails."""


class Roll(Value):
    faces: list[Face]
    """Every die, tallest first."""
    sets: list[DiceSet]
    """All of them, even those below the difficulty: widest, then tallest, first."""
    loose: list[Face]
    """The dice that are in no set."""
    natural: list[Face]
    """The faces that were really rolled, without hard and wiggle dice."""
    difficulty: Face
    set: DiceSet | None = None
    """The set that is used."""
    success: bool | None = None
    """Null while wiggle dice wait for their faces."""
    botch: bool = False
    near_miss: bool = False


class Rolled(Event, Roll):
    """A finished roll. The owner and GMs also get `pool`, `stat` and `skill`."""

    type = "ore.rolled"
    character: str | None
    action: str
    target: str | None
    weapon: str | None


class Rolling(Rolled):
    """A roll that waits for a choice, as far as it is known. `ore.rolled` follows with the answer."""

    type = "ore.rolling"


def ore_pool(tx: Transaction, pool: PoolPlan, attempt: Attempt) -> None:
    """Stage: the dice, bonuses, penalties and difficulty, before the cap."""


def ore_dice(tx: Transaction, dice: Dice, attempt: Attempt) -> None:
    """Stage: the faces of the normal dice, as they fell."""


def ore_reading(tx: Transaction, reading: Reading, attempt: Attempt, faces: list[int]) -> None:
    """Stage: the set that is used, once every die has its face."""


class Pools(Contract):
    kinds: Declared = (ABILITIES,)
    events: Declared = (Rolled, Rolling)
    hooks: Declared = (ore_pool, ore_dice, ore_reading)

    @abstractmethod
    def stat_for(self, tx: Transaction, character: str, skill: str) -> StatName | None:
        """The stat that a character rolls with a skill, from the sheet or else the campaign's table."""

    @abstractmethod
    def roll(self, tx: Transaction, attempt: Attempt, then: Later | None = None) -> Roll:
        """Roll and announce it. The caller has already made sure that the sender may.

        If the roll needs choices, this returns what is known so far. `then` is a step that is given
        the finished `Roll`, now or in the command that answers the last choice.
        """
