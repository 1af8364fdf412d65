"""The methods that the server answers by itself, without the rules. None of them makes an entry.

A method is an async function that takes the `Caller` and its params, and is listed in `_METHODS`. Its docstring and its
types are what `rpc.discover` shows. It runs on the event loop, so it hands anything slow to `services.background`.
It returns its result or, if that depends on the campaign's state, the `Work` that reads it. One that takes long
returns a future of its result, and the connection's later requests then do not wait for it.
"""

import contextlib
from asyncio import Future
from collections.abc import Awaitable, Callable
from inspect import getdoc
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from vtt_bridge.kernel.plugins.rules import Signature
from vtt_bridge.kernel.request import check_role, read_params
from vtt_bridge.kernel.values import Value, to_wire
from vtt_bridge.server.log.work import Work
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods import (
    backups,
    connection,
    cues,
    forecasts,
    lifecycle,
    network,
    packs,
    reads,
    restoring,
    settings,
    tokens,
    trying,
)
from vtt_protocol.messages import Role
from vtt_protocol.values import JsonObject

Handler = Callable[[Caller, Any], Awaitable[Value | JsonObject | Work | Future[Any]]]

_METHODS: list[tuple[str, Role, Handler]] = [
    ("hello", "overlay", connection.hello),
    ("rpc.ping", "overlay", connection.ping),
    ("rpc.discover", "overlay", reads.discover),
    ("state.snapshot", "overlay", reads.snapshot),
    ("log.read", "overlay", reads.read_log),
    ("token.create", "gm", tokens.create),
    ("token.list", "gm", tokens.listing),
    ("token.revoke", "gm", tokens.revoke),
    ("campaign.create", "gm", lifecycle.create),
    ("campaign.rename", "gm", lifecycle.rename),
    ("campaign.delete", "gm", lifecycle.delete),
    ("campaign.backups", "gm", backups.listing),
    ("campaign.back_up", "gm", backups.make),
    ("campaign.download", "gm", backups.download),
    ("campaign.upload", "gm", restoring.upload),
    ("campaign.restore", "gm", restoring.restore),
    ("campaign.configure", "gm", settings.configure),
    ("campaign.settings", "gm", settings.settings),
    ("pack.list", "gm", packs.listing),
    ("pack.save", "gm", packs.save_pack),
    ("pack.remove", "gm", packs.remove_pack),
    ("pack.try", "gm", trying.try_pack),
    ("fight.forecast", "gm", forecasts.forecast),
    ("fight.progress", "gm", forecasts.progress),
    ("fight.cancel", "gm", forecasts.cancel),
    ("campaign.network", "gm", network.network),
    ("overlay.cue", "gm", cues.cue),
]
"""Each method's name, the least role that may call it, and its function."""
_BY_NAME = ("token.", "campaign.", "pack.")
"""These find their campaign by its name, which another process may have just given to another."""


class ServerMethod(NamedTuple):
    signature: Signature
    handler: Handler

    async def answer(self, caller: Caller, given: JsonObject) -> JsonObject | Work | Future[Any]:
        """Check the caller's role and the params, and call the method. Raises `BridgeError` or `StoreError`."""
        check_role(caller.seat, self.signature)
        params, _, _ = read_params(self.signature, given)
        async with caller.campaign.members.gm_methods if self.signature.role == "gm" else contextlib.nullcontext():
            if self.signature.name.startswith(_BY_NAME):
                await caller.services.campaigns.drop_replaced(caller.campaign)
            caller.check_not_dismissed()
            result = await self.handler(caller, params)
        return to_wire(result) if isinstance(result, Value) else result


def _described(name: str, role: Role, handler: Handler) -> ServerMethod:
    types = get_type_hints(handler)
    result = get_args(types["return"])[0] if get_origin(types["return"]) is Future else types["return"]
    return ServerMethod(Signature(name, getdoc(handler) or "", role, types["params"], result), handler)


SERVER_METHODS = {name: _described(name, role, handler) for name, role, handler in _METHODS}
SIGNATURES = [method.signature for method in SERVER_METHODS.values()]
