"""Choices: questions that wait in the state until their owner or a GM answers."""

import re
from typing import Any, get_args

from pydantic import Field, ValidationError

from vtt_bridge.kernel.audience import (
    GMS,
    Audience,
    only_seat,
    owner_of,
    read_clauses,
    settle,
    subjects_in,
)
from vtt_bridge.kernel.checking import explain
from vtt_bridge.kernel.dice import MOST_DICE
from vtt_bridge.kernel.names import name_key, quoted
from vtt_bridge.kernel.plugins.declarations import command
from vtt_bridge.kernel.request import Visibility
from vtt_bridge.kernel.state.documents import CHOICE, RESUME, Document
from vtt_bridge.kernel.transaction import Transaction
from vtt_bridge.kernel.transaction.output import PendingChoice, PendingPart, Scope
from vtt_bridge.kernel.values import Event, Later, Value
from vtt_protocol.errors import Conflict, Forbidden, InvalidParams, NotFound, Refused
from vtt_protocol.values import JsonObject, wire_copy

COUNT = "_choice_count"
"""The kind that counts each owner's choices. With one count for all, a seat's ids would tell of another's."""
_ID = re.compile(r"(gm\.|.+:)([1-9][0-9]{0,14})")
_GM_PREFIX = "gm."
MOST_WAITING = 1000
"""How many choices may wait for one player's seat, or for the GMs together."""


class CancelParams(Value):
    choice: str = Field(max_length=100)
    """The choice's id."""


class AnswerParams(CancelParams):
    answer: Any
    """The value of one of the choice's options, or whatever its schema allows."""


class SetDiceParams(CancelParams):
    faces: list[int] = Field(min_length=1, max_length=MOST_DICE)
    """A face for each die of the roll that waits. On a d10, 0 is 10. Two digits can be one number, as 45."""


class Cancelled(Event):
    """A GM withdrew a choice."""

    type = "choice.cancelled"
    choice: str


@command("choice.answer", role="player")
def answer(tx: Transaction, params: AnswerParams) -> Any:
    """Answer a waiting choice, and get the result of the command that asked it."""
    choice, resume = _take_choice(tx, params.choice)
    later = Later(**resume["then"])
    return tx.resume(later, _checked_answer(tx, later, choice.value["options"], params.answer))


@command("choice.cancel")
def cancel(tx: Transaction, params: CancelParams) -> None:
    """Withdraw a waiting choice. What its command already did stays done."""
    id = _current_id(tx, params.choice)
    choice, _ = _take_choice(tx, id)
    tx.emit(Cancelled(choice=id), "A choice was withdrawn.", to=Audience(choice.audience))


@command("choice.set_dice")
def set_dice(tx: Transaction, params: SetDiceParams) -> Any:
    """Give a roll that waits for a choice other dice. It is read again, and may ask again."""
    _, resume = _take_choice(tx, params.choice)
    later = Later(**resume["then"])
    # A game offers this with a step `GAME.set_dice` that takes the same state as the step which waits.
    name = f"{later.step.partition('.')[0]}.set_dice"
    waiting, setter = tx._rules.steps.get(later.step), tx._rules.steps.get(name)
    if not (waiting and setter and setter.answer and waiting.state is setter.state and tx.can_resume(later)):
        raise Refused("that choice is not about dice that have been rolled, so it has none to set")
    later = later.but(step=name, version=setter.version)
    return tx.resume(later, _checked_answer(tx, later, [], params.faces, "faces"))


def store_choices(tx: Transaction, seq: int) -> list[PendingPart]:
    """Write the choices that a command asked as documents, and return what its result says of them."""
    owners = dict(_store_choice(tx, each, seq) for each in tx._output.choices)
    # An answer may always ask its follow-up, so that a campaign that is past the limit can drain.
    if tx._follows is None:
        _check_room(tx, set(owners.values()))
    is_gm = tx.seat.role == "gm"
    own = [id for id, owner in owners.items() if owner == (None if is_gm else tx.seat.name)]
    known = list(owners) if is_gm else own
    return [PendingPart(Scope(), tx.sender, {"choices": known, "choice": (own or known)[0]})] if known else []


def _check_room(tx: Transaction, owners: set[str | None]) -> None:
    waiting = tx._draft.ids(CHOICE)
    for owner in owners:
        prefix = f"{owner}:" if owner else _GM_PREFIX
        if sum(id.rstrip("0123456789") == prefix for id in waiting) > MOST_WAITING:
            raise Refused(
                f"at most {MOST_WAITING} questions can wait for {owner or 'the GM'}; "
                "some have to be answered, or withdrawn by a GM, before another is asked"
            )


def _store_choice(tx: Transaction, asked: PendingChoice, seq: int) -> tuple[str, str | None]:
    """Write one choice, and return its id and its owner."""
    scope = asked.scope.audience
    owner, audience = owner_and_audience(tx, scope, asked.to, tx._ceiling)
    id = new_id(tx, owner)
    resume = {
        "then": asked.then.model_dump(),
        "seq": seq,
        "method": tx._method,
        "scope": scope._clauses,
        "ceiling": tx._ceiling._clauses,
        "visibility": tx.visibility,
        "label": tx._label,
        "extra": tx._extra,
        "by_hand": tx._by_hand,
        "asked_of": _subject_to_follow(tx, asked.to, audience, owner),
    }
    write_choice(tx, id, {"owner": owner, **asked.shown}, wire_copy(resume), audience)
    return id, owner


