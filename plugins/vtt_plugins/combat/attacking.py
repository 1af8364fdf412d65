"""Attacks and suppressing fire, as they resolve."""

from vtt_bridge.api import viewers_of
from vtt_plugins.combat import guarding, rules
from vtt_plugins.combat.events import name_of
from vtt_plugins.combat.state import PLAN
from vtt_plugins.combat.turn import Turn
from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS, has_condition
from vtt_plugins.contracts.combat import combat_maneuver
from vtt_plugins.contracts.damage import Blow, Damage, Wielded, ore_missed
from vtt_plugins.contracts.pools import DiceSet
from vtt_plugins.contracts.wounds import Wounds, location_at


def miss(turn: Turn) -> None:
    turn.tell("failed", f"{turn.name} misses.")
    turn.tx.collect(ore_missed, blow=_blow(turn, turn.arms(), str(turn.target), None))


def attack(turn: Turn, rolled: DiceSet, target: str) -> None:
    tx, action, arms = turn.tx, turn.action, turn.arms()
    dice = guarding.past_guards(turn, rolled, target, arms)
    if dice is None:
        # The action stays open if another of the fighter's sets can still make it.
        plan = (tx.get(PLAN, turn.id) or turn.plan).with_move(turn.at, done=False)
        turn.update(done=turn.at not in rules.assignments(plan))
        turn.tell("stopped", f"{turn.name}'s {rolled} is stopped.", rolled)
        if arms.area and (tx.get(PLAN, turn.id) or turn.plan).moves[turn.at].done:
            tx.collect(ore_missed, blow=_blow(turn, arms, target, None))
        return
    needs_its_spot = action.location and {"disarm", "choke"} & set(action.maneuvers)
    if needs_its_spot and location_at(tx.use(Wounds).locations(tx, target), dice.height) != action.location:
        turn.tell("failed", f"{turn.name}'s {dice} misses the {str(action.location).replace('_', ' ')}.", dice)
        return
    turn.tell("succeeded", f"{turn.name} hits {name_of(tx, target)} with {dice}.", dice)
    blow = _blow(turn, arms, target, dice)
    if not any(turn.settings.maneuvers[name].replaces_damage for name in action.maneuvers):
        tx.use(Damage).strike(tx, blow)
    for maneuver in action.maneuvers:
        tx.collect(combat_maneuver, maneuver=maneuver, blow=blow)


def suppress(turn: Turn) -> None:
    tx, arms = turn.tx, turn.arms()
    if not turn.plan.faces:
        turn.tell("failed", f"{turn.name} does not get a shot off.")
        return
    turn.tell("succeeded", f"{turn.name} lays down suppressing fire.")
    for target in dict.fromkeys(turn.action.targets):
        theirs = tx.get(PLAN, target)
        is_in_the_open = theirs and theirs.moves and not theirs.doing("cover", "pass")
        if not is_in_the_open or has_condition(tx, target, DEAD, UNCONSCIOUS):
            continue
        with tx.aside(viewers_of(target)):
            turn.target, [face] = target, tx.roll(1, 10)
            dice = DiceSet(width=turn.settings.suppression_width, height=face) if face in turn.plan.faces else None
            text = f"{name_of(tx, target)} is in the open, rolls {face}, and is {'hit' if dice else 'missed'}."
            turn.tell("succeeded" if dice else "failed", text, dice)
            if dice:
                tx.use(Damage).strike(tx, _blow(turn, arms, target, dice))


def _blow(turn: Turn, arms: Wielded, target: str, dice: DiceSet | None) -> Blow:
    theirs = turn.tx.get(PLAN, target) if arms.reach != "melee" else None
    taken = [layer for action in (theirs.doing("cover") if theirs else ()) for layer in action.cover]
    return Blow(
        target=target,
        attacker=turn.id,
        weapon=arms.name,
        arms=arms,
        set=dice,
        # The same cover, named by both sides, is there only once.
        cover=taken or turn.action.cover,
        maneuvers=turn.action.maneuvers,
        caught=turn.action.caught,
    )
