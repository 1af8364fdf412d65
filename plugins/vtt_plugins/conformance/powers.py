import pytest

from vtt_bridge.api import InvalidParams, Refused, adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.contracts.pools import DiceSet
from vtt_plugins.contracts.powers import Powers, Use, power_strength

FLIGHT = {"flight": {"dice": "4d", "useful": 1, "capacities": ["speed"]}}
FLY = Use(character="ada", power="flight")


class PowersConformance(Conformance):
    contract = Powers

    def test_a_power_is_given_at_its_present_strength(self, table: Table) -> None:
        self.create(table, powers=FLIGHT)
        table.watch(power_strength, adjust("a test", dice="2d"))
        assert self.provider(table).power("ada", "flight").dice == "2d"
        assert self.provider(table).top_speed("ada", "flight") > 0

    def test_a_power_that_is_not_on_the_sheet_is_an_error(self, table: Table) -> None:
        self.create(table, powers=FLIGHT)
        with pytest.raises(InvalidParams):
            self.provider(table).power("ada", "telepathy")

    def test_a_use_has_a_roll_and_its_effect_is_announced(self, table: Table) -> None:
        self.create(table, powers=FLIGHT)
        attempt = self.provider(table).attempt(FLY)
        assert (attempt.character, attempt.power) == ("ada", "flight")
        self.provider(table).take_effect(FLY, DiceSet(width=2, height=5))
        assert [event["power"] for event in table.p1.events("miracle.used")] == ["flight"]

    def test_there_is_nothing_to_resist_until_a_power_is_at_work(self, table: Table) -> None:
        self.create(table)
        with pytest.raises(Refused):
            self.provider(table).resist("ada", 1)
