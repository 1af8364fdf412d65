from typing import ClassVar

from vtt_bridge.api import adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.contracts.madness import GAUGES, Madness, Notches, madness_notches, madness_stress
from vtt_plugins.contracts.percentile import SYSTEM, percentile_reading


class MadnessConformance(Conformance):
    contract, system = Madness, SYSTEM
    gauge: ClassVar[str] = "violence"

    def test_a_check_is_announced_as_it_is_returned(self, table: Table) -> None:
        self.create(table)
        table.watch(madness_stress, adjust("a test", rank=7))
        outcome = self.provider(table).check("ada", self.gauge, 3)
        [event] = table.p1.events("madness.checked")
        assert event.items() >= {"character": "ada", "gauge": self.gauge, "rank": 7, **dict(outcome)}.items()

    def test_the_notches_can_be_adjusted_and_are_stored(self, table: Table) -> None:
        self.create(table)
        table.watch(madness_notches, adjust("a test", hardened=4, failed=2))
        self.provider(table).check("ada", self.gauge, 3)
        assert table.run(lambda tx: GAUGES.of(tx, "ada")).madness[self.gauge] == Notches(hardened=4, failed=2)

    def test_the_owner_is_asked_about_a_failure(self, table: Table) -> None:
        self.create(table)
        table.watch(percentile_reading, adjust("a test", success=False))
        assert not self.provider(table).check("ada", self.gauge, 3).success
        assert (len(table.p1.documents("choice")), table.p2.documents("choice")) == (1, {})
