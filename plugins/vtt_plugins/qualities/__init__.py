"""Weapon qualities: Area, Burn, Daze, Spray with ammunition, and explosives that destroy armour."""

from vtt_plugins.qualities.plugin import QualitiesPlugin

__all__ = ["QualitiesPlugin"]
