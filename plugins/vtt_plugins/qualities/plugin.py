"""Giving each quality its turn after a hit, and Daze."""

from vtt_bridge.api import Adjustment, Event, Kind, Transaction, Value, adjust, gms_about, hook, step, viewers_of
from vtt_plugins.contracts.characters import DEAD, Characters, has_condition
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.damage import Blow, Damage, Landed
from vtt_plugins.contracts.pools import SYSTEM, Attempt, PoolPlan, Pools
from vtt_plugins.contracts.qualities import WeaponQualities
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.qualities.ammunition import Loading
from vtt_plugins.qualities.area import Area, blast, blast_each
from vtt_plugins.qualities.burn import Burn
from vtt_plugins.qualities.explosives import ArmorDestroyed, destroy_armor

DAZED = "dazed"


class Daze(Value):
    target: str
    penalties: dict[str, int]
    """By the id of the timer that ends each. The worst one counts."""


DAZE = Kind("daze", Daze, gms_about)


class Dazed(Event):
    """A character was dazed, for `width` rounds or, by a chemical, minutes."""

    type = "daze.began"
    target: str
    width: int
    chemical: bool


class QualitiesPlugin(Area, Burn, Loading, WeaponQualities):
    requires = (Characters, Clock, Pools, Wounds, Damage)
    kinds = (DAZE,)
    events = (Dazed, ArmorDestroyed)

    @hook
    def ore_struck(self, tx: Transaction, blow: Blow, landed: Landed) -> None:
        arms = blow.arms
        if arms is None:
            return
        penetration, hurt = blow.penetration + arms.penetration, bool(landed.dealt.weight)
        if arms.area:
            hurt |= blast(tx, blow.but(follow_up=hurt), arms.area, penetration)
            others = [id for id in blow.caught if id != blow.target]
            blast_each(tx, blow.but(cover=[]), others, arms.area, penetration)
        elif arms.explosive and not blow.ignore_armor:
            destroy_armor(tx, blow, [landed.location], penetration)
        if arms.burn and landed.width:
            self._ignite(tx, blow.but(follow_up=hurt), penetration)
        is_person = tx.use(Characters).get(tx, blow.target).system == SYSTEM
        if arms.daze and landed.width and is_person and not has_condition(tx, blow.target, DEAD):
            self.daze(tx, blow.target, landed.width, chemical=arms.chemical)

    def daze(self, tx: Transaction, target: str, width: int, *, chemical: bool = False) -> None:
        characters, unit = tx.use(Characters), "minutes" if chemical else "rounds"
        timer, standing = f"daze:{target}:{width}:{unit}", tx.get(DAZE, target)
        penalties = standing.penalties if standing and has_condition(tx, target, DAZED) else {}
        tx.put(DAZE, target, Daze(target=target, penalties={**penalties, timer: width}))
        ending = tx.later(self.wear_off, Daze(target=target, penalties={timer: width}))
        tx.use(Clock).schedule(tx, timer, Span(**{unit: width}), ending, target)
        text = f"{characters.get(tx, target).name} is dazed: -{width}d for {width} {unit}."
        tx.emit(Dazed(target=target, width=width, chemical=chemical), text, to=viewers_of(target))
        characters.change_conditions(tx, target, gain=[DAZED])

    @step("daze.end")
    def wear_off(self, tx: Transaction, ended: Daze) -> None:
        daze = tx.get(DAZE, ended.target) or ended
        if left := {timer: dice for timer, dice in daze.penalties.items() if timer not in ended.penalties}:
            tx.put(DAZE, ended.target, daze.but(penalties=left))
        else:
            tx.delete(DAZE, ended.target)
            tx.use(Characters).change_conditions(tx, ended.target, lose=[DAZED])

    @hook
    def ore_pool(self, tx: Transaction, pool: PoolPlan, attempt: Attempt) -> Adjustment | None:
        daze = tx.get(DAZE, attempt.character) if attempt.character else None
        if daze is None or not has_condition(tx, daze.target, DAZED):
            return None
        return adjust("dazed", penalty=pool.penalty + max(daze.penalties.values()))
