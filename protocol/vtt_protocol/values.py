"""The values that may cross the wire: those that msgpack, JSON and JavaScript all agree on."""

import math
from typing import Any, TypeAlias

import orjson

JsonObject: TypeAlias = dict[str, Any]

MAX_INTEGER = 2**53
MAX_DEPTH = 32
EXACT_SCALARS = frozenset({str, int, bool, type(None)})
"""Not floats, since orjson would write NaN as null and not complain."""


def wire_copy(value: Any) -> Any:
    """Return a deep copy of `value` made of plain lists, dicts and scalars.

    Raises:
        ValueError: if some part of it could not be sent under both subprotocols.
    """
    # The usual value is small and survives a trip through JSON unchanged, which orjson can show quickly.
    try:
        text = orjson.dumps(value, option=orjson.OPT_STRICT_INTEGER)
    except TypeError:
        return _checked_copy(value, MAX_DEPTH)
    if type(value) is dict and EXACT_SCALARS.issuperset(map(type, value.values())):
        return value.copy()
    is_shallow = len(text) <= 2 * MAX_DEPTH or text.count(b"[") + text.count(b"{") <= MAX_DEPTH
    if is_shallow and (copy := orjson.loads(text)) == value:
        return copy
    return _checked_copy(value, MAX_DEPTH)


def _checked_copy(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind is str:
        return value if value.isascii() else _unicode(value)
    if kind is int:
        if -MAX_INTEGER <= value <= MAX_INTEGER:
            return value
        raise ValueError("an integer is beyond 2^53, which JavaScript cannot hold; send it as text")
    if kind is bool or value is None:
        return value
    if kind is float:
        if math.isfinite(value):
            return value
        raise ValueError(f"{value} is not a finite number")
    if depth == 0:
        raise ValueError(f"lists and objects are nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {
            key if type(key) is str and key.isascii() else _key(key): _checked_copy(item, depth - 1)
            for key, item in value.items()
        }
    if kind is list or kind is tuple:
        return [_checked_copy(item, depth - 1) for item in value]
    raise ValueError(
        f"a value of type {kind.__name__} cannot be sent; use text, numbers, booleans, null, lists or objects"
    )


def _key(key: object) -> str:
    if type(key) is not str:
        raise ValueError(f"an object's keys must be text, not {type(key).__name__}")
    return _unicode(key)


def _unicode(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("a text holds a lone surrogate, which is not valid Unicode") from None
    return text
