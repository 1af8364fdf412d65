"""The game clock, which moves only when a GM or a fight moves it."""

from vtt_plugins.clock.plugin import ClockPlugin

__all__ = ["ClockPlugin"]
