"""Where a command's faces come from: a random source, or dice that someone rolled by hand."""

import secrets
from collections.abc import Callable
from typing import TypeAlias

from vtt_protocol.errors import InvalidParams

DiceSource: TypeAlias = Callable[[int, int], list[int]]
"""Given a count and a number of sides, returns that many faces."""

MOST_DICE = 1000


_BYTE, _READ_AHEAD = 256, 2048
_ahead: dict[int, bytes] = {}
"""Unused faces for each size of die. Asking the operating system for each roll would give up the GIL."""


def system_dice(count: int, sides: int) -> list[int]:
    """Roll with the operating system's generator."""
    if sides >= _BYTE:
        return [secrets.randbelow(sides) + 1 for _ in range(count)]
    faces = _ahead.get(sides, b"")
    while len(faces) < count:
        faces += _as_faces(secrets.token_bytes(_READ_AHEAD), sides)
    _ahead[sides] = faces[count:]
    return list(faces[:count])


def _as_faces(noise: bytes, sides: int) -> bytes:
    """The top few values of a byte are passed over, since they would favour the low faces."""
    spare = bytes(range(_BYTE - _BYTE % sides, _BYTE))
    return noise.translate(bytes(value % sides + 1 for value in range(_BYTE)), spare)


class Tape:
    """Keeps the faces that a command rolled, so that running it again does not give it a second chance."""

    def __init__(self, source: DiceSource) -> None:
        self._source = source
        self._rolled: dict[int, list[int]] = {}

    def from_the_start(self) -> DiceSource:
        used = dict.fromkeys(self._rolled, 0)

        def roll(count: int, sides: int) -> list[int]:
            faces, start = self._rolled.setdefault(sides, []), used.get(sides, 0)
            used[sides] = start + count
            if used[sides] > len(faces):
                faces += self._source(used[sides] - len(faces), sides)
            return faces[start : used[sides]]

        return roll


class TypedDice:
    """A `DiceSource` that hands out the faces in a request, in order."""

    def __init__(self, faces: list[int]) -> None:
        self._faces, self._used = faces, 0

    def __call__(self, count: int, sides: int) -> list[int]:
        needed = self._used + count
        if needed > len(self._faces):
            raise InvalidParams(
                f"dice gives {len(self._faces)}, but this command rolls at least {needed} (next: "
                f"{count}d{sides}); give one face for each die, such as 4,5 for two"
            )
        faces = [10 if face == 0 and sides == 10 else face for face in self._faces[self._used : needed]]
        for face in faces:
            if not 1 <= face <= sides:
                raise InvalidParams(f"dice: a d{sides} cannot show {face}; its faces are 1 to {sides}")
        self._used = needed
        return faces

    def check_used_up(self) -> None:
        if self._used < len(self._faces):
            raise InvalidParams(
                f"dice has {len(self._faces)} faces, but this command rolls {self._used}; "
                "give a face only for dice that are really rolled"
            )
