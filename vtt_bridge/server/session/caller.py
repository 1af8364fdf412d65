"""What a request is answered with: the connection that sent it, and the parts of the server."""

from dataclasses import dataclass, field
from typing import IO

from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.forecast.running import Running
from vtt_bridge.kernel.dice import DiceSource
from vtt_bridge.server.address import Address
from vtt_bridge.server.background import Background
from vtt_bridge.server.backups import Backups
from vtt_bridge.server.campaigns.campaign import Campaign
from vtt_bridge.server.campaigns.members import Member
from vtt_bridge.server.campaigns.registry import Registry
from vtt_bridge.server.listener import Listener
from vtt_bridge.server.wire.rate_limit import RateLimit
from vtt_bridge.store import Store
from vtt_protocol.errors import Forbidden


@dataclass
class Services:
    """The parts of the server that every connection shares.

    The folder and the store block, so call them through `background.disk` and `background.database`.
    """

    folder: DataFolder
    store: Store
    background: Background
    campaigns: Registry
    dice: DiceSource
    requests_a_second: int
    listener: Listener
    backups: Backups
    is_stopping: bool = False
    forecasts: dict[Running, tuple["Caller", str]] = field(default_factory=dict)
    """Those under way, each with who asked for it and the name that they gave it."""

    @property
    def address(self) -> Address:
        return self.listener.address

    def forecasts_of(self, caller: "Caller | None") -> list[tuple[Running, str]]:
        """One connection's forecasts, or with None everyone's, each with its name."""
        return [(each, name) for each, (asker, name) in self.forecasts.items() if caller in (None, asker)]

    def cancel_forecasts(self, caller: "Caller | None" = None) -> int:
        """Stop one connection's forecasts, or everyone's, and return how many there were."""
        own = self.forecasts_of(caller)
        for each, _ in own:
            each.cancel()
        return len(own)


@dataclass(eq=False, kw_only=True)
class Caller(Member):
    """The connection that sent a request, with its campaign and the server's services."""

    services: Services
    campaign: Campaign
    rate_limit: RateLimit
    is_operator: bool
    upload: IO[bytes] | None = None
    """The temporary file that it is sending, to be restored."""

    def check_operator(self, deed: str) -> None:
        """Raise `Forbidden`, which names the deed, unless it has an operator's token."""
        if not self.is_operator:
            raise Forbidden(f"only whoever runs the server may {deed}, from the link that the server prints")

    def drop_upload(self) -> None:
        if self.upload:
            self.upload.close()
        self.upload = None
