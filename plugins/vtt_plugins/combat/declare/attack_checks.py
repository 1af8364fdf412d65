"""Which weapons, maneuvers and hit locations can be declared together."""

from vtt_bridge.api import InvalidParams, Refused, Transaction, look_up
from vtt_plugins.combat import holds
from vtt_plugins.combat.settings import CombatSettings
from vtt_plugins.combat.state import Move
from vtt_plugins.contracts._parts import has_parts
from vtt_plugins.contracts.characters import Character, Characters
from vtt_plugins.contracts.combat import Action
from vtt_plugins.contracts.damage import Damage, Wielded
from vtt_plugins.contracts.pools import ABILITIES, Pools
from vtt_plugins.contracts.qualities import WeaponQualities
from vtt_plugins.contracts.wording import spoken
from vtt_plugins.contracts.wounds import INJURIES, Wounds, with_role


def checked_attack(tx: Transaction, action: Action, arms: Wielded, settings: CombatSettings) -> Action:
    if action.action == "suppress" and arms.reach not in ("ranged", "gunfire"):
        raise Refused(f"suppressing fire takes a weapon that shoots, and {spoken(arms.name)} does not")
    if action.action == "suppress" and (action.stat or action.skill):
        raise Refused("suppressing fire rolls two dice and the weapon's Spray, whatever the shooter's skill")
    if action.action == "attack" and action.more_targets and not (action.spray or arms.every_set):
        raise Refused("only a spray or a group hits several targets with one action; add an action for each target")
    if arms.reach == "melee" and (action.range or action.sniping or action.target_moving):
        raise Refused(
            f"range, sniping and a moving target matter only at a distance, and {spoken(arms.name)} is for melee"
        )
    if action.range:
        look_up("range", action.range, settings.ranges)
    for id in action.targets:
        tx.use(Damage).layers(tx, id, action.cover)
    if arms.chokes and "choke" not in action.maneuvers:
        # A choke is a called shot already.
        return action.but(maneuvers=[*(name for name in action.maneuvers if name != "called_shot"), "choke"])
    return action


def check_maneuvers(tx: Transaction, action: Action, arms: Wielded | None, settings: CombatSettings) -> None:
    reach = arms.reach if arms and action.action == "attack" else None
    fits = {
        "any": True,
        "attack": reach is not None,
        "melee": reach == "melee",
        "melee_or_thrown": reach in ("melee", "thrown"),
    }
    for name in action.maneuvers:
        on = settings.maneuvers[name].on
        if not fits.get(on, name == action.action):
            where = {"attack": "an attack", "itself": "no other action"}.get(on, f"a {on.replace('_', ' ')} attack")
            raise Refused(f"the {spoken(name)} maneuver goes with {where}")
    if {"careful", "vicious"} <= set(action.maneuvers):
        raise Refused("an attack cannot be both careful and vicious")
    if "expert" in action.maneuvers and action.face is None:
        raise InvalidParams("an expert action needs the face to set a die to")
    if "daze" in action.maneuvers and not tx.has(WeaponQualities):
        raise Refused("nobody can be dazed, since this campaign has turned weapon qualities off")


def replaces_damage(action: Action, settings: CombatSettings) -> bool:
    return any(settings.maneuvers[name].replaces_damage for name in action.maneuvers)


def is_group(tx: Transaction, id: str) -> bool:
    characters = tx.use(Characters)
    return not characters.has_part(tx, characters.get(tx, id), INJURIES)


def check_holdable(tx: Transaction, action: Action, settings: CombatSettings) -> None:
    for id in action.targets if replaces_damage(action, settings) else ():
        target = tx.use(Characters).get(tx, id)
        if not has_parts(tx, target, ABILITIES) and not is_group(tx, id):
            raise Refused(f"that maneuver works on a person or a group, and {target.name} is an object")


def aimed(tx: Transaction, fighter: Character, move: Move, settings: CombatSettings) -> Move:
    """Settle where a called shot, a disarm or a choke has to land."""
    action, target = move.action, str(move.action.target)
    body, location = tx.use(Wounds).locations(tx, target), action.location
    if replaces_damage(action, settings) and is_group(tx, target):
        return move.but(action=action.but(location=None))
    if "choke" in action.maneuvers:
        if holds.holder_of(tx, target) == fighter.id:
            return move.but(action=action.but(location=None))
        location = _one_of(with_role(body, "head"), location, "a choke needs a pin, or a called shot to the head")
    elif "disarm" in action.maneuvers:
        location = _one_of(with_role(body, "arm"), location, "a disarm is a called shot to an arm")
        move = move.but(grip=min(tx.use(Pools).dice(tx, target, "body").size, 10))
    elif "called_shot" not in action.maneuvers:
        return move
    elif location is None:
        raise InvalidParams(f"a called shot needs a location: one of {', '.join(map(spoken, body))}")
    return move.but(action=action.but(location=location), prefers=look_up("location", location, body)[1].faces)


def _one_of(allowed: list[str], given: str | None, rule: str) -> str:
    if not allowed or given not in (None, *allowed):
        raise Refused(rule)
    return given or allowed[-1]
