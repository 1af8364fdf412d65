"""Refusing an undo that would leave a combat as no play could have."""

from collections.abc import Iterator

from vtt_bridge.api import Conflict, Transaction, hook
from vtt_plugins.combat.resolve import contests
from vtt_plugins.combat.roll.sets import ROLLED, Rolling
from vtt_plugins.combat.state import CURRENT, EDGE, FIGHTER, PLAN, ROUND, Plan, Round, edge_of
from vtt_plugins.contracts._undoing import name_in_either
from vtt_plugins.contracts.characters import is_down

Flaw = tuple[str, str, tuple[str, str]]
"""What is wrong, the character whose name goes in its `{}`, and the document that the undo does not fit."""

_THE_ROUND = (ROUND.name, CURRENT)


@hook
def after_undo(tx: Transaction, before: Transaction) -> None:
    """Object to the flaws that the undo brings. One that was there already must not block every undo."""
    known = set(_flaws(before))
    if new := [flaw for flaw in (*_lost_dice(tx, before), *_flaws(tx)) if flaw not in known]:
        words, id, _ = new[0]
        raise Conflict(words.format(name_in_either(tx, before, id)), documents=[document for *_, document in new])


def _lost_dice(tx: Transaction, before: Transaction) -> Iterator[Flaw]:
    """A roll that stays was made without the dice that earlier hits had cost it, so those hits have to stay too."""
    for id, plan in tx.all(PLAN).items():
        has_rolled = plan.dice == "rolling" or plan.faces
        if has_rolled and edge_of(tx, id).gobble != edge_of(before, id).gobble and plan == before.get(PLAN, id):
            yield "it changes how many dice {} loses from a roll that has since been made", id, (PLAN.name, id)


def _flaws(tx: Transaction) -> Iterator[Flaw]:
    round, fighters, plans = tx.get(ROUND, CURRENT), tx.all(FIGHTER), tx.all(PLAN)
    for id in fighters if round is None else ():
        yield from _against("{} would be in a fight that is over", id, (FIGHTER.name, id))
    for id, plan in plans.items():
        if id not in fighters or not (round and _fits(plan, round, is_down(tx, id))):
            yield from _against("what {} declared or rolled would not fit the round", id, (PLAN.name, id))
    for id, edge in tx.all(EDGE).items():
        if (edge.gobble or edge.sense) and id not in fighters:
            yield "{} would carry a round's effects outside the fight", id, (EDGE.name, id)
    if contests.is_open(tx) and not (round and round.phase == "resolve"):
        yield "a feint or an escape would wait in a round that is not resolving", "", _THE_ROUND

    stale: list[str] = []

    def note_if_stale(rolling: Rolling) -> None:
        id, plan = rolling.character, plans.get(rolling.character)
        if id in fighters if rolling.plan.round is None else not plan or plan.but(owed=0) != rolling.plan:
            stale.append(id)

    tx.is_waiting(ROLLED, note_if_stale)
    for id in stale:
        yield from _against("a question would wait about a roll of {}'s that no longer counts", id, (PLAN.name, id))


def _against(words: str, id: str, document: tuple[str, str]) -> list[Flaw]:
    """The flaw of a document that disagrees with the round. Either may be the one that has changed since."""
    return [(words, id, document), (words, id, _THE_ROUND)]


def _fits(plan: Plan, round: Round, is_down: bool) -> bool:
    if plan.round != round.round:
        return False
    if round.phase == "resolve":
        return plan.dice != "waiting" or not plan.moves or is_down
    has_rolled = plan.dice == "rolling" or plan.faces
    return not any(move.done or move.hits for move in plan.moves) and not (round.phase == "declare" and has_rolled)
