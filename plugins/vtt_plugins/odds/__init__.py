"""Exact odds, for pools and for percentile rolls."""

from vtt_plugins.odds.plugin import OddsPlugin

__all__ = ["OddsPlugin"]
