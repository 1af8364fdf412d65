"""Checking the hit locations that a pack names, since a misspelt one would otherwise just never match."""

from vtt_bridge.kernel.plugins.rules import Rules
from vtt_packs.errors import Mistake, no_such


def known_locations(rules: Rules) -> list[str]:
    """The locations of every body in the campaign's table."""
    return [*dict.fromkeys(part for body in rules.tables.get("ore.bodies", {}).values() for part in body)]


def check_location(rules: Rules, name: str, *others: str) -> None:
    """Raise `Mistake` unless some body in the campaign's table has this location, or it is one of `others`."""
    known = {*others, *known_locations(rules)}
    # An object's parts are numbered, and are in no table.
    if name not in known and not name.startswith("part_"):
        raise Mistake(no_such("location", name, known))
