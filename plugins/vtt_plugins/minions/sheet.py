"""A group's sheet, and the tables that fill it in."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from vtt_bridge.api import InvalidParams, Name, Settings, Transaction, Value, check, if_shown, look_up, owner_of, rows
from vtt_plugins.contracts.characters import DEFEATED, Characters, SheetEdit, SheetPart
from vtt_plugins.contracts.damage import GEAR, Gear, Layer, Rating
from vtt_plugins.contracts.pools import Face

SYSTEM = "minions"


class Ratings(Value):
    command: Face
    skill: Face
    demoralization: Face


class Sample(Value):
    quality: Name
    command: Face | None = None
    skill: Face | None = None
    demoralization: Face | None = None
    weapons: list[Name] = Field(default_factory=list)
    lar: Rating = 0
    mastery: list[Name] = Field(default_factory=list)
    aliases: list[Name] = Field(default_factory=list)


class MinionSettings(Settings, title="Wild Talents: minions"):
    most_dice: int = Field(default=10, ge=1, le=100, title="Largest pool of a group")
    """A group rolls a die for each member, up to this."""
    every_set_hits: bool = Field(default=True, title="Every set of a group hits")
    """Each set in a group's attack is a hit. Otherwise it hits once, with its best set. A house guess."""
    shock_to_remove: int = Field(default=2, ge=1, title="Shock that removes a minion")
    """A hit that leaves this much Shock after armour, or any Killing, removes a minion. A house guess."""
    area_removes: int = Field(default=1, ge=0, title="Minions lost to an Area die")
    """How many minions each Area die removes. A house guess."""
    demoralizing_removes: int = Field(default=1, ge=0, title="Minions lost to fear")
    """How many minions each point of width in a demoralizing roll removes. A house guess."""
    mastery_height: Face = Field(default=6, title="Height of Mastery")
    """The height of Mastery's automatic set."""
    mastery_step: int = Field(default=5, ge=1, title="Minions for each step of Mastery")
    """Mastery's set is 1 lower for each full group of this many."""
    qualities: Annotated[dict[str, Ratings], rows(__package__, "qualities.toml")] = Field(
        default_factory=dict, title="Grades of minion"
    )
    """The three ratings of each grade of minion. Each is a difficulty."""
    samples: Annotated[dict[str, Sample], rows(__package__, "samples.toml")] = Field(
        default_factory=dict, title="Sample minions"
    )
    """Groups that are ready to use. The first weapon is the usual one."""


class Headcount(Value):
    count: int = Field(default=5, ge=0, le=10_000)
    """How many minions are still in the fight."""


class Training(Value):
    sample: Name | None = None
    """A ready-made group to start the sheet from. It names a row of the sample minions."""
    quality: Name = "rabble"
    """How good the group is. It names a row of the minion qualities."""
    ratings: Ratings = Ratings(command=8, skill=10, demoralization=2)
    """The group's three difficulties. They start from its quality."""
    mastery: list[Name] = Field(default_factory=list, max_length=20)
    """Tasks that the group does without rolling."""


HEADCOUNT = SheetPart("sheet.headcount", Headcount, if_shown, systems=(SYSTEM,), system_title="Wild Talents minions")
TRAINING = SheetPart("sheet.training", Training, owner_of, systems=(SYSTEM,), borrows=(GEAR,), page_title="Training")


class Naming(Value):
    sample: Name | None = None
    quality: Name | None = None


def starting_part(part: SheetPart[Any], given: Mapping[str, Any], settings: MinionSettings) -> Gear | Training:
    """Build a new group's gear or training from the sample and the quality that it names."""
    named = check(Naming, {key: given.get(key) for key in Naming.model_fields})
    sample = look_up("sample", named.sample, settings.samples)[1] if named.sample else Sample(quality="rabble")
    if part is GEAR:
        return Gear(weapons=sample.weapons, armor=[Layer(lar=sample.lar)] if sample.lar else [])
    quality, ratings = look_up("quality", named.quality or sample.quality, settings.qualities)
    own = {} if named.quality else sample.model_dump(include=set(Ratings.model_fields), exclude_none=True)
    return Training(quality=quality, ratings=ratings.but(**own), mastery=sample.mastery)


def follow_edit(tx: Transaction, id: str, edit: SheetEdit, settings: MinionSettings) -> None:
    """Bring a group's ratings into line with a new quality, and its defeat with a new count."""
    training, former = TRAINING.of(tx, id), edit.before(TRAINING)
    if former and training.sample != former.sample:
        raise InvalidParams("a sample only starts a sheet; change the quality, ratings, weapons or armour instead")
    if former and training.quality != former.quality:
        ratings = look_up("quality", training.quality, settings.qualities)[1]
        given = training.ratings.model_dump(include=set(edit.given.get("ratings") or ()))
        tx.put(TRAINING, id, training.but(ratings=ratings.but(**given)))
    if "count" in edit.given and "conditions" not in edit.given:
        mark_if_defeated(tx, id)


def mark_if_defeated(tx: Transaction, id: str) -> None:
    tx.use(Characters).change_conditions(tx, id, gain=[] if HEADCOUNT.of(tx, id).count else [DEFEATED], lose=[DEFEATED])
