"""Numbering an order of characters so that the hidden ones leave no gap in what others see."""

from collections.abc import Iterable

from vtt_bridge.api import Transaction


def places(tx: Transaction, in_order: Iterable[str]) -> dict[str, float]:
    """Those in view get 1, 2, 3, and hidden ones get fractions between."""
    found, in_view, hidden = {}, 0, 0
    for id in in_order:
        subject = tx.subject(id)
        in_view, hidden = (in_view, hidden + 1) if subject and subject.hidden else (in_view + 1, 0)
        found[id] = in_view + hidden / (hidden + 1)
    return found
