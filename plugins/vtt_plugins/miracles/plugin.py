"""The miracles plugin's methods, step and hooks."""

from vtt_bridge.api import (
    Adjustment,
    Button,
    Name,
    Plugin,
    Transaction,
    Value,
    command,
    hook,
    look_up,
    owner_of,
    query,
    step,
)
from vtt_plugins.contracts._parts import with_parts
from vtt_plugins.contracts.characters import CharacterId, Characters
from vtt_plugins.contracts.clock import Clock
from vtt_plugins.contracts.damage import Blow, Damage, Protection, Wielded
from vtt_plugins.contracts.pools import Attempt, DiceSet, NamedOptions, PoolPlan, Pools, Roll, TraitDice
from vtt_plugins.contracts.powers import POWERS, Power, Powers, Strength, Use, power_strength
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.miracles import effects, influence, using
from vtt_plugins.miracles.measures import Measures, MiracleSettings, check_within, measure


class UseParams(NamedOptions, Use):
    pass


class GetParams(Value):
    character: CharacterId
    power: Name


class Measured(Measures, Power):
    pass


class MiraclesPlugin(Plugin, Powers):
    requires = (Characters, Clock, Pools, Wounds, Damage)
    kinds = (influence.INFLUENCE,)
    settings_table = "ore"
    settings: MiracleSettings

    def power(self, tx: Transaction, character: str, name: str) -> Power:
        name, power = look_up("power", name, effects.powers_of(tx, character))
        strength = Strength(**power.model_dump(include=set(Strength.model_fields)))
        strength = tx.stage(power_strength, strength, to=owner_of(character), character=character, power=name)
        return power.but(**dict(strength))

    def top_speed(self, tx: Transaction, character: str, name: str) -> float:
        return measure(self.power(tx, character, name), self.settings).speed

    def attempt(self, tx: Transaction, use: Use) -> Attempt:
        power = self.power(tx, use.character, use.power)
        using.check_use(tx, use, power, self.settings)
        return Attempt(character=use.character, pool=power.dice, power=use.power, action="power", target=use.target)

    def take_effect(self, tx: Transaction, use: Use, dice: DiceSet) -> None:
        with tx.untraced():
            power = self.power(tx, use.character, use.power)
        using.take_effect(tx, use, power, dice, self.settings)

    def resist(self, tx: Transaction, target: str, width: int) -> None:
        influence.resist(tx, target, width)

    @query("miracle.get", role="player")
    def get(self, tx: Transaction, params: GetParams) -> Measured:
        """Get a power at its present strength, with its range in yards, mass in pounds and speed in mph."""
        power = self.power(tx, with_parts(tx, tx.use(Characters).actor(tx, params.character), POWERS).id, params.power)
        return Measured(**dict(power), **dict(measure(power, self.settings)))

    @command("miracle.use", role="player", button=Button("Use a power", [POWERS], rolls=True, lead=["power", "target"]))
    def use(self, tx: Transaction, params: UseParams) -> Roll:
        """Roll a Useful or healing Miracle. To attack with one, name it as the weapon."""
        characters = tx.use(Characters)
        user = with_parts(tx, characters.actor(tx, params.character), POWERS)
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

    @hook
    def ore_trait(self, tx: Transaction, dice: TraitDice, character: str, trait: str) -> list[Adjustment]:
        return effects.added_dice(tx, dice, character, trait)

    @hook
    def ore_pool(self, tx: Transaction, pool: PoolPlan, attempt: Attempt) -> Adjustment | None:
        return effects.useful_levels(tx, pool, attempt)

    @hook
    def ore_allowed(self, tx: Transaction, attempt: Attempt) -> None:
        if attempt.character and attempt.power and attempt.yards is not None:
            with tx.untraced():
                limits = measure(self.power(tx, attempt.character, attempt.power), self.settings)
            check_within(attempt.power, limits, attempt.yards, None, None)

    @hook
    def weapon_named(self, tx: Transaction, wielder: str, name: str) -> Wielded | None:
        listed = effects.powers_of(tx, wielder).get(name)
        if listed is None or not listed.attacks:
            return None
        effects.check_stands_alone(name, listed)
        return effects.as_weapon(name, self.power(tx, wielder, name), self.settings)

    @hook
    def ore_armor(self, tx: Transaction, armor: Protection, blow: Blow) -> list[Adjustment]:
        return effects.added_armor(tx, armor, blow.target)
