"""A GM's change to a declaration whose dice have been rolled."""

from vtt_bridge.api import InvalidParams, NotFound, Refused, Transaction
from vtt_plugins.combat.roll.pool import attempt_for
from vtt_plugins.combat.settings import CombatSettings
from vtt_plugins.combat.state import Plan
from vtt_plugins.contracts.characters import Character
from vtt_plugins.contracts.pool_notation import Pool
from vtt_plugins.contracts.pools import Pools


def check_unresolved(fighter: Character, plan: Plan) -> None:
    if any(move.done or move.hits for move in plan.moves):
        raise Refused(f"{fighter.name}'s action has already resolved; to change it, a GM can rewind to before it")


def with_former_dice(
    tx: Transaction, fighter: Character, former: Plan, plan: Plan, reroll: bool | None, settings: CombatSettings
) -> Plan | None:
    """Give a new plan the dice of the one that it replaces, or return None if it has to be rolled."""
    if reroll or former.dice != "rolled" or not (former.faces or former.sets):
        return None
    # Both are worked out as of now, since the first roll has used up its aim, Inspiration and ammunition.
    before = _dice_for(tx, fighter, former, settings)
    is_alike = before == _dice_for(tx, fighter, plan, settings) if before else _weapons(former) == _weapons(plan)
    if reroll is None and not is_alike:
        return None
    return plan.but(dice="rolled", faces=former.faces, sets=former.sets, ruled=former.ruled)


def _weapons(plan: Plan) -> list[str | None]:
    return [move.action.weapon for move in plan.moves]


def _dice_for(
    tx: Transaction, fighter: Character, plan: Plan, settings: CombatSettings
) -> tuple[Pool, list[int]] | None:
    """The pool and the fixed dice that a plan would roll, or None if it would roll none."""
    try:
        with tx.untraced():
            attempt = attempt_for(tx, fighter, plan, settings)
            return (tx.use(Pools).plan(tx, attempt).pool, attempt.fixed) if attempt else None
    except (Refused, InvalidParams, NotFound):
        return None
