"""The minions plugin: how a group attacks, takes casualties, does other things, and loses heart."""

from collections.abc import Mapping
from typing import Any, Literal

from vtt_bridge.api import Adjustment, Button, Name, Plugin, Refused, Transaction, Value, adjust, command, hook, step
from vtt_plugins.contracts import pools
from vtt_plugins.contracts._parts import with_parts
from vtt_plugins.contracts.characters import Character, CharacterId, Characters, SheetEdit, SheetPart
from vtt_plugins.contracts.damage import GEAR, Blow, Damage
from vtt_plugins.contracts.pools import Attempt, NamedOptions, Pools, Roll, StatName
from vtt_plugins.contracts.wounds import Harm, Location, Wounds
from vtt_plugins.minions import rules, sheet
from vtt_plugins.minions.sheet import HEADCOUNT, SYSTEM, TRAINING, MinionSettings


class CheckParams(Value):
    character: CharacterId
    rating: Literal["command", "skill"] = "skill"
    """Command, to obey under pressure, or Skill, for any other trained task."""
    task: Name | None = None
    """What they try, which needs no roll if they have mastered it."""


class DemoralizeParams(NamedOptions):
    character: CharacterId
    target: CharacterId
    stat: StatName | None = None
    skill: Name = "intimidation"


class Group(Value):
    target: str


class MinionsPlugin(Plugin):
    requires = (Characters, Pools, Wounds, Damage)
    kinds = (HEADCOUNT, TRAINING)
    events = (rules.Removed, rules.Mastered)
    settings: MinionSettings

    @command("minions.check", role="player", button=Button("Group check", [TRAINING], rolls=True))
    def check(self, tx: Transaction, params: CheckParams) -> Roll | dict[str, object]:
        """Roll a group's dice against its Command or Skill rating. To attack with it, use ore.attack or a round."""
        characters = tx.use(Characters)
        group = characters.actor(tx, params.character, SYSTEM)
        characters.take_action(tx, group, "act")
        training, count = TRAINING.of(tx, group.id), HEADCOUNT.of(tx, group.id).count
        if params.rating == "skill" and params.task and params.task in training.mastery:
            return {"success": True, "set": rules.use_mastery(tx, group, params.task, self.settings)}
        difficulty = getattr(training.ratings, params.rating)
        attempt = Attempt(
            character=group.id, pool=rules.pool(count, self.settings), action=params.task or params.rating, offers=True
        )
        return tx.use(Pools).roll(tx, attempt.at_least(difficulty, group.id, "owner_of"))

    @command("minions.demoralize", role="player")
    def demoralize(self, tx: Transaction, params: DemoralizeParams) -> Roll:
        """Roll against a group's Demoralization rating. As many as the set's width give up."""
        characters = tx.use(Characters)
        character = with_parts(tx, characters.actor(tx, params.character), pools.ABILITIES)
        group = characters.target(tx, params.target, SYSTEM)
        characters.take_action(tx, character, "intimidate anyone", target=group.id)
        if not HEADCOUNT.of(tx, group.id).count:
            raise Refused(f"none of {group.name} are left to frighten")
        attempt = Attempt(**params.options_in(tx), character=character.id, stat=params.stat, skill=params.skill)
        rating = TRAINING.of(tx, group.id).ratings.demoralization
        attempt = attempt.but(action="demoralizing", target=group.id).at_least(rating, group.id, "owner_of")
        return tx.use(Pools).roll(tx, attempt, tx.later(self.lose_heart, Group(target=group.id)))

    @step("minions.lose_heart")
    def lose_heart(self, tx: Transaction, state: Group, roll: Roll) -> None:
        if roll.set:
            rules.remove(tx, state.target, roll.set.width * self.settings.demoralizing_removes, demoralized=True)

    @hook
    def sheet_start(
        self, tx: Transaction, character: Character, part: SheetPart[Any], given: Mapping[str, Any]
    ) -> Value | None:
        is_ours = character.system == SYSTEM and part in (TRAINING, GEAR)
        return sheet.starting_part(part, given, self.settings) if is_ours else None

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if character.system == SYSTEM:
            sheet.follow_edit(tx, character.id, edit, self.settings)

    @hook
    def body_of(self, tx: Transaction, target: str) -> dict[str, Location] | None:
        if tx.get(HEADCOUNT, target) is None:
            return None
        return {"group": Location(role="part", faces=list(range(1, 11)), boxes=1)}

    @hook
    def ore_weapon(self, tx: Transaction, wielder: str) -> Adjustment | None:
        group = tx.get(HEADCOUNT, wielder)
        if group is None:
            return None
        pool = rules.pool(group.count, self.settings)
        return adjust("a die for each minion", pool=pool, every_set=self.settings.every_set_hits)

    @hook
    def ore_absorb(self, tx: Transaction, blow: Blow, harms: dict[str, Harm]) -> bool | None:
        if tx.get(HEADCOUNT, blow.target) is None:
            return None
        is_felled = any(harm.killing or harm.shock >= self.settings.shock_to_remove for harm in harms.values())
        rules.remove(
            tx, blow.target, blow.area_dice * self.settings.area_removes if blow.cause == "area" else is_felled
        )
        return True

    @hook
    def before_action(self, tx: Transaction, character: Character, deed: str) -> None:
        if character.system == SYSTEM and not HEADCOUNT.of(tx, character.id).count:
            raise Refused(f"none of {character.name} are left to {deed}")
