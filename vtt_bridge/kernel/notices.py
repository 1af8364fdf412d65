"""Entries that the server makes by itself, to tell GMs about their campaign."""

from vtt_bridge.kernel.plugins.rules import KERNEL
from vtt_bridge.kernel.state.commit import Change, Commit, LoggedEvent, Part
from vtt_bridge.kernel.state.documents import State
from vtt_bridge.kernel.values import Event, to_wire


class Reloaded(Event):
    """The campaign's settings and plugins were loaded anew. For GMs."""

    type = "campaign.reloaded"


class ReloadFailed(Event):
    """The campaign's files were saved with a mistake, so its old rules still run. For GMs."""

    type = "campaign.reload_failed"
    error: str


class Suspended(Event):
    """The campaign's plugins ran too long too often, and take no requests until a file is saved. For GMs."""

    type = "campaign.suspended"


class NearlyFull(Event):
    """The campaign's log is near the size that the server allows. For GMs."""

    type = "campaign.nearly_full"


def notice(state: State, time: str, event: Event, text: str, changes: list[Change] | None = None) -> Commit:
    """Make a commit that tells GMs of one event. It cannot be undone."""
    events = [LoggedEvent(event.type, [Part((), to_wire(event), text)])]
    return Commit(state.seq + 1, time, KERNEL, event.type, events, changes or [], [], [Part((), {})], undoable=False)
