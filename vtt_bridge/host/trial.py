"""Playing one command on a copy of a campaign's documents, to see what some rules would make of it."""

import random
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from vtt_bridge.kernel.audience import Seat
from vtt_bridge.kernel.dice import DiceSource, TypedDice
from vtt_bridge.kernel.execute import run_command
from vtt_bridge.kernel.methods.undo import EntryParams
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_bridge.kernel.request import read_call
from vtt_bridge.kernel.state.commit import Commit
from vtt_bridge.kernel.state.documents import CHOICE, Document, Key, State
from vtt_bridge.kernel.state.projection import entry_for, reply_for
from vtt_bridge.kernel.values import Call, Value
from vtt_protocol.errors import BridgeError, InvalidParams
from vtt_protocol.values import JsonObject

_MOST_COMMANDS = 20
"""The command, and the answers to the choices that it leads to."""


class Trial(NamedTuple):
    """A command to play, with all that decides its outcome but the rules."""

    seat: Seat
    call: Call
    time: str
    seq: int
    documents: Sequence[tuple[Key, Document]]
    faces: list[int]
    seed: int
    answers: list[Any]


class Played(Value):
    events: list[JsonObject]
    trace: list[JsonObject]
    question: JsonObject | None = None
    """The `prompt` and the `options` of a choice that it stopped at, since `answers` has none that fits."""
    error: JsonObject | None = None
    """The `message` and the data of a refusal or a failure."""


def play(rules: Rules, trial: Trial, upgrade: Commit | None = None) -> Played:
    """Play a trial, and then each choice that it can answer. `upgrade` fits the documents to these rules."""
    state, dice, answers = State(trial.seq, trial.documents), _dice(trial.faces, trial.seed), list(trial.answers)
    if upgrade:
        _apply(state, upgrade)
    call, played = trial.call, Played(events=[], trace=[])
    for _ in range(_MOST_COMMANDS):
        try:
            commit = _run(rules, state, trial, call, dice)
        except BridgeError as error:
            return played.but(error={**error.data, "message": error.message})
        _apply(state, commit)
        entry = entry_for(trial.seat, commit) or {}
        played = played.but(events=played.events + entry["events"], trace=played.trace + entry.get("trace", []))
        id = reply_for(trial.seat, commit).get("choice")
        if not (isinstance(id, str) and (choice := state.get((CHOICE, id)))):
            break
        if not (found := _take_answer(choice.value, answers)):
            return played.but(question={key: choice.value[key] for key in ("prompt", "options")})
        call = Call(method="choice.answer", params={"choice": id, "answer": found[0]})
    return played


def _run(rules: Rules, state: State, trial: Trial, call: Call, dice: DiceSource) -> Commit:
    request = read_call(rules, trial.seat, call)
    signature = request.method.signature
    if not signature.makes_entry or issubclass(signature.params, EntryParams):
        raise InvalidParams(f"{call.method} cannot be tried; try a command of play, such as a roll")
    return run_command(rules, state, request, trial.time, dice)


def _apply(state: State, commit: Commit) -> None:
    state.seq = commit.seq
    for change in commit.changes:
        state.set(change.key, change.after)


def _take_answer(choice: JsonObject, answers: list[Any]) -> list[Any]:
    """Use up the first answer that is among a choice's options. One with no options gets its own example, if any."""
    if not choice["options"]:
        return [choice["data"]["example"]] if "example" in choice["data"] else []
    allowed = [option["value"] for option in choice["options"]]
    return next(([answers.pop(at)] for at, answer in enumerate(answers) if answer in allowed), [])


def _dice(faces: Iterable[int], seed: int) -> DiceSource:
    """Dice that show these faces, and then others that depend only on the seed, so that two plays roll alike."""
    typed = list(faces)
    stream = cache(lambda sides: random.Random(f"{seed} {sides}"))

    def roll(count: int, sides: int) -> list[int]:
        given, typed[:count] = typed[:count], []
        return TypedDice(given)(len(given), sides) + [
            stream(sides).randint(1, sides) for _ in range(count - len(given))
        ]

    return roll
