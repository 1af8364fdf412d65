"""Falls and crashes: placing their damage, and breaking a fall."""

from collections import Counter
from collections.abc import Callable

from vtt_bridge.api import (
    Event,
    InvalidParams,
    Name,
    Refused,
    Transaction,
    Value,
    if_shown,
    look_up,
    owner_of,
    viewers_of,
)
from vtt_plugins.contracts._parts import a_sheet
from vtt_plugins.contracts.characters import Character, Characters
from vtt_plugins.contracts.damage import GEAR, Blow, Damage
from vtt_plugins.contracts.environment import Impact, Severity, environment_impact
from vtt_plugins.contracts.pools import Difficulty
from vtt_plugins.contracts.stats import Stats
from vtt_plugins.contracts.wording import counted
from vtt_plugins.contracts.wounds import Wounds, location_at, with_role
from vtt_plugins.environment import impact_rules as rules
from vtt_plugins.environment.impact_rules import Harms
from vtt_plugins.environment.settings import EnvironmentSettings


class Landing(Value):
    """How to use a successful roll to break a fall."""

    on_feet: bool = False
    """Land on the feet, which takes jumping distance off the speed. A leg then takes some of any Killing."""
    move_from: Name | None = None
    """Move up to the roll's width of damage from here, Killing first."""
    move_to: Name | None = None


class ImpactParams(Impact):
    skill: Name | None = None
    """A skill, such as athletics, that the target rolls to soften the impact."""
    difficulty: Difficulty = 1
    landing: Landing | None = None
    """How the target lands, given ahead. Otherwise its owner is asked, once the damage is known."""


class Fall(Value):
    impact: Impact
    damage: int
    landing: Landing | None
    faces: list[int] = []  # noqa: RUF012
    width: int = 0


class Impacted(Event):
    """A fall or a crash. `damage` is the table's number, and `faces` the dice that place it."""

    type = "environment.impacted"
    target: str
    damage: int
    faces: list[int]


def exposed(tx: Transaction, id: str) -> Character:
    """Find a character that the world can hurt: a person, a group or an object."""
    characters = tx.use(Characters)
    character = characters.find(tx, id)
    if not characters.has_part(tx, character, GEAR):
        raise Refused(f"{character.name} has {a_sheet(tx, character.system)}, with no hit locations")
    return character


def begin_fall(tx: Transaction, impact: Impact, landing: Landing | None, settings: EnvironmentSettings) -> Fall:
    """Look an impact's damage up in the table, as the `environment_impact` stage adjusts it."""
    row = Severity(damage=rules.row_reached(settings.impacts, impact.yards, impact.mph))
    row = tx.stage(environment_impact, row, to=viewers_of(impact.target), impact=impact)
    return Fall(impact=impact, damage=row.damage, landing=landing)


def roll_locations(tx: Transaction, fall: Fall, settings: EnvironmentSettings) -> Fall:
    """Roll the dice that place a fall's damage, and announce it."""
    impact = fall.impact
    faces = [] if _is_everywhere(impact, settings) else tx.roll(fall.damage, 10)
    how = f"falls {counted(impact.yards, 'yards')}" if impact.yards is not None else f"hits at {impact.mph:g} mph"
    dice = f", placed by {' '.join(map(str, faces))}" if faces else ""
    text = f"{tx.use(Characters).get(tx, impact.target).name} {how}: impact {fall.damage}{dice}."
    tx.emit(Impacted(target=impact.target, damage=fall.damage, faces=faces), text, to=viewers_of(impact.target))
    return fall.but(faces=faces)


def land_or_ask(tx: Transaction, fall: Fall, landed: Callable[..., None], settings: EnvironmentSettings) -> None:
    """Land after the roll to break a fall. If there is a choice to make, ask it, for the step `landed` to finish."""
    left = {name: dict(harm) for name, harm in _harms(tx, fall, fall.damage, settings).items() if harm.weight}
    if not fall.width or not left:
        land(tx, fall, Landing(), settings)
    elif fall.landing:
        land(tx, fall, fall.landing, settings)
    else:
        example = {"on_feet": True, "move_from": "head", "move_to": "left_leg"}
        prompt = f"How do you land? You can move {fall.width} damage."
        data = {"character": fall.impact.target, "damage": left, "width": fall.width, "example": example}
        tx.ask(prompt, tx.later(landed, fall), to=owner_of(fall.impact.target), data=data)


def land(tx: Transaction, fall: Fall, landing: Landing, settings: EnvironmentSettings) -> None:
    """Deal a fall's damage, less and elsewhere as the roll and the landing make it."""
    target, damage = fall.impact.target, fall.damage
    if landing.on_feet:
        table = settings.impacts
        row = table.get(str(rules.row_reached(table, fall.impact.yards)))
        speed = (row.mph if row else 0.0) - tx.use(Stats).body(tx, target).long_jump
        damage = min(damage, rules.row_reached(table, mph=speed))
        tx.note("environment_impact", "landing on the feet slows the fall", to=owner_of(target), damage=damage)
    harms = _harms(tx, fall, damage, settings)
    if not harms:
        return
    if fall.width:
        tx.note("environment_impact", f"the roll takes {fall.width} off each location", to=if_shown(target))
    if landing.move_from and landing.move_to:
        worst = rules.worst_of(harms[landing.move_from], fall.width)
        harms = rules.moved(harms, worst, landing.move_from, landing.move_to)
    if landing.on_feet:
        harms = rules.onto_a_leg(harms, with_role(tx.use(Wounds).locations(tx, target), "leg"))
    blow = Blow(target=target, cause="impact", ignore_armor=not settings.armor_softens_impact)
    tx.use(Damage).spread(tx, blow, {name: harm for name, harm in harms.items() if harm.weight})


def check_landing(tx: Transaction, fall: Fall, landing: Landing) -> None:
    body = tx.use(Wounds).locations(tx, fall.impact.target)
    if bool(landing.move_from) != bool(landing.move_to):
        raise InvalidParams("to move damage, say both where it comes from and where it goes")
    for location in filter(None, (landing.move_from, landing.move_to)):
        look_up("location", location, body)
    if landing.on_feet and (fall.impact.yards is None or not with_role(body, "leg")):
        raise Refused("only someone who is falling, and has legs, can land on their feet")


def _is_everywhere(impact: Impact, settings: EnvironmentSettings) -> bool:
    return settings.impact_every_location if impact.every_location is None else impact.every_location


def _harms(tx: Transaction, fall: Fall, damage: int, settings: EnvironmentSettings) -> Harms:
    if not damage:
        return {}
    body = tx.use(Wounds).locations(tx, fall.impact.target)
    placed = Counter(location_at(body, face) for face in fall.faces[:damage])
    points = Counter(dict.fromkeys(body, damage)) if _is_everywhere(fall.impact, settings) else placed
    return rules.reduced(rules.harms(fall.impact, list(body), points), fall.width)
