"""Naming a character in the refusal of an undo."""

from contextlib import suppress

from vtt_bridge.api import NotFound, Transaction
from vtt_plugins.contracts.characters import Characters


def name_in_either(tx: Transaction, before: Transaction, id: str) -> str:
    """A character's name now or, if the undo would bring it back, then. One that exists in neither keeps its id."""
    for each in (before, tx):
        with suppress(NotFound):
            return each.use(Characters).get(each, id).name
    return id
