"""The pools contract: One-Roll Engine dice, from a sheet or a typed pool to the set that is used."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import BeforeValidator, Field

from vtt_bridge.api import (
    Audience,
    Contract,
    Declared,
    Event,
    Later,
    Name,
    Renamable,
    Transaction,
    Value,
    if_shown,
    look_up,
    owner_of,
)
from vtt_plugins.contracts.characters import CharacterId, SheetPart
from vtt_plugins.contracts.offers import OfferTaken
from vtt_plugins.contracts.pool_notation import MOST_DICE, Pool, PoolText

SYSTEM = "ore"
LEAST_WIDTH, HARD_FACE = 2, 10

Face = Annotated[int, Field(ge=1, le=10)]
Difficulty = Face | Name
DiceCount = Annotated[int, Field(ge=0, le=MOST_DICE)]
_StatKey = Literal["body", "coordination", "sense", "mind", "charm", "command"]
STAT_NAMES = Renamable("stat", get_args(_StatKey))
"""What the campaign calls the six stats."""
StatName = Annotated[_StatKey, BeforeValidator(STAT_NAMES.key)]


_SAME_SKILL = ("stability", "mental_stability")


def names_of(skill: str) -> tuple[str, ...]:
    """A skill's name, and then any other that the rules have for it."""
    return (skill, *(name for name in _SAME_SKILL if name != skill)) if skill in _SAME_SKILL else (skill,)


def height_of(tx: Transaction, difficulty: int | str) -> int:
    """A difficulty as a number, whether it was given as one or by name."""
    if isinstance(difficulty, int):
        return difficulty
    return int(look_up("difficulty", difficulty, tx.tables.get("ore.difficulties", {}))[1])


class Stats(Value):
    body: PoolText = "2d"
    coordination: PoolText = "2d"
    sense: PoolText = "2d"
    mind: PoolText = "2d"
    charm: PoolText = "2d"
    command: PoolText = "2d"


class Skill(Value):
    stat: StatName | None = None
    """The stat that it goes with, if not the one in the campaign's table. With neither, each roll names a stat."""
    dice: PoolText
    """The skill's own dice, which are added to the stat's."""


def _skill(given: Any) -> Any:
    return given if isinstance(given, dict | Skill) else {"dice": given}


class Abilities(Value):
    stats: Annotated[Stats, BeforeValidator(STAT_NAMES.keyed)] = Stats()
    """The dice in each stat. Wild Talents has body, coordination, sense, mind, charm and command."""
    skills: dict[Name, Annotated[Skill, BeforeValidator(_skill, json_schema_input_type=Skill | int | str)]] = Field(
        default_factory=dict, max_length=200
    )
    """The dice in each skill. In Wild Talents, give a skill's dice, or its stat and dice."""

    def name_for(self, skill: str) -> str:
        """What this sheet calls a skill."""
        return next((name for name in names_of(skill) if name in self.skills), skill)


ABILITIES = SheetPart(
    "sheet.ore", Abilities, owner_of, systems=(SYSTEM,), system_title="Wild Talents", edited_by="players_edit"
)


class RollOptions(Value):
    """What any roll can be given, whatever its dice."""

    difficulty: Face = 1
    """The least height that counts."""
    bonus: DiceCount = 0
    """Bonus dice."""
    penalty: DiceCount = 0
    """Penalty dice."""
    extra_time: Annotated[int, Field(ge=0, le=2)] = 0
    """Dice for taking longer, which with aiming and Inspiration come to at most 2."""
    limb: Name | None = None
    """A limb that the action needs. It names a hit location, and the roll is refused if that is useless."""
    wiggle: Literal["best"] | list[Face] | None = None
    """The faces for wiggle dice, given ahead. Otherwise they are asked for after the roll."""
    choose_set: bool = False
    """Ask which set to use if there are several, instead of taking the widest, then tallest."""

    def options(self) -> dict[str, Any]:
        """The options alone, as fields for an `Attempt`."""
        return {name: getattr(self, name) for name in RollOptions.model_fields}


