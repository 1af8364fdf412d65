"""What maneuvers, aiming, wounds and great force do to rolls and to hits."""

from vtt_bridge.api import EVERYONE, Adjustment, InvalidParams, Refused, Transaction, adjust, hook, viewers_of
from vtt_plugins.combat import rules
from vtt_plugins.combat.events import DieLost, KnockedBack, Maneuvered, name_of
from vtt_plugins.combat.holds import DISARMED, PRONE, Holds
from vtt_plugins.combat.secrecy import privy_to
from vtt_plugins.combat.state import EDGE, FIGHTER, PLAN, change_edge, edge_of
from vtt_plugins.contracts.characters import Characters, has_condition
from vtt_plugins.contracts.damage import GEAR, Blow, Damage, Hit, Landed
from vtt_plugins.contracts.pools import Attempt, PoolPlan, gobble_tallest
from vtt_plugins.contracts.qualities import WeaponQualities
from vtt_plugins.contracts.stats import Stats
from vtt_plugins.contracts.wording import counted, spoken
from vtt_plugins.contracts.wounds import BUILD, MOST_HARM, Harm, Wounds, location_at

MOST_AIM = 2
_DONE = {"choke": "chokes", "disarm": "disarms", "knockdown": "knocks down", "shove": "shoves back", "wrestle": "pins"}


def lose_die(tx: Transaction, id: str) -> None:
    """From the tallest set of a fighter who has yet to act, or from the roll that it has yet to make."""
    plan = tx.get(PLAN, id)
    if plan is None or plan.dice == "waiting":
        if tx.get(FIGHTER, id):
            change_edge(tx, id, gobble=edge_of(tx, id).gobble + 1)
    elif plan.dice == "rolling":
        tx.put(PLAN, id, plan.but(owed=plan.owed + 1))
    elif plan.sets and not all(move.done for move in plan.moves):
        height = max(each.height for each in plan.sets)
        tx.put(PLAN, id, plan.but(sets=gobble_tallest(plan.sets)))
        text = f"{name_of(tx, id)} loses a die showing {height}."
        tx.emit(DieLost(character=id, height=height), text, to=viewers_of(id) & privy_to(plan))


