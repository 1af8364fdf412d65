"""Spending Willpower against wounds: shaking them off, staying alive, and waking up."""

from collections.abc import Callable

from vtt_bridge.api import Adjustment, InvalidParams, Kind, Refused, Transaction, Value, adjust, gms_about, look_up
from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS, Character, Characters, has_condition
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.willpower import Will, Willpower
from vtt_plugins.contracts.wording import the
from vtt_plugins.contracts.wounds import Boxes, Wounds, with_role
from vtt_plugins.willpower.ledger import spendable, will_of
from vtt_plugins.willpower.messages import Roused, ShakeOffParams

CLINGING, ROUSED = "clinging_to_life", "roused"


class ThisRound(Value):
    """How a character stood before the damage of the latest round in which it took any."""

    time: int
    before: dict[str, Boxes]
    was_dead: bool


THIS_ROUND = Kind("willpower.this_round", ThisRound, gms_about)


def this_round(tx: Transaction, id: str) -> ThisRound | None:
    found = tx.get(THIS_ROUND, id)
    return found if found and found.time == tx.use(Clock).now(tx) else None


def shaken_off(now: Boxes, before: Boxes, params: ShakeOffParams) -> Boxes | None:
    """Work out a location after shaking off, or None if that would reach into older damage."""
    killing = now.killing - params.killing - params.soften
    shock = now.shock + params.soften - params.shock
    if killing < before.killing or shock < 0 or (params.shock and shock < before.shock):
        return None
    after = Boxes(boxes=now.boxes, shock=shock, killing=killing)
    return after if after.weight >= before.weight else None


def shake_off(tx: Transaction, id: str, params: ShakeOffParams) -> Will:
    _, now = look_up("location", params.location, tx.use(Wounds).boxes(tx, id))
    cost, round = params.shock + params.soften + 2 * params.killing, this_round(tx, id)
    if not cost:
        raise InvalidParams("say what to shake off: Shock to remove, Killing to soften, or Killing to remove")
    after = shaken_off(now, round.before.get(params.location, now), params) if round and not round.was_dead else None
    if after is None:
        raise Refused(f"only this round's damage can be shaken off, and {the(params.location)} has not taken that much")
    will = tx.use(Willpower).spend(tx, id, cost, "shake_off")
    tx.use(Wounds).mend(tx, id, {params.location: after})
    return will


def cling_to_life(tx: Transaction, character: Character) -> Will:
    """Pay a point to be unconscious instead of dead. The caller sets the timer that ends it."""
    id, round = character.id, this_round(tx, character.id)
    if has_condition(tx, id, DEAD):
        if round is None or round.was_dead:
            raise Refused(
                f"Willpower holds off death only in the round of the fatal wound, and {character.name} is past that"
            )
    elif not has_condition(tx, id, CLINGING):
        raise Refused(f"{character.name} is not dying")
    will = tx.use(Willpower).spend(tx, id, 1, "stay_alive")
    tx.use(Characters).change_conditions(tx, id, gain=[CLINGING, UNCONSCIOUS], lose=[DEAD, ROUSED])
    return will


def stop_clinging(tx: Transaction, id: str) -> bool:
    """Let a character's wounds take their course, and return whether it was still clinging to life."""
    if was_clinging := has_condition(tx, id, CLINGING):
        tx.use(Characters).change_conditions(tx, id, lose=[CLINGING, UNCONSCIOUS])
        tx.use(Wounds).reassess(tx, id)
    return was_clinging


def check_can_wake(tx: Transaction, character: Character) -> None:
    if has_condition(tx, character.id, DEAD, CLINGING) or not has_condition(tx, character.id, UNCONSCIOUS):
        raise Refused(f"only a character who is unconscious, and not dying, can wake up; {character.name} is not one")
    if not spendable(will_of(tx, character.id), "wake_up"):
        raise Refused(f"waking up puts Willpower at risk, and {character.name} has none to spend")


def rouse(tx: Transaction, id: str, rounds: int, slip_back: Callable[..., None]) -> None:
    """Wake a character for some rounds, after which the step `slip_back` runs."""
    tx.use(Characters).change_conditions(tx, id, gain=[ROUSED], lose=[UNCONSCIOUS])
    boxes, heads = tx.use(Wounds).boxes(tx, id), with_role(tx.use(Wounds).locations(tx, id), "head")
    then = tx.later(slip_back, Roused(character=id, by_wounds=any(boxes[head].filled for head in heads)))
    tx.use(Clock).schedule(tx, f"roused:{id}", Span(rounds=rounds), then, id)


def slip_back(tx: Transaction, state: Roused) -> None:
    id = state.character
    if has_condition(tx, id, ROUSED):
        under = [] if state.by_wounds or has_condition(tx, id, DEAD) else [UNCONSCIOUS]
        tx.use(Characters).change_conditions(tx, id, gain=under, lose=[ROUSED])
        tx.use(Wounds).reassess(tx, id)


def held_off(tx: Transaction, id: str, found: list[str]) -> Adjustment | None:
    """Keep death from a character who clings to life, and unconsciousness from one who is roused."""
    if DEAD in found and has_condition(tx, id, CLINGING):
        return adjust("Willpower holds off death", conditions=[UNCONSCIOUS if each == DEAD else each for each in found])
    if UNCONSCIOUS in found and has_condition(tx, id, ROUSED):
        return adjust("Willpower keeps them awake", conditions=[each for each in found if each != UNCONSCIOUS])
    return None
