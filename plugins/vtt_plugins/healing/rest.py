"""Rest: a night's sleep, and a week in bed or in hospital."""

from typing import Literal

from vtt_bridge.api import InvalidParams, Refused, Transaction, Value, step, viewers_of
from vtt_plugins.contracts import percentile
from vtt_plugins.contracts._parts import PERSON, has_parts, with_parts
from vtt_plugins.contracts.characters import CharacterId, Characters, has_condition, is_down
from vtt_plugins.contracts.healing import Cure, Healing
from vtt_plugins.contracts.pool_notation import PoolText
from vtt_plugins.contracts.pools import ABILITIES, Attempt, Pools, Roll
from vtt_plugins.contracts.qualities import BURNING
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.healing.cures import HealingSettings, find_patient, recover_points
from vtt_plugins.healing.nights import announce

RESTING = "resting"
WEEK = 7


class Care(Value):
    target: CharacterId
    doctor: CharacterId | None = None
    """Makes it a hospital stay: this character rolls Mind and Medicine each week."""
    pool: PoolText | None = None
    """The dice of a hospital doctor who has no sheet."""


class RestParams(Care):
    kind: Literal["night", "week"]


class Stay(Care):
    nights: int = 0


def check_care(tx: Transaction, care: Care) -> None:
    """Refuse a rest that the patient cannot take, or that the doctor cannot attend."""
    patient, characters = find_patient(tx, care.target), tx.use(Characters)
    if has_condition(tx, patient.id, BURNING):
        raise Refused(f"{patient.name} is on fire, and cannot rest until it is put out")
    if care.doctor and care.pool:
        raise InvalidParams("choose a doctor or give a doctor's dice, not both")
    if (care.doctor or care.pool) and not has_parts(tx, patient, *PERSON):
        raise Refused(f"{patient.name}'s game has no hospital roll; heal some wound points instead")
    if care.pool:
        # A pool that cannot be rolled would otherwise fail a week from now, and hold up the clock.
        tx.use(Pools).plan(tx, Attempt(pool=care.pool))
    if care.doctor:
        characters.check_able(tx, with_parts(tx, characters.find(tx, care.doctor), ABILITIES), "give treatment")


def rest_at_once(tx: Transaction, params: RestParams, settings: HealingSettings) -> None:
    check_care(tx, params)
    if params.kind == "night" and (params.doctor or params.pool):
        raise InvalidParams("a hospital stay takes a week; rest for a week, or leave out the doctor")
    nights = WEEK if params.kind == "week" else 1
    announce(tx, params.target, nights)
    sleep(tx, params.target, nights, settings)
    if params.kind == "week":
        end_week(tx, params)


def sleep(tx: Transaction, target: str, nights: int, settings: HealingSettings) -> None:
    """Heal half the Shock at each location for each night or, in the percentile game, some wound points."""
    sleeper = tx.use(Characters).get(tx, target)
    if has_parts(tx, sleeper, percentile.WOUND_POINTS):
        recover_points(tx, target, nights * settings.points_a_day, "night")
    if not has_parts(tx, sleeper, *PERSON):
        return
    odd = settings.night_rounds == "up"
    for _ in range(nights):
        cures = {name: Cure(shock=(at.shock + odd) // 2) for name, at in tx.use(Wounds).boxes(tx, target).items()}
        tx.use(Healing).cure(tx, target, cures, "night")


def end_week(tx: Transaction, care: Care) -> None:
    """Turn 1 Killing into Shock at each location or, in hospital, the width of the doctor's roll."""
    if not has_parts(tx, tx.use(Characters).get(tx, care.target), *PERSON):
        return
    round, then = _doctors_round(tx, care), tx.later(soften, Care(target=care.target))
    doctor = tx.subject(care.doctor or "")
    if round is None:
        tx.resume(then)
    elif doctor and doctor.hidden:
        # The roll is secret and the cure is not, so the cure cannot wait on it.
        with tx.aside(viewers_of(str(care.doctor))):
            roll = tx.use(Pools).roll(tx, round)
        tx.resume(then, roll)
    else:
        with tx.aside(viewers_of(care.target) & viewers_of(round.character or care.target)):
            tx.use(Pools).roll(tx, round, then)


@step("healing.week")
def soften(tx: Transaction, care: Care, roll: Roll | None) -> None:
    points, source = (roll.set.width, "hospital") if roll and roll.set else (1, "bed_rest")
    cures = dict.fromkeys(tx.use(Wounds).boxes(tx, care.target), Cure(softened=points))
    tx.use(Healing).cure(tx, care.target, cures, source)


def _doctors_round(tx: Transaction, care: Care) -> Attempt | None:
    if care.pool:
        return Attempt(pool=care.pool, roller="The doctor", wiggle="best", action="medicine")
    if care.doctor and tx.subject(care.doctor) and not is_down(tx, care.doctor):
        return Attempt(character=care.doctor, stat="mind", skill="medicine", wiggle="best", action="medicine")
    return None
