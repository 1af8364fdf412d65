"""What a server does between requests: watching its files, its store, other servers and its own connections."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator

from vtt_bridge.server.campaigns.campaign import Campaign
from vtt_bridge.server.log.committer import Committer
from vtt_bridge.server.log.shared_journal import SharedJournal
from vtt_bridge.server.session.caller import Services
from vtt_bridge.store import StoreError

logger = logging.getLogger("vtt_bridge")

FILES_SECONDS, STORE_SECONDS, READERS_SECONDS = 0.25, 0.5, 5.0


class Upkeep:
    """The routine checks, which start at once and run until the server stops.

    Attributes:
        can_read: the store answered when it was last checked.
    """

    def __init__(self, services: Services, committer: Committer) -> None:
        self.can_read = True
        self._store, self._campaigns, self._background = services.store, services.campaigns, services.background
        self._committer = committer
        self._background.every(FILES_SECONDS, self._campaigns.reload_changed)
        self._background.every(STORE_SECONDS, self._check_store)
        self._background.every(READERS_SECONDS, self._tidy)

    @contextlib.contextmanager
    def hearing_peers(self) -> Iterator[None]:
        """Until the block ends, act on other servers' news as it comes, and not only at the next check."""
        on_loop, peers = asyncio.get_running_loop().call_soon_threadsafe, self._store.peers
        with (
            peers.listening(lambda *news: on_loop(self._on_entry, *news), lambda *news: on_loop(self._on_cue, *news))
            if peers
            else contextlib.nullcontext()
        ):
            yield

    async def _check_store(self) -> None:
        """Act on what other processes have done in the store: revoked tokens, imported campaigns, and new entries."""
        database = self._background.database
        try:
            revoked = await database.run(self._store.tokens.revoked_ids)
            for campaign in self._campaigns if revoked else ():
                campaign.members.dismiss_revoked(revoked)
            # After the revocations, since a store that takes no more writes can still be read by whoever is connected.
            await database.run(self._store.probe)
            await self._campaigns.drop_replaced(*self._campaigns)
            await self._poll_peers()
        except StoreError as error:
            if self.can_read:
                logger.error("%s", error)
            self.can_read = False
            return
        self.can_read = True
        self._committer.probe()
        for campaign in self._campaigns if not self._background.writer.is_hung else ():
            if campaign.journal.is_behind:
                campaign.journal.catch_up_soon()

    async def _poll_peers(self) -> None:
        shared = [each.journal for each in self._campaigns if isinstance(each.journal, SharedJournal)]
        if self._store.peers and shared:
            heads = await self._background.database.run(self._store.peers.heads, [each.log.number for each in shared])
            for journal in shared:
                journal.notice(heads.get(journal.log.number))

    def _on_entry(self, number: int, seq: int) -> None:
        if (campaign := self._campaigns.numbered(number)) and seq > campaign.journal.state.seq:
            campaign.journal.catch_up_soon()

    def _on_cue(self, number: int, cue: str) -> None:
        if campaign := self._campaigns.numbered(number):
            self._background.start(_pass_on_cue(campaign, cue))

    async def _tidy(self) -> None:
        for campaign in self._campaigns:
            for member in campaign.members:
                member.sender.drop_if_stalled()
        self._campaigns.drop_idle()


async def _pass_on_cue(campaign: Campaign, cue: str) -> None:
    # A clear must not overtake the roll that it is meant to clear.
    await campaign.journal.sync()
    campaign.members.cue(cue)
