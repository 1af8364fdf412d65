"""Who is connected to a campaign."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import Any

from vtt_bridge.kernel.audience import Seat
from vtt_bridge.server.log.journal import Journal
from vtt_bridge.server.wire.rate_limit import RateLimit
from vtt_bridge.server.wire.sender import Sender
from vtt_bridge.store.tokens import Grant
from vtt_protocol import rpc
from vtt_protocol.errors import Unavailable

_LAST_REPLIES_SECONDS = 0.25


@dataclass(eq=False, kw_only=True)
class Member:
    """A connection that has joined a campaign.

    Attributes:
        grant: what its token allows.
        seat: whose rights and view it has, which can be less than that.
        dismissal: the close code and the reason, once the server has stopped listening to it.
        last_request: one that gets it dismissed, such as for deleting its campaign. It stays open for the reply.
    """

    sender: Sender
    grant: Grant
    seat: Seat
    wants_cues: bool = False
    dismissal: tuple[int, str] | None = None
    last_request: asyncio.Future[Any] | None = None

    def check_not_dismissed(self) -> None:
        """Raise `Unavailable` if the connection was dismissed, as it can be while one of its requests waits or runs."""
        if self.dismissal:
            raise Unavailable(self.dismissal[1])

    async def answered(self, seconds: float) -> None:
        """Wait until it has been sent every reply that it is owed, but no longer than this."""
        ends = time.monotonic() + seconds
        while self.sender.replies_owed and time.monotonic() < ends:
            await asyncio.sleep(0.01)


class Members:
    """One campaign's connections.

    Attributes:
        counts: how many connections each seat has, if it has any.
        gm_methods: a lock that keeps the server's methods for GMs, such as revoking and inviting, from overlapping.
        backing_up: a lock that lets them ask for one backup at a time, on the thread that all campaigns share.
        last_left: when one last left or, until then, when the campaign was loaded.
    """

    def __init__(self, journal: Journal) -> None:
        self.counts: Counter[str] = Counter()
        self.rate_limits: dict[str, RateLimit] = {}
        self.gm_methods, self.backing_up = asyncio.Lock(), asyncio.Lock()
        self.last_left = time.monotonic()
        self._journal = journal
        self._members: set[Member] = set()

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Member]:
        return iter(self._members)

    @contextlib.contextmanager
    def including(self, member: Member) -> Iterator[None]:
        """Count a connection in until the block ends."""
        self._members.add(member)
        self.counts[member.grant.seat] += 1
        try:
            yield
        finally:
            self._members.remove(member)
            self.counts -= Counter([member.grant.seat])
            self._journal.outbox.subscribers.remove(member.sender)
            self.last_left = time.monotonic()

    def cue(self, cue: str, for_gms: str | None = None) -> list[Member]:
        """Send a cue to the connections that asked for cues, and return those. One with words is `for_gms` alone."""
        cued = [each for each in self if each.wants_cues and each.sender.socket.is_open and not each.dismissal]
        cued = [each for each in cued if for_gms is None or each.seat.role == "gm"]
        for each in cued:
            each.sender.send(rpc.notification("cue", {"cue": cue, **({"text": for_gms} if for_gms else {})}))
        return cued

    def dismiss(self, which: Callable[[Member], bool], code: int, reason: str) -> None:
        """Stop listening to some connections at once, and close them soon."""
        for member in self:
            if not member.dismissal and which(member):
                member.dismissal = code, reason
                self._journal.background.start(self.close(member))

    def dismiss_revoked(self, token_ids: Container[str]) -> None:
        self.dismiss(lambda each: each.grant.id in token_ids, rpc.CLOSE_BAD_TOKEN, "the token was revoked")

    async def close(self, member: Member) -> None:
        """Close a dismissed connection, after the replies that it is owed: a GM may have revoked their own token."""
        assert member.dismissal
        self._journal.outbox.subscribers.remove(member.sender)
        if member.last_request:
            await asyncio.wait([member.last_request])
        await member.answered(_LAST_REPLIES_SECONDS)
        await member.sender.close(*member.dismissal)
