"""`miracle.use` and `miracle.get`."""

from vtt_bridge.api import (
    EVERYONE,
    GMS,
    InvalidParams,
    Kind,
    Name,
    Refused,
    Secret,
    Transaction,
    Value,
    command,
    gms_about,
    look_up,
    query,
    step,
    viewers_of,
)
from vtt_plugins.contracts.characters import DEAD, CharacterId, Characters, has_condition
from vtt_plugins.contracts.clock import Clock
from vtt_plugins.contracts.combat import Combat
from vtt_plugins.contracts.damage import Damage
from vtt_plugins.contracts.healing import Cure, Healing
from vtt_plugins.contracts.pools import LEAST_WIDTH, SYSTEM, Attempt, DiceSet, NamedOptions, Pools, Roll
from vtt_plugins.contracts.powers import Power, Powers, Resisted, Use, Used
from vtt_plugins.contracts.wording import spoken
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.miracles.effects import Effects, check_stands_alone
from vtt_plugins.miracles.measures import Measures, MiracleSettings, check_within, measure


class UseParams(NamedOptions, Use):
    pass


class GetParams(Value):
    character: CharacterId
    power: Name


class Measured(Measures, Power):
    pass


class Influence(Value):
    """A power that is changing a character, and can be resisted until the round passes."""

    width: int
    time: int
    user: str | None = None
    """None if the power was used in secret."""


INFLUENCE = Kind("miracle.influence", Influence, gms_about)


class MiraclesPlugin(Effects, Powers):
    requires = (Characters, Clock, Pools, Wounds, Damage)
    kinds = (INFLUENCE,)
    settings_table = "ore"
    settings: MiracleSettings

    @query("miracle.get", role="player")
    def get(self, tx: Transaction, params: GetParams) -> Measured:
        """Get a power at its present strength, with its range in yards, mass in pounds and speed in mph."""
        power = self.power(tx, tx.use(Characters).actor(tx, params.character, SYSTEM).id, params.power)
        return Measured(**dict(power), **dict(measure(power, self.settings)))

    @command("miracle.use", role="player")
    def use(self, tx: Transaction, params: UseParams) -> Roll:
        """Roll a Useful or healing Miracle. To attack with one, name it as the weapon."""
        characters = tx.use(Characters)
        user = characters.actor(tx, params.character, SYSTEM)
        if params.target:
            characters.target(tx, params.target)
        characters.check_able(tx, user, "use a power", target=params.target)
        use = Use(**params.model_dump(include=set(Use.model_fields)))
        attempt = self.attempt(tx, use).but(**params.options_in(tx))
        return tx.use(Pools).roll(tx, attempt, tx.later(self.finish, use))

    @step("miracle.finish")
    def finish(self, tx: Transaction, use: Use, roll: Roll) -> None:
        if roll.set:
            self.take_effect(tx, use, roll.set)

    def top_speed(self, tx: Transaction, character: str, name: str) -> float:
        return measure(self.power(tx, character, name), self.settings).speed

    def attempt(self, tx: Transaction, use: Use) -> Attempt:
        power = self.power(tx, use.character, use.power)
        check_stands_alone(use.power, power)
        if not (power.useful or power.heals or power.influences):
            raise Refused(
                f"{spoken(use.power)} has no Useful level; attack with it as a weapon, or defend with it in a round"
            )
        check_within(use.power, measure(power, self.settings), use.yards, use.pounds, use.mph)
        if use.location:
            self._check_healing(tx, use, power)
        elif power.heals and not power.useful:
            raise InvalidParams(f"{spoken(use.power)} heals, so give the location to heal")
        return Attempt(character=use.character, pool=power.dice, power=use.power, action="power", target=use.target)

    def _check_healing(self, tx: Transaction, use: Use, power: Power) -> None:
        if not power.heals or not tx.has(Healing):
            raise Refused(f"{spoken(use.power)} cannot heal" + (": the healing plugin is off" if power.heals else ""))
        patient = tx.use(Characters).get(tx, use.target or use.character)
        if patient.system != SYSTEM or has_condition(tx, patient.id, DEAD):
            raise Refused(
                f"only a living character of the {SYSTEM} system can be healed, and {patient.name} is not one"
            )
        look_up("location", str(use.location), tx.use(Wounds).locations(tx, patient.id))

    def take_effect(self, tx: Transaction, use: Use, dice: DiceSet) -> None:
        characters = tx.use(Characters)
        with tx.untraced():
            power = self.power(tx, use.character, use.power)
        on = f" on {characters.get(tx, use.target).name}" if use.target else ""
        text = f"{characters.get(tx, use.character).name} uses {use.power.replace('_', ' ')}{on}, at {dice}."
        tx.emit(Used(character=use.character, power=use.power, target=use.target, set=dice), text, to=EVERYONE)
        patient = use.target or use.character
        if use.location and not has_condition(tx, patient, DEAD):
            # Killing first, since nothing else heals it as quickly.
            killing = min(dice.width, tx.use(Wounds).boxes(tx, patient)[use.location].killing)
            killing = killing if self.settings.powers_heal_killing else 0
            tx.use(Healing).cure(
                tx, patient, {use.location: Cure(killing=killing, shock=dice.width - killing)}, "miracle"
            )
        if power.influences and use.target:
            user = None if _is_secret(tx, use) else use.character
            tx.put(INFLUENCE, use.target, Influence(width=dice.width, time=tx.use(Clock).now(tx), user=user))

    def resist(self, tx: Transaction, target: str, width: int) -> None:
        name, influence = tx.use(Characters).get(tx, target).name, tx.get(INFLUENCE, target)
        if influence is None or influence.time != tx.use(Clock).now(tx):
            raise Refused(f"no power has changed {name}'s body or mind this round")
        left = max(influence.width - width, 0)
        failed = left < LEAST_WIDTH
        if failed:
            tx.delete(INFLUENCE, target)
        else:
            tx.put(INFLUENCE, target, influence.but(width=left))
        # The power goes unnamed, since its user may be hidden.
        text = f"{name} throws the power off." if failed else f"{name} fights the power."
        saw_it = viewers_of(influence.user) if influence.user and tx.subject(influence.user) else GMS
        width_left = Secret(saw_it, {"width": left}, "" if failed else f"(down to width {left})")
        tx.emit(Resisted(target=target, failed=failed), text, to=viewers_of(target), secrets=[width_left])


def _is_secret(tx: Transaction, use: Use) -> bool:
    subjects = [tx.subject(id) for id in (use.character, use.target) if id]
    return (
        tx.visibility != "public"
        or any(subject and subject.hidden for subject in subjects)
        or (tx.has(Combat) and tx.use(Combat).acts_in_secret(tx, use.character))
    )
