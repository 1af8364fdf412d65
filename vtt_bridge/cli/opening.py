"""What `serve --open` adds, for a GM who starts the bridge with a double click and so can give it no options."""

import contextlib
import socket
import webbrowser
from collections.abc import Iterator
from datetime import datetime

from vtt_bridge.cli.local_json import own_token, read_local
from vtt_bridge.cli.output.banner import MOST_LINKS
from vtt_bridge.cli.output.logs import warn
from vtt_bridge.host.config.file import CONFIG
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.lifecycle.creating import create_campaign
from vtt_bridge.server.address import ALL_INTERFACES, LOOPBACK, Address
from vtt_bridge.store import Store
from vtt_bridge.store.sqlite.writer import take_lock

_FIRST_CAMPAIGN = "my-campaign"
_START_SECONDS = 60


@contextlib.contextmanager
def one_at_a_time(folder: DataFolder) -> Iterator[None]:
    """Wait for any other `serve --open` on this folder to finish starting, and hold off the next."""
    folder.prepare()
    lock = take_lock(folder.path / "starting", wait=_START_SECONDS)
    if lock is None:
        raise CampaignError("another vtt-bridge is stuck as it starts; close it, and try again")
    with contextlib.closing(lock):
        yield


def link_to_running(folder: DataFolder, store: Store) -> str:
    """The `gm_link` of the server that is running on this folder."""
    local = read_local(folder)
    if not (local.url and local.served):
        raise CampaignError(f"a server is starting or stopping on {store.sql.place}; try again in a moment")
    return gm_link(folder, store, local.served, folder.campaigns())


def last_address(folder: DataFolder) -> Address:
    """The last run's address, so that its invitations still work, but without any TLS or host of its own."""
    last = read_local(folder).served or Address()
    if last.secure:
        return Address(LOOPBACK, last.port)
    return last.at(ALL_INTERFACES if last.host == ALL_INTERFACES else LOOPBACK, last.port)


def usable_port(host: str, port: int) -> int:
    """The port if it is free, or else 0, which asks the system for one that is."""
    with contextlib.suppress(OSError), socket.create_server((host, port)):
        return port
    warn(f"port {port} is in use, so this run takes another")
    return 0


def gm_link(folder: DataFolder, store: Store, address: Address, campaigns: list[str]) -> str:
    """A link to the GM's page of the campaign that was last used, which also gives the browser a seat at the others."""
    if not campaigns:
        # The GM has deleted the last one, and with it every way to the page.
        campaigns = [create_campaign(folder, store, _FIRST_CAMPAIGN).folder.name]
    first, *others = sorted(campaigns, key=lambda name: _last_used(folder, store, name), reverse=True)[:MOST_LINKS]
    seats = (f"&also={name}.{store.tokens.operator_seat(name)}.{own_token(folder, store, name)}" for name in others)
    # A certificate is only good for the public name, but a tunnel that was given as one may be down.
    here = address if address.secure else address.direct
    return here.link(own_token(folder, store, first), "gm") + "".join(seats)


def open_in_browser(link: str) -> None:
    """Open a link in the user's browser. With some, that blocks until the browser is closed."""
    if not webbrowser.open(link):
        warn("no browser could be opened; open the GM's link yourself")


def _last_used(folder: DataFolder, store: Store, name: str) -> float:
    """When a campaign's last entry was made or its settings were saved, whichever is later."""
    log = store.log(name)
    played = [datetime.fromisoformat(commit.time).timestamp() for commit in log.numbered([log.newest()])]
    return max([(folder.campaign(name) / CONFIG).stat().st_mtime, *played])
