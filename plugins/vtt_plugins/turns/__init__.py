"""The turn order of a percentile fight."""

from vtt_plugins.turns.plugin import TurnsPlugin

__all__ = ["TurnsPlugin"]
