"""The combat contract: the phases of a round, for plugins whose rules depend on them."""

from abc import abstractmethod
from typing import Literal

from pydantic import Field

from vtt_bridge.api import Contract, Declared, Transaction, Value
from vtt_plugins.contracts.damage import Blow

Phase = Literal["declare", "roll", "resolve"]


class Defense(Value):
    gobble: int = Field(ge=0)


def combat_defense(tx: Transaction, defense: Defense, character: str, action: str) -> None:
    """Stage: the gobble dice of a "dodge", a "block" or a "defend" that has succeeded."""


def combat_maneuver(tx: Transaction, maneuver: str, blow: Blow) -> None:
    """Called for each maneuver of an attack that got past HAR, to give a row of the maneuvers table its effect."""


class Combat(Contract):
    hooks: Declared = (combat_defense, combat_maneuver)

    @abstractmethod
    def phase(self, tx: Transaction, character: str) -> Phase | None:
        """The phase of the round that a character is fighting in, or None if it is in none."""

    @abstractmethod
    def has_rolled(self, tx: Transaction, character: str) -> bool:
        """Whether a fighter has picked up its dice this round."""

    def acts_in_secret(self, tx: Transaction, character: str) -> bool:
        """Whether a fighter declared or rolled this round's action in private or blind."""
        return False

    @abstractmethod
    def quicken(self, tx: Transaction, character: str, sense: int) -> None:
        """Raise a fighter's Sense for this round's order of declaring. Raises `Refused` if it has declared."""
