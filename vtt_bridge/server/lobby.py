"""What all connections share: the store, and the campaigns, which are loaded when first asked for."""

from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.folder import DataFolder
from vtt_bridge.host.load import load_rules
from vtt_bridge.kernel.dice import DiceSource
from vtt_bridge.server.campaign import Campaign
from vtt_bridge.server.committer import Committer
from vtt_bridge.server.journal import Journal
from vtt_bridge.server.rate import RateLimit
from vtt_bridge.store import Store
from vtt_bridge.store.tokens import Grant


class Lobby:
    def __init__(self, folder: DataFolder, store: Store, rate_limit: int, dice: DiceSource) -> None:
        self.folder = folder
        self.store = store
        self.committer = Committer(store.writer())
        self.stopping = False
        self._rate_limit = rate_limit
        self._dice = dice
        self._campaigns: dict[str, Campaign] = {}
        self._limits: dict[tuple[str, str], RateLimit] = {}

    def campaign(self, name: str) -> Campaign:
        """Raises `CampaignError` or `StoreError` if it cannot be loaded. The next call tries again."""
        if name not in self._campaigns:
            folder = self.folder.campaign(name)
            try:
                rules = load_rules(folder)
            except CampaignError as error:
                raise CampaignError(str(error) if str(folder) in str(error) else f"{folder}: {error}") from error
            campaign = Campaign(name, rules, Journal(self.store.log(name), self.committer), self._dice)
            campaign.migrate()
            self._campaigns[name] = campaign
        return self._campaigns[name]

    def limit(self, grant: Grant) -> RateLimit:
        return self._limits.setdefault((grant.campaign, grant.seat), RateLimit(self._rate_limit))
