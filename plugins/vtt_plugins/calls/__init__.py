"""Calling for a roll: the GM asks, and each player answers when ready."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from vtt_bridge.api import (
    EVERYONE,
    Audience,
    Call,
    Event,
    Id,
    InvalidParams,
    Kind,
    Name,
    Plugin,
    Refused,
    Settings,
    Transaction,
    Value,
    command,
    look_up,
    only_seat,
    owner_of,
    rows,
    step,
    viewers_of,
)
from vtt_plugins.calls.rehearsal import rehearse
from vtt_plugins.contracts import percentile, pools
from vtt_plugins.contracts._able_to_roll import called_for
from vtt_plugins.contracts._parts import a_sheet, has_parts, with_parts
from vtt_plugins.contracts.characters import DEAD, Character, CharacterIds, Characters, SheetPart, has_condition
from vtt_plugins.contracts.madness import GAUGES
from vtt_plugins.contracts.willpower import WILL

MOST_UNANSWERED = 500
"""How many calls may wait in a campaign. Each is stored, and is in every snapshot of those who may answer it."""

_STEP = "call.roll"


class Waiting(Value):
    """What this plugin reads of a waiting choice: the step that its answer runs."""

    model_config = ConfigDict(extra="ignore")
    type: str


_CHOICE = Kind("choice", Waiting)
# What a game has to borrow to be called on for a built-in check, by the check's system and method.
_PARTS: dict[tuple[str, str], tuple[SheetPart[Any], ...]] = {
    (pools.SYSTEM, "ore.roll"): (pools.ABILITIES,),
    (pools.SYSTEM, "willpower.trauma"): (pools.ABILITIES, WILL),
    (percentile.SYSTEM, "percentile.roll"): (percentile.ABILITIES,),
    (percentile.SYSTEM, "madness.check"): (percentile.ABILITIES, GAUGES),
}


class CheckRow(Value):
    method: str
    system: Name


class CallSettings(Settings, title="At the table"):
    checks: Annotated[dict[str, CheckRow], rows(__package__, "checks.toml")] = Field(
        default_factory=dict, title="Rolls to call for"
    )
    """What a GM can call for: the command that rolls it, and the game whose characters can."""


class CallParams(Value):
    check: Name
    """A row of the checks table: "ore", "percentile", "madness" or "trauma"."""
    params: dict[str, Any] = Field(default_factory=dict)
    """The params of that check's method, without `character`. Those who are asked do not see them."""
    characters: CharacterIds = Field(default_factory=list)
    """Who is asked. By default, every party member who plays by that check's system, or borrows its sheet parts."""
    seat: Id | None = None
    """Ask only this seat's characters or, if it has none that fit, the seat itself for a bare roll."""
    answers: Literal["public", "private", "blind"] = "public"
    """The visibility of the rolls."""


class Asked(Value):
    call: Call
    answers: Literal["public", "private", "blind"]


class Called(Event):
    """The GM called for a roll, from a character or a seat."""

    type = "call.made"
    check: str
    character: str | None
    seat: str | None


class CallsPlugin(Plugin):
    requires = (Characters,)
    events = (Called,)
    settings: CallSettings

    @command("call.roll")
    def call_for(self, tx: Transaction, params: CallParams) -> None:
        """Ask for a roll or a check. Each one asked gets a choice, which rolls when it is answered."""
        check, row = look_up("check", params.check, self.settings.checks)
        if "character" in params.params or (params.characters and params.seat):
            raise InvalidParams("ask either some characters or one seat, and name no character in the roll itself")
        if tx.visibility != "public":
            raise InvalidParams(
                f"a {tx.visibility} call would reach no player; call in public, and make the answers {tx.visibility}"
            )
        characters = tx.use(Characters)
        asked = [_named(tx, id, row) for id in dict.fromkeys(params.characters)] or [
            each
            for each in characters.party(tx)
            if _can_roll(tx, each, row) and params.seat in (None, each.owner) and not has_condition(tx, each.id, DEAD)
        ]
        _check_room(tx, len(asked) or 1)
        for character in asked:
            characters.check_able(tx, character, "roll", awake=False)
            call = Call(method=row.method, params={**params.params, "character": character.id})
            with tx.aside(viewers_of(character.id)):
                event = Called(check=check, character=character.id, seat=character.owner)
                self._ask(tx, Asked(call=call, answers=params.answers), event, character.name, owner_of(character.id))
        if not asked:
            if params.seat is None:
                raise Refused(f"nobody in the party has {a_sheet(tx, row.system)}; choose who is asked")
            state = Asked(call=Call(method=row.method, params=params.params), answers=params.answers)
            self._ask(
                tx, state, Called(check=check, character=None, seat=params.seat), params.seat, only_seat(params.seat)
            )

    def _ask(self, tx: Transaction, state: Asked, event: Called, name: str, who: Audience) -> None:
        rehearse(tx, state.call)
        what = "a roll" if state.call.method.endswith(".roll") else f"a {event.check.replace('_', ' ')} check"
        tx.emit(event, f"The GM calls for {what} from {name}.", to=EVERYONE if state.answers == "public" else who)
        data = {"check": event.check, "character": event.character, "method": state.call.method}
        tx.ask(
            f"The GM calls for {what} from {name}.",
            tx.later(self.answer, state),
            to=who,
            options=[("roll", "Roll")],
            data=data,
        )

    @step(_STEP)
    def answer(self, tx: Transaction, state: Asked, answer: Literal["roll"]) -> Any:
        tx.conceal(state.answers)
        with called_for():
            return tx.call(state.call)


def _can_roll(tx: Transaction, character: Character, row: CheckRow) -> bool:
    parts = _PARTS.get((row.system, row.method))
    return has_parts(tx, character, *parts) if parts else character.system == row.system


def _named(tx: Transaction, id: str, row: CheckRow) -> Character:
    """Find a character that the GM named, and refuse one that cannot roll the check."""
    characters, parts = tx.use(Characters), _PARTS.get((row.system, row.method))
    return with_parts(tx, characters.find(tx, id), *parts) if parts else characters.find(tx, id, row.system)


def _check_room(tx: Transaction, more: int) -> None:
    """Refuse a call that would go past the limit. Answering and withdrawing are never refused, so it can drain."""
    waiting = sum(choice.type == _STEP for choice in tx.all(_CHOICE).values())
    if waiting + more > MOST_UNANSWERED:
        raise Refused(
            f"at most {MOST_UNANSWERED} calls for rolls can wait for an answer, {waiting} do, and this would add "
            f"{more}; have some answered, or withdraw them, and call again"
        )
