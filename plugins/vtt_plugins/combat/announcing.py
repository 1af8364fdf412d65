"""Telling the table what a fighter has declared."""

from vtt_bridge.api import EVERYONE, Transaction
from vtt_plugins.combat.events import Declared, Intent, name_of
from vtt_plugins.combat.state import Plan
from vtt_plugins.contracts.characters import Character


def announce(tx: Transaction, fighter: Character, plan: Plan) -> None:
    actions, words = [move.action for move in plan.moves], []
    for action in actions:
        whom = " and ".join(name_of(tx, id) for id in action.targets)
        how = ", ".join(
            filter(None, [action.weapon, action.power, *(m for m in action.maneuvers if m != action.action)])
        )
        verb = {"skill": "use a skill", "power": "use a power", "cover": "take cover", "aim": "aim at"}.get(
            action.action, action.action
        )
        words.append(" ".join(filter(None, [verb.replace("_", " "), whom, how and f"({how.replace('_', ' ')})"])))
    intents = [
        Intent(action=a.action, targets=a.targets, weapon=a.weapon or a.power, maneuvers=a.maneuvers) for a in actions
    ]
    text = f"{fighter.name} will {', then '.join(words)}{', at a run' if plan.running else ''}."
    tx.emit(Declared(character=fighter.id, actions=intents, running=plan.running), text, to=EVERYONE)
