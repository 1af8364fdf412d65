"""First aid, rest, medicine and hospital, and recovery in the percentile game."""

from vtt_plugins.healing.plugin import HealingPlugin

__all__ = ["HealingPlugin"]
