from vtt_bridge.api import adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.conformance.wounds import boxes, damage, roomiest
from vtt_plugins.contracts.healing import Cure, Healing, healing_cure
from vtt_plugins.contracts.wounds import Harm, Wounds

CURE = Cure(shock=2, killing=2)


class HealingConformance(Conformance):
    contract = Healing

    def hurt(self, table: Table, owner: str | None = "p1") -> str:
        self.create(table, owner=owner)
        location = roomiest(table)
        table.run(lambda tx: tx.use(Wounds).mark(tx, "ada", {location: Harm(shock=3, killing=2)}))
        return location

    def test_a_cure_lessens_the_damage_and_is_announced(self, table: Table) -> None:
        location = self.hurt(table)
        before = damage(table)
        self.provider(table).cure("ada", {location: CURE}, "miracle")
        assert damage(table) < before
        [event] = table.p1.events("healing.healed")
        assert (event["target"], event["source"]) == ("ada", "miracle")
        assert event["locations"][location] == dict(boxes(table)[location])

    def test_a_cure_can_be_adjusted_to_nothing(self, table: Table) -> None:
        location = self.hurt(table)
        before = boxes(table)
        calls = table.watch(healing_cure, adjust("a test", shock=0, softened=0, killing=0))
        self.provider(table).cure("ada", {location: CURE}, "miracle")
        assert boxes(table) == before
        assert [(each["target"], each["location"], each["source"]) for each in calls] == [("ada", location, "miracle")]

    def test_curing_the_unhurt_changes_nothing(self, table: Table) -> None:
        self.create(table)
        before = boxes(table)
        self.provider(table).cure("ada", dict.fromkeys(before, CURE), "miracle")
        assert boxes(table) == before

    def test_the_wounds_of_a_character_who_is_not_shown_are_kept_from_players(self, table: Table) -> None:
        location = self.hurt(table, owner=None)
        self.provider(table).cure("ada", {location: CURE}, "miracle")
        assert len(table.gm.events("healing.healed")) == 1
        assert not any("locations" in event for event in table.p1.events("healing.healed"))
