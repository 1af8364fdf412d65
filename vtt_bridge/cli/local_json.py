"""`local.json`: how client commands find the server, and a token, for whoever runs it.

Being able to read this owner-only file is what grants access. Coming from loopback grants nothing.
"""

from pydantic import BaseModel, ValidationError

from vtt_bridge.host.config.editing import replace_file
from vtt_bridge.host.data.atomic_file import read_when_free
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.server.address import Address
from vtt_bridge.store import Store

_FILE = "local.json"


class Local(BaseModel):
    """The contents of `local.json`."""

    url: str | None = None
    """The running server's socket. A server that was killed leaves it set."""
    served: Address | None = None
    """Where the last server listened."""
    certificate: str | None = None
    """The server's certificate, in PEM."""
    database: str | None = None
    """The URL of the database last served."""
    folder: str | None = None
    """Where the data folder was when it was last served."""
    begun_afresh: bool = False
    """Whether that SQLite file has since been made anew, so that a crash may have left it empty."""
    tokens: dict[str, str] = {}
    """An operator's token for each campaign."""


def read_local(folder: DataFolder) -> Local:
    try:
        return Local.model_validate_json(read_when_free(folder.path / _FILE))
    except (FileNotFoundError, ValidationError):
        return Local()


def write_local(folder: DataFolder, local: Local) -> None:
    replace_file(folder.path / _FILE, local.model_dump_json(indent=2))


def own_token(folder: DataFolder, store: Store, campaign: str) -> str:
    """The operator's token that `local.json` has for a campaign. One is made and saved if it has none that works."""
    local = read_local(folder)
    token = local.tokens.get(campaign, "")
    if not ((grant := store.tokens.find(token)) and grant.operator and grant.campaign == campaign):
        token = local.tokens[campaign] = store.tokens.create_operator(campaign)
        write_local(folder, local)
    return token
