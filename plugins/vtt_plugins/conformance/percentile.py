import json

from vtt_bridge.api import adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance, conditions
from vtt_plugins.contracts.percentile import (
    SYSTEM,
    WOUND_POINTS,
    Check,
    Percentile,
    Points,
    Roll,
    percentile_aftermath,
    percentile_chance,
    percentile_dice,
    percentile_reading,
    percentile_wound,
)


def points(table: Table) -> Points:
    return table.run(lambda tx: WOUND_POINTS.of(tx, "ada").wound_points)


class PercentileConformance(Conformance):
    contract, system = Percentile, SYSTEM

    def test_a_roll_is_announced_as_it_is_returned(self, table: Table) -> None:
        self.create(table)
        roll = self.provider(table).roll(Check(character="ada", stat="mind", action="madness"))
        assert isinstance(roll, Roll)
        [event] = table.p1.events("percentile.rolled")
        assert (event["character"], event["action"]) == ("ada", "madness")
        assert (event["roll"], event["success"], event["chance"]) == (roll.roll, roll.success, roll.chance)

    def test_there_are_a_hundred_outcomes_and_every_roll_is_among_them(self, table: Table) -> None:
        provider = self.provider(table)
        outcomes = provider.outcomes(Check(chance=45))
        assert len(outcomes) == 100
        assert table.gm.events("percentile.rolled") == []
        for _ in range(20):
            assert provider.roll(Check(chance=45)) in outcomes

    def test_the_chance_can_be_adjusted_and_is_then_held_to_100(self, table: Table) -> None:
        table.watch(percentile_chance, adjust("a test", chance=250))
        assert self.provider(table).roll(Check(chance=45)).chance == 100

    def test_the_number_and_its_reading_can_be_adjusted(self, table: Table) -> None:
        table.watch(percentile_dice, adjust("a test", roll=97))
        readings = table.watch(percentile_reading, adjust("a test", success=True))
        roll = self.provider(table).roll(Check(chance=5))
        assert (roll.roll, roll.success, readings[-1]["roll"]) == (97, True, 97)

    def test_a_wound_takes_off_the_points_that_it_reports(self, table: Table) -> None:
        self.create(table)
        before = points(table).current
        table.watch(percentile_wound, adjust("a test", points=3))
        assert self.provider(table).wound("ada", 9) == 3
        assert points(table).current == before - 3
        assert [(each["target"], each["damage"]) for each in table.gm.events("percentile.wounded")] == [("ada", 3)]

    def test_wound_points_are_kept_from_players(self, table: Table) -> None:
        self.create(table)
        self.provider(table).wound("ada", 9)
        [event] = table.p1.events("percentile.wounded")
        assert "damage" not in event
        assert '"wound_points"' not in json.dumps(table.p1.entries)

    def test_restoring_reports_what_it_gave_and_stops_at_the_most(self, table: Table) -> None:
        self.create(table)
        self.provider(table).wound("ada", 9)
        before = points(table).current
        given = self.provider(table).restore("ada", 10_000)
        assert 0 < given == points(table).current - before
        assert points(table).current <= points(table).max

    def test_the_aftermath_decides_the_conditions(self, table: Table) -> None:
        self.create(table)
        table.watch(percentile_aftermath, adjust("a test", conditions=["marked"]))
        self.provider(table).wound("ada", 9)
        assert "marked" in conditions(table)
