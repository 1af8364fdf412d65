"""Being pinned, choked, knocked down or disarmed."""

from collections.abc import Callable

from vtt_bridge.api import Forbidden, Kind, Refused, Transaction, Value, gms_about, owner_of, viewers_of
from vtt_plugins.combat.events import Released, name_of
from vtt_plugins.combat.settings import CombatSettings
from vtt_plugins.contracts.characters import DEAD, Character, CharacterId, Characters, has_condition, is_down
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.damage import Blow, Damage
from vtt_plugins.contracts.qualities import SWAT
from vtt_plugins.contracts.wounds import Harm, Wounds, with_role

PINNED, CHOKING, PRONE, DISARMED = "pinned", "choking", "prone", "disarmed"
ChokeStep = Callable[..., None]
"""The plugin's step that goes on with a choke in the next round."""


class Hold(Value):
    holder: str
    killing: bool = False


class Held(Value):
    target: CharacterId


HOLD = Kind("combat.hold", Hold, gms_about)


def holder_of(tx: Transaction, id: str) -> str | None:
    hold = tx.get(HOLD, id)
    return hold.holder if hold and tx.subject(hold.holder) and has_condition(tx, id, PINNED, CHOKING) else None


def release(tx: Transaction, id: str) -> None:
    tx.delete(HOLD, id)
    tx.use(Clock).cancel(tx, f"choke:{id}")
    if has_condition(tx, id, PINNED, CHOKING):
        tx.emit(Released(target=id), f"{name_of(tx, id)} is free.", to=viewers_of(id))
        tx.use(Characters).change_conditions(tx, id, lose=[PINNED, CHOKING])


def pin(tx: Transaction, holder: str, target: str) -> None:
    if holder_of(tx, target) != holder:
        release(tx, target)
        tx.put(HOLD, target, Hold(holder=holder))
    tx.use(Characters).change_conditions(tx, target, gain=[PINNED])


def start_choking(tx: Transaction, holder: str, target: str, then: ChokeStep, *, killing: bool) -> None:
    """Choke a target from the next round on. The caller deals this round's damage."""
    if with_role(tx.use(Wounds).locations(tx, target), "head") and not has_condition(tx, target, DEAD):
        if holder_of(tx, target) not in (None, holder):
            release(tx, target)
        tx.put(HOLD, target, Hold(holder=holder, killing=killing))
        tx.use(Characters).change_conditions(tx, target, gain=[CHOKING])
        tx.use(Clock).schedule(tx, f"choke:{target}", Span(rounds=1), tx.later(then, Held(target=target)), target)


def squeeze(tx: Transaction, target: str, settings: CombatSettings, *, killing: bool) -> None:
    """Deal one round of a choke's damage."""
    harm = Harm(**{"killing" if killing else "shock": settings.choke_damage})
    heads = with_role(tx.use(Wounds).locations(tx, target), "head")[:1]
    tx.use(Damage).spread(tx, Blow(target=target, cause="choke", ignore_armor=True), dict.fromkeys(heads, harm))


def keep_choking(tx: Transaction, target: str, then: ChokeStep, settings: CombatSettings) -> None:
    hold = tx.get(HOLD, target)
    holding = hold and holder_of(tx, target) and not is_down(tx, hold.holder)
    if hold is None or not holding or has_condition(tx, target, DEAD):
        release(tx, target)
    elif has_condition(tx, target, CHOKING):
        squeeze(tx, target, settings, killing=hold.killing)
        start_choking(tx, hold.holder, target, then, killing=hold.killing)


def let_go(tx: Transaction, target: Character) -> None:
    if not has_condition(tx, target.id, PINNED, CHOKING):
        raise Refused(f"nobody is holding {target.name}")
    holder = holder_of(tx, target.id)
    if tx.seat.role != "gm" and not (holder and tx.may_see(owner_of(holder))):
        raise Forbidden(f"only whoever holds {target.name} can let go; to break free, try to escape")
    release(tx, target.id)


def check_not_pinned(tx: Transaction, character: Character, deed: str, target: str | None) -> None:
    holder = holder_of(tx, character.id)
    is_allowed = deed == "escape" or (deed, target) in (("attack", holder), (SWAT, character.id))
    if holder and has_condition(tx, character.id, PINNED) and not is_allowed:
        raise Refused(f"{character.name} is pinned, and can only try to escape or attack the holder")
