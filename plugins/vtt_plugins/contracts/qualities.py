"""The qualities contract: what Area, Burn, Daze, Spray and explosives do beyond a weapon's damage."""

from abc import abstractmethod

from vtt_bridge.api import Contract, Transaction

BURNING = "burning"
SWAT = "put out flames"
"""The deed, as `before_action` is given it."""


class WeaponQualities(Contract):
    @abstractmethod
    def daze(self, tx: Transaction, target: str, width: int, *, chemical: bool = False) -> None:
        """Give the target `width` penalty dice for as many rounds, or for as many minutes if it is chemical."""