class NamedOptions(RollOptions):
    """The same, for a method that also takes a difficulty by name."""

    difficulty: Difficulty = 1  # type: ignore[assignment]
    """The least height that counts, or a difficulty such as "hard". Names come from the difficulties table."""

    def options_in(self, tx: Transaction) -> dict[str, Any]:
        """Like `options`, with a named difficulty turned into its number."""
        return {**self.options(), "difficulty": height_of(tx, self.difficulty)}


class RollParams(RollOptions):
    pool: int | Annotated[str, Field(max_length=600)] | None = None
    """A number of dice, or text such as "6d+2hd+1wd", in place of a stat and a skill."""
    character: CharacterId | None = None
    """Who rolls."""
    stat: StatName | None = None
    """Needed only if the skill has no stat of its own, or to use another."""
    skill: Name | None = None
    """A skill that is not on the sheet adds no dice."""


class Modifier(Value):
    """A change to a pool, with its reason."""

    reason: str
    """What the trace calls it."""
    dice: int = 0
    """A bonus or, below 0, a penalty."""
    gobble: int = 0
    """Dice to take out of the tallest set."""


class Veil(Value):
    """Keeps a difficulty that comes from a sheet to those who may see that part of it."""

    asked: Face
    """The difficulty that everyone else is shown."""
    about: str
    """The character whose sheet it comes from."""
    seen_by: Literal["if_shown", "owner_of"]
    """The audience of that character who may see it."""

    @property
    def audience(self) -> Audience:
        """Who may see the true difficulty."""
        return if_shown(self.about) if self.seen_by == "if_shown" else owner_of(self.about)


class DiceSet(Value):
    """Dice that show the same face."""

    width: int = Field(ge=1)
    """How many dice match."""
    height: Face
    """The face that they show."""

    def __str__(self) -> str:
        return f"{self.width}×{self.height}"


class Wanted(Value):
    """What makes a set good for one action, where that is not just being wide and then tall."""

    heights: list[Face] = Field(default_factory=list)
    """Those that would do what was declared, such as a called shot's."""
    against: list[DiceSet] = Field(default_factory=list)
    """Attacks to stop, each with a set that is as wide and as tall. It guides wiggle dice."""
    by: Literal["width", "height"] = "width"
    """Which counts first."""


class Attempt(RollParams):
    """A roll, and what it is for."""

    action: str = "roll"
    """Such as "attack"."""
    target: str | None = None
    """The id of the character that it is aimed at."""
    weapon: str | None = None
    """The name of the weapon that is used."""
    power: str | None = None
    """The Miracle whose dice these are."""
    roller: str | None = None
    """Who or what rolls a pool that is no character's."""
    yards: float | None = None
    """How far off the target is."""
    hands: int = 0
    """The good arms that it takes."""
    spray: int = 0
    """Spray dice."""
    capacity: int | None = None
    """The weapon's, if it can run dry."""
    burst: bool = False
    """Whether it uses a round of ammunition for each die."""
    aim: int = 0
    """Bonus dice from aiming."""
    modifiers: list[Modifier] = Field(default_factory=list)
    """Further bonuses and penalties, each with its reason."""
    fixed: list[Face] = Field(default_factory=list)
    """Dice that are set before the rest are rolled."""
    determined: bool = False
    """Whether it is a determined action."""
    also: list["Attempt"] = Field(default_factory=list)
    """Other actions that share the roll. The smallest of the pools is used."""
    veil: Veil | None = None
    """Hides a difficulty that comes from a sheet. `at_least` sets it."""
    faces_only: bool = False
    """The faces are what counts, so a roll with no set has not failed."""
    wanted: Wanted | None = None
    """Which set serves the action best. By default the widest, then tallest."""
    declared: bool = False
    """It is what its fighter declared, so a combat round does not hold it back."""
    offers: bool | None = None
    """Whether plugins may make offers. By default they may if a step waits for the roll, since an offer delays it."""

    def at_least(self, difficulty: int, about: str, seen_by: Literal["if_shown", "owner_of"]) -> "Attempt":
        """With a least difficulty that is a secret of one character's sheet."""
        veil = Veil(asked=self.difficulty, about=about, seen_by=seen_by)
        return self.but(difficulty=max(self.difficulty, difficulty), veil=veil)


