"""Miracles, hyperstats and hyperskills."""

from vtt_plugins.miracles.plugin import MiraclesPlugin

__all__ = ["MiraclesPlugin"]
