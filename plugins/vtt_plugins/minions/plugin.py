"""How a group attacks, takes casualties, does other things, and loses heart."""

from typing import Literal

from vtt_bridge.api import (
    EVERYONE,
    Adjustment,
    Event,
    Name,
    Refused,
    Secret,
    Transaction,
    Value,
    adjust,
    command,
    hook,
    if_shown,
    step,
    viewers_of,
)
from vtt_plugins.contracts import pools
from vtt_plugins.contracts.characters import Character, CharacterId, Characters
from vtt_plugins.contracts.damage import Blow, Damage
from vtt_plugins.contracts.pools import Attempt, DiceSet, NamedOptions, Pools, Roll, StatName
from vtt_plugins.contracts.wounds import Harm, Wounds
from vtt_plugins.minions.sheet import HEADCOUNT, SYSTEM, TRAINING, Groups, Headcount, mark_if_defeated

_MASTERY_WIDTH = 2


class CheckParams(Value):
    character: CharacterId
    rating: Literal["command", "skill"] = "skill"
    """Command, to obey under pressure, or skill, for any other trained task."""
    task: Name | None = None
    """What they try. One that they have mastered needs no roll."""


class DemoralizeParams(NamedOptions):
    character: CharacterId
    target: CharacterId
    stat: StatName | None = None
    skill: Name = "intimidation"


class Group(Value):
    target: str


class Removed(Event):
    """Minions are out of the fight. Whoever may see the group's numbers also gets the `count` that is left."""

    type = "minions.removed"
    target: str
    removed: int
    demoralized: bool


class Mastered(Event):
    """A group did what it has mastered, with an automatic set."""

    type = "minions.mastered"
    character: str
    task: str
    set: DiceSet


class MinionsPlugin(Groups):
    requires = (Characters, Pools, Wounds, Damage)
    events = (Removed, Mastered)

    @command("minions.check", role="player")
    def check(self, tx: Transaction, params: CheckParams) -> Roll | dict[str, object]:
        """Roll a group's dice against its Command or Skill rating. To attack with it, use ore.attack or a round."""
        characters = tx.use(Characters)
        group = characters.actor(tx, params.character, SYSTEM)
        characters.take_action(tx, group, "act")
        training, count = TRAINING.of(tx, group.id), HEADCOUNT.of(tx, group.id).count
        if params.rating == "skill" and params.task and params.task in training.mastery:
            height = max(self.settings.mastery_height - count // self.settings.mastery_step, 1)
            dice = DiceSet(width=_MASTERY_WIDTH, height=height)
            text = f"{group.name} need no roll for {params.task.replace('_', ' ')}: {dice}."
            tx.emit(Mastered(character=group.id, task=params.task, set=dice), text, to=EVERYONE)
            return {"success": True, "set": dice}
        difficulty = getattr(training.ratings, params.rating)
        attempt = Attempt(character=group.id, pool=self._dice(count), action=params.task or params.rating)
        return tx.use(Pools).roll(tx, attempt.at_least(difficulty, group.id, "owner_of"))

    @command("minions.demoralize", role="player")
    def demoralize(self, tx: Transaction, params: DemoralizeParams) -> Roll:
        """Roll against a group's Demoralization rating. As many as the set's width give up."""
        characters = tx.use(Characters)
        character, group = (
            characters.actor(tx, params.character, pools.SYSTEM),
            characters.target(tx, params.target, SYSTEM),
        )
        characters.take_action(tx, character, "intimidate anyone", target=group.id)
        if not HEADCOUNT.of(tx, group.id).count:
            raise Refused(f"none of {group.name} are left to frighten")
        attempt = Attempt(
            **params.options_in(tx),
            character=character.id,
            stat=params.stat,
            skill=params.skill,
            action="demoralizing",
            target=group.id,
        )
        attempt = attempt.at_least(TRAINING.of(tx, group.id).ratings.demoralization, group.id, "owner_of")
        return tx.use(Pools).roll(tx, attempt, tx.later(self.lose_heart, Group(target=group.id)))

    @step("minions.lose_heart")
    def lose_heart(self, tx: Transaction, state: Group, roll: Roll) -> None:
        if roll.set:
            _remove(tx, state.target, roll.set.width * self.settings.demoralizing_removes, demoralized=True)

    @hook
    def ore_weapon(self, tx: Transaction, wielder: str) -> Adjustment | None:
        group = tx.get(HEADCOUNT, wielder)
        if group is None:
            return None
        return adjust("a die for each minion", pool=self._dice(group.count), every_set=self.settings.every_set_hits)

    @hook
    def ore_absorb(self, tx: Transaction, blow: Blow, harms: dict[str, Harm]) -> bool | None:
        if tx.get(HEADCOUNT, blow.target) is None:
            return None
        is_felled = any(harm.killing or harm.shock >= self.settings.shock_to_remove for harm in harms.values())
        _remove(tx, blow.target, blow.area_dice * self.settings.area_removes if blow.cause == "area" else is_felled)
        return True

    @hook
    def before_action(self, tx: Transaction, character: Character, deed: str) -> None:
        if character.system == SYSTEM and not HEADCOUNT.of(tx, character.id).count:
            raise Refused(f"none of {character.name} are left to {deed}")

    def _dice(self, count: int) -> int:
        return max(min(count, self.settings.most_dice), 1)


def _remove(tx: Transaction, id: str, many: int, *, demoralized: bool = False) -> None:
    count = HEADCOUNT.of(tx, id).count
    if removed := min(int(many), count):
        tx.put(HEADCOUNT, id, Headcount(count=count - removed))
        name, fate = tx.use(Characters).get(tx, id).name, "lost heart" if demoralized else "down"
        left = Secret(if_shown(id), {"count": count - removed}, f"({count - removed} left)")
        event = Removed(target=id, removed=removed, demoralized=demoralized)
        tx.emit(event, f"{name}: {removed} {fate}.", to=viewers_of(id), secrets=[left])
        mark_if_defeated(tx, id)
