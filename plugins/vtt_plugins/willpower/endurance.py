"""Spending Willpower against wounds: shaking them off, staying alive, and waking up."""

from pydantic import Field

from vtt_bridge.api import (
    Adjustment,
    Declared,
    InvalidParams,
    Kind,
    Name,
    Refused,
    Transaction,
    Value,
    adjust,
    command,
    gms_about,
    hook,
    look_up,
    reaction,
    step,
)
from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS, Characters, Conditions, has_condition
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.healing import Rested
from vtt_plugins.contracts.pools import Attempt, Pools, Roll
from vtt_plugins.contracts.willpower import Will
from vtt_plugins.contracts.wording import the
from vtt_plugins.contracts.wounds import Boxes, Wounds, with_role
from vtt_plugins.willpower.automatic import Automatic, Whose
from vtt_plugins.willpower.ledger import has_will, spendable, will_of
from vtt_plugins.willpower.spending import SpenderParams, spender

CLINGING, ROUSED = "clinging_to_life", "roused"


class ShakeOffParams(SpenderParams):
    location: Name
    shock: int = Field(default=0, ge=0, le=1000)
    """Shock to remove, at 1 each."""
    soften: int = Field(default=0, ge=0, le=1000)
    """Killing to turn into Shock, at 1 each."""
    killing: int = Field(default=0, ge=0, le=1000)
    """Killing to remove, at 2 each."""


class ThisRound(Value):
    """How a character stood before the damage of the latest round in which it took any."""

    time: int
    before: dict[str, Boxes]
    was_dead: bool


THIS_ROUND = Kind("willpower.this_round", ThisRound, gms_about)


class Roused(Whose):
    by_wounds: bool = True
    """Whether wounds were what kept the character under. If so, healing them meanwhile keeps it awake."""


def shaken_off(now: Boxes, before: Boxes, params: ShakeOffParams) -> Boxes | None:
    """The location afterwards, or None if that would reach into older damage."""
    killing = now.killing - params.killing - params.soften
    shock = now.shock + params.soften - params.shock
    if killing < before.killing or shock < 0 or (params.shock and shock < before.shock):
        return None
    after = Boxes(boxes=now.boxes, shock=shock, killing=killing)
    return after if after.weight >= before.weight else None


