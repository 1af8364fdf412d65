"""Hazards that last: who is exposed to a standing threat or the cold, and what each interval does."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from vtt_bridge.api import (
    Event,
    InvalidParams,
    Kind,
    Later,
    Refused,
    Transaction,
    Value,
    check,
    gms_about,
    unknown,
    viewers_of,
)
from vtt_plugins.contracts.characters import CharacterId, Characters
from vtt_plugins.contracts.damage import Blow, Damage
from vtt_plugins.contracts.pools import Attempt, DiceSet, Pools
from vtt_plugins.contracts.wounds import Harm, Location, Wounds, location_at, with_role
from vtt_plugins.environment.settings import EnvironmentSettings, Threat, Unit

COLD = "cold"
MOST_HAZARDS = 50
"""For one character. Each has a timer, and a GM can make up names without end."""


class Exposure(Value):
    target: CharacterId
    name: str
    threat: Threat | None = None
    unit: Unit = "round"
    sub_zero: bool = False


class Hazards(Value):
    names: list[str] = Field(default_factory=list)


HAZARDS = Kind("environment.hazards", Hazards, gms_about)


class Began(Event):
    """A character is exposed to a threat or to cold."""

    type = "environment.began"
    target: str
    name: str


def exposed_to(tx: Transaction, id: str) -> list[str]:
    return (tx.get(HAZARDS, id) or Hazards()).names


def begin(tx: Transaction, id: str, name: str) -> None:
    who, names = tx.use(Characters).get(tx, id).name, exposed_to(tx, id)
    if name not in names and len(names) >= MOST_HAZARDS:
        raise Refused(f"{who} is exposed to {len(names)} hazards, and the limit is {MOST_HAZARDS}; end one first")
    tx.put(HAZARDS, id, Hazards(names=sorted({*names, name})))
    text = f"{who} is exposed to {name.replace('_', ' ')}."
    tx.emit(Began(target=id, name=name), text, to=viewers_of(id))


def threat_named(name: str, columns: Mapping[str, Any], settings: EnvironmentSettings) -> Threat:
    """Look a threat up in the table, and lay the given columns over it."""
    if name == COLD:
        raise InvalidParams("cold has rules of its own; expose them to cold, with a temperature, instead")
    row = settings.threats.get(name)
    if row is None and not columns:
        raise InvalidParams(
            f"{unknown('threat', name, settings.threats)} (or give its pool, damage, type, locations and interval)"
        )
    return check(Threat, {**(row.model_dump() if row else {}), **columns})


def strike(tx: Transaction, exposure: Exposure, threat: Threat, then: Later, settings: EnvironmentSettings) -> None:
    """Roll a threat's attack for `then` to deal, or deal it at once if it has no pool."""
    if threat.pool == "automatic":
        dice = DiceSet(width=settings.automatic_width, height=1 if threat.locations == "all" else tx.roll(1, 10)[0])
        deal(tx, exposure, dice, settings)
        return
    roller, target = f"The {exposure.name.replace('_', ' ')}", exposure.target
    tx.use(Pools).roll(
        tx, Attempt(pool=threat.pool, roller=roller, wiggle="best", action="threat", target=target), then
    )


def deal(tx: Transaction, exposure: Exposure, dice: DiceSet | None, settings: EnvironmentSettings) -> None:
    """Deal the damage of a threat's set."""
    target, name, threat = exposure.target, exposure.name.replace("_", " "), exposure.threat
    if dice is None or threat is None:
        return
    body = tx.use(Wounds).locations(tx, target)
    hit = list(body) if threat.locations == "all" else [location_at(body, dice.height)]
    if threat.locations == "two" and len(body) > 1:
        hit.append(_adjacent(tx, body, hit[0], settings))
    points = threat.points(dice.width)
    harm = Harm(shock=0 if threat.type == "killing" else points, killing=0 if threat.type == "shock" else points)
    tx.use(Damage).spread(tx, Blow(target=target, cause=name, ignore_armor=not threat.armor), dict.fromkeys(hit, harm))


def _adjacent(tx: Transaction, body: dict[str, Location], first: str, settings: EnvironmentSettings) -> str:
    torsos = with_role(body, "torso")
    if torsos and first not in torsos and settings.second_location == "torso":
        return torsos[0]
    [face] = tx.roll(1, 10)
    if face not in body[first].faces:
        return location_at(body, face)
    # The first location's own faces are dealt out among the limbs, so that one die always settles it.
    others = [name for name in body if name != first]
    limbs = [name for name in others if body[name].role not in ("head", "torso")] or others
    return limbs[body[first].faces.index(face) % len(limbs)]


def chill(tx: Transaction, id: str, settings: EnvironmentSettings) -> None:
    """Deal the Shock of a failed cold check: to each limb, and to the head too once the torso is filled."""
    body, boxes = tx.use(Wounds).locations(tx, id), tx.use(Wounds).boxes(tx, id)
    is_chilled = any(boxes[torso].filled for torso in with_role(body, "torso"))
    hit = with_role(body, "arm", "leg", *(["head"] if is_chilled else []))
    blow = Blow(target=id, cause=COLD, ignore_armor=True)
    tx.use(Damage).spread(tx, blow, dict.fromkeys(hit, Harm(shock=settings.cold_shock)))


def cold_interval(tx: Transaction, exposure: Exposure, last: DiceSet | None) -> int:
    """Count the units until the next cold check: Body, or below zero the width of the last check."""
    if exposure.sub_zero:
        return last.width if last else 1
    return max(tx.use(Pools).dice(tx, exposure.target, "body").size, 1)
