"""What Wild Talents stats allow apart from their dice: the Body table, and the gifts of high stats."""

from vtt_plugins.stats.plugin import StatsPlugin

__all__ = ["StatsPlugin"]
