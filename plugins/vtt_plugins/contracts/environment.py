"""The environment contract: harm from falls, crashes and the world at large."""

from abc import abstractmethod
from typing import Annotated, Literal

from pydantic import Field

from vtt_bridge.api import Contract, Declared, Transaction, Value
from vtt_plugins.contracts.characters import CharacterId

Measure = Annotated[float, Field(ge=0)]


class Impact(Value):
    """A fall or a crash."""

    target: CharacterId
    """Who falls or crashes."""
    yards: Measure | None = None
    """The height of a fall."""
    mph: Measure | None = None
    """The speed of a crash."""
    surface: Literal["hard", "soft"]
    """What is hit."""
    strapped: bool = False
    """Strapped in, or in the back seat."""
    every_location: bool | None = None
    """Deal the whole damage to every location, instead of rolling dice for where it goes. It is also a setting."""


class Severity(Value):
    """How bad an impact is."""

    damage: int = Field(ge=0, le=100)
    """The number from the impact table."""


def environment_impact(tx: Transaction, severity: Severity, impact: Impact) -> None:
    """Stage: the number from the impact table. The damage then passes `ore_damage` and `ore_wound` as usual."""


class Environment(Contract):
    hooks: Declared = (environment_impact,)

    @abstractmethod
    def impact(self, tx: Transaction, impact: Impact) -> None:
        """Deal the damage of a fall or a crash that nothing breaks."""
