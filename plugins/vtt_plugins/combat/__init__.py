"""The Wild Talents combat round, with its maneuvers, defences and knockback."""

from vtt_plugins.combat.plugin import CombatPlugin

__all__ = ["CombatPlugin"]
