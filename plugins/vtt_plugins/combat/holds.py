"""Being pinned, choked, knocked down or disarmed."""

from vtt_bridge.api import (
    Declared,
    Forbidden,
    Kind,
    Plugin,
    Refused,
    Transaction,
    Value,
    command,
    gms_about,
    hook,
    owner_of,
    reaction,
    step,
    viewers_of,
)
from vtt_plugins.combat.events import Released, name_of
from vtt_plugins.combat.settings import CombatSettings
from vtt_plugins.contracts.characters import (
    DEAD,
    DOWN,
    Character,
    CharacterId,
    Characters,
    ConditionsChanged,
    has_condition,
    is_down,
)
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.damage import Blow, Damage
from vtt_plugins.contracts.qualities import SWAT
from vtt_plugins.contracts.wounds import Harm, Wounds, with_role

PINNED, CHOKING, PRONE, DISARMED = "pinned", "choking", "prone", "disarmed"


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


class Holds(Plugin):
    kinds: Declared = (HOLD,)
    settings: CombatSettings

    def _pin(self, tx: Transaction, holder: str, target: str) -> None:
        if holder_of(tx, target) != holder:
            release(tx, target)
            tx.put(HOLD, target, Hold(holder=holder))
        tx.use(Characters).change_conditions(tx, target, gain=[PINNED])

    def _start_choking(self, tx: Transaction, holder: str, target: str, *, killing: bool) -> None:
        """From the next round on; the caller deals this round's damage."""
        if with_role(tx.use(Wounds).locations(tx, target), "head") and not has_condition(tx, target, DEAD):
            if holder_of(tx, target) not in (None, holder):
                release(tx, target)
            tx.put(HOLD, target, Hold(holder=holder, killing=killing))
            tx.use(Characters).change_conditions(tx, target, gain=[CHOKING])
            tx.use(Clock).schedule(
                tx, f"choke:{target}", Span(rounds=1), tx.later(self.keep_choking, Held(target=target)), target
            )

    def _squeeze(self, tx: Transaction, target: str, *, killing: bool) -> None:
        harm = Harm(**{"killing" if killing else "shock": self.settings.choke_damage})
        heads = with_role(tx.use(Wounds).locations(tx, target), "head")[:1]
        tx.use(Damage).spread(tx, Blow(target=target, cause="choke", ignore_armor=True), dict.fromkeys(heads, harm))

    @step("combat.choke")
    def keep_choking(self, tx: Transaction, state: Held) -> None:
        target, hold = state.target, tx.get(HOLD, state.target)
        holding = hold and holder_of(tx, target) and not is_down(tx, hold.holder)
        if hold is None or not holding or has_condition(tx, target, DEAD):
            release(tx, target)
        elif has_condition(tx, target, CHOKING):
            self._squeeze(tx, target, killing=hold.killing)
            self._start_choking(tx, hold.holder, target, killing=hold.killing)

    @command("combat.release", role="player")
    def let_go(self, tx: Transaction, params: Held) -> None:
        """Let go of a character who is pinned or being choked. It is for the holder's owner, or a GM."""
        characters = tx.use(Characters)
        target = characters.target(tx, params.target)
        if not has_condition(tx, target.id, PINNED, CHOKING):
            raise Refused(f"nobody is holding {target.name}")
        holder = holder_of(tx, target.id)
        if tx.seat.role != "gm" and not (holder and tx.may_see(owner_of(holder))):
            raise Forbidden(f"only whoever holds {target.name} can let go; to break free, use the escape action")
        release(tx, target.id)

    @reaction(ConditionsChanged)
    def go_limp(self, tx: Transaction, event: ConditionsChanged) -> None:
        if any(state in event.gained for state in DOWN):
            for id, hold in tx.all(HOLD).items():
                if hold.holder == event.character:
                    release(tx, id)

    @hook
    def before_action(self, tx: Transaction, character: Character, deed: str, target: str | None) -> None:
        holder = holder_of(tx, character.id) if self.settings.pins_restrict else None
        if (
            holder
            and has_condition(tx, character.id, PINNED)
            and deed != "escape"
            and (deed, target) not in (("attack", holder), (SWAT, character.id))
        ):
            raise Refused(f"{character.name} is pinned, and can only try to escape or attack the holder")
