"""The percentile core of Unknown Armies: rolls, attacks, focus shifts and wound points."""

from vtt_plugins.percentile.plugin import PercentilePlugin

__all__ = ["PercentilePlugin"]
