"""Wild Talents weapons and armour: attacks, and damage that a GM deals directly."""

from vtt_plugins.ore_damage.plugin import OreDamagePlugin

__all__ = ["OreDamagePlugin"]
