"""`stats.get`, `stats.order`, and the hooks through which high stats change other rules."""

from typing import Annotated, get_args

from pydantic import Field

from vtt_bridge.api import (
    EVERYONE,
    Adjustment,
    Event,
    Plugin,
    Refused,
    Settings,
    Transaction,
    Value,
    adjust,
    command,
    hook,
    query,
    rows,
    step,
)
from vtt_plugins.contracts._parts import with_parts
from vtt_plugins.contracts._tables import NOT_EMPTY
from vtt_plugins.contracts.characters import Character, CharacterId, Characters, has_condition
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.damage import Force, Wielded
from vtt_plugins.contracts.pool_notation import row_for_dice
from vtt_plugins.contracts.pools import ABILITIES, STAT_NAMES, Attempt, Pools, Roll, StatChoice, StatName
from vtt_plugins.contracts.stats import OBEYING, BodyEffects, Gift, Stats
from vtt_plugins.contracts.wounds import Wounds, with_role


class Threshold(Value):
    stat: StatName
    dice: int = Field(ge=1)


class StatSettings(Settings, title="Wild Talents: stats and powers"):
    knockback_body: int = Field(default=6, ge=1, title="Body for knockback")
    """The least Body whose blows knock a target back. A house guess."""
    body_effects: Annotated[dict[str, BodyEffects], rows(__package__, "body.toml"), NOT_EMPTY] = Field(
        default_factory=dict, title="What Body can do"
    )
    """Lifting, throwing, running and jumping, by dice in Body. Weights are in pounds, and distances in yards."""
    gifts: Annotated[dict[Gift, Threshold], rows(__package__, "gifts.toml")] = Field(
        default_factory=dict, title="Gifts of high stats"
    )
    """The least dice in a stat that each feat takes."""
    stat_levels: Annotated[dict[str, list[str]], rows(__package__, "levels.toml")] = Field(
        default_factory=dict, title="What stats are like"
    )
    """A few words for each stat at one die, at two, and so on up to ten."""


class GetParams(Value):
    character: CharacterId


class Level(Value):
    dice: str
    description: str


class Profile(BodyEffects):
    stats: dict[str, Level]
    """With hyperstats counted in."""
    gifts: list[str]


class OrderParams(GetParams):
    target: CharacterId


class Obeyed(Event):
    """A character obeys an order, and does nothing else for a round."""

    type = "stats.obeyed"
    character: str
    target: str


def _named(stat: str) -> str:
    return STAT_NAMES.shown(stat, stat.title())


class StatsPlugin(Plugin, Stats):
    requires = (Characters, Clock, Pools, Wounds)
    events = (Obeyed,)
    settings_table = "ore"
    settings: StatSettings

    def has_gift(self, tx: Transaction, character: str, gift: Gift) -> bool:
        threshold = self.settings.gifts.get(gift)
        return threshold is not None and self._dice(tx, character, threshold.stat) >= threshold.dice

    def body(self, tx: Transaction, character: str) -> BodyEffects:
        row = self._row(self._dice(tx, character, "body"))
        legs = with_role(tx.use(Wounds).locations(tx, character), "leg")
        useless = sum(has_condition(tx, character, f"{leg}_useless") for leg in legs)
        share = 1 if not useless else 0 if useless == len(legs) else 0.5
        return row.but(sprint=row.sprint * share, long_jump=row.long_jump * share, high_jump=row.high_jump * share)

    def _dice(self, tx: Transaction, character: str, stat: str) -> int:
        return tx.use(Pools).dice(tx, character, stat).size

    def _row(self, dice: int) -> BodyEffects:
        return row_for_dice(self.settings.body_effects, dice)

    @query("stats.get", role="player")
    def get(self, tx: Transaction, params: GetParams) -> Profile:
        """Get what a character can lift, throw, run and jump, and what each of its stats allows."""
        id, levels = with_parts(tx, tx.use(Characters).actor(tx, params.character), ABILITIES).id, {}
        for stat in get_args(get_args(StatName)[0]):
            pool, words = tx.use(Pools).dice(tx, id, stat), self.settings.stat_levels.get(stat, [""])
            levels[stat] = Level(dice=str(pool), description=["Unusable.", *words][min(pool.size, len(words))])
        gifts = [str(gift) for gift in self.settings.gifts if self.has_gift(tx, id, gift)]
        return Profile(**dict(self.body(tx, id)), stats=levels, gifts=gifts)

    @command("stats.order", role="player")
    def order(self, tx: Transaction, params: OrderParams) -> Roll:
        """With Command 10d, roll to give an order that takes up the target's next round. Put the order in `label`."""
        characters = tx.use(Characters)
        leader, target = (
            with_parts(tx, characters.actor(tx, params.character), ABILITIES),
            characters.target(tx, params.target),
        )
        characters.take_action(tx, leader, "give an order", target=target.id)
        characters.check_awake(tx, target, "obey an order")
        if not self.has_gift(tx, leader.id, "gives_orders"):
            needed = self.settings.gifts.get("gives_orders")
            if needed is None:
                raise Refused("orders that cannot be refused have been removed from this campaign's rules")
            raise Refused(f"an order that cannot be refused takes {STAT_NAMES.shown(needed.stat)} {needed.dice}d")
        attempt = Attempt(character=leader.id, stat="command", action="an order", target=target.id)
        return tx.use(Pools).roll(tx, attempt, tx.later(self.obey, params))

    @step("stats.obey")
    def obey(self, tx: Transaction, order: OrderParams, roll: Roll) -> None:
        if roll.success:
            characters = tx.use(Characters)
            tx.emit(Obeyed(**dict(order)), f"{characters.get(tx, order.target).name} obeys.", to=EVERYONE)
            characters.change_conditions(tx, order.target, gain=[OBEYING])
            tx.use(Clock).schedule(
                tx, f"order:{order.target}", Span(rounds=1), tx.later(self.recover, order), order.target
            )

    @step("stats.recover")
    def recover(self, tx: Transaction, order: OrderParams) -> None:
        tx.use(Characters).change_conditions(tx, order.target, lose=[OBEYING])

    @hook
    def before_action(self, tx: Transaction, character: Character, deed: str) -> None:
        if tx.seat.role != "gm" and has_condition(tx, character.id, OBEYING):
            raise Refused(f"{character.name} is obeying an order this round, so only the GM can have it {deed}")

    @hook
    def ore_stat(self, tx: Transaction, choice: StatChoice, character: str, skill: str) -> Adjustment | None:
        if skill != "endurance" or choice.stat != "body" or not self.has_gift(tx, character, "endures_by_will"):
            return None
        is_better = self._dice(tx, character, "command") > self._dice(tx, character, "body")
        return adjust(f"high {_named('command')} stands in for {_named('body')}", stat="command") if is_better else None

    @hook(optionalhook=True)
    def ore_weapon(self, tx: Transaction, weapon: Wielded, wielder: str) -> list[Adjustment]:
        if weapon.reach != "melee" or weapon.power:
            return []
        dice, found = self._dice(tx, wielder, "body"), []
        # Only a row that differs from an ordinary person's counts, so that a campaign's own fists are kept.
        if weapon.unarmed and (damage := self._row(dice).damage) != self._row(1).damage:
            found.append(adjust(f"{_named('body')} {dice}d", damage=damage))
        if dice >= self.settings.knockback_body:
            found.append(adjust(f"{_named('body')} {dice}d knocks back", force=Force(dice=dice)))
        return found
