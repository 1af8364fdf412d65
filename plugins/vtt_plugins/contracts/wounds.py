"""The wounds contract: hit locations, and the Shock and Killing marked on them."""

from abc import abstractmethod
from typing import Literal, Self

from pydantic import Field, model_validator

from vtt_bridge.api import Contract, Declared, Event, Name, Transaction, Value, if_shown
from vtt_plugins.contracts.characters import Conditions, SheetPart
from vtt_plugins.contracts.pools import SYSTEM, Face

MOST_HARM = 10_000


class Harm(Value):
    shock: int = Field(default=0, ge=0, le=MOST_HARM)
    killing: int = Field(default=0, ge=0, le=MOST_HARM)

    def __str__(self) -> str:
        points = [f"{n} {kind}" for n, kind in ((self.shock, "Shock"), (self.killing, "Killing")) if n]
        return " and ".join(points) or "no damage"


class Boxes(Harm):
    """One location's wound boxes, and what is marked in them."""

    boxes: int = Field(ge=1, le=1000)

    @property
    def filled(self) -> bool:
        return self.shock + self.killing == self.boxes

    @property
    def all_killing(self) -> bool:
        return self.killing == self.boxes

    @model_validator(mode="after")
    def _not_overfull(self) -> Self:
        if self.shock + self.killing > self.boxes:
            raise ValueError(f"{self} do not fit in {self.boxes} boxes")
        return self


class Location(Value):
    """A row of a body plan."""

    role: Literal["head", "torso", "arm", "leg"]
    """Whose damage results it follows."""
    faces: list[Face] = Field(min_length=1)
    """The heights that hit it."""
    boxes: int = Field(ge=1, le=1000)


class Build(Value):
    body_plan: Name = "human"
    """A row of the campaign's table of bodies."""


class Injuries(Value):
    wounds: dict[Name, Boxes] = Field(default_factory=dict)
    """Each location's boxes, Shock and Killing."""


BUILD = SheetPart("sheet.build", Build, if_shown, systems=(SYSTEM,))
INJURIES = SheetPart("sheet.wounds", Injuries, if_shown, systems=(SYSTEM,))


class Marked(Event):
    """Damage was marked. `wounds` has each location that changed, the torso too if a limb overflowed."""

    type = "wounds.marked"
    target: str
    wounds: dict[str, Boxes]


def wounds_aftermath(tx: Transaction, results: Conditions, target: str, wounds: dict[str, Boxes]) -> None:
    """Stage: the conditions that these wounds bring. Also asked of the wounds before a change."""


class Wounds(Contract):
    kinds: Declared = (BUILD, INJURIES)
    events: Declared = (Marked,)
    hooks: Declared = (wounds_aftermath,)

    @abstractmethod
    def locations(self, tx: Transaction, target: str) -> dict[str, Location]:
        """The target's hit locations. Each height from 1 to 10 hits exactly one."""

    @abstractmethod
    def boxes(self, tx: Transaction, target: str) -> dict[str, Boxes]:
        """What is marked at each location."""

    @abstractmethod
    def mark(self, tx: Transaction, target: str, location: str, harm: Harm) -> None:
        """Mark damage that armour has already had its turn at, and bring on its results."""
