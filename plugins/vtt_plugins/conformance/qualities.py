from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.pools import Attempt, Pools
from vtt_plugins.contracts.qualities import WeaponQualities


def dice(table: Table) -> int:
    return table.run(lambda tx: tx.use(Pools).plan(tx, Attempt(character="ada", stat="body"))).pool.size


class WeaponQualitiesConformance(Conformance):
    contract = WeaponQualities

    def test_a_daze_costs_dice_until_it_wears_off(self, table: Table) -> None:
        self.create(table, stats={"body": 5})
        before = dice(table)
        for chemical, span in ((False, Span(rounds=2)), (True, Span(minutes=2))):
            self.provider(table).daze("ada", 2, chemical=chemical)
            assert dice(table) < before
            _advance(table, span)
            assert dice(table) == before


def _advance(table: Table, span: Span) -> None:
    table.run(lambda tx: tx.use(Clock).advance(tx, span))
