import pytest

from vtt_bridge.api import Refused
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.contracts.combat import Combat


class CombatConformance(Conformance):
    """The contract cannot start a round, so override `start` and `declare` if your methods differ."""

    contract = Combat

    def start(self, table: Table) -> None:
        table.gm.call("combat.start", characters=["ada", "bo"])

    def declare(self, table: Table) -> None:
        table.gm.call("combat.declare", character="ada", action="dodge")

    def test_only_fighters_are_in_a_phase(self, table: Table) -> None:
        combat = self.provider(table)
        for id in ("ada", "bo", "onlooker"):
            self.create(table, id)
        assert combat.phase("ada") is None
        self.start(table)
        assert (combat.phase("ada"), combat.has_rolled("ada"), combat.phase("onlooker")) == ("declare", False, None)

    def test_a_fighter_can_be_quickened_until_it_declares(self, table: Table) -> None:
        for id in ("ada", "bo"):
            self.create(table, id)
        self.start(table)
        self.provider(table).quicken("ada", 1)
        self.declare(table)
        with pytest.raises(Refused):
            self.provider(table).quicken("ada", 1)
