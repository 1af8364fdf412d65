"""What a server sends, as typed values. Fields that this version does not know are ignored."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeAlias

from vtt_protocol.values import JsonObject

Role: TypeAlias = Literal["gm", "player", "overlay"]


@dataclass(frozen=True)
class Welcome:
    """The answer to `hello`."""

    campaign: str
    seat: str
    role: Role
    log: str
    seq: int
    resumed: bool
    operator: bool = False
    former_names: list[str] = field(default_factory=list, hash=False)


@dataclass(frozen=True)
class Event:
    """Something that happened, with a sentence about it in `text`."""

    type: str
    data: JsonObject
    text: str = ""


@dataclass(frozen=True)
class Change:
    """A document's new value, which is None once it is gone or out of this seat's sight."""

    kind: str
    id: str
    value: JsonObject | None


@dataclass(frozen=True)
class Entry:
    """All that one command did, as far as this seat may know. `raw` is the entry as it was sent."""

    seq: int
    time: str
    seat: str
    events: list[Event]
    changes: list[Change]
    label: str | None = None
    by_hand: bool = False
    trace: list[JsonObject] = field(default_factory=list)
    raw: JsonObject = field(default_factory=dict, repr=False, compare=False)


@dataclass(frozen=True)
class Reset:
    """Entries were missed for good: take a new `state.snapshot` before applying more changes."""

    reason: str


def read_welcome(wire: JsonObject) -> Welcome:
    return Welcome(**_known(Welcome, wire))


def read_entry(wire: JsonObject) -> Entry:
    events = [Event(**_known(Event, event)) for event in wire["events"]]
    changes = [Change(**_known(Change, change)) for change in wire["changes"]]
    return Entry(**{**_known(Entry, wire), "events": events, "changes": changes, "raw": wire})


def _known(shape: Any, wire: JsonObject) -> JsonObject:
    return {each.name: wire[each.name] for each in fields(shape) if each.name in wire}
