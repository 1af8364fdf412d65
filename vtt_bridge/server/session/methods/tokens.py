"""Methods that invite and remove seats."""

from collections import Counter

from pydantic import Field

from vtt_bridge.kernel.names import Id, unknown
from vtt_bridge.kernel.request import NoParams
from vtt_bridge.kernel.values import Value
from vtt_bridge.server.address import Reach
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.network import qr_rows
from vtt_bridge.store.tokens import Grant
from vtt_protocol.errors import Conflict, Forbidden, InvalidParams, NotFound
from vtt_protocol.messages import Role

_ROLES = {"gm": "a GM", "player": "a player", "overlay": "an overlay"}
_NO_NETWORK = "This computer is on no network, so the link works only here. Join one, and make another link."


class InviteParams(Value):
    seat: Id
    """Whose it is. A seat keeps its first role, and can have many tokens."""
    role: Role


class Invitation(Value):
    id: str
    seat: str
    role: Role
    token: str
    link: str
    socket: str
    reach: Reach
    qr: list[str]
    """The link's QR code, as rows of 0 and 1 with no quiet zone."""
    note: str | None
    """Why a server that listens on the network has only a link for this computer."""


class ListedToken(Value):
    id: str
    seat: str
    role: Role
    created: str
    connections: int
    yours: bool
    operator: bool


class TokenListing(Value):
    tokens: list[ListedToken]


class RevokeParams(Value):
    id: str | None = Field(default=None, max_length=100)
    """One token, by its id in `token.list`."""
    seat: Id | None = None
    """All of this seat's tokens."""


class Revoked(Value):
    revoked: list[str]


async def create(caller: Caller, params: InviteParams) -> Invitation:
    """Make a token, with its link and QR code. It cannot be shown again."""
    services, campaign = caller.services, caller.campaign.name
    database, tokens = services.background.database, services.store.tokens
    if (held := await database.run(tokens.role_of, campaign, params.seat)) and held != params.role:
        raise Conflict(
            f"the seat {params.seat} belongs to {_ROLES[held]}, and a seat never changes its role; choose another name"
        )
    address = await services.background.compute.run(services.address.for_others)
    id, token = await database.run(tokens.issue, campaign, params.seat, params.role)
    link = address.link(token, params.role)
    return Invitation(
        id=id,
        seat=params.seat,
        role=params.role,
        token=token,
        link=link,
        socket=address.socket,
        reach=address.reach,
        qr=await services.background.compute.run(qr_rows, link),
        note=_NO_NETWORK if address.reach == "computer" and services.address.is_wildcard else None,
    )


async def listing(caller: Caller, params: NoParams) -> TokenListing:
    """List the tokens that still work, with how many connections each has."""
    connections = Counter(each.grant.id for each in caller.campaign.members if each.sender.socket.is_open)
    return TokenListing(
        tokens=[
            ListedToken(
                id=each.id,
                seat=each.seat,
                role=each.role,
                created=each.created,
                connections=connections[each.id],
                yours=each.id == caller.grant.id,
                operator=each.operator,
            )
            for each in await _grants(caller)
            if not each.revoked
        ]
    )


async def revoke(caller: Caller, params: RevokeParams) -> Revoked:
    """Revoke one token or all of a seat's, and close their connections."""
    if (params.id is None) == (params.seat is None):
        raise InvalidParams("give either a token's id, or a seat")
    grants = await _grants(caller)
    ids = [each.id for each in grants if each.id == params.id or each.seat == params.seat]
    if not ids:
        raise NotFound(
            unknown("seat", params.seat, (each.seat for each in grants))
            if params.seat
            else "this campaign has no token with that id; token.list shows them"
        )
    working = [each.id for each in grants if each.id in ids and not each.revoked]
    if not caller.is_operator and any(each.operator for each in grants if each.id in working):
        raise Forbidden("that link belongs to whoever runs the server, and only they can revoke it")
    for id in working:
        await caller.services.background.database.run(caller.services.store.tokens.revoke, id)
    caller.campaign.members.dismiss_revoked(working)
    return Revoked(revoked=working)


async def _grants(caller: Caller) -> list[Grant]:
    services = caller.services
    return await services.background.database.run(services.store.tokens.of_campaign, caller.campaign.name)
