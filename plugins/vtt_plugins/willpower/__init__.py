"""Willpower and Base Will: gaining, spending and losing them, and trauma checks."""

from vtt_plugins.willpower.plugin import WillpowerPlugin

__all__ = ["WillpowerPlugin"]
