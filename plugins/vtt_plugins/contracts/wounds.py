"""The wounds contract: hit locations, and the Shock and Killing marked on them."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from vtt_bridge.api import Contract, Declared, Event, Name, Transaction, Value, if_shown
from vtt_plugins.contracts.characters import Conditions, SheetPart
from vtt_plugins.contracts.pools import SYSTEM, Face

MOST_HARM = 10_000
TORSO_FILLED = "torso_filled"


class Harm(Value):
    """An amount of ORE damage."""

    shock: int = Field(default=0, ge=0, le=MOST_HARM)
    """Points of Shock."""
    killing: int = Field(default=0, ge=0, le=MOST_HARM)
    """Points of Killing."""

    @property
    def weight(self) -> int:
        """How bad it is, as one number: a point of Killing is worth two of Shock."""
        return self.shock + 2 * self.killing

    def __str__(self) -> str:
        points = [f"{n} {kind}" for n, kind in ((self.shock, "Shock"), (self.killing, "Killing")) if n]
        return " and ".join(points) or "no damage"


class Boxes(Harm):
    """One location's wound boxes, and what is marked in them."""

    boxes: int = Field(ge=1, le=1000)
    """How many the location has."""

    @property
    def filled(self) -> bool:
        """Whether every box is marked."""
        return self.shock + self.killing == self.boxes

    @property
    def all_killing(self) -> bool:
        """Whether every box is marked with Killing."""
        return self.killing == self.boxes

    def healed(self, shock: int = 0, softened: int = 0, killing: int = 0) -> "Boxes":
        """With up to this much Shock removed, then Killing removed, then Killing turned into Shock."""
        left = max(self.killing - killing, 0)
        softened = min(softened, left)
        return Boxes(boxes=self.boxes, shock=max(self.shock - shock, 0) + softened, killing=left - softened)

    @model_validator(mode="after")
    def _not_overfull(self) -> Self:
        if self.shock + self.killing > self.boxes:
            raise ValueError(f"{self} do not fit in {self.boxes} boxes")
        return self


class Location(Value):
    """A row of a body plan."""

    role: Literal["head", "torso", "arm", "leg", "part"]
    """Whose damage results it follows."""
    faces: list[Face] = Field(min_length=1)
    """The heights that hit it."""
    boxes: int = Field(ge=1, le=1000)
    """Its wound boxes."""


def location_at(body: Mapping[str, Location], height: int) -> str:
    """The name of the location that a set of this height hits."""
    return next(name for name, location in body.items() if height in location.faces)


def with_role(body: Mapping[str, Location], *roles: str) -> list[str]:
    """The names of the locations that have one of these roles, such as "arm"."""
    return [name for name, location in body.items() if location.role in roles]


class Build(Value):
    body_plan: Name = "human"
    """The kind of body, which decides the hit locations. It names a row of the campaign's table of bodies."""
    weight: Annotated[float, Field(gt=0, le=1e15)] | None = None
    """In pounds, for knockback, if it is not a person's weight."""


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


def body_of(tx: Transaction, target: str) -> None:
    """Return a dict of `Location`s for a target whose body is not in the table, or None. The last answer counts."""


def wounds_marked(
    tx: Transaction, target: str, before: dict[str, Boxes], after: dict[str, Boxes], hit: bool, was_dead: bool
) -> None:
    """Called once damage is marked and has had its results. `hit` is false if it is not a new injury."""


class Wounds(Contract):
    kinds: Declared = (BUILD, INJURIES)
    events: Declared = (Marked,)
    hooks: Declared = (body_of, wounds_aftermath, wounds_marked)

    @abstractmethod
    def locations(self, tx: Transaction, target: str) -> dict[str, Location]:
        """The target's hit locations. Each height from 1 to 10 hits exactly one."""

    @abstractmethod
    def boxes(self, tx: Transaction, target: str) -> dict[str, Boxes]:
        """What is marked at each location."""

    @abstractmethod
    def mark(self, tx: Transaction, target: str, harms: Mapping[str, Harm], *, hit: bool = True) -> None:
        """Mark damage, by location, that armour has already had its turn at, and bring on its results."""

    @abstractmethod
    def mend(self, tx: Transaction, target: str, boxes: Mapping[str, Boxes]) -> None:
        """Give locations healthier boxes, and lift the results that no longer hold. The caller announces it."""

    @abstractmethod
    def reassess(self, tx: Transaction, target: str) -> None:
        """Bring on whatever results the wounds have now, once something has stopped holding them off."""
