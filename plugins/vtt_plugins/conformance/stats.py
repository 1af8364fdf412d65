from typing import get_args

from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.contracts.stats import BodyEffects, Gift, Stats


class StatsConformance(Conformance):
    contract = Stats

    def test_every_gift_has_an_answer(self, table: Table) -> None:
        self.create(table)
        assert {type(self.provider(table).has_gift("ada", gift)) for gift in get_args(Gift)} == {bool}

    def test_more_body_never_lifts_less(self, table: Table) -> None:
        for dice in range(1, 11):
            self.create(table, f"body{dice}", stats={"body": dice})
        rows = [self.provider(table).body(f"body{dice}") for dice in range(1, 11)]
        assert all(isinstance(row, BodyEffects) for row in rows)
        assert [row.lift for row in rows] == sorted(row.lift for row in rows)
