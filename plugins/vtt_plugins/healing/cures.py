"""Healing wounds and wound points, which every kind of rest and treatment ends in."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from vtt_bridge.api import GMS, Refused, Secret, Settings, Transaction, if_shown
from vtt_plugins.contracts import percentile
from vtt_plugins.contracts._parts import PERSON, has_parts, with_parts
from vtt_plugins.contracts.characters import DEAD, Character, Characters, SheetPart, has_condition
from vtt_plugins.contracts.healing import Cure, Healed, Recovery, healing_cure, healing_recovery
from vtt_plugins.contracts.percentile import Percentile
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.healing import injuries

_SOURCES = {"night": "sleep", "miracle": "a Miracle", "gm": "care"}


class HealingSettings(Settings, title="Healing"):
    night_rounds: Literal["up", "down"] = Field(default="up", title="A night's healing rounds")
    """Which way half of an odd number of Shock goes, for a night's rest."""
    points_a_day: int = Field(default=2, ge=0, title="Wound points for a day of rest")
    """The wound points that a day of rest gives an Unknown Armies character. A house guess."""
    first_aid_needs_skill: bool = Field(default=True, title="First aid takes training")
    """First aid is refused to a character with no dice in the skill."""


def mend_wounds(tx: Transaction, target: str, cures: Mapping[str, Cure], source: str) -> None:
    """Mend each wounded location by its cure, as the `healing_cure` stage adjusts it, and announce what changed."""
    wounds, seen = tx.use(Wounds), if_shown(target)
    before, healed = wounds.boxes(tx, target), {}
    for location, cure in cures.items():
        if before[location].weight:
            cure = tx.stage(healing_cure, cure, to=seen, target=target, location=location, source=source)
            healed[location] = before[location].healed(**dict(cure))
    healed = {name: boxes for name, boxes in healed.items() if boxes != before[name]}
    if healed:
        tally = "; ".join(f"{name.replace('_', ' ')} now has {boxes}" for name, boxes in healed.items())
        text = f"{_helped(tx, target, source)}: {tally}."
        locations = Secret(seen, {"locations": {name: dict(boxes) for name, boxes in healed.items()}})
        tx.emit(Healed(target=target, source=source), text, to=seen, secrets=[locations])
        wounds.mend(tx, target, healed)
        injuries.recount(tx, target, before, {**before, **healed})


def recover_points(tx: Transaction, target: str, points: int, source: str) -> int:
    """Give a percentile character wound points back, and return how many it took."""
    points = tx.stage(healing_recovery, Recovery(points=points), target=target, source=source).points
    # Told to GMs alone: whether there was anything to heal would give the wound points away.
    if restored := tx.use(Percentile).restore(tx, target, points):
        text = f"{_helped(tx, target, source)}: {restored} wound points."
        tx.emit(Healed(target=target, source=source), text, secrets=[Secret(GMS, {"points": restored})])
    return restored


def _helped(tx: Transaction, target: str, source: str) -> str:
    return f"{tx.use(Characters).get(tx, target).name} is helped by {_SOURCES.get(source, source).replace('_', ' ')}"


def can_heal(tx: Transaction, character: Character) -> bool:
    return (tx.has(Wounds) and has_parts(tx, character, *PERSON)) or has_parts(tx, character, percentile.WOUND_POINTS)


def find_patient(tx: Transaction, id: str, *parts: SheetPart[Any]) -> Character:
    """Find the character that the sender named, and refuse one that lacks these parts or cannot be healed."""
    patient = with_parts(tx, tx.use(Characters).target(tx, id), *parts)
    if not can_heal(tx, patient):
        raise Refused(f"{patient.name} has no wounds that these rules can heal")
    if has_condition(tx, id, DEAD):
        raise Refused(f"{patient.name} is dead, and past healing")
    return patient
