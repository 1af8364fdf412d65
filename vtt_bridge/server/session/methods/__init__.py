"""The methods that the server answers by itself, without the rules. None of them makes an entry.

A method is an async function that takes the `Caller` and its params, and is listed in `_METHODS`. Its docstring and its
types are what `rpc.discover` shows. It runs on the event loop, so it hands anything slow to `services.background`.
It returns its result or, if that depends on the campaign's state, the `Work` that reads it.
"""

import contextlib
from collections.abc import Awaitable, Callable
from inspect import getdoc
from typing import Any, NamedTuple, get_type_hints

from vtt_bridge.kernel.plugins.rules import Signature
from vtt_bridge.kernel.request import check_role, read_params
from vtt_bridge.kernel.values import Value, to_wire
from vtt_bridge.server.log.work import Work
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods import campaigns, connection, cues, packs, reads, tokens, trying
from vtt_protocol.messages import Role
from vtt_protocol.values import JsonObject

Handler = Callable[[Caller, Any], Awaitable[Value | JsonObject | Work]]

_METHODS: list[tuple[str, Role, Handler]] = [
    ("hello", "overlay", connection.hello),
    ("rpc.ping", "overlay", connection.ping),
    ("rpc.discover", "overlay", reads.discover),
    ("state.snapshot", "overlay", reads.snapshot),
    ("log.read", "overlay", reads.read_log),
    ("token.create", "gm", tokens.create),
    ("token.list", "gm", tokens.listing),
    ("token.revoke", "gm", tokens.revoke),
    ("campaign.create", "gm", campaigns.create),
    ("campaign.configure", "gm", campaigns.configure),
    ("campaign.settings", "gm", campaigns.settings),
    ("pack.list", "gm", packs.listing),
    ("pack.save", "gm", packs.save_pack),
    ("pack.remove", "gm", packs.remove_pack),
    ("pack.try", "gm", trying.try_pack),
    ("overlay.cue", "gm", cues.cue),
]
"""Each method's name, the least role that may call it, and its function."""


class ServerMethod(NamedTuple):
    signature: Signature
    handler: Handler

    async def answer(self, caller: Caller, given: JsonObject) -> JsonObject | Work:
        """Check the caller's role and the params, and call the method. Raises `BridgeError` or `StoreError`."""
        check_role(caller.seat, self.signature)
        params, _, _ = read_params(self.signature, given)
        async with caller.campaign.members.gm_methods if self.signature.role == "gm" else contextlib.nullcontext():
            caller.check_not_dismissed()
            result = await self.handler(caller, params)
        return to_wire(result) if isinstance(result, Value) else result


def _described(name: str, role: Role, handler: Handler) -> ServerMethod:
    types = get_type_hints(handler)
    return ServerMethod(Signature(name, getdoc(handler) or "", role, types["params"], types["return"]), handler)


SERVER_METHODS = {name: _described(name, role, handler) for name, role, handler in _METHODS}
SIGNATURES = [method.signature for method in SERVER_METHODS.values()]
