"""`ore.roll`, and the choices that a roll can wait on."""

from typing import Literal

from vtt_bridge.api import (
    Call,
    InvalidParams,
    Later,
    Plugin,
    Secret,
    Transaction,
    check,
    command,
    hook,
    notation,
    step,
)
from vtt_plugins.contracts.characters import Character, Characters, SheetEdit
from vtt_plugins.contracts.pool_notation import Pool, read_pool_to_roll
from vtt_plugins.contracts.pools import (
    ABILITIES,
    HARD_FACE,
    SYSTEM,
    Abilities,
    Attempt,
    Dice,
    DiceSet,
    Face,
    NamedOptions,
    Planned,
    Pools,
    Reading,
    Roll,
    RollParams,
    StatName,
    height_of,
    ore_dice,
    ore_finished,
    ore_picked_up,
    ore_reading,
)
from vtt_plugins.ore_pools import building, rules
from vtt_plugins.ore_pools.building import PoolSettings, private
from vtt_plugins.ore_pools.reporting import InHand, announce, as_shown


class NamedRollParams(NamedOptions, RollParams):
    pass


class OrePoolsPlugin(Plugin, Pools):
    requires = (Characters,)
    settings_table = "ore"
    settings: PoolSettings

    @command("ore.roll", role="player")
    def roll_command(self, tx: Transaction, params: NamedRollParams) -> Roll:
        """Roll a pool, or a character's stat and skill, and look for sets."""
        if params.character is not None:
            characters = tx.use(Characters)
            characters.check_able(tx, characters.actor(tx, params.character, SYSTEM), "roll", awake=False)
        given = {name: getattr(params, name) for name in params.model_fields_set}
        given["difficulty"] = height_of(tx, params.difficulty)
        return self.roll(tx, check(Attempt, given))

    def stat_for(self, tx: Transaction, character: str, skill: str) -> StatName | None:
        return building.stat_for(tx, character, skill, self.settings)

    def dice(self, tx: Transaction, character: str, trait: str) -> Pool:
        with tx.untraced():
            return building.dice(tx, character, trait, ABILITIES.of(tx, character))

    def plan(self, tx: Transaction, attempt: Attempt) -> Planned:
        with tx.untraced():
            built, _ = building.build(tx, attempt, self.settings)
        return Planned(built.pool, built.attempt.difficulty, built.gobble)

    def roll(self, tx: Transaction, attempt: Attempt, then: Later | None = None) -> Roll:
        built, actions = building.build(tx, attempt, self.settings)
        attempt, pool, gobble = built.attempt, built.pool, built.gobble
        if isinstance(attempt.wiggle, list):
            _check_wiggle(attempt.wiggle, pool.wiggle)
        for action in actions if attempt.character else ():
            tx.collect(ore_picked_up, attempt=action, pool=pool)
        loose, fixed = rules.fix_dice(pool, attempt.fixed) if attempt.fixed else (pool, [])
        natural = tx.roll(loose.normal, 10)
        if tx.is_hooked(ore_dice):
            natural = tx.stage(ore_dice, Dice(faces=natural), to=private(attempt), attempt=attempt).faces
        hand = InHand(
            attempt=attempt,
            seat=tx.seat.name,
            pool=str(pool),
            source=built.source,
            natural=sorted(natural, reverse=True),
            faces=sorted(natural + fixed + [HARD_FACE] * loose.hard, reverse=True),
            wiggle=pool.wiggle,
            gobble=gobble,
            then=then,
            in_the_dark=attempt.veil is not None and not tx.may_see(attempt.veil.audience),
        )
        if not hand.wiggle:
            return self._pick_set(tx, hand)
        if attempt.wiggle is not None:
            return self.place_wiggle(tx, hand, attempt.wiggle)
        roll, dice = _so_far(hand), "1 wiggle die" if hand.wiggle == 1 else f"{hand.wiggle} wiggle dice"
        announce(tx, hand, roll, f"{dice} to set")
        best = rules.best_wiggle(hand.faces, hand.wiggle, hand.known_difficulty, gobble)
        data = {"character": attempt.character, "faces": hand.faces, "wiggle": hand.wiggle, "best": best}
        tx.ask(f"Set {dice}.", tx.later(self.place_wiggle, hand), data={**data, "example": best})
        return _result(tx, hand, roll)

    @step("ore.wiggle")
    def place_wiggle(self, tx: Transaction, hand: InHand, answer: list[Face] | Literal["best"]) -> Roll:
        best = rules.best_wiggle(hand.faces, hand.wiggle, hand.known_difficulty, hand.gobble)
        faces = best if answer == "best" else answer
        _check_wiggle(faces, hand.wiggle)
        return self._pick_set(tx, hand.but(faces=sorted([*hand.faces, *faces], reverse=True), wiggle=0))

    def _pick_set(self, tx: Transaction, hand: InHand) -> Roll:
        sets, gobbled = rules.after_gobble(rules.sets_in(hand.faces), hand.gobble)
        usable = rules.usable(sets, hand.attempt.difficulty)
        offered = rules.usable(sets, hand.known_difficulty) if hand.attempt.choose_set else []
        if len(offered) < 2:
            return self._finish(tx, hand, sets, gobbled, usable[0] if usable else None)
        roll = _so_far(hand) if hand.in_the_dark else _so_far(hand).but(success=True)
        announce(tx, hand, roll, "a set to choose")
        options = [(each.height, str(each)) for each in offered]
        data = {"character": hand.attempt.character, "faces": hand.faces, "sets": offered}
        tx.ask("Which set?", tx.later(self.use_set, hand), options=options, data=data)
        return _result(tx, hand, roll)

    @step("ore.set")
    def use_set(self, tx: Transaction, hand: InHand, answer: Face) -> Roll:
        sets, gobbled = rules.after_gobble(rules.sets_in(hand.faces), hand.gobble)
        usable = rules.usable(sets, hand.attempt.difficulty)
        return self._finish(tx, hand, sets, gobbled, next((each for each in usable if each.height == answer), None))

    def _finish(
        self, tx: Transaction, hand: InHand, sets: list[DiceSet], gobbled: list[int], chosen: DiceSet | None
    ) -> Roll:
        attempt, used = hand.attempt, chosen
        if tx.is_hooked(ore_reading):
            reading = Reading(set=chosen)
            used = tx.stage(ore_reading, reading, to=private(attempt), attempt=attempt, faces=[*hand.faces]).set
        success = used is not None or (attempt.faces_only and bool(hand.faces))
        mishap = not success and self.settings.reports_mishaps and not attempt.determined
        roll = Roll(
            faces=hand.faces,
            sets=sets,
            loose=rules.loose_in(hand.faces, sets),
            natural=hand.natural,
            difficulty=attempt.difficulty,
            set=used,
            success=success,
            gobbled=gobbled,
            botch=mishap and rules.is_botch(hand.faces),
            near_miss=mishap and chosen is None and bool(sets),
        )
        announce(tx, hand, roll)
        tx.collect(ore_finished, attempt=attempt, roll=roll)
        if hand.then:
            tx.resume(hand.then, roll)
        return _result(tx, hand, roll)

    @notation("6d+2hd+1wd")
    def read_notation(self, text: str) -> Call | None:
        if not text[:1].isdigit() or "%" in text or text.lower() == "1d100":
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
            name: skill.but(stat=skill.stat or building.usual_stat(former, name, self.settings))
            for name, skill in abilities.skills.items()
        }
        tx.put(ABILITIES, character.id, abilities.but(skills=skills))


def _check_wiggle(faces: list[int], dice: int) -> None:
    if len(faces) != dice:
        raise InvalidParams(
            f'give one face for each wiggle die, {dice} in all, such as {[10] * dice}, or "best" (got {len(faces)})'
        )


def _result(tx: Transaction, hand: InHand, roll: Roll) -> Roll:
    if veil := hand.attempt.veil:
        tx.confide(Secret(veil.audience, {"difficulty": roll.difficulty}))
    return as_shown(hand.attempt, roll)


def _so_far(hand: InHand) -> Roll:
    sets = rules.sets_in(hand.faces)
    loose = rules.loose_in(hand.faces, sets)
    return Roll(faces=hand.faces, sets=sets, loose=loose, natural=hand.natural, difficulty=hand.attempt.difficulty)
