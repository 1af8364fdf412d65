"""One exception for each `data.kind` that a request can fail with."""

from typing import Any, ClassVar

from vtt_protocol.values import JsonObject


class BridgeError(Exception):
    """A request failed. `data` holds whatever the error adds to its message."""

    kind: str = "unknown"
    code: int = -32000
    _by_kind: ClassVar[dict[str, type["BridgeError"]]] = {}

    def __init__(self, message: str, **data: Any) -> None:
        super().__init__(message)
        self.message = str(message)
        self.data = data

    def __init_subclass__(cls) -> None:
        cls._by_kind.setdefault(cls.kind, cls)


class BadMessage(BridgeError):
    """The frame is not a JSON-RPC request."""

    kind, code = "bad_message", -32600


class Undecodable(BadMessage):
    """The frame is not even JSON or msgpack, for which JSON-RPC has a code of its own."""

    code = -32700


class UnknownMethod(BridgeError):
    """This campaign has no such method."""

    kind, code = "unknown_method", -32601


class InvalidParams(BridgeError):
    """A param is missing, unknown or wrong, or names a row that its table lacks."""

    kind, code = "invalid_params", -32602


class Unauthorized(BridgeError):
    """No valid token was shown."""

    kind, code = "unauthorized", -32001


class Forbidden(BridgeError):
    """This seat may not do that."""

    kind, code = "forbidden", -32002


class NotFound(BridgeError):
    """There is no such thing, as far as this seat may know."""

    kind, code = "not_found", -32003


class Refused(BridgeError):
    """The rules of the game do not allow it."""

    kind, code = "refused", -32004


class Conflict(BridgeError):
    """It clashes with something that already happened."""

    kind, code = "conflict", -32005


class TooLarge(BridgeError):
    """The request is past a size limit."""

    kind, code = "too_large", -32006


class RateLimited(BridgeError):
    """The seat is sending too fast. `data["retry_after"]` is the wait, in seconds."""

    kind, code = "rate_limited", -32007


class PluginFailed(BridgeError):
    """A plugin broke, and the command was thrown away."""

    kind, code = "plugin_failed", -32008


class Unavailable(BridgeError):
    """The outcome is unknown. Sending again with the same `request_key` is safe."""

    kind, code = "unavailable", -32009


def error_to_wire(error: BridgeError) -> JsonObject:
    return {"code": error.code, "message": error.message, "data": {**error.data, "kind": error.kind}}


def error_from_wire(wire: JsonObject) -> BridgeError:
    data = dict(wire.get("data") or {})
    kind = data.pop("kind", "unknown")
    error = BridgeError._by_kind.get(kind, BridgeError)(wire.get("message", ""))
    error.kind, error.code, error.data = kind, wire.get("code", error.code), data
    return error
