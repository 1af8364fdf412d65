"""`ore.roll`, and the choices that a roll can wait on."""

from typing import Literal

from vtt_bridge.api import (
    Call,
    InvalidParams,
    Later,
    Plugin,
    Transaction,
    command,
    hook,
    notation,
    step,
)
from vtt_plugins.contracts.characters import Character, Characters, SheetEdit
from vtt_plugins.contracts.pool_notation import read_pool_to_roll
from vtt_plugins.contracts.pools import (
    ABILITIES,
    SYSTEM,
    Abilities,
    Attempt,
    Dice,
    DiceSet,
    Face,
    Pools,
    Reading,
    Roll,
    RollParams,
    StatName,
    ore_dice,
    ore_reading,
)
from vtt_plugins.ore_pools import rules
from vtt_plugins.ore_pools.building import PoolSettings, build, stat_for
from vtt_plugins.ore_pools.reporting import InHand, announce, private


class OrePoolsPlugin(Plugin, Pools):
    requires = (Characters,)
    settings_table = "ore"
    settings: PoolSettings

    @command("ore.roll", role="player")
    def roll_command(self, tx: Transaction, params: RollParams) -> Roll:
        """Roll a pool, or a character's stat and skill, and look for sets."""
        if params.character is not None:
            characters = tx.use(Characters)
            characters.check_able(tx, characters.actor(tx, params.character, SYSTEM), "roll", awake=False)
        return self.roll(tx, Attempt(**params.__dict__))

    def stat_for(self, tx: Transaction, character: str, skill: str) -> StatName | None:
        return stat_for(ABILITIES.of(tx, character), skill, self.settings)

    def roll(self, tx: Transaction, attempt: Attempt, then: Later | None = None) -> Roll:
        audience = private(attempt)
        attempt, pool, source = build(tx, attempt, self.settings, audience)
        natural = tx.stage(ore_dice, Dice(faces=tx.roll(pool.normal, 10)), to=audience, attempt=attempt).faces
        hand = InHand(
            attempt=attempt,
            seat=tx.seat.name,
            pool=str(pool),
            source=source,
            natural=sorted(natural, reverse=True),
            faces=sorted(natural + [rules.HARD_FACE] * pool.hard, reverse=True),
            wiggle=pool.wiggle,
            then=then,
        )
        if not hand.wiggle:
            return self._pick_set(tx, hand)
        if attempt.wiggle is not None:
            return self.place_wiggle(tx, hand, attempt.wiggle)
        roll, dice = _so_far(hand), "1 wiggle die" if hand.wiggle == 1 else f"{hand.wiggle} wiggle dice"
        announce(tx, hand, roll, f"{dice} to set")
        best = rules.best_wiggle(hand.faces, hand.wiggle, attempt.difficulty)
        data = {"character": attempt.character, "faces": hand.faces, "wiggle": hand.wiggle, "best": best}
        prompt = f'Set {dice}: answer with a list of faces, such as {best}, or "best".'
        tx.ask(prompt, tx.later(self.place_wiggle, hand), data=data)
        return roll

    @step("ore.wiggle")
    def place_wiggle(self, tx: Transaction, hand: InHand, answer: list[Face] | Literal["best"]) -> Roll:
        best = rules.best_wiggle(hand.faces, hand.wiggle, hand.attempt.difficulty)
        faces = best if answer == "best" else answer
        if len(faces) != hand.wiggle:
            raise InvalidParams(
                f'give one face for each wiggle die, {hand.wiggle} in all, such as {best}, or "best" (got {len(faces)})'
            )
        return self._pick_set(tx, hand.but(faces=sorted([*hand.faces, *faces], reverse=True), wiggle=0))

    def _pick_set(self, tx: Transaction, hand: InHand) -> Roll:
        sets = rules.sets_in(hand.faces)
        usable = rules.usable(sets, hand.attempt.difficulty)
        if len(usable) < 2 or not hand.attempt.choose_set:
            return self._finish(tx, hand, sets, usable[0] if usable else None)
        roll = _so_far(hand).but(success=True)
        announce(tx, hand, roll, "a set to choose")
        options = [(each.height, str(each)) for each in usable]
        data = {"character": hand.attempt.character, "faces": hand.faces, "sets": usable}
        tx.ask("Which set? Answer with its height.", tx.later(self.use_set, hand), options=options, data=data)
        return roll

    @step("ore.set")
    def use_set(self, tx: Transaction, hand: InHand, answer: Face) -> Roll:
        chosen = DiceSet(width=hand.faces.count(answer), height=answer)
        return self._finish(tx, hand, rules.sets_in(hand.faces), chosen)

    def _finish(self, tx: Transaction, hand: InHand, sets: list[DiceSet], chosen: DiceSet | None) -> Roll:
        attempt, audience = hand.attempt, private(hand.attempt)
        used = tx.stage(ore_reading, Reading(set=chosen), to=audience, attempt=attempt, faces=[*hand.faces]).set
        roll = Roll(
            faces=hand.faces,
            sets=sets,
            loose=rules.loose_in(hand.faces),
            natural=hand.natural,
            difficulty=attempt.difficulty,
            set=used,
            success=used is not None,
            botch=used is None and rules.is_botch(hand.faces),
            near_miss=used is None and chosen is None and bool(sets),
        )
        announce(tx, hand, roll)
        if hand.then:
            tx.resume(hand.then, roll)
        return roll

    @notation("6d+2hd+1wd")
    def read_notation(self, text: str) -> Call | None:
        if not text[:1].isdigit() or "%" in text:
            return None
        try:
            read_pool_to_roll(text)
        except ValueError as error:
            raise InvalidParams(str(error)) from None
        return Call(method="ore.roll", params={"pool": text})

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if character.system != SYSTEM or "skills" not in edit.given:
            return
        abilities, former = ABILITIES.of(tx, character.id), edit.before(ABILITIES) or Abilities()
        skills = {
            name: skill.but(stat=skill.stat or stat_for(former, name, self.settings))
            for name, skill in abilities.skills.items()
        }
        tx.put(ABILITIES, character.id, abilities.but(skills=skills))


def _so_far(hand: InHand) -> Roll:
    sets, loose = rules.sets_in(hand.faces), rules.loose_in(hand.faces)
    return Roll(faces=hand.faces, sets=sets, loose=loose, natural=hand.natural, difficulty=hand.attempt.difficulty)
