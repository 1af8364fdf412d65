"""The willpower contract: Willpower, and the Base Will beneath it."""

from abc import abstractmethod
from typing import Annotated, Literal

from pydantic import Field

from vtt_bridge.api import Contract, Declared, Event, Name, Transaction, Value, if_shown
from vtt_plugins.contracts.characters import SheetPart
from vtt_plugins.contracts.pools import SYSTEM

MOST_POINTS = 100_000

Points = Annotated[int, Field(ge=0, le=MOST_POINTS)]


class Will(Value):
    base_will: Points = 0
    """Starts as the dice in Charm and Command."""
    willpower: Points = 0
    """Starts as Base Will."""
    earmarked: dict[Name, Points] = Field(default_factory=dict)
    """Points among the Willpower that were given to be spent in one way only."""


WILL = SheetPart("sheet.willpower", Will, if_shown, systems=(SYSTEM,))


class Amount(Value):
    """The size of a change in Willpower."""

    points: Points
    """How many points."""


class Changed(Event):
    """Willpower was gained, spent or lost. The totals are those afterwards."""

    type = "willpower.changed"
    character: str
    change: Literal["gain", "spend", "loss"]
    reason: str
    points: int
    willpower: int
    base_will: int


def willpower_change(tx: Transaction, amount: Amount, character: str, change: str, reason: str) -> None:
    """Stage: the size of a "gain", a "spend" or a "loss", before it is made."""


def willpower_way(tx: Transaction) -> None:
    """Return the name of a way of spending Willpower that a plugin adds, so that gifts can be earmarked for it."""


class Willpower(Contract):
    kinds: Declared = (WILL,)
    events: Declared = (Changed,)
    hooks: Declared = (willpower_change, willpower_way)

    @abstractmethod
    def gain(self, tx: Transaction, character: str, points: int, reason: str) -> Will:
        """Add Willpower."""

    @abstractmethod
    def spend(self, tx: Transaction, character: str, points: int, way: str) -> Will:
        """Pay for something. Raises `Refused` if the character has too little that may be spent that way."""

    @abstractmethod
    def lose(self, tx: Transaction, character: str, points: int | Literal["half"], reason: str) -> Will:
        """Take Willpower away, and then Base Will if that is not enough."""
