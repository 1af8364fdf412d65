"""Writing an archive as a stream."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO

from vtt_bridge.host.archive import layout
from vtt_bridge.host.archive.layout import Manifest, SeatRecord
from vtt_bridge.host.errors import CampaignError


def files_in(folder: Path) -> dict[str, Path]:
    """A folder's files and folders but caches, by relative path. Links are followed, as a server follows them."""
    found = dict(_walk(folder, "", {folder.resolve()}))
    if len(found) > layout.MOST_FILES:
        raise CampaignError(f"{folder} has over {layout.MOST_FILES} files; move out those that are not the campaign's")
    return found


def _walk(folder: Path, prefix: str, above: set[Path]) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.iterdir()):
        name = prefix + path.name
        if layout.is_cache(name) or not (path.is_file() or path.is_dir()):
            continue
        if not layout.is_safe(layout.FOLDER + name):
            raise CampaignError(f"an archive cannot hold the name of {str(path)!r}; rename it")
        if path.is_file():
            yield name, path
        elif path.resolve() not in above:
            yield f"{name}/", path
            yield from _walk(path, f"{name}/", {*above, path.resolve()})


def write_archive(
    to: IO[bytes],
    campaign: str,
    files: dict[str, Path],
    entries: Iterable[bytes],
    documents: Iterable[bytes],
    seats: list[SeatRecord],
    comment: bytes = b"",
) -> Manifest:
    """Write a campaign as a zip file. `entries` and `documents` are lines of JSON, and are read one at a time."""
    with zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED, compresslevel=layout.LEVEL, strict_timestamps=False) as archive:
        archive.comment = comment
        for name, path in files.items():
            archive.write(path, layout.FOLDER + name)
        manifest = Manifest(
            campaign=campaign,
            exported=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
            bridge=version("vtt-bridge"),
            entries=_write_lines(archive, layout.LOG, entries),
            documents=_write_lines(archive, layout.STATE, documents),
            seats=seats,
            files=[name for name in files if not name.endswith("/")],
        )
        archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=2) + "\n")
    return manifest


def _write_lines(archive: zipfile.ZipFile, name: str, lines: Iterable[bytes]) -> int:
    count = 0
    with io.BufferedWriter(archive.open(name, "w", force_zip64=True), 2**20) as member:
        for count, line in enumerate(lines, 1):
            if len(line) >= layout.LONGEST_LINE:
                raise CampaignError(f"line {count} of {name} would be too long to import; copy the data folder instead")
            member.write(line + b"\n")
    return count
