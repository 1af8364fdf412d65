"""The methods that the server answers by itself, without the kernel."""

from typing import Annotated

from pydantic import Field

from vtt_bridge.host import openrpc
from vtt_bridge.kernel.request import NoParams
from vtt_bridge.kernel.rules import Rules, Signature
from vtt_bridge.kernel.values import Value
from vtt_protocol.values import JsonObject, wire_copy

MOST_ENTRIES = 1000

Seq = Annotated[int, Field(ge=0)]


class HelloParams(Value):
    token: str = Field(max_length=1000)
    """Decides the campaign, the seat and the role."""
    log: str | None = None
    """The id of the log that `since` belongs to."""
    since: Seq | None = None
    """First send the entries after this one."""
    events: Annotated[list[str], Field(max_length=100)] | None = None
    """Send only events of these types. `prefix.*` stands for a family."""


class ReadParams(Value):
    since: Seq = 0
    """Start after this entry."""
    limit: int = Field(default=100, ge=1)
    """The most entries to return. A page never has more than 1000, or much over 512 KiB."""


HELLO = Signature("hello", "Join a campaign. It must come first.", "overlay", HelloParams)
DISCOVER = Signature("rpc.discover", "Describe this campaign's methods and events.", "overlay", NoParams)
SNAPSHOT = Signature("state.snapshot", "Get every document that this seat may see.", "overlay", NoParams)
READ = Signature("log.read", "Get past entries, oldest first.", "overlay", ReadParams)

SERVER_METHODS = {signature.name: signature for signature in (HELLO, DISCOVER, SNAPSHOT, READ)}


def describe_rules(campaign: str, rules: Rules) -> JsonObject:
    """All of a campaign's methods, as `rpc.discover` gives them."""
    signatures = [*SERVER_METHODS.values(), *(method.signature for method in rules.methods.values())]
    document: JsonObject = wire_copy(openrpc.document(campaign, signatures, rules.events))
    return document
