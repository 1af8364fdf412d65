"""The vtt-bridge wire protocol and its Python client. Only the names listed here are public."""

from vtt_protocol.client import Client
from vtt_protocol.errors import (
    BadMessage,
    BridgeError,
    Conflict,
    Forbidden,
    InvalidParams,
    NotFound,
    PluginFailed,
    RateLimited,
    Refused,
    TooLarge,
    Unauthorized,
    Unavailable,
    UnknownMethod,
)
from vtt_protocol.messages import Change, Entry, Event, Reset, Welcome

__all__ = [
    "BadMessage",
    "BridgeError",
    "Change",
    "Client",
    "Conflict",
    "Entry",
    "Event",
    "Forbidden",
    "InvalidParams",
    "NotFound",
    "PluginFailed",
    "RateLimited",
    "Refused",
    "Reset",
    "TooLarge",
    "Unauthorized",
    "Unavailable",
    "UnknownMethod",
    "Welcome",
]
