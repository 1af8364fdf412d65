"""Where a command's faces come from: a random source, or dice that someone rolled by hand."""

import secrets
import threading
from collections.abc import Callable
from typing import TypeAlias

from vtt_protocol.errors import InvalidParams

DiceSource: TypeAlias = Callable[[int, int], list[int]]
"""Given a count and a number of sides, returns that many faces."""

MOST_DICE = 1000

_BYTE, _READ_AHEAD = 256, 2048


class _ReadAhead(threading.local):
    """One thread's unused faces, by number of sides. Asking the operating system for each roll gives up the GIL."""

    def __init__(self) -> None:
        self.faces: dict[int, bytes] = {}


_read_ahead = _ReadAhead()


def system_dice(count: int, sides: int) -> list[int]:
    """Roll with the operating system's generator."""
    if sides >= _BYTE:
        return [secrets.randbelow(sides) + 1 for _ in range(count)]
    unused = _read_ahead.faces
    faces = unused.get(sides, b"")
    while len(faces) < count:
        faces += _as_faces(secrets.token_bytes(_READ_AHEAD), sides)
    unused[sides] = faces[count:]
    return list(faces[:count])


def _as_faces(noise: bytes, sides: int) -> bytes:
    """Turn random bytes into faces. The top few values of a byte are dropped, since they would favour low faces."""
    spare = bytes(range(_BYTE - _BYTE % sides, _BYTE))
    return noise.translate(bytes(value % sides + 1 for value in range(_BYTE)), spare)


class Tape:
    """A recording of the faces that a command rolled, so that running it again gives it no second chance."""

    __slots__ = ("_rolled", "_source", "_used")
    _used: dict[int, int]

    def __init__(self, source: DiceSource) -> None:
        self._source = source
        self._rolled: dict[int, list[int]] = {}

    def from_the_start(self) -> DiceSource:
        """Rewind, and return the dice for one run: the recorded faces first, then new ones."""
        self._used = {}
        return self._roll

    def _roll(self, count: int, sides: int) -> list[int]:
        faces, start = self._rolled.setdefault(sides, []), self._used.get(sides, 0)
        end = self._used[sides] = start + count
        if end > len(faces):
            faces += self._source(end - len(faces), sides)
        return faces[start:end]


class WrongDice(InvalidParams):
    """The faces that a request gave, or left out, do not fit what it rolls."""


class TypedDice:
    """A `DiceSource` that hands out the faces in a request, in order."""

    def __init__(self, faces: list[int]) -> None:
        self._faces, self._used = faces, 0

    def __call__(self, count: int, sides: int) -> list[int]:
        needed = self._used + count
        if needed > len(self._faces):
            raise WrongDice(
                f"too few dice: you gave {len(self._faces)}, and this rolls at least {needed} (next: "
                f"{count}d{sides}); give one face for each die, such as 4,5 for two"
            )
        faces = [sides if face == 0 and sides in (10, 100) else face for face in self._faces[self._used : needed]]
        for face in faces:
            if not 1 <= face <= sides:
                raise WrongDice(f"check the dice: a d{sides} cannot show {face}; its faces are 1 to {sides}")
        self._used = needed
        return faces

    def check_used_up(self) -> None:
        if self._used < len(self._faces):
            raise WrongDice(
                f"too many dice: you gave {len(self._faces)}, and this rolls {self._used}; "
                "give a face only for dice that are really rolled"
            )
