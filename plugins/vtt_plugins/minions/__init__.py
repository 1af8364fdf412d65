"""Groups of minions, each group one character."""

from vtt_plugins.minions.plugin import MinionsPlugin

__all__ = ["MinionsPlugin"]
