"""One-Roll Engine dice pools, as Wild Talents uses them."""

from vtt_plugins.ore_pools.plugin import OrePoolsPlugin

__all__ = ["OrePoolsPlugin"]
