import pytest

from vtt_bridge.api import Refused, adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.contracts.willpower import WILL, Will, Willpower, willpower_change


def will(table: Table) -> Will:
    return table.run(lambda tx: WILL.of(tx, "ada"))


class WillpowerConformance(Conformance):
    contract = Willpower

    def test_each_change_is_stored_and_announced_as_it_is_returned(self, table: Table) -> None:
        self.create(table, base_will=8, willpower=4)
        for method, change, sign in (("gain", "gain", 1), ("spend", "spend", -1), ("lose", "loss", -1)):
            before = will(table)
            after = getattr(self.provider(table), method)("ada", 2, "inspiration")
            assert after == will(table)
            assert sign * (after.willpower - before.willpower) > 0
            event = table.p1.events("willpower.changed")[-1]
            assert (event["character"], event["change"], event["reason"]) == ("ada", change, "inspiration")
            assert (event["willpower"], event["base_will"]) == (after.willpower, after.base_will)

    def test_each_change_can_be_adjusted_to_nothing(self, table: Table) -> None:
        self.create(table, base_will=8, willpower=4)
        before, calls = will(table), table.watch(willpower_change, adjust("a test", points=0))
        for method in ("gain", "spend", "lose"):
            assert getattr(self.provider(table), method)("ada", 2, "inspiration") == before
        assert [each["change"] for each in calls] == ["gain", "spend", "loss"]

    def test_spending_far_more_than_there_is_is_refused(self, table: Table) -> None:
        self.create(table, base_will=8, willpower=4)
        with pytest.raises(Refused):
            self.provider(table).spend("ada", 1000, "inspiration")

    def test_earmarked_points_are_spent_only_in_their_way(self, table: Table) -> None:
        self.create(table, base_will=8, willpower=6, earmarked={"shake_off": 6})
        with pytest.raises(Refused):
            self.provider(table).spend("ada", 2, "inspiration")
        assert self.provider(table).spend("ada", 2, "shake_off").willpower < 6

    def test_a_loss_can_be_of_half(self, table: Table) -> None:
        self.create(table, base_will=8, willpower=8)
        assert self.provider(table).lose("ada", "half", "defeat").willpower < 8

    def test_a_loss_that_willpower_cannot_cover_comes_off_base_will(self, table: Table) -> None:
        self.create(table, base_will=8, willpower=1)
        after = self.provider(table).lose("ada", 6, "tragedy")
        assert after.willpower == 0
        assert after.base_will < 8

    def test_the_willpower_of_a_character_who_is_not_shown_is_kept_from_players(self, table: Table) -> None:
        self.create(table, owner=None)
        self.provider(table).gain("ada", 1, "heroism")
        assert (len(table.gm.events("willpower.changed")), table.p1.events("willpower.changed")) == (1, [])
