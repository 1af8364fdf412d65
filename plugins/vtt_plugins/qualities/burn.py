"""Burn: catching fire, panic, and putting it out."""

from pydantic import Field

from vtt_bridge.api import (
    Declared,
    Event,
    Kind,
    Plugin,
    Refused,
    Transaction,
    Value,
    command,
    gms_about,
    hook,
    step,
    viewers_of,
)
from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS, Character, CharacterId, Characters, has_condition
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.damage import Blow, Damage
from vtt_plugins.contracts.pools import SYSTEM, Attempt, Pools, Roll
from vtt_plugins.contracts.qualities import BURNING, SWAT
from vtt_plugins.contracts.wounds import INJURIES, Harm, Wounds, with_role

PANICKING = "panicking"


class Fire(Value):
    target: str
    locations: list[str] = Field(default_factory=list)


FIRE = Kind("burn.fire", Fire, gms_about)


class ExtinguishParams(Value):
    target: CharacterId
    character: CharacterId | None = None
    """Who beats at the flames, with a Coordination roll. With nobody, a GM simply puts them out."""


class Extinguished(Event):
    """The flames on a character are out."""

    type = "burn.extinguished"
    target: str


class Burn(Plugin):
    kinds: Declared = (FIRE,)
    events: Declared = (Extinguished,)

    def _ignite(self, tx: Transaction, blow: Blow, penetration: int) -> None:
        characters, target = tx.use(Characters), blow.target
        victim = characters.get(tx, target)
        if not characters.has_part(tx, victim, INJURIES):
            return
        body = tx.use(Wounds).locations(tx, target)
        scorch = {name: Harm(shock=1) for name in body if name not in with_role(body, "head")}
        alight = tx.use(Damage).spread(tx, blow.but(cause="flames", penetration=penetration, maneuvers=[]), scorch)
        if not alight or has_condition(tx, target, DEAD):
            return
        earlier = tx.get(FIRE, target) if has_condition(tx, target, BURNING) else None
        fire = Fire(target=target, locations=[n for n in body if n in alight or (earlier and n in earlier.locations)])
        tx.put(FIRE, target, fire)
        characters.change_conditions(tx, target, gain=[BURNING])
        if earlier is None:
            self._keep_burning(tx, target)
        if victim.system == SYSTEM and not has_condition(tx, target, UNCONSCIOUS, PANICKING):
            nerve = Attempt(character=target, stat="command", skill="stability", wiggle="best", action="nerve")
            if not tx.use(Pools).roll(tx, nerve).success:
                characters.change_conditions(tx, target, gain=[PANICKING])

    def _keep_burning(self, tx: Transaction, target: str) -> None:
        tx.use(Clock).schedule(
            tx, f"burn:{target}", Span(rounds=1), tx.later(self.burn_on, Fire(target=target)), target
        )

    @step("burn.tick")
    def burn_on(self, tx: Transaction, state: Fire) -> None:
        target, fire = state.target, tx.get(FIRE, state.target)
        if fire and has_condition(tx, target, BURNING) and not has_condition(tx, target, DEAD):
            body, before = tx.use(Wounds).locations(tx, target), tx.use(Wounds).boxes(tx, target)
            harms = {name: Harm(shock=1) for name in fire.locations if name in body}
            tx.use(Damage).spread(tx, Blow(target=target, cause="flames", ignore_armor=True), harms)
            if tx.use(Wounds).boxes(tx, target) != before and not has_condition(tx, target, DEAD):
                self._keep_burning(tx, target)
                return
        self._put_out(tx, target)

    @command("burn.extinguish", role="player")
    def extinguish(self, tx: Transaction, params: ExtinguishParams) -> Roll | None:
        """Try to put out a burning character, which also ends its panic."""
        characters = tx.use(Characters)
        target = characters.target(tx, params.target)
        helper = params.character or (None if tx.seat.role == "gm" else target.id)
        if helper:
            characters.take_action(tx, characters.actor(tx, helper, SYSTEM), SWAT, target=target.id)
        if not has_condition(tx, target.id, BURNING):
            raise Refused(f"{target.name} is not on fire")
        if helper is None:
            self._put_out(tx, target.id)
            return None
        swat = Attempt(character=helper, stat="coordination", action="putting out flames", target=target.id)
        return tx.use(Pools).roll(tx, swat, tx.later(self.swatted, Fire(target=target.id)))

    @step("burn.swatted")
    def swatted(self, tx: Transaction, state: Fire, roll: Roll) -> None:
        if roll.success:
            self._put_out(tx, state.target)

    def _put_out(self, tx: Transaction, target: str) -> None:
        characters = tx.use(Characters)
        tx.delete(FIRE, target)
        tx.use(Clock).cancel(tx, f"burn:{target}")
        if has_condition(tx, target, BURNING):
            tx.emit(
                Extinguished(target=target),
                f"The flames on {characters.get(tx, target).name} are out.",
                to=viewers_of(target),
            )
        characters.change_conditions(tx, target, lose=[BURNING, PANICKING])

    @hook
    def before_action(self, tx: Transaction, character: Character, deed: str, target: str | None) -> None:
        # Panic without flames could never be swatted out, as when a GM takes only "burning" off the sheet.
        is_frantic = has_condition(tx, character.id, PANICKING) and has_condition(tx, character.id, BURNING)
        if is_frantic and (deed, target) != (SWAT, character.id):
            raise Refused(f"{character.name} is panicking, and can only swat at the flames (burn.extinguish)")
