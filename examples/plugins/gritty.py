"""The built-in healing with one rule changed: a night's sleep heals at most 1 Shock at each location.

In campaign.toml: replace = { healing = "gritty" }
"""

from vtt_bridge.api import if_shown
from vtt_plugins.healing import HealingPlugin


class Gritty(HealingPlugin):
    def cure(self, tx, target, cures, source):
        if source == "night":
            tx.note("healing_cure", "sleep heals at most 1 Shock at each location", to=if_shown(target))
            cures = {location: cure.but(shock=min(cure.shock, 1)) for location, cure in cures.items()}
        super().cure(tx, target, cures, source)
