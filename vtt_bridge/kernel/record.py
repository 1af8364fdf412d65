"""What a running command has said so far, before anyone's right to hear it is settled."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from vtt_bridge.kernel.audience import EVERYONE, Audience
from vtt_bridge.kernel.values import Event, Later
from vtt_protocol.values import JsonObject


@dataclass(slots=True)
class Scope:
    """A stretch of a command. Narrowing it also narrows what was already said inside it."""

    own: Audience = EVERYONE
    outer: "Scope | None" = None

    @property
    def audience(self) -> Audience:
        return self.outer.audience & self.own if self.outer else self.own


class Said(NamedTuple):
    scope: Scope
    to: Audience
    data: JsonObject
    text: str = ""


class Question(NamedTuple):
    scope: Scope
    to: Audience | None
    then: Later
    shown: JsonObject


@dataclass(slots=True)
class Record:
    events: list[tuple[str, list[Said]]] = field(default_factory=list)
    trace: list[Said] = field(default_factory=list)
    result: list[Said] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    unheard: deque[tuple[Scope, Event]] = field(default_factory=deque)
    """Events whose reactions have yet to run."""
