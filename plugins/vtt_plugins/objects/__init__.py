"""Objects: targets with locations, boxes and armour of their own."""

from vtt_plugins.objects.plugin import ObjectsPlugin

__all__ = ["ObjectsPlugin"]
