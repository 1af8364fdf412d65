"""Rolling for a plan, in a round or outside one."""

from typing import Literal

from vtt_bridge.api import Conflict, Refused, Transaction, Value, command, step
from vtt_plugins.combat import declaring
from vtt_plugins.combat.actions import ROUND_ONLY, Declaration
from vtt_plugins.combat.announcing import announce
from vtt_plugins.combat.maneuvers import Maneuvers
from vtt_plugins.combat.resolving import resolve_next
from vtt_plugins.combat.rolling import attempt_for
from vtt_plugins.combat.secrecy import as_secret_as_request
from vtt_plugins.combat.state import FIGHTER, PLAN, Plan
from vtt_plugins.contracts.characters import Character, Characters
from vtt_plugins.contracts.pools import Face, Pools, Roll, gobble_tallest

Wiggle = Literal["best"] | list[Face] | None


class ActParams(Declaration):
    wiggle: Wiggle = None
    """The faces for wiggle dice, given ahead."""


class Rolling(Value):
    character: str
    plan: Plan


class Dice(Maneuvers):
    @command("combat.act", role="player")
    def act(self, tx: Transaction, params: ActParams) -> Roll | None:
        """Declare, roll and resolve at once, for a character that is in no round. Every maneuver can be used."""
        fighter = tx.use(Characters).actor(tx, params.character)
        if tx.get(FIGHTER, fighter.id):
            raise Refused(f"{fighter.name} is in a combat round, and acts through combat.declare")
        plan = declaring.make_plan(tx, fighter, params, None, self.settings)
        if needs_round := plan.doing(*ROUND_ONLY):
            raise Refused(f"the {needs_round[0].action} action means something only in a combat round")
        announce(tx, fighter, plan)
        return self._roll(tx, fighter, plan, params.wiggle)

    def _roll(self, tx: Transaction, fighter: Character, plan: Plan, wiggle: Wiggle) -> Roll | None:
        state = Rolling(character=fighter.id, plan=as_secret_as_request(tx, plan).but(dice="rolling"))
        if plan.round is not None:
            tx.put(PLAN, fighter.id, state.plan)
        attempt = attempt_for(tx, fighter, plan, self.settings)
        if attempt is None:
            self._take_up(tx, state, None)
            return None
        return tx.use(Pools).roll(tx, attempt.but(wiggle=wiggle), tx.later(self.rolled, state))

    def _check_rollable(self, tx: Transaction, fighter: Character, plan: Plan) -> None:
        """Raise whatever rolling the plan would, and change nothing."""
        declaring.check_free(tx, fighter, plan)
        for move in plan.moves:
            declaring.check_able(tx, fighter, move.action)
        with tx.untraced():
            if attempt := attempt_for(tx, fighter, plan, self.settings):
                tx.use(Pools).plan(tx, attempt)

    @step("combat.rolled")
    def rolled(self, tx: Transaction, state: Rolling, roll: Roll) -> None:
        self._take_up(tx, state, roll)

    def _take_up(self, tx: Transaction, state: Rolling, roll: Roll | None) -> None:
        id, is_lone = state.character, state.plan.round is None
        plan = state.plan if is_lone else tx.get(PLAN, id)
        if plan is None or plan.but(owed=0) != state.plan or (is_lone and tx.get(FIGHTER, id)):
            raise Conflict("the fight has moved on since these dice were rolled; a GM can cancel the choice")
        sets = roll.sets if roll else []
        for _ in range(plan.owed):
            sets = gobble_tallest(sets)
        tx.put(PLAN, id, plan.but(dice="rolled", sets=sets, faces=roll.faces if roll else []))
        if is_lone:
            while resolve_next(tx, [id], self.settings):
                pass
            tx.delete(PLAN, id)
        elif fighter := tx.get(FIGHTER, id):
            tx.put(FIGHTER, id, fighter.but(rolled=True))
