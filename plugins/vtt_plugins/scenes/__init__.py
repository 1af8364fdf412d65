"""Sessions and scenes, which are what packs refill by, and the conditions that end with them or with the clock."""

from typing import Literal

from pydantic import Field

from vtt_bridge.api import (
    EVERYONE,
    Button,
    Event,
    Kind,
    Later,
    Plugin,
    Transaction,
    Value,
    command,
    gms_about,
    step,
)
from vtt_plugins.contracts.characters import Characters, has_condition
from vtt_plugins.contracts.clock import Clock, Span

LIFT = "scene.lift"
Stretch = Literal["scene", "session"]


class StartParams(Value):
    title: str | None = Field(default=None, min_length=1, max_length=200)
    """A name for it, which the table is told."""


class SessionStarted(Event):
    """A new session of play began, which is a new scene too."""

    type = "session.started"
    title: str | None


class SceneStarted(Event):
    """A new scene began, within a session."""

    type = "scene.started"
    title: str | None


class Passing(Value):
    until: dict[str, Stretch] = Field(default_factory=dict)
    """A character's conditions that end with the scene or the session."""


class Lifting(Value):
    character: str
    condition: str


PASSING = Kind("scene.conditions", Passing, gms_about)


class ScenesPlugin(Plugin):
    requires = (Characters,)
    kinds = (PASSING,)
    events = (SessionStarted, SceneStarted)

    @command("session.start", button=Button("New session"))
    def start_session(self, tx: Transaction, params: StartParams) -> None:
        """Begin a session of play, and with it a scene. Fields of packs refill, and passing conditions end."""
        tx.emit(SessionStarted(title=params.title), _begins("session", params), to=EVERYONE)
        _end(tx, "session", "scene")

    @command("scene.start", button=Button("New scene"))
    def start_scene(self, tx: Transaction, params: StartParams) -> None:
        """Begin a scene. Fields of packs that refill by the scene do so, and conditions that last one end."""
        tx.emit(SceneStarted(title=params.title), _begins("scene", params), to=EVERYONE)
        _end(tx, "scene")

    @step(LIFT)
    def lift(self, tx: Transaction, state: Lifting) -> None:
        tx.use(Characters).change_conditions(tx, state.character, lose=[state.condition])


def give_for(tx: Transaction, character: str, condition: str, lasting: Span | Stretch) -> None:
    """Give a condition that ends by itself, in place of any earlier end. One that is there for good stays so."""
    had_an_end = forget(tx, character, condition)
    if has_condition(tx, character, condition) and not had_an_end:
        return
    tx.use(Characters).change_conditions(tx, character, gain=[condition])
    if isinstance(lasting, Span):
        then = Later(step=LIFT, version=1, state={"character": character, "condition": condition})
        tx.use(Clock).schedule(tx, _timer(character, condition), lasting, then, character)
    else:
        tx.put(
            PASSING, character, Passing(until={**(tx.get(PASSING, character) or Passing()).until, condition: lasting})
        )


def forget(tx: Transaction, character: str, condition: str) -> bool:
    """Drop the end that a condition was given, and return whether it had one."""
    if tx.has(Clock) and tx.use(Clock).is_scheduled(tx, timer := _timer(character, condition)):
        tx.use(Clock).cancel(tx, timer)
        return True
    until = dict((tx.get(PASSING, character) or Passing()).until)
    if until.pop(condition, None) is None:
        return False
    if until:
        tx.put(PASSING, character, Passing(until=until))
    else:
        tx.delete(PASSING, character)
    return True


def _end(tx: Transaction, *stretches: Stretch) -> None:
    for character, passing in tx.all(PASSING).items():
        ended = [condition for condition, until in passing.until.items() if until in stretches]
        for condition in ended:
            forget(tx, character, condition)
        tx.use(Characters).change_conditions(tx, character, lose=ended)


def _timer(character: str, condition: str) -> str:
    return f"scene.lift:{character}:{condition}"


def _begins(stretch: Stretch, params: StartParams) -> str:
    return f"A new {stretch} begins: {params.title}" if params.title else f"A new {stretch} begins."
