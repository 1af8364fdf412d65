"""Telling the table what a fighter has declared."""

from typing import Any

from vtt_bridge.api import EVERYONE, Secret, Transaction, owner_of
from vtt_plugins.combat.actions import Conduct
from vtt_plugins.combat.events import Declared, Intent, name_of
from vtt_plugins.combat.state import Plan
from vtt_plugins.contracts.characters import Character
from vtt_plugins.contracts.wording import spoken

_VERBS = {"skill": "use a skill", "power": "use a power", "cover": "take cover", "aim": "aim at"}


def announce(tx: Transaction, fighter: Character, plan: Plan, remark: str = "") -> None:
    intents, words = [], []
    for action in (move.action for move in plan.moves):
        kind, weapon = action.action, action.weapon or action.power
        intents.append(Intent(action=kind, targets=action.targets, weapon=weapon, maneuvers=action.maneuvers))
        whom = " and ".join(name_of(tx, id) for id in action.targets)
        how = ", ".join(filter(None, [action.weapon, action.power, *(m for m in action.maneuvers if m != kind)]))
        words.append(" ".join(filter(None, [_VERBS.get(kind, spoken(kind)), whom, how and f"({spoken(how)})"])))
    text = f"{fighter.name} will {', then '.join(words)}{', at a run' if plan.running else ''}.{remark}"
    whole = Secret(owner_of(fighter.id), {"params": _as_params(tx, plan)})
    tx.emit(Declared(character=fighter.id, actions=intents, running=plan.running), text, to=EVERYONE, secrets=[whole])


def _as_params(tx: Transaction, plan: Plan) -> dict[str, Any]:
    """The params that would declare a plan again. They leave out anyone hidden whom a GM has put within a blast."""
    actions = []
    for action in (move.action for move in plan.moves):
        caught = [id for id in action.caught if (subject := tx.subject(id)) and not subject.hidden]
        actions.append(action.but(caught=caught).model_dump(exclude_defaults=True))
    conduct = plan.model_dump(include=set(Conduct.model_fields), exclude_defaults=True)
    return {**actions[0], **conduct, **({"also": actions[1:]} if actions[1:] else {})}
