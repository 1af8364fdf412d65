"""Willpower and Base Will on a Wild Talents sheet."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from vtt_bridge.api import Plugin, Transaction, Value, check, hook, if_shown
from vtt_plugins.contracts.characters import Character, Characters, SheetPart
from vtt_plugins.contracts.pool_notation import read_pool
from vtt_plugins.contracts.pools import ABILITIES, SYSTEM, Pools


class Will(Value):
    base_will: int = Field(default=0, ge=0, le=100_000)
    """Starts as the dice in Charm and Command."""
    willpower: int = Field(default=0, ge=0, le=100_000)
    """Starts as Base Will."""


WILL = SheetPart("sheet.willpower", Will, if_shown, systems=(SYSTEM,))


class WillpowerPlugin(Plugin):
    requires = (Characters, Pools)
    kinds = (WILL,)

    @hook
    def sheet_start(
        self, tx: Transaction, character: Character, part: SheetPart[Any], given: Mapping[str, Any]
    ) -> Will | None:
        if part is not WILL:
            return None
        stats, base = ABILITIES.of(tx, character.id).stats, given.get("base_will")
        if base is None:
            base = read_pool(stats.charm).pool.size + read_pool(stats.command).pool.size
        return check(Will, {"base_will": base}).but(willpower=base)