def new_id(tx: Transaction, owner: str | None) -> str:
    """Take the next id for a choice of this seat's, or of the GMs'."""
    prefix = f"{owner}:" if owner else _GM_PREFIX
    number = _count(tx, prefix) + 1
    tx._draft.set((COUNT, prefix), Document({"count": number}, 1, GMS._clauses))
    return f"{prefix}{number}"


def write_choice(tx: Transaction, id: str, shown: JsonObject, resume: JsonObject, audience: Audience) -> None:
    tx._draft.set((CHOICE, id), Document(shown, 1, audience._clauses))
    tx._draft.set((RESUME, id), Document(resume, 1, (GMS & audience)._clauses))


def owner_and_audience(
    tx: Transaction, scope: Audience, to: Audience | None, ceiling: Audience
) -> tuple[str | None, Audience]:
    """The player seat that is to answer a choice, or None for GMs, and who may see it."""
    audience, owner = scope, tx._player
    if to is not None:
        audience, owner = audience & to, next(iter(settle(to._clauses, tx.subject) or ()), None)
    if owner is None:
        return None, GMS & audience
    # A seat that loses a subject also loses the choices that it had to make for it.
    for id in subjects_in(audience._clauses):
        if (subject := tx.subject(id)) and subject.owner == owner:
            audience &= owner_of(id)
    audience &= only_seat(owner)
    # A private command tells no other seat anything, not even by asking it a question.
    if settle((audience & ceiling)._clauses, tx.subject):
        return owner, audience
    return None, GMS & audience


def _subject_to_follow(tx: Transaction, to: Audience | None, audience: Audience, owner: str | None) -> str | None:
    """The subject whose every later owner is to get a choice. One that was asked in hiding stays with the GMs."""
    if any((subject := tx.subject(id)) and subject.hidden for id in subjects_in(audience._clauses)):
        return None
    if to is None:
        return next((id for rule, id in audience._clauses if rule == "owner"), None) if owner else None
    if any(rule in ("gms", "seat") for rule, _ in to._clauses):
        return None
    return next((id for rule, id in to._clauses if rule == "owner"), None)


def _current_id(tx: Transaction, id: str) -> str:
    """The id that a choice has now. A GM can still name one that has changed hands by an id that it had."""
    if tx.seat.role == "gm" and not tx._draft.get((CHOICE, id)):
        for each in tx._draft.ids(RESUME):
            if (resume := tx._draft.get((RESUME, each))) and id in resume.value.get("former_ids", ()):
                return each
    return id


def _count(tx: Transaction, prefix: str) -> int:
    document = tx._draft.get((COUNT, prefix))
    return int(document.value["count"]) if document else 0


def _take_choice(tx: Transaction, id: str) -> tuple[Document, JsonObject]:
    """Remove a waiting choice, and carry on as the command that asked it."""
    id = _current_id(tx, id)
    parsed = _ID.fullmatch(id)
    # Judged by the id alone, so that the refusal does not tell whether another seat has such a choice.
    if parsed and tx.seat.role != "gm" and parsed[1] != f"{tx.seat.name}:":
        raise Forbidden(f"the choice {quoted(id)} would be another seat's; you can answer only your own")
    if not parsed or int(parsed[2]) > _count(tx, parsed[1]):
        raise NotFound(f"there is no choice {quoted(id)}; state.snapshot lists those that wait for you")
    choice, stored = tx._draft.get((CHOICE, id)), tx._draft.get((RESUME, id))
    if not choice or not stored or not tx.may_see(Audience(choice.audience)):
        raise Conflict("that choice no longer waits for you: it was answered or withdrawn")
    tx._draft.set((CHOICE, id), None)
    tx._draft.set((RESUME, id), None)
    resume = stored.value
    tx.narrow(Audience(read_clauses(resume["scope"])))
    tx._ceiling &= Audience(read_clauses(resume["ceiling"]))
    tx.visibility = max(tx.visibility, resume["visibility"], key=get_args(Visibility).index)
    tx._method, tx._player, tx._follows = resume["method"], choice.value["owner"], resume["seq"]
    tx._extra.update(wire_copy(resume["extra"]))
    tx._by_hand |= resume["by_hand"]
    if resume["label"] is not None:
        tx.label(resume["label"])
    return choice, resume


def _checked_answer(tx: Transaction, later: Later, options: list[JsonObject], given: Any, under: str = "answer") -> Any:
    """Match an answer with one of the options, if there are any, and check it against the step's type."""
    if options:
        values = [option["value"] for option in options]
        matches = [value for value in values if _comparable(value) == _comparable(given)]
        if not matches:
            raise InvalidParams(f"answer should be one of {', '.join(map(repr, values))} (got {quoted(given)})")
        given = wire_copy(matches[0])
    step = tx._rules.steps.get(later.step)
    if step is None or step.answer is None:
        return given
    try:
        return step.answer.validate_python(given, strict=True)
    except ValidationError as error:
        raise InvalidParams(explain(error, None, given, under=under)) from None


def _comparable(value: Any) -> Any:
    return name_key(value) if isinstance(value, str) else (type(value), value)
