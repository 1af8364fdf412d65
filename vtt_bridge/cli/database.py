"""Choosing the database that a command uses, and opening it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vtt_bridge.cli.local_json import Local, read_local, write_local
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.data.waiting import finish_moves, waiting_logs
from vtt_bridge.store import FILE, SQLITE, Store, StoreError, sqlite_file
from vtt_bridge.store.exporting import StoredCampaign
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.sql import NotSetUp
from vtt_bridge.store.sqlite.condition import RESTORE


def is_default(folder: DataFolder, store: Store) -> bool:
    """Whether the store is the data folder's own bridge.sqlite3."""
    return store.path == sqlite_file(folder.path, None)


def as_served(folder: DataFolder, store: Store) -> dict[str, object]:
    """The fields of `local.json` that record a server's database. The default file goes by its name, even if a link."""
    home = folder.path.resolve()
    url = f"{SQLITE}{home / FILE}" if is_default(folder, store) else store.url
    return {"database": url, "folder": str(home), "begun_afresh": False}


def _last_served(folder: DataFolder, local: Local) -> str | None:
    """The URL of the database last served. A file inside the data folder follows the folder, even to another system."""
    if not (local.database and local.database.startswith(SQLITE)):
        return local.database
    file = local.database.removeprefix(SQLITE).replace("\\", "/")
    home = local.folder.replace("\\", "/").rstrip("/") if local.folder else file.removesuffix(f"/{FILE}")
    if file.startswith(f"{home}/"):
        return f"{SQLITE}{folder.path / file.removeprefix(f'{home}/')}"
    return local.database


def lacks_database(folder: DataFolder, database: str | None) -> bool:
    """Whether nothing has been stored yet, so that a command can answer without making a database."""
    file = sqlite_file(folder.path, database)
    return not (read_local(folder).database or file is None or file.exists() or Path(f"{file}-wal").exists())


def open_store(folder: DataFolder, database: str | None, *, create: bool = False, read_only: bool = False) -> Store:
    """Open the database that was given, or else the one last served, or else the default file.

    Args:
        create: make the data folder and the database if they are missing.
        read_only: write nothing in the data folder, which may be read-only.
    """
    local = read_local(folder)
    served = _last_served(folder, local)
    url = served if database is None else database
    file = sqlite_file(folder.path, url)
    # With a WAL left, the store refuses a missing or empty file, and has better advice.
    if file and not (Path(f"{file}-wal").exists() and Path(f"{file}-wal").stat().st_size):
        was_served = served is not None and file == sqlite_file(folder.path, served)
        if not file.exists():
            if database is None and file != sqlite_file(folder.path, None):
                raise StoreError(f"{file}, which was last served, is missing; put it back, or give --database")
            if not create:
                raise StoreError(f"there is no database at {file}; name one with --data or --database")
            if was_served:
                write_local(folder, local.model_copy(update={"begun_afresh": True}))
        # To SQLite, a file of one byte is empty too.
        elif was_served and not local.begun_afresh and file.stat().st_size <= 1:
            raise StoreError(f"{file} is empty, though it has been served; move it to another folder, and {RESTORE}")
    if create:
        folder.prepare()
    return Store(folder.path, url, read_only=read_only)


@contextmanager
def store_to_write(folder: DataFolder, database: str | None, *, create: bool = False) -> Iterator[Store]:
    """Open the store, and finish any import or rename that was killed before it could move its folder into place."""
    with open_store(folder, database, create=create) as store:
        finish_moves(folder, Imports(store.sql))
        yield store


@contextmanager
def store_to_read(folder: DataFolder, database: str | None, campaign: str | None = None) -> Iterator[Store]:
    """Open the store for a command that only reads. Nothing in the data folder changes, unless a move is unfinished.

    Raises:
        CampaignError: if a `campaign` is given that has neither a folder nor a log.
    """
    if campaign is not None and lacks_database(folder, database):
        folder.campaign(campaign)
    try:
        store = open_store(folder, database, read_only=True)
    except NotSetUp:
        # It gets its tables, and then reads as empty.
        store = open_store(folder, database)
    with store:
        if any(map(Imports(store.sql).name_of, waiting_logs(folder))):
            with open_store(folder, database) as writable:
                finish_moves(folder, Imports(writable.sql))
        if campaign is not None and not StoredCampaign(store.sql, campaign).length:
            folder.campaign(campaign)
        yield store
