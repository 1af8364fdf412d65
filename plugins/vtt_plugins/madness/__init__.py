"""The five madness gauges of Unknown Armies."""

from vtt_plugins.madness.plugin import MadnessPlugin

__all__ = ["MadnessPlugin"]