class StatChoice(Value):
    """The stat that goes with a skill."""

    stat: StatName | None
    """None if the skill has none, so that the roll has to name one."""


class TraitDice(Value):
    """A character's dice in one stat or skill."""

    normal: int = Field(ge=0)
    """Dice that are rolled."""
    hard: int = Field(ge=0)
    """Dice that always show 10."""
    wiggle: int = Field(ge=0)
    """Dice that are set after the roll."""
    usable: bool = True
    """False if it cannot be rolled at all."""


class PoolPlan(Value):
    """A pool before its bonuses, its penalties and the cap are worked in."""

    normal: int = Field(ge=0)
    """Dice that are rolled."""
    hard: int = Field(ge=0)
    """Dice that always show 10."""
    wiggle: int = Field(ge=0)
    """Dice that are set after the roll."""
    bonus: int = Field(ge=0)
    """Dice to add."""
    penalty: int = Field(ge=0)
    """Dice to take away."""
    difficulty: Face
    """The least height that counts."""
    aid: int = Field(default=0, ge=0)
    """Bonus dice from aiming, extra time and Inspiration, which share a limit."""
    offset: int = Field(default=0, ge=0)
    """Cancels penalty dice, but never becomes a bonus."""
    gobble: int = Field(default=0, ge=0)
    """Each takes a die from the tallest set."""


class Planned(NamedTuple):
    """What would be rolled."""

    pool: Pool
    difficulty: int
    gobble: int


class Dice(Value):
    """The normal dice of a pool."""

    faces: list[Face]
    """What each shows."""


def gobble_tallest(sets: list[DiceSet]) -> list[DiceSet]:
    """Take a die from the tallest set, and return those that are left: widest, then tallest, first."""
    tallest = max(sets, key=lambda each: each.height, default=None)
    left = [each.but(width=each.width - 1) if each is tallest else each for each in sets if each.width > 1]
    return sorted((each for each in left if each.width > 1), key=lambda each: (each.width, each.height), reverse=True)


def best_set(sets: Sequence[DiceSet], difficulty: int, wanted: Wanted | None = None) -> DiceSet | None:
    """The set that is used if nobody chooses, from sets that are widest, then tallest, first."""
    usable = [each for each in sets if each.height >= difficulty]
    if wanted and wanted.by == "height":
        usable.sort(key=lambda each: each.height, reverse=True)
    heights: Collection[int] = wanted.heights if wanted else ()
    return next((each for each in usable if each.height in heights), usable[0] if usable else None)


class Reading(Value):
    """What a pool's roll means."""

    set: DiceSet | None
    """The set that is used. With none, the roll fails."""


class Roll(Value):
    """A pool as it was rolled and read."""

    faces: list[Face]
    """Every die, tallest first."""
    sets: list[DiceSet]
    """All of them, even those below the difficulty: widest, then tallest, first."""
    loose: list[Face]
    """The dice that are in no set."""
    natural: list[Face]
    """The faces that stand as they were rolled: not hard, wiggle or fixed dice, or any that were changed."""
    difficulty: Face
    """The least height that counts."""
    set: DiceSet | None = None
    """The set that is used."""
    success: bool | None = None
    """Null while a choice that could decide it is waiting."""
    gobbled: list[Face] = Field(default_factory=list)
    """The faces that penalties took out of sets."""
    botch: bool = False
    near_miss: bool = False

    def sets_in_play(self, wanted: Wanted | None = None) -> list[DiceSet]:
        """The sets as the roll was read, for what uses several: first `set`, then any that it did not replace.

        A failure keeps only those below the difficulty. Use this, and not `sets`, which are the dice as they lie.
        """
        if self.set is None:
            return [each for each in self.sets if each.height < self.difficulty]
        is_new = all(each.height != self.set.height for each in self.sets)
        replaced = best_set(self.sets, self.difficulty, wanted) if is_new else None
        return [self.set, *(each for each in self.sets if each.height != self.set.height and each != replaced)]


