"""A loaded campaign: its rules, its journal, and its connections."""

import asyncio
import contextlib
import logging
import time
from functools import partial

from vtt_bridge.host import openrpc
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.fit import fit_data
from vtt_bridge.host.watchdog import Overran
from vtt_bridge.kernel.audience import Seat
from vtt_bridge.kernel.dice import Tape
from vtt_bridge.kernel.notices import NearlyFull, Reloaded, Suspended, notice
from vtt_bridge.kernel.plugins.faults import PluginFault
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_bridge.kernel.request import digest, retry_key
from vtt_bridge.kernel.state.commit import Commit
from vtt_bridge.kernel.state.projection import reply_for
from vtt_bridge.kernel.values import Event
from vtt_bridge.server.background import Threads
from vtt_bridge.server.campaigns.members import Members
from vtt_bridge.server.campaigns.runner import Runner, now, run_plugins
from vtt_bridge.server.campaigns.size_limit import SizeLimit
from vtt_bridge.server.log.journal import Journal
from vtt_bridge.server.log.work import Outcome, Reply
from vtt_protocol.errors import Conflict, PluginFailed, Unavailable
from vtt_protocol.rpc import Request
from vtt_protocol.values import JsonObject

logger = logging.getLogger("vtt_bridge")

MOST_OVERRUNS, OVERRUN_MEMORY_SECONDS = 3, 600
_SUSPENDED = "this campaign is suspended, since its plugins keep running too long; fix one and save it, to reload"


