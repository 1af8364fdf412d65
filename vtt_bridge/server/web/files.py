"""Finding the pages' files. A request only ever picks from a listing, so it cannot name anything else on the disk."""

import os
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
CLIENTS = _PACKAGE / "_clients" if (_PACKAGE / "_clients").is_dir() else _PACKAGE.parent / "clients"
"""The folder with the pages' files, in a wheel or else in the checkout."""

Stamp = tuple[tuple[str, int, int], ...]

SERVED_FOLDERS = ("js", "parts", "games", "table", "overlay", "owlbear")
HTML_TYPE = "text/html; charset=utf-8"
# Not `mimetypes`, which on Windows reads the registry, where .js is often text/plain.
ASSET_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}


def find_asset(name: str) -> Path | None:
    """The file for a name such as `table/main.js`. The listing is fresh, so a new file needs no restart."""
    wanted = name.partition("/")[0]
    listed = dict(_assets(CLIENTS / wanted, wanted)) if wanted in SERVED_FOLDERS else {}
    return Path(listed[name]) if name in listed else None


def stamp(*folders: str) -> Stamp:
    """Return a value that changes when a file in these folders does, as a key for caching what is built from them."""
    found: list[tuple[str, int, int]] = []
    for folder in folders:
        with os.scandir(CLIENTS / folder) as entries:
            for entry in entries:
                if _is_own_file(entry):
                    found.append((entry.path, entry.stat().st_mtime_ns, entry.stat().st_size))
                elif entry.is_dir(follow_symlinks=False) and entry.name != "node_modules":
                    found += stamp(f"{folder}/{entry.name}")
    return tuple(sorted(found))


def _is_own_file(entry: os.DirEntry[str]) -> bool:
    """Whether it is a plain, visible file. A symbolic link could lead anywhere."""
    return not entry.name.startswith(".") and entry.is_file(follow_symlinks=False)


def _assets(folder: Path | str, prefix: str) -> Iterator[tuple[str, str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "node_modules":
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _assets(entry.path, f"{prefix}/{entry.name}")
            elif entry.name.endswith(tuple(ASSET_TYPES)) and _is_own_file(entry):
                yield f"{prefix}/{entry.name}", entry.path
