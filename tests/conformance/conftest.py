"""Here `table` is the fixture that authors get, not the socket harness."""

from vtt_bridge._pytest_plugin import table

__all__ = ["table"]
