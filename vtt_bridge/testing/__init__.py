"""A table in memory, for testing plugins. With pytest, ask for the `table` fixture. See docs/testing.md."""

from vtt_bridge.testing.table import Player, Table

__all__ = ["Player", "Table"]
