"""`contest.roll`: both sides roll at once, and the contest is decided when the second roll counts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from vtt_bridge.api import (
    EVERYONE,
    Button,
    Contract,
    Event,
    InvalidParams,
    Kind,
    Name,
    Plugin,
    Refused,
    Secret,
    Settings,
    Transaction,
    Value,
    check,
    command,
    step,
    viewers_of,
)
from vtt_plugins.contracts import percentile, pools
from vtt_plugins.contracts._parts import a_sheet, has_parts, with_parts
from vtt_plugins.contracts.characters import CharacterId, Characters, SheetPart

_Modifier = Annotated[int, Field(ge=-100, le=100)]
_CONTRACTS: dict[SheetPart[Any], type[Contract]] = {
    pools.ABILITIES: pools.Pools,
    percentile.ABILITIES: percentile.Percentile,
}


class ContestSettings(Settings, title="Wild Talents: combat"):
    contests_by: Literal["height", "width"] = Field(default="height", title="Contests go by")
    """Whether the taller or the wider set wins a contest. The other breaks a tie. A house guess."""


class ContestParams(Value):
    character: CharacterId
    target: CharacterId
    """The opponent, who rolls the same kind of dice."""
    stat: Name | None = None
    skill: Name | None = None
    modifier: _Modifier = 0
    """Bonus dice or, below 0, penalty dice; in Unknown Armies, a number added to the chance."""
    target_stat: Name | None = None
    target_skill: Name | None = None
    """The opponent's skill, if they roll something else. Without it or `target_stat`, both roll the same."""
    target_modifier: _Modifier = 0


class Outcome(Value):
    decided: bool
    """False while a roll waits for a choice."""
    winner: str | None
    """Null for a tie, or if both fail."""


class Decided(Event):
    """A contest was decided. `winner` is null for a tie, or if both failed."""

    type = "contest.decided"
    character: str
    target: str
    winner: str | None


class Side(Value):
    """One of a contest's two rolls."""

    character: str
    target: str
    roller: str

    @property
    def contest(self) -> str:
        return f"{self.character} {self.target}"


class Score(Value):
    """How well the roll that counted first did. Higher is better, and a failure is empty."""

    score: list[int]


FIRST_SCORE = Kind("contest.first_score", Score)


class ContestsPlugin(Plugin):
    requires = (Characters,)
    kinds = (FIRST_SCORE,)
    events = (Decided,)
    settings_table = "combat"
    settings: ContestSettings

    @command(
        "contest.roll",
        button=Button("Contest", rolls=True, lead=["target", "skill", "stat", "target_skill", "target_stat"]),
    )
    def roll(self, tx: Transaction, params: ContestParams) -> Outcome:
        """Have two characters roll against each other. Each one's owner answers its choices."""
        characters = tx.use(Characters)
        first = characters.actor(tx, params.character)
        second = characters.target(tx, params.target)
        abilities = next(
            (part for part, dice in _CONTRACTS.items() if tx.has(dice) and has_parts(tx, first, part)), None
        )
        if abilities is None:
            raise Refused(f"{first.name} has {a_sheet(tx, first.system)}, and cannot roll in a contest here")
        with_parts(tx, second, abilities)
        if first.id == second.id or not (params.stat or params.skill):
            raise InvalidParams("a contest takes two different characters, and a stat or a skill")
        for each in (first, second):
            characters.check_awake(tx, each, "take part in a contest")
        side = Side(character=first.id, target=second.id, roller=first.id)
        # An unfinished contest between the same two characters is dropped.
        tx.withdraw(self._rolled, lambda other: other.contest == side.contest)
        tx.delete(FIRST_SCORE, side.contest)
        own, theirs = (params.stat, params.skill), (params.target_stat, params.target_skill)
        self._roll_for(tx, abilities, side, *own, params.modifier)
        self._roll_for(
            tx, abilities, side.but(roller=second.id), *(theirs if any(theirs) else own), params.target_modifier
        )
        # Once both rolls count, `_announce` replaces these fields of the result.
        return Outcome(decided=False, winner=None)

    def _roll_for(
        self, tx: Transaction, abilities: SheetPart[Any], side: Side, stat: str | None, skill: str | None, modifier: int
    ) -> None:
        given = {"character": side.roller, "stat": stat, "skill": skill, "action": "the contest"}
        then = tx.later(self._rolled, side)
        if abilities is percentile.ABILITIES:
            tx.use(percentile.Percentile).roll_then(tx, check(percentile.Check, {**given, "modifier": modifier}), then)
            return
        dice = {"bonus": max(modifier, 0), "penalty": max(-modifier, 0), "wanted": self._wanted}
        tx.use(pools.Pools).roll(tx, check(pools.Attempt, {**given, **dice}), then)

    @property
    def _wanted(self) -> pools.Wanted:
        return pools.Wanted(by=self.settings.contests_by)

    @step("contest.rolled")
    def _rolled(self, tx: Transaction, side: Side, roll: Any) -> Any:
        score, earlier = self._score(roll), tx.get(FIRST_SCORE, side.contest)
        if earlier is None:
            both = viewers_of(side.character) & viewers_of(side.target)
            tx.put(FIRST_SCORE, side.contest, Score(score=score), to=both)
            return roll
        tx.delete(FIRST_SCORE, side.contest)
        other = side.target if side.roller == side.character else side.character
        winner = None if score == earlier.score else side.roller if score > earlier.score else other
        _announce(tx, side, winner, "tie" if score else "both fail")
        return roll

    def _score(self, roll: pools.Roll | percentile.Roll) -> list[int]:
        if isinstance(roll, percentile.Roll):
            # 01 is the best roll. Of other successes, the higher is the better.
            return [101 if roll.critical == "oacowa" else roll.roll] if roll.success else []
        if roll.set is None:
            return []
        size = [roll.set.width, roll.set.height]
        return size[::-1] if self.settings.contests_by == "height" else size


def _announce(tx: Transaction, side: Side, winner: str | None, otherwise: str) -> None:
    names = {id: tx.use(Characters).get(tx, id).name for id in (side.character, side.target)}
    loser = side.target if winner == side.character else side.character
    text = f"{names[winner]} beats {names[loser]}." if winner else f"{' and '.join(names.values())} {otherwise}."
    tx.emit(Decided(character=side.character, target=side.target, winner=winner), text, to=EVERYONE)
    tx.confide(Secret(EVERYONE, dict(Outcome(decided=True, winner=winner))))
