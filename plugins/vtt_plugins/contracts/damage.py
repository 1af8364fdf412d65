"""The damage contract: ORE weapons and armour, and the way from a hit to a wound."""

from abc import abstractmethod
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from vtt_bridge.api import Contract, Declared, Event, Name, Transaction, Value, owner_of
from vtt_plugins.contracts.characters import SheetPart
from vtt_plugins.contracts.pools import SYSTEM, DiceSet
from vtt_plugins.contracts.wounds import Harm

Rating = Annotated[int, Field(ge=0, le=100)]


class Layer(Value):
    """A piece of armour or cover. What is left out comes from the row that `name` gives."""

    name: Name | None = None
    lar: Rating | None = None
    har: Rating | None = None
    hardened: bool | None = None
    covers: Annotated[list[Name], Field(max_length=30)] | None = None
    """Locations, or "arm" and "leg" for all such. An empty list is everything."""


def _layers(given: Any) -> Any:
    listed = given if isinstance(given, list) else [given]
    return [{"name": each} if isinstance(each, str) else each for each in listed]


Layers = Annotated[
    list[Layer],
    Field(max_length=20),
    BeforeValidator(_layers, json_schema_input_type=str | Layer | list[str | Layer]),
]
"""A row of the armour table, or `{"lar": 2}`, or a list of those."""


class Gear(Value):
    weapons: list[Name] = Field(default_factory=list, max_length=100)
    """Rows of the ORE weapons table that the character carries."""
    armor: Layers = Field(default_factory=list)
    """What the character wears: a row of the armour table, or ratings such as {"lar": 2}, or a list."""


GEAR = SheetPart("sheet.gear", Gear, owner_of, systems=(SYSTEM,))


class Blow(Value):
    """Something about to hurt a character: a weapon with a set, or plain harm at a location."""

    target: str
    attacker: str | None = None
    weapon: str | None = None
    set: DiceSet | None = None
    location: str | None = None
    """Where it lands, in place of where the set's height would put it."""
    harm: Harm | None = None
    penetration: Rating = 0
    """On top of the weapon's own."""
    cover: Layers = Field(default_factory=list)
    ignore_armor: bool = False


class Hit(Value):
    location: Name
    width: int = Field(ge=0)
    """0 for harm that came from no roll."""
    penetration: int = Field(ge=0)


class Protection(Value):
    """All the layers over one location. The hardened ratings are those that Penetration cannot lower."""

    lar: int = Field(default=0, ge=0)
    har: int = Field(default=0, ge=0)
    hardened_lar: int = Field(default=0, ge=0)
    hardened_har: int = Field(default=0, ge=0)


class Dealt(Harm):
    location: str


class Damaged(Event):
    """A blow landed. Whoever may see the target's wounds also gets the `shock` and `killing` that got through."""

    type = "ore.damaged"
    target: str
    attacker: str | None
    weapon: str | None
    location: str


def ore_hit(tx: Transaction, hit: Hit, blow: Blow) -> None:
    """Stage: where a blow lands, how wide it is, and its Penetration."""


def ore_armor(tx: Transaction, armor: Protection, blow: Blow, hit: Hit) -> None:
    """Stage: the armour over the location, before Penetration."""


def ore_damage(tx: Transaction, damage: Harm, blow: Blow, hit: Hit) -> None:
    """Stage: the damage of a blow that HAR did not stop, before LAR."""


def ore_wound(tx: Transaction, damage: Harm, blow: Blow, hit: Hit) -> None:
    """Stage: the damage after all armour, just before it is marked."""


class Damage(Contract):
    kinds: Declared = (GEAR,)
    events: Declared = (Damaged,)
    hooks: Declared = (ore_hit, ore_armor, ore_damage, ore_wound)

    @abstractmethod
    def strike(self, tx: Transaction, blow: Blow) -> Dealt:
        """Take a blow through armour, announce it, mark it, and return what got through."""
