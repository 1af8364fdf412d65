"""Saying in a few words what an edit does to a sheet."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from vtt_plugins.contracts.wording import spoken

_MOST_TOLD, _LONGEST_VALUE = 8, 40


def edit_in_words(sheet: Mapping[str, Any], patch: Mapping[str, Any]) -> str:
    """Word a merge patch, such as "stats mind from 2d to 4d; notes changed"."""
    changes = list(islice(_changes(sheet, patch), _MOST_TOLD + 1))
    return "; ".join([*changes[:_MOST_TOLD], *(["and more"] if changes[_MOST_TOLD:] else [])]) or "nothing changed"


def _changes(old: Any, patch: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for key, value in patch.items():
        name, was = f"{within}{spoken(key)}", old.get(key) if isinstance(old, Mapping) else None
        if isinstance(value, Mapping):
            yield from _changes(was, value, f"{name} ")
        elif (now := _briefly(value)) is None:
            yield f"{name} changed"
        else:
            before = _briefly(was) if was not in (None, "", value) else None
            yield f"{name} from {before} to {now}" if before else f"{name} set to {now}"


def _briefly(value: Any) -> str | None:
    """A value in words, or None if it is too long or too deep for a sentence."""
    if isinstance(value, list):
        words = ", ".join(map(spoken, value)) if all(isinstance(each, str) for each in value) else None
    elif isinstance(value, bool):
        words = "yes" if value else "no"
    else:
        words = None if isinstance(value, Mapping) else "" if value is None else str(value)
    return None if words is None or len(words) > _LONGEST_VALUE or "\n" in words else words or "none"