class Maneuvers(Holds):
    @hook
    def ore_pool(self, tx: Transaction, pool: PoolPlan, attempt: Attempt) -> list[Adjustment]:
        edge = tx.get(EDGE, attempt.character) if attempt.character and attempt.target else None
        if edge is None:
            return []
        aimed = edge.aimed if edge.aiming_at == attempt.target and attempt.action == "attack" else 0
        return [
            adjust("aiming", aid=pool.aid + aimed),
            adjust("a feint", bonus=pool.bonus + (edge.feinted == attempt.target)),
        ]

    @hook
    def ore_allowed(self, tx: Transaction, attempt: Attempt) -> None:
        who = attempt.character
        if who and attempt.weapon and has_condition(tx, who, DISARMED) and attempt.weapon in edge_of(tx, who).dropped:
            raise Refused(
                f"{name_of(tx, who)} has dropped the {spoken(attempt.weapon)}, and needs the pick_up action first"
            )

    @hook
    def ore_picked_up(self, tx: Transaction, attempt: Attempt) -> None:
        if attempt.character and attempt.target and (edge := tx.get(EDGE, attempt.character)):
            feinted = None if edge.feinted == attempt.target else edge.feinted
            change_edge(tx, attempt.character, aiming_at=None, aimed=0, feinted=feinted)

    @hook
    def ore_hit(self, hit: Hit, blow: Blow) -> Adjustment | None:
        return adjust("a powerful attack", width=hit.width + 1) if "powerful" in blow.maneuvers else None

    @hook
    def ore_damage(self, damage: Harm, blow: Blow) -> Adjustment | None:
        points = min(damage.shock + damage.killing, MOST_HARM)
        if "careful" in blow.maneuvers:
            return adjust("a careful attack", shock=points, killing=0)
        return adjust("a vicious attack", shock=0, killing=points) if "vicious" in blow.maneuvers else None

    @hook
    def ore_hurt(self, tx: Transaction, blow: Blow) -> None:
        id = blow.target
        if (
            blow.follow_up
            or not (tx.get(FIGHTER, id) or tx.get(EDGE, id))
            or tx.use(Stats).has_gift(tx, id, "ignores_injury")
        ):
            return
        change_edge(tx, id, aiming_at=None, aimed=0)
        lose_die(tx, id)

    @hook
    def ore_struck(self, tx: Transaction, blow: Blow, landed: Landed) -> None:
        arms = blow.arms
        if arms and arms.chokes and blow.attacker and landed.width:
            self._start_choking(tx, blow.attacker, blow.target, killing=True)
        if arms and arms.force and self.settings.knockback_yards:
            base = self.settings.knockback_yards * (landed.before_armor.shock + landed.before_armor.killing)
            if yards := rules.knockback(
                base, arms.force, BUILD.of(tx, blow.target).weight or self.settings.person_weight
            ):
                text = f"{name_of(tx, blow.target)} is thrown back {counted(yards, 'yards')}."
                tx.emit(KnockedBack(target=blow.target, yards=yards), text, to=viewers_of(blow.target))

    @hook
    def combat_maneuver(self, tx: Transaction, maneuver: str, blow: Blow) -> None:
        attacker, target, dice = blow.attacker, blow.target, blow.set
        if attacker is None or dice is None:
            return
        if maneuver == "daze":
            with tx.untraced():
                width = tx.use(Damage).width_left(tx, blow)
            tx.use(WeaponQualities).daze(tx, target, width)
        if maneuver not in _DONE:
            return
        text = f"{name_of(tx, attacker)} {_DONE[maneuver]} {name_of(tx, target)}."
        tx.emit(Maneuvered(character=attacker, target=target, maneuver=maneuver), text, to=EVERYONE)
        if maneuver == "shove":
            lose_die(tx, target)
        elif maneuver == "disarm":
            _disarm(tx, target)
        elif maneuver == "choke":
            killing = bool(blow.arms and blow.arms.chokes)
            self._squeeze(tx, target, killing=killing)
            self._start_choking(tx, attacker, target, killing=killing)
        else:
            self._throw_down(tx, attacker, target, pin=maneuver == "wrestle")

    def _throw_down(self, tx: Transaction, attacker: str, target: str, *, pin: bool) -> None:
        body, usual = tx.use(Wounds).locations(tx, target), self.settings.fall_location
        location = usual if usual in body else location_at(body, 7)
        tx.use(Damage).strike(
            tx, Blow(target=target, attacker=attacker, location=location, harm=Harm(shock=1), cause="fall")
        )
        tx.use(Characters).change_conditions(tx, target, gain=[PRONE])
        if pin:
            tx.use(Characters).change_conditions(tx, attacker, gain=[PRONE])
            self._pin(tx, attacker, target)


def weapon_in_hand(tx: Transaction, id: str) -> str | None:
    """The weapon that a character declared this round, or else the first that it carries and has not dropped."""
    dropped = edge_of(tx, id).dropped
    return next((name for name in _weapons_at_hand(tx, id) if name and name not in dropped), None)


def _weapons_at_hand(tx: Transaction, id: str) -> list[str | None]:
    plan = tx.get(PLAN, id)
    declared = [action.weapon for action in plan.doing("attack", "suppress")] if plan else []
    return [*declared, *GEAR.of(tx, id).weapons]


def _disarm(tx: Transaction, target: str) -> None:
    if not has_condition(tx, target, DISARMED):
        change_edge(tx, target, dropped=[])
    dropped = edge_of(tx, target).dropped
    for name in _weapons_at_hand(tx, target):
        try:
            with tx.untraced():
                arms = tx.use(Damage).weapon(tx, name, target)
        except InvalidParams:
            continue
        if arms.name not in dropped and not arms.unarmed and not arms.power:
            change_edge(tx, target, dropped=[*dropped, arms.name])
            tx.use(Characters).change_conditions(tx, target, gain=[DISARMED])
            return
