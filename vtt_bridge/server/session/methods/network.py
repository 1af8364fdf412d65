"""The method that says who can reach the server, and opens it to the local network."""

import segno
from pydantic import Field

from vtt_bridge.kernel.values import Value
from vtt_bridge.server.address import Reach
from vtt_bridge.server.listener import is_local
from vtt_bridge.server.public_url import read_public_url
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.saving import cannot
from vtt_protocol.errors import InvalidParams, Refused


class NetworkParams(Value):
    lan: bool | None = None
    """Open the server to the local network, or close it."""
    public_url: str | None = Field(default=None, max_length=500)
    """Where others reach the server, as for `serve --public-url`. Empty text takes that away."""


class Network(Value):
    reach: Reach
    page: str
    """The table page's address for others, with no token."""
    qr: list[str]
    """That address as a QR code, in rows of 0 and 1."""
    lan: bool | None
    """Whether it is open to the local network. Null if it was started with a host of its own."""
    reached: bool
    """Whether another device has got through. Behind a proxy on the same computer, that cannot be told."""


async def network(caller: Caller, params: NetworkParams) -> Network:
    """Say who can reach the server, after any change that is asked for. A change takes an operator's token."""
    listener, compute = caller.services.listener, caller.services.background.compute
    if params.lan is not None or params.public_url is not None:
        caller.check_operator("change who can reach it")
    try:
        public_url = read_public_url(params.public_url) if params.public_url else None
    except ValueError as error:
        raise InvalidParams(f"that address cannot be used: {error}") from None
    if params.lan is not None:
        if not listener.can_move:
            raise Refused("this server was started with an address of its own, which only a restart changes")
        if not (params.lan or is_local(caller.sender.socket)):
            raise Refused("that would shut this device out too; do it on the computer that runs the server")
        try:
            await listener.open_to_network(params.lan)
        except OSError as error:
            raise cannot(f"listen on port {listener.address.port} for that", error) from None
    if params.public_url is not None:
        listener.be_known_by(public_url)
    shared = await compute.run(listener.address.for_others)
    return Network(
        reach=shared.reach,
        page=f"{shared.page}/",
        qr=await compute.run(qr_rows, f"{shared.page}/"),
        lan=listener.address.is_wildcard if listener.can_move else None,
        reached=listener.was_reached,
    )


def qr_rows(text: str) -> list[str]:
    """A QR code as rows of 0 and 1, with no quiet zone."""
    return ["".join(map(str, row)) for row in segno.make_qr(text).matrix]
