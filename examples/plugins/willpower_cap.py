"""A rule with a setting: gains stop once Willpower reaches a multiple of Base Will.

To change the multiple, put this in campaign.toml:

    [settings.willpower_cap]
    times_base_will = 3
"""

from vtt_bridge.api import Plugin, Settings, adjust, hook
from vtt_plugins.contracts.willpower import WILL, Willpower


class CapSettings(Settings):
    times_base_will: int = 2
    """Willpower is not raised past Base Will times this."""


class WillpowerCap(Plugin):
    requires = (Willpower,)
    settings: CapSettings

    @hook
    def willpower_change(self, tx, amount, character, change):
        if change != "gain":
            return None
        will = WILL.of(tx, character)
        cap = will.base_will * self.settings.times_base_will
        room = max(cap - will.willpower, 0)
        return adjust(f"Willpower is capped at {cap}", points=min(amount.points, room))