class Rolled(Event, Roll):
    """A finished roll. The owner and GMs also get `pool`, `stat` and `skill`."""

    type = "ore.rolled"
    character: str | None
    action: str
    target: str | None
    weapon: str | None
    power: str | None


class Rolling(Rolled):
    """A roll that waits for a choice, as far as it is known. `ore.rolled` follows with the answer."""

    type = "ore.rolling"


def ore_stat(tx: Transaction, choice: StatChoice, character: str, skill: str) -> None:
    """Stage: the stat that goes with a skill, when the roll names none."""


def ore_trait(tx: Transaction, dice: TraitDice, character: str, trait: str) -> None:
    """Stage: the dice in a stat or a skill, whenever they are rolled or counted."""


def ore_allowed(tx: Transaction, attempt: Attempt, pool: Pool) -> None:
    """Called for each action of a character's roll, with its pool. Raise `Refused` to prevent it; change nothing."""


def ore_picked_up(tx: Transaction, attempt: Attempt, pool: Pool) -> None:
    """Called for each action of a character's roll just before the dice fall: the place to use up what it costs."""


def ore_finished(tx: Transaction, attempt: Attempt, roll: Roll) -> None:
    """Called once a roll is complete and announced, before it has its effect."""


def ore_pool(tx: Transaction, pool: PoolPlan, attempt: Attempt) -> None:
    """Stage: the dice, bonuses, penalties and difficulty, before the cap."""


def ore_dice(tx: Transaction, dice: Dice, attempt: Attempt) -> None:
    """Stage: the faces of the normal dice, as they fell."""


def ore_hard_dice(tx: Transaction, dice: Dice, attempt: Attempt, faces: list[int]) -> None:
    """Stage: the faces of the hard dice, once the normal dice have fallen as `faces`. Odds take them for tens."""


def ore_reading(tx: Transaction, reading: Reading, attempt: Attempt, faces: list[int]) -> None:
    """Stage: the set that is used, once every die has its face."""


def ore_offers(tx: Transaction, attempt: Attempt, roll: Roll) -> None:
    """Return an `Offer`, a list of those, or None, for a roll that has been read and does not count yet."""


class Pools(Contract):
    kinds: Declared = (ABILITIES,)
    events: Declared = (Rolled, Rolling, OfferTaken)
    hooks: Declared = (
        ore_stat,
        ore_trait,
        ore_pool,
        ore_allowed,
        ore_picked_up,
        ore_dice,
        ore_hard_dice,
        ore_reading,
        ore_offers,
        ore_finished,
    )

    @abstractmethod
    def stat_for(self, tx: Transaction, character: str, skill: str) -> StatName | None:
        """The stat that a character rolls with a skill, from the sheet or else the campaign's table."""

    @abstractmethod
    def dice(self, tx: Transaction, character: str, trait: str) -> Pool:
        """A character's dice in a stat or a skill, with powers and the like counted in."""

    @abstractmethod
    def plan(self, tx: Transaction, attempt: Attempt) -> Planned:
        """What `roll` would pick up, or the error that it would raise. It changes and traces nothing."""

    @abstractmethod
    def roll(self, tx: Transaction, attempt: Attempt, then: Later | None = None) -> Roll:
        """Roll and announce it. The caller has already made sure that the sender may.

        If the roll needs choices, this returns what is known so far. `then` is a step that is given
        the finished `Roll`, now or in the command that answers the last choice. Give the roll its effect there.
        """
