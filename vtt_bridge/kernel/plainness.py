"""Telling from a type alone that its values, once dumped, are made only of what the wire can carry."""

from functools import lru_cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from vtt_protocol.values import EXACT_SCALARS, MAX_DEPTH

_BUILT_IN = ("vtt_bridge.", "vtt_plugins.")


def is_built_in(model: type) -> bool:
    return model.__module__.startswith(_BUILT_IN)


@lru_cache(maxsize=1024)
def is_plain(model: type) -> bool:
    """Only ever so of a built-in model, since an author's may dump itself as anything."""
    return issubclass(model, BaseModel) and _is_plain(model, MAX_DEPTH, ())


def _is_plain(shape: Any, depth: int, within: tuple[type, ...]) -> bool:
    origin, inner = get_origin(shape), get_args(shape)
    if origin is Literal:
        return EXACT_SCALARS.issuperset(map(type, inner))
    if origin is Annotated:
        return _is_plain(inner[0], depth, within)
    if origin in (Union, UnionType):
        return all(_is_plain(each, depth, within) for each in inner)
    if origin in (list, dict):
        return depth > 0 and all(_is_plain(each, depth - 1, within) for each in inner)
    if isinstance(shape, type) and issubclass(shape, BaseModel):
        fields = [field.annotation for field in shape.model_fields.values()]
        is_known = is_built_in(shape) and shape not in within and depth > 0
        return is_known and all(_is_plain(each, depth - 1, (*within, shape)) for each in fields)
    return shape in EXACT_SCALARS
