"""Writing a campaign, as it is at one moment, to an archive."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from vtt_bridge.host.archive.layout import Manifest, SeatRecord
from vtt_bridge.host.archive.records import document_line
from vtt_bridge.host.archive.writing import files_in, write_archive
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.store import Store
from vtt_bridge.store.exporting import StoredCampaign


@contextlib.contextmanager
def files_to_export(folder: DataFolder, name: str) -> Iterator[dict[str, Path]]:
    """Yield a campaign's files by relative path or, for a log that has no folder, those of a new campaign."""
    if folder.namesake(name) == name:
        yield files_in(folder.campaign(name))
        return
    with tempfile.TemporaryDirectory() as scratch:
        yield files_in(DataFolder(Path(scratch)).create_campaign(name))


def export(
    to: IO[bytes], store: Store, name: str, files: dict[str, Path], *, called: str | None = None, comment: bytes = b""
) -> Manifest:
    """Write a campaign's archive, in which it is `called` something else if that is given.

    Call it inside one `store.sql.snapshot()`.
    """
    stored = StoredCampaign(store.sql, name)
    entries = (body for _, body in stored.entries())
    documents = (document_line(*each) for each in stored.documents())
    return write_archive(to, called or name, files, entries, documents, seats_of(store, name), comment)


def seats_of(store: Store, name: str) -> list[SeatRecord]:
    """A campaign's seats, as its archive lists them."""
    return [
        SeatRecord(seat=seat, role=role, links=store.tokens.links(name, seat))
        for seat, role in store.tokens.roles(name).items()
    ]
