"""The willpower plugin's settings, params, events and step states."""

from typing import Annotated, Literal

from pydantic import Field

from vtt_bridge.api import Event, Name, Settings, Value
from vtt_plugins.contracts.characters import CharacterId, CharacterIds
from vtt_plugins.contracts.pool_notation import PoolText
from vtt_plugins.contracts.pools import RollOptions, StatName
from vtt_plugins.contracts.willpower import MOST_POINTS

Cost = Annotated[int, Field(ge=1, le=MOST_POINTS)]


class WillpowerSettings(Settings, title="Wild Talents: Willpower"):
    natural_ten_is_automatic: bool = Field(default=True, title="A natural 10 pays at once")
    """Two rolled tens give a point of Willpower unasked. Otherwise the GM is offered it, as for any blind roll."""
    shake_off_revives: bool = Field(default=True, title="Shaking it off can revive")
    """Shaking off this round's damage can reverse a death or a knockout. A house guess."""


class GainParams(Value):
    character: CharacterId
    reason: Name = "motivation"
    """Such as "motivation", "heroism" or "spectacular"."""
    points: Cost = 1


class LoseParams(Value):
    character: CharacterId
    points: Cost | Literal["half"] | None = None
    """Not needed with a victim, or if the reason is "tragedy" or "defeat", which cost half."""
    reason: Name | None = None
    victim: CharacterId | None = None
    """Someone whom the character tried and failed to save, and whose Base Will is the loss."""


class VictoryParams(Value):
    characters: CharacterIds = Field(min_length=1)
    """Who shares it. What does not divide evenly goes to the first."""
    target: CharacterId
    """Who was subdued, and loses half their own Willpower."""


class SpenderParams(Value):
    character: CharacterId


class SpendParams(SpenderParams):
    points: Cost = 1


class GiftParams(SpendParams):
    target: CharacterId
    only_for: Name | None = None
    """The one way in which the gift may be spent, such as "shake it off"."""


class ImproveParams(SpenderParams):
    points: Cost
    """The price."""
    stat: StatName | None = None
    skill: Name | None = None
    power: Name | None = None
    add: PoolText = "1d"
    """The dice that it gains."""


class ShakeOffParams(SpenderParams):
    location: Name
    shock: int = Field(default=0, ge=0, le=1000)
    """Shock to remove, at 1 Willpower each."""
    soften: int = Field(default=0, ge=0, le=1000)
    """Killing to turn into Shock, at 1 Willpower each."""
    killing: int = Field(default=0, ge=0, le=1000)
    """Killing to remove, at 2 Willpower each."""


class TraumaParams(RollOptions):
    character: CharacterId


class Whose(Value):
    character: str


class Roused(Whose):
    by_wounds: bool = True
    """Whether wounds were what kept the character under. If so, healing them meanwhile keeps it awake."""


Outcome = Literal["immune", "passed", "withdraw", "stay"]


class TraumaFaced(Event):
    """How a trauma check ended."""

    type = "willpower.trauma_faced"
    character: str
    outcome: Outcome