class Campaign:
    """A campaign in memory. Call `start` before anything else.

    Attributes:
        limit: on the size of its log, if the server has one.
        former_names: what it was called before it was renamed, the latest first.
    """

    def __init__(
        self, name: str, runner: Runner, journal: Journal, limit: SizeLimit | None, former_names: list[str]
    ) -> None:
        self.name, self.journal, self.members = name, journal, Members(journal)
        self.limit, self.former_names = limit, former_names
        self._use(runner)

    def _use(self, runner: Runner) -> None:
        self._runner = runner
        self._overruns: list[float] = []
        self._description: asyncio.Future[JsonObject] | None = None
        self._upgraded_after: int | None = None
        """The journal's count of rollbacks when the data was last upgraded, since one may take the upgrade back."""

    @property
    def rules(self) -> Rules:
        return self._runner.rules

    @property
    def thread(self) -> Threads:
        """The campaign's own thread, for slow work that should hold up no other campaign."""
        return self._runner.thread

    @property
    def is_suspended(self) -> bool:
        return len(self._overruns) >= MOST_OVERRUNS

    async def start(self) -> None:
        """Put the first rules in use, and upgrade the data for them. Raises `CampaignError` if it does not fit."""
        async with self.journal.turn():
            if self.journal.is_shared:
                # Other servers must not be told to use rules that will not work.
                await self._fit(self._runner, read_all=False)
                await self.journal.record_rules(self.rules, is_reload=False)
            await self._upgrade_data()

    async def reload(self, runner: Runner) -> None:
        """Swap in new rules between two requests. Raises `CampaignError`, and keeps the old, if the data won't fit."""
        async with self.journal.turn():
            upgrade = await self._fit(runner, read_all=True)
            is_news = await self.journal.record_rules(runner.rules, is_reload=True)
            self._use(runner)
            await self._store_upgrade(upgrade)
            logger.info("reloaded a campaign", extra={"campaign": self.name})
            if is_news:
                warnings = "".join(f" {each}." for each in self.rules.warnings)
                await self.notify(Reloaded(), f"The rules were reloaded.{warnings}")

    async def check_fits(self, runner: Runner) -> None:
        """Raise `CampaignError` if `reload` would, and change nothing."""
        async with self.journal.turn():
            await self._fit(runner, read_all=True)

    async def run(self, seat: Seat, request: Request, tape: Tape) -> Outcome:
        """Return a request's result and any commit, for the caller to append. The caller must have the journal's turn.

        Raises:
            BridgeError: if it fails, in which case nothing has changed.
        """
        journal, name, params = self.journal, request.method, request.params
        if journal.obstacle or journal.is_void:
            raise Unavailable(journal.obstacle or "the campaign's log has gone back, as after a restore; join again")
        try:
            if self._upgraded_after != journal.rollbacks:
                await self._upgrade_data()
            # The key is looked up first, so that a retry is answered even if the rules have changed since.
            method = self._runner.rules.methods.get(name)
            key = retry_key(params) if method is None or method.signature.makes_entry else None
            if key and not journal.keys.claim(seat.name, key) and (first := await journal.keys.find(seat.name, key)):
                return _answer_to_retry(seat, request, first), None
            if self.is_suspended:
                raise Unavailable(_SUSPENDED, suspended=True)
            if self.limit and (warning := self.limit.warning(journal.size)):
                logger.warning("%s: %s", self.name, warning, extra={"campaign": self.name})
                if self.limit.has_room_to_warn(journal.size):
                    await self.notify(NearlyFull(), warning)
            result, staged = await self._runner.run(journal, seat, request, tape)
            if self.limit and staged:
                self.limit.check(journal.size + len(staged.packed.body))
            return result, staged
        except CampaignError as error:
            raise self._reported(PluginFault(None, error), seat, name) from None
        except PluginFault as fault:
            if isinstance(fault.__cause__, Overran):
                await self._count_overrun()
            raise self._reported(fault, seat, name) from None

    async def describe(self, seat: Seat) -> JsonObject:
        """Return the OpenRPC document for `rpc.discover`. Raises `PluginFailed` if a plugin's types cannot go in it."""
        describe = partial(openrpc.document, self.name, self.rules, self._runner.server_methods)
        self._description = self._description or self._runner.thread.run(run_plugins, None, describe)
        try:
            return await asyncio.shield(self._description)
        except PluginFault as fault:
            self._description = None
            raise self._reported(fault, seat, "rpc.discover") from None

    async def notify(self, event: Event, text: str) -> None:
        """Add an entry that tells the GMs of something. The caller must have the journal's turn."""
        if not self.journal.obstacle:
            await self._append(notice(self.journal.state, now(), event, text), (event, text))

    async def _fit(self, runner: Runner, *, read_all: bool) -> Commit | None:
        fit = partial(fit_data, self.name, runner.rules, self.journal.state, now(), read_all=read_all)
        return await runner.thread.run(fit)

    async def _upgrade_data(self) -> None:
        """Upgrade the documents that older plugins stored, if that is due. Raises `CampaignError` if some cannot be."""
        if self._upgraded_after != self.journal.rollbacks and not self.journal.obstacle:
            await self._store_upgrade(await self._fit(self._runner, read_all=False))

    async def _store_upgrade(self, upgrade: Commit | None) -> None:
        if not self.journal.obstacle:
            self._upgraded_after = self.journal.rollbacks
            if upgrade:
                await self._append(upgrade)

    async def _append(self, commit: Commit, news: tuple[Event, str] | None = None) -> None:
        """Append one of the server's own entries. After a lost race, the data is upgraded and any `news` told anew."""

        async def after_a_lost_race() -> Outcome:
            reply.make_final()
            # The next command runs into the same fault, and reports it.
            with contextlib.suppress(CampaignError):
                await self._upgrade_data()
                if news:
                    await self.notify(*news)
            return {}, None

        reply = Reply(work=after_a_lost_race)
        self.journal.append(await self.journal.background.compute.run(self.journal.stage, commit), reply, {})

    async def _count_overrun(self) -> None:
        moment = time.monotonic()
        self._overruns = [*(each for each in self._overruns if moment - each < OVERRUN_MEMORY_SECONDS), moment]
        if self.is_suspended:
            logger.error("the campaign %s is suspended until one of its files is saved", self.name)
            await self.notify(Suspended(), f"{_SUSPENDED.capitalize()}.")

    def _reported(self, fault: PluginFault, seat: Seat, method: str) -> PluginFailed:
        """Log a plugin's fault, and return as much of it as this seat may be told. GMs hear of a pack's rule."""
        where = {"campaign": self.name, "seat": seat.name, "method": method, "plugin": fault.data.get("plugin")}
        logger.error("%s, in %s: %s", self.name, method, fault, exc_info=fault.__cause__ or fault, extra=where)
        if seat.role == "gm":
            return fault
        if "rule" in fault.data:
            self.members.cue("rule_failed", f"When {seat.name} sent {method}, {fault.message}")
        return fault.for_players()


def _answer_to_retry(seat: Seat, request: Request, first: Commit) -> JsonObject:
    if first.digest != digest(request.method, request.params):
        raise Conflict(f"this request_key was used for another request, entry {first.seq}; give each its own key")
    return reply_for(seat, first)
