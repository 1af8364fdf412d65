"""Refusing an undo that would leave a fight as no play could have."""

from collections.abc import Iterator

from vtt_bridge.api import Conflict, Transaction, hook
from vtt_plugins.contracts._undoing import name_in_either
from vtt_plugins.turns.order import CURRENT, FIGHT, FIGHTER, INITIATIVE


@hook
def after_undo(tx: Transaction, before: Transaction) -> None:
    """Object to the flaws that the undo brings. One that was there already must not block every undo."""
    if new := sorted(set(_flaws(tx)) - set(_flaws(before))):
        theirs = [(kind.name, id) for _, id in new for kind in (FIGHTER, INITIATIVE)]
        words, id = new[0]
        raise Conflict(words.format(name_in_either(tx, before, id)), documents=[(FIGHT.name, CURRENT), *theirs])


def _flaws(tx: Transaction) -> Iterator[tuple[str, str]]:
    """Yield what is wrong, each with the character whose name goes in its `{}`."""
    fight, scores = tx.get(FIGHT, CURRENT), tx.all(INITIATIVE)
    for id in scores if fight is None else ():
        yield "{} would be in a fight that is over", id
    for id, fighter in tx.all(FIGHTER).items():
        if id not in scores:
            yield "{} would have a turn without being in the fight", id
        elif fight and fighter.last_turn > fight.round:
            yield "{} would have had a turn in a round that has not begun", id
    asked: list[str] = []
    tx.is_waiting("turns.initiative", lambda newcomer: asked.append(newcomer.character))
    for id in asked:
        if id not in scores:
            yield "a question would wait about the initiative of {}, who is not in the fight", id
