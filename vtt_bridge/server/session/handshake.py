"""The steps of a `hello`: read it, admit its token to a campaign, confirm that, and then welcome it or turn it away."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from typing import NamedTuple

from websockets.frames import CloseCode

from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.audience import Seat
from vtt_bridge.kernel.checking import check
from vtt_bridge.kernel.state.projection import EventFilter
from vtt_bridge.server.session.caller import Caller, Services
from vtt_bridge.server.session.methods.connection import HelloParams
from vtt_bridge.server.wire.rate_limit import RateLimit
from vtt_bridge.server.wire.requests import read_frame
from vtt_bridge.server.wire.sender import Sender
from vtt_bridge.store import StoreError
from vtt_bridge.store.tokens import Grant
from vtt_protocol import rpc
from vtt_protocol.errors import BridgeError, Unauthorized, Unavailable

logger = logging.getLogger("vtt_bridge")

HELLO_SECONDS, MOST_BEFORE_HELLO = 10, 100
MOST_CONNECTIONS_A_SEAT = {"gm": 1000, "player": 1000, "overlay": 10_000}

_ONLOOKER = Seat("", "overlay")
"""The seat of a `public` connection. It has no name, so nothing told to the token's seat counts as its own."""


class Hello(NamedTuple):
    id: rpc.RequestId
    params: HelloParams

    @property
    def events(self) -> EventFilter:
        return None if self.params.events is None else tuple(sorted(self.params.events))


async def read_hello(sender: Sender) -> Hello | None:
    """Wait for a well-formed `hello`, and refuse all else. If none comes, close the connection and return None."""
    reason = f"no hello in the first {MOST_BEFORE_HELLO} frames"
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            for _ in range(MOST_BEFORE_HELLO):
                incoming = read_frame(sender.codec, await sender.socket.recv())
                try:
                    return Hello(incoming.id, _as_hello(incoming.request))
                except BridgeError as error:
                    sender.send(rpc.reply(incoming.id, error))
                await asyncio.sleep(0)
    except TimeoutError:
        reason = f"no hello within {HELLO_SECONDS} seconds"
    await sender.close(CloseCode.POLICY_VIOLATION, reason)
    return None


async def admit(services: Services, sender: Sender, hello: Hello) -> Caller:
    """Look up the token, and open its campaign. Raises `Unauthorized` or `Unavailable`."""
    grant, is_public = await _find_grant(services, hello), hello.params.public
    with _loading(tell_why=grant.role == "gm" and not is_public):
        campaign = await services.campaigns.open(grant.campaign)
    if campaign.members.counts[grant.seat] >= (most := MOST_CONNECTIONS_A_SEAT[grant.role]):
        raise Unavailable(f"this seat already has {most} connections, which is the limit; close some")
    return Caller(
        sender=sender,
        grant=grant,
        seat=_ONLOOKER if is_public else Seat(grant.seat, grant.role),
        services=services,
        campaign=campaign,
        rate_limit=campaign.members.rate_limits.setdefault(grant.seat, RateLimit(services.requests_a_second)),
        is_operator=grant.operator and not is_public,
    )


async def confirm(caller: Caller, hello: Hello) -> None:
    """Check that nothing changed while the campaign was opened. From now on, a change dismisses the connection."""
    journal = caller.campaign.journal
    with _loading(tell_why=caller.seat.role == "gm"):
        await journal.sync()
        await journal.keys.load(caller.seat.name)
    await _find_grant(caller.services, hello)
    if caller.dismissal or journal.obstacle:
        raise Unavailable(journal.obstacle or "the campaign's log or this token has just changed; join again")


def welcome(caller: Caller, hello: Hello) -> int:
    """Answer the `hello`, and return the `seq` after which the connection is to be sent entries."""
    params, log, stored = hello.params, caller.campaign.journal.log.id, caller.campaign.journal.outbox.stored
    since = params.since if params.log in (None, log) and (params.since or 0) <= stored else None
    result = {
        "campaign": caller.campaign.name,
        "seat": caller.grant.seat,
        "role": caller.seat.role,
        "log": log,
        "seq": stored,
        "resumed": since is not None,
        **({"operator": True} if caller.is_operator else {}),
        **({"former_names": names} if (names := caller.campaign.former_names) else {}),
    }
    caller.sender.send(rpc.reply(hello.id, result))
    caller.wants_cues = params.cues
    return stored if since is None else since


async def turn_away(sender: Sender, hello: Hello, error: BridgeError) -> None:
    """Answer the `hello` with an error, and close with a code that tells the client whether to try again."""
    logger.info("turned away", extra={"kind": error.kind, "peer": sender.peer})
    sender.send(rpc.reply(hello.id, error))
    await sender.close(
        rpc.CLOSE_BAD_TOKEN if isinstance(error, Unauthorized) else CloseCode.TRY_AGAIN_LATER, error.kind
    )


def _as_hello(request: rpc.Request | BridgeError) -> HelloParams:
    if isinstance(request, BridgeError):
        raise request
    if request.method != "hello" or "token" not in request.params:
        raise Unauthorized('send hello first, with the params {"token": "..."}')
    return check(HelloParams, request.params)


async def _find_grant(services: Services, hello: Hello) -> Grant:
    with _loading(tell_why=False):
        grant = await services.background.database.run(services.store.tokens.find, hello.params.token)
    if grant is None:
        raise Unauthorized("the token is unknown or revoked; ask the GM for a new one")
    return grant


@contextlib.contextmanager
def _loading(*, tell_why: bool) -> Iterator[None]:
    """Turn a failure to load into `Unavailable`. Its cause can name the server's files, and so is only for GMs."""
    try:
        yield
    except (CampaignError, StoreError) as error:
        logger.error("%s", error)
        cause = error if tell_why else "the server's log says why"
        raise Unavailable(f"the campaign cannot be loaded: {cause}") from None