class Endurance(Automatic):
    kinds: Declared = (THIS_ROUND,)

    @hook
    def wounds_marked(self, tx: Transaction, target: str, before: dict[str, Boxes], was_dead: bool) -> None:
        if has_will(tx, target) and self._this_round(tx, target) is None:
            tx.put(THIS_ROUND, target, ThisRound(time=tx.use(Clock).now(tx), before=before, was_dead=was_dead))

    @reaction(Rested)
    def end_round(self, tx: Transaction, event: Rested) -> None:
        """A rest does not move the clock, but the round is surely over."""
        tx.delete(THIS_ROUND, event.target)

    def _this_round(self, tx: Transaction, id: str) -> ThisRound | None:
        found = tx.get(THIS_ROUND, id)
        return found if found and found.time == tx.use(Clock).now(tx) else None

    @command("willpower.shake_off", role="player")
    def shake_off(self, tx: Transaction, params: ShakeOffParams) -> Will:
        """Buy off damage that a location took this round."""
        character = spender(
            tx, params.character, "shake off damage", "resolve", awake=not self.settings.shake_off_revives
        )
        _, now = look_up("location", params.location, tx.use(Wounds).boxes(tx, character.id))
        cost, round = params.shock + params.soften + 2 * params.killing, self._this_round(tx, character.id)
        if not cost:
            raise InvalidParams("say what to shake off: give shock, soften or killing")
        after = (
            shaken_off(now, round.before.get(params.location, now), params) if round and not round.was_dead else None
        )
        if after is None:
            raise Refused(
                f"only this round's damage can be shaken off, and {the(params.location)} has not taken that much"
            )
        will = self.spend(tx, character.id, cost, "shake_off")
        tx.use(Wounds).mend(tx, character.id, {params.location: after})
        return will

    @command("willpower.stay_alive", role="player")
    def stay_alive(self, tx: Transaction, params: SpenderParams) -> Will:
        """In the round of a character's death, or while it clings on, pay a point for one more round, unconscious."""
        character = spender(tx, params.character, "stay alive", awake=False)
        id, round, clock = character.id, self._this_round(tx, character.id), tx.use(Clock)
        if has_condition(tx, id, DEAD):
            if round is None or round.was_dead:
                raise Refused(
                    f"Willpower holds off death only in the round of the fatal wound, and {character.name} is past that"
                )
        elif not has_condition(tx, id, CLINGING):
            raise Refused(f"{character.name} is not dying")
        will = self.spend(tx, id, 1, "stay_alive")
        tx.use(Characters).change_conditions(tx, id, gain=[CLINGING, UNCONSCIOUS], lose=[DEAD, ROUSED])
        if not clock.postpone(tx, f"clinging:{id}", Span(rounds=1)):
            clock.schedule(tx, f"clinging:{id}", Span(rounds=1), tx.later(self.let_go, Whose(character=id)), id)
        return will

    @step("willpower.let_go")
    def let_go(self, tx: Transaction, state: Whose) -> None:
        id, wounds = state.character, tx.use(Wounds)
        if has_condition(tx, id, CLINGING):
            tx.use(Characters).change_conditions(tx, id, lose=[CLINGING, UNCONSCIOUS])
            wounds.reassess(tx, id)
            # This is a new round of death, in which the character may pay again.
            self.wounds_marked(tx, id, wounds.boxes(tx, id), was_dead=False)

    @command("willpower.wake_up", role="player")
    def wake_up(self, tx: Transaction, params: SpenderParams) -> Roll:
        """Roll Endurance to come round for width rounds. It costs 1 Willpower, or half of it on a failure."""
        character = spender(tx, params.character, "wake up", "declare", awake=False)
        if has_condition(tx, character.id, DEAD, CLINGING) or not has_condition(tx, character.id, UNCONSCIOUS):
            raise Refused(
                f"only a character who is unconscious, and not dying, can wake up; {character.name} is not one"
            )
        if not spendable(will_of(tx, character.id), "wake_up"):
            raise Refused(f"waking up puts Willpower at risk, and {character.name} has none to spend")
        attempt = Attempt(character=character.id, skill="endurance", action="waking up")
        return tx.use(Pools).roll(tx, attempt, tx.later(self.come_round, Whose(character=character.id)))

    @step("willpower.come_round")
    def come_round(self, tx: Transaction, state: Whose, roll: Roll) -> None:
        id = state.character
        if roll.set is None:
            self.lose(tx, id, "half", "wake_up")
            return
        self.spend(tx, id, 1, "wake_up")
        tx.use(Characters).change_conditions(tx, id, gain=[ROUSED], lose=[UNCONSCIOUS])
        boxes, heads = tx.use(Wounds).boxes(tx, id), with_role(tx.use(Wounds).locations(tx, id), "head")
        then = tx.later(self.slip_back, Roused(character=id, by_wounds=any(boxes[head].filled for head in heads)))
        tx.use(Clock).schedule(tx, f"roused:{id}", Span(rounds=roll.set.width), then, id)

    @step("willpower.slip_back")
    def slip_back(self, tx: Transaction, state: Roused) -> None:
        id = state.character
        if has_condition(tx, id, ROUSED):
            under = [] if state.by_wounds or has_condition(tx, id, DEAD) else [UNCONSCIOUS]
            tx.use(Characters).change_conditions(tx, id, gain=under, lose=[ROUSED])
            tx.use(Wounds).reassess(tx, id)

    @hook
    def wounds_aftermath(self, tx: Transaction, results: Conditions, target: str) -> Adjustment | None:
        found = results.conditions
        if DEAD in found and has_condition(tx, target, CLINGING):
            return adjust(
                "Willpower holds off death", conditions=[UNCONSCIOUS if each == DEAD else each for each in found]
            )
        if UNCONSCIOUS in found and has_condition(tx, target, ROUSED):
            return adjust("Willpower keeps them awake", conditions=[each for each in found if each != UNCONSCIOUS])
        return None
