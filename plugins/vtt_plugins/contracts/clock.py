"""The clock contract: one game time, and timers for all that lasts."""

from abc import abstractmethod
from typing import Annotated

from pydantic import Field

from vtt_bridge.api import EVERYONE, Contract, Declared, Event, Kind, Later, Transaction, Value

_Count = Annotated[int, Field(ge=0, le=1_000_000)]


class Span(Value):
    """A length of game time."""

    rounds: _Count = 0
    minutes: _Count = 0
    hours: _Count = 0
    days: _Count = 0


class Time(Value):
    seconds: int = 0
    """Since the campaign began."""


class Timer(Value):
    due: int
    subject: str | None
    then: Later


TIME = Kind("clock", Time, EVERYONE)
TIMER = Kind("clock.timer", Timer)


class Advanced(Event):
    """Game time passed. `now` is in seconds since the campaign began."""

    type = "clock.advanced"
    seconds: int
    now: int


class Clock(Contract):
    kinds: Declared = (TIME, TIMER)
    events: Declared = (Advanced,)

    @abstractmethod
    def now(self, tx: Transaction) -> int:
        """Seconds since the campaign began."""

    @abstractmethod
    def advance(self, tx: Transaction, span: Span) -> None:
        """Let time pass, running each timer at the moment that it falls due."""

    @abstractmethod
    def schedule(self, tx: Transaction, id: str, span: Span, then: Later, subject: str | None = None) -> None:
        """Run a step once a span has passed, in place of any timer with this id.

        A timer for a subject is removed with it, and while it is hidden the step runs in secret.
        """

    @abstractmethod
    def cancel(self, tx: Transaction, id: str) -> None:
        """Remove a timer, if it is there."""
