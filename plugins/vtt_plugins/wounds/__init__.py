"""Wound boxes by hit location, as Wild Talents has them."""

from vtt_plugins.wounds.plugin import WoundsPlugin

__all__ = ["WoundsPlugin"]
