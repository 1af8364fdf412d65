"""What powers do to other rules: as weapons, as armour, and as more dice."""

from vtt_bridge.api import Adjustment, Plugin, Refused, Transaction, adjust, hook, look_up, owner_of
from vtt_plugins.contracts.damage import Blow, Force, Protection, Qualities, Wielded
from vtt_plugins.contracts.damage_formula import read_formula
from vtt_plugins.contracts.pool_notation import read_pool
from vtt_plugins.contracts.pools import Attempt, PoolPlan, TraitDice, names_of
from vtt_plugins.contracts.powers import POWERS, Power, Strength, power_strength
from vtt_plugins.contracts.wording import spoken
from vtt_plugins.miracles.measures import MiracleSettings, check_within, measure


def powers_of(tx: Transaction, character: str) -> dict[str, Power]:
    listed = tx.get(POWERS, character)
    return listed.powers if listed else {}


def check_stands_alone(name: str, power: Power) -> None:
    if power.stat or power.skill:
        raise Refused(spoken(f"{name} adds its dice to {power.stat or power.skill}; roll that instead"))


class Effects(Plugin):
    settings: MiracleSettings

    def power(self, tx: Transaction, character: str, name: str) -> Power:
        name, power = look_up("power", name, powers_of(tx, character))
        strength = Strength(**power.model_dump(include=set(Strength.model_fields)))
        return power.but(
            **dict(tx.stage(power_strength, strength, to=owner_of(character), character=character, power=name))
        )

    @hook
    def ore_trait(self, tx: Transaction, dice: TraitDice, character: str, trait: str) -> list[Adjustment]:
        found = []
        for name, power in powers_of(tx, character).items():
            if trait == power.stat or power.skill in names_of(trait):
                more = read_pool(self.power(tx, character, name).dice).pool
                dice = dice.but(
                    normal=dice.normal + more.normal, hard=dice.hard + more.hard, wiggle=dice.wiggle + more.wiggle
                )
                found.append(adjust(name.replace("_", " "), **dict(dice)))
        return found

    @hook
    def ore_pool(self, tx: Transaction, pool: PoolPlan, attempt: Attempt) -> Adjustment | None:
        if attempt.character is None or attempt.power is None or attempt.action != "power":
            return None
        with tx.untraced():
            levels = self.power(tx, attempt.character, attempt.power).useful
        return adjust(f"{levels} Useful levels", offset=pool.offset + levels - 1) if levels > 1 else None

    @hook
    def ore_allowed(self, tx: Transaction, attempt: Attempt) -> None:
        if attempt.character and attempt.power and attempt.yards is not None:
            with tx.untraced():
                limits = measure(self.power(tx, attempt.character, attempt.power), self.settings)
            check_within(attempt.power, limits, attempt.yards, None, None)

    @hook
    def weapon_named(self, tx: Transaction, wielder: str, name: str) -> Wielded | None:
        listed = powers_of(tx, wielder).get(name)
        if listed is None or not listed.attacks:
            return None
        check_stands_alone(name, listed)
        power = self.power(tx, wielder, name)
        dice = read_pool(power.dice).pool.size
        return Wielded(
            **power.model_dump(include=set(Qualities.model_fields)),
            name=name,
            damage=str(read_formula(power.damage or self.settings.power_damage).plus(power.attacks - 1)),
            reach=power.reach or ("ranged" if "range" in power.capacities else "melee"),
            hands=0,
            pool=power.dice,
            power=True,
            force=Force(dice=dice, boosters=power.boosters, doublings=power.doublings)
            if "mass" in power.capacities
            else None,
        )

    @hook
    def ore_armor(self, tx: Transaction, armor: Protection, blow: Blow) -> list[Adjustment]:
        found = []
        for name, listed in powers_of(tx, blow.target).items():
            if listed.lar or listed.har:
                power = self.power(tx, blow.target, name)
                armor = armor.but(lar=max(armor.lar, power.lar), har=armor.har + power.har)
                found.append(adjust(name.replace("_", " "), lar=armor.lar, har=armor.har))
        return found
