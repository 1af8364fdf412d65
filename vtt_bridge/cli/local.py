"""`local.json`: how client commands find the server, and a token, for whoever runs it.

Being able to read this owner-only file is what grants access. Coming from loopback grants nothing.
"""

import itertools
import os
import tempfile
from pathlib import Path

from pydantic import BaseModel, ValidationError

from vtt_bridge.host.folder import DataFolder
from vtt_bridge.store import Store

_FILE = "local.json"


class Local(BaseModel):
    url: str | None = None
    """Set only while a server runs."""
    database: str | None = None
    tokens: dict[str, str] = {}


def read_local(folder: DataFolder) -> Local:
    try:
        return Local.model_validate_json((folder.path / _FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Local()


def write_local(folder: DataFolder, local: Local) -> None:
    # mkstemp makes the file owner-only from its first byte, and the rename means nobody reads half of it.
    handle, name = tempfile.mkstemp(dir=folder.path, prefix=f"{_FILE}.")
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(local.model_dump_json(indent=2))
    Path(name).replace(folder.path / _FILE)


def own_token(folder: DataFolder, store: Store, campaign: str) -> str:
    """The file's GM token for a campaign, made now if it has none that works."""
    local = read_local(folder)
    token = local.tokens.get(campaign)
    if token is None or store.tokens.find(token) is None:
        token = local.tokens[campaign] = store.tokens.create(campaign, own_seat(store, campaign), "gm")
        write_local(folder, local)
    return token


def own_seat(store: Store, campaign: str) -> str:
    """`gm`, unless someone has given that name to another role."""
    names = itertools.chain(["gm"], (f"gm-{number}" for number in itertools.count(2)))
    return next(name for name in names if store.tokens.role_of(campaign, name) in (None, "gm"))
