"""A database's format: its tables, and the steps by which an older database is brought up to them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vtt_bridge.store.sql import FORMAT_VERSION, Sql, StoreError


class Format(NamedTuple):
    """The format of one kind of database. Each kind has statements of its own, and all have the same version."""

    tables: Sequence[str]
    """The statements that set up a new database."""
    steps: Mapping[int, Sequence[str]]
    """The statements that lead from each version to the one after it."""
    version: int = FORMAT_VERSION

    def check(self, place: str, found: int) -> None:
        """Raise `StoreError` unless a database of the version found can be used, as it is or after an upgrade."""
        if found != self.version and found not in self.steps:
            raise StoreError(
                f"{place} has format version {found}, and this vtt-bridge reads version {self.version}; "
                "upgrade vtt-bridge"
            )

    def apply(self, sql: Sql, found: int | None) -> None:
        """Upgrade a database from the version found, or set it up if that is None.

        Call it inside a transaction, and record the new version in the same one.
        """
        steps = [self.tables] if found is None else [self.steps[each] for each in range(found, self.version)]
        for step in steps:
            for statement in step:
                sql.run(statement)
