"""Falls and crashes, standing threats, and cold."""

from vtt_plugins.environment.plugin import EnvironmentPlugin

__all__ = ["EnvironmentPlugin"]
