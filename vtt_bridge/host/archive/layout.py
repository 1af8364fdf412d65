"""What an archive holds, and the bounds that both its writer and its reader keep to."""

import os
import re
from pathlib import PureWindowsPath

from pydantic import BaseModel, Field

from vtt_bridge.kernel.names import Id
from vtt_protocol.messages import Role

MARK, VERSION = "vtt-bridge campaign", 1
MANIFEST, LOG, STATE, FOLDER = "manifest.json", "log.jsonl", "state.jsonl", "campaign/"

MOST_FILES = 100_000
LONGEST_LINE = 128 * 2**20
# Deflate's fastest level, which the writer uses, shrinks nothing by more than about 230 times.
LEVEL, MOST_EXPANSION = 1, 300

_CACHES = {"__pycache__", ".hypothesis", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".DS_Store"}
_NEVER = re.compile(r"[\x00-\x1f\\\ud800-\udfff]")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$')


class SeatRecord(BaseModel):
    """A seat, as the manifest lists it."""

    seat: Id
    role: Role
    links: dict[str, str] = {}
    """The SHA-256 hash of each token that works and is not an operator's, with the time that it was made."""


class Manifest(BaseModel):
    """The contents of `manifest.json`."""

    format: str = MARK
    version: int = VERSION
    campaign: str
    exported: str
    bridge: str
    entries: int = Field(ge=0)
    documents: int = Field(ge=0)
    seats: list[SeatRecord]
    files: list[str]

    @property
    def roles(self) -> dict[str, Role]:
        return {each.seat: each.role for each in self.seats}

    @property
    def hashes(self) -> set[str]:
        """Those of every seat's links."""
        return {hash for each in self.seats for hash in each.links}


def is_cache(path: str) -> bool:
    """Whether a path belongs to a tool's cache, which archives leave out."""
    return not _CACHES.isdisjoint(path.split("/"))


def is_safe(path: str) -> bool:
    """Whether a member's path stays inside the folder that it is unpacked in. A folder's may end in a slash."""
    parts = path.removesuffix("/").split("/")
    if _NEVER.search(path) or PureWindowsPath(path).drive or any(part in ("", ".", "..") for part in parts):
        return False
    return os.name != "nt" or not any(_NOT_ON_WINDOWS.search(p) or PureWindowsPath(p).is_reserved() for p in parts)
