"""What the conformance classes share."""

from typing import Any, ClassVar

from vtt_bridge.api import Contract
from vtt_bridge.testing import Table
from vtt_plugins.contracts.characters import CONDITIONS


class Conformance:
    """Tests of whichever plugin provides `contract` at the `table`. Override one that your rules depart from."""

    contract: ClassVar[type[Contract]]
    system: ClassVar[str] = "ore"

    def create(self, table: Table, id: str = "ada", **sheet: Any) -> None:
        """Make a character that p1 owns. Override it if your sheets need more."""
        table.create(id, self.system, **{"owner": "p1", **sheet})

    def provider(self, table: Table) -> Any:
        """The contract's methods, each run as a command of its own, and so called without `tx`."""
        return _Provider(table, self.contract)


class _Provider:
    def __init__(self, table: Table, contract: type[Contract]) -> None:
        self._table, self._contract = table, contract

    def __getattr__(self, method: str) -> Any:
        def call(*arguments: Any, **named: Any) -> Any:
            return self._table.run(lambda tx: getattr(tx.use(self._contract), method)(tx, *arguments, **named))

        return call


def conditions(table: Table, id: str = "ada") -> list[str]:
    return table.run(lambda tx: CONDITIONS.of(tx, id).conditions)
