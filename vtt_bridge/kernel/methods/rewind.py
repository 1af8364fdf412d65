"""Rewind: a new entry that puts every document back as it was before an earlier entry."""

from dataclasses import dataclass, field

from vtt_bridge.kernel.audience import EVERYONE, GMS, only_seat
from vtt_bridge.kernel.methods.choices import COUNT
from vtt_bridge.kernel.methods.undo import REWOUND, EntryParams
from vtt_bridge.kernel.migration import upgraded
from vtt_bridge.kernel.plugins.declarations import command
from vtt_bridge.kernel.state.commit import Commit
from vtt_bridge.kernel.state.documents import Document, Key
from vtt_bridge.kernel.transaction import Transaction
from vtt_bridge.kernel.values import Event, Secret
from vtt_protocol.errors import NotFound, Refused

REWIND = "log.rewind"


class RewindParams(EntryParams):
    pass


class Rewound(Event):
    """Every entry from `seq` up to this one was taken back. `seq` is the first of them that the seat was told of."""

    type = "log.rewound"
    seq: int


@dataclass
class Stretch:
    """What a rewind has to know about the entries that it takes back. It keeps none of them.

    Attributes:
        documents: each document that they changed, as it was before them.
        first_public: the first that told everyone of an event.
        first_private: for each seat, the first that told it of an event ahead of that one.
        migration: one that upgraded the stored documents.
    """

    documents: dict[Key, Document | None] = field(default_factory=dict)
    first_public: int | None = None
    first_private: dict[str, int] = field(default_factory=dict)
    migration: int | None = None

    def take_in(self, commit: Commit) -> None:
        """Note one of the entries. They must come oldest first, but those that would add nothing can be left out."""
        for change in commit.changes:
            self.documents.setdefault(change.key, change.before)
        if commit.changes and not commit.undoable:
            self.migration = commit.seq
        if self.first_public is None:
            for event in commit.events:
                if (reach := event.parts[0].reach) is None:
                    self.first_public = commit.seq
                for seat in reach or ():
                    self.first_private.setdefault(seat, commit.seq)


@command(REWIND)
def rewind(tx: Transaction, params: RewindParams, stretch: Stretch) -> None:
    """Take the table back to just before an entry. The rules, the links and the overlay's pause stay as they are."""
    seq, newest = params.seq, tx._draft._state.seq
    if seq > newest:
        raise NotFound(f"there is no entry {seq}; choose one that is in the log")
    if stretch.migration:
        raise Refused(
            f"entry {stretch.migration} upgraded the stored data for newer rules, "
            "so the table can be rewound only to a later entry"
        )
    for key, document in stretch.documents.items():
        kind = tx._rules.kinds.get(key[0])
        # Counts only rise, so that the id of a choice never comes to mean another.
        if key[0] != COUNT and (kind is None or kind.rewinds) and (document or tx._draft.get(key)):
            tx._draft.set(key, document and upgraded(tx._rules, key, document))
    tx._draft.set((REWOUND, str(newest + 1)), Document({"seq": seq}, 1, GMS._clauses))
    _emit_rewound(tx, seq, stretch)


def _emit_rewound(tx: Transaction, seq: int, stretch: Stretch) -> None:
    """Announce the rewind to the seats that heard of something that it takes back. To others it is just changes."""
    text, for_gms = "The table was rewound.", Secret(GMS, {"seq": seq}, f"It stands as before entry {seq}.")
    private = {only_seat(seat): first for seat, first in stretch.first_private.items()}
    if stretch.first_public:
        secrets = [*(Secret(to, {"seq": first}) for to, first in private.items()), for_gms]
        tx.emit(Rewound(seq=stretch.first_public), text, to=EVERYONE, secrets=secrets)
        return
    for to, first in (private or {GMS: seq}).items():
        tx.emit(Rewound(seq=first), text, to=to, secrets=[for_gms])
