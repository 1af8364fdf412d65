"""Focus shifts, and the damage of an attack that hit."""

from vtt_bridge.api import Adjustment, Kind, Transaction, Value, adjust, owner_of
from vtt_plugins.contracts.percentile import WOUND_POINTS, Attack, Chance, Check, Damage, percentile_damage
from vtt_plugins.percentile import rules
from vtt_plugins.percentile.settings import PercentileSettings, Weapon


class Shift(Value):
    character: str
    shift: int


class Swing(Value):
    """An attack whose roll is under way."""

    character: str
    target: str
    name: str | None
    weapon: Weapon


SHIFT = Kind("percentile.shift", Shift, owner_of)


def shift_of(tx: Transaction, character: str | None) -> int:
    declared = tx.get(SHIFT, character) if character else None
    return declared.shift if declared else 0


def shifted(tx: Transaction, chance: Chance, check: Check, settings: PercentileSettings) -> list[Adjustment]:
    own, exposed = _shifts(tx, check)
    return [
        adjust("the attacker's focus shift", chance=chance.chance + own),
        adjust("the target's focus shift", chance=chance.chance + _together(own, exposed, settings)),
    ]


def as_foreseen(tx: Transaction, check: Check, shift: int, settings: PercentileSettings) -> Check:
    """Adjust an attack for its odds: count a shift that is yet to be declared, and none that the sender cannot see."""
    own, exposed = _shifts(tx, check)
    known = exposed if check.target and tx.may_see(owner_of(check.target)) else 0
    change = _together(max(own, shift), known, settings) - _together(own, exposed, settings)
    # Not held to a modifier's bounds, since what was left over would show the shift that it cancels.
    return check.model_copy(update={"modifier": check.modifier + change})


def _shifts(tx: Transaction, check: Check) -> tuple[int, int]:
    """The attacker's focus shift, and the target's."""
    return shift_of(tx, check.character), shift_of(tx, check.target) if check.target != check.character else 0


def _together(own: int, exposed: int, settings: PercentileSettings) -> int:
    return own + exposed if settings.shifts_add else max(own, exposed)


def damage(tx: Transaction, attack: Attack, weapon: Weapon, settings: PercentileSettings) -> int:
    roll = attack.roll
    if weapon.firearm:
        points, reason = roll.roll, "a firearm deals the roll"
        if settings.cap_firearms and weapon.max_damage and points > weapon.max_damage:
            points, reason = weapon.max_damage, "the most that this firearm can deal"
    elif settings.matched_weapon_hits and roll.match and not weapon.unarmed:
        points, reason = roll.roll, "a matched hit with a weapon deals the roll"
    else:
        points = rules.hand_to_hand(roll.roll, weapon, settings.zero_face)
        reason = f"the two dice added, and {rules.DAMAGE_A_TRAIT} for each of heavy, large and sharp"
    if settings.oacowa_kills and roll.critical == "oacowa":
        points = max(points, WOUND_POINTS.of(tx, attack.target).wound_points.current)
        reason = "an attack of 01 kills"
    tx.note("percentile_damage", reason, points=points)
    return tx.stage(percentile_damage, Damage(points=points), attack=attack).points
