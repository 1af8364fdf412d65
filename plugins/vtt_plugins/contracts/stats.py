"""The stats contract: what a character's dice in a stat allow, apart from rolling them."""

from abc import abstractmethod
from typing import Literal

from vtt_bridge.api import Contract, Transaction, Value
from vtt_plugins.contracts.damage import DamageText

OBEYING = "obeying"

Gift = Literal[
    "dodges_gunfire",
    "catches_missiles",
    "ignores_injury",
    "endures_by_will",
    "ignores_pain",
    "no_trauma",
    "gives_orders",
]


class BodyEffects(Value):
    """A row of the Body table."""

    lift: float
    """Pounds."""
    throw: float
    """Pounds that can be thrown ten yards."""
    damage: DamageText
    """Of fists and feet."""
    sprint: float
    """Yards a round."""
    long_jump: float
    high_jump: float


class Stats(Contract):
    @abstractmethod
    def has_gift(self, tx: Transaction, character: str, gift: Gift) -> bool:
        """Whether a stat is high enough for one of the feats in the gifts table."""

    @abstractmethod
    def body(self, tx: Transaction, character: str) -> BodyEffects:
        """The character's row of the Body table, with its sprint and jumps cut for injured legs."""
