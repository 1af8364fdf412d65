"""Reading all of a campaign from the database, without writing to it."""

from collections.abc import Iterator

from vtt_bridge.kernel.state.commit import Commit, decode_commit, decode_document
from vtt_bridge.kernel.state.documents import Document, Key
from vtt_bridge.store.sql import Sql, StoreError
from vtt_bridge.store.sqlite.condition import RESTORE

_PAGE = 200
_MALFORMED = (ValueError, LookupError, TypeError)
_LENGTH = "(SELECT coalesce(max(seq), 0) FROM entries WHERE campaign = campaigns.id)"


def log_heads(sql: Sql) -> dict[str, tuple[str, int]]:
    """Each log's id and number of entries, by name. Those that belong to no campaign are left out."""
    rows = sql.run(f"SELECT name, log, {_LENGTH} FROM campaigns WHERE substr(name, 1, 1) <> '.' ORDER BY name")
    return {name: (log, length) for name, log, length in rows}


def log_lengths(sql: Sql) -> dict[str, int]:
    """The number of entries in each of those logs."""
    return {name: length for name, (_, length) in log_heads(sql).items()}


class StoredCampaign:
    """One campaign's entries and documents. A name that the database lacks reads as an empty campaign.

    To get documents that match the entries while a server writes, make and use it inside one `sql.snapshot()`.

    Attributes:
        length: the number of entries when this object was made.
    """

    def __init__(self, sql: Sql, name: str) -> None:
        found = sql.run(f"SELECT id, {_LENGTH} FROM campaigns WHERE name = ?", [name])
        self._sql = sql
        self._number: int | None = found[0][0] if found else None
        self.length: int = found[0][1] if found else 0

    def entries(self, containing: bytes = b"") -> Iterator[tuple[Commit, bytes]]:
        """Yield each commit with its stored bytes, if those contain `containing`, reading a page at a time.

        Raises:
            StoreError: at a gap or a damaged entry, which must not pass for a backup.
        """
        query = "SELECT body FROM entries WHERE campaign = ? AND seq > ? AND seq <= ? ORDER BY seq"
        for after in range(0, self.length, _PAGE):
            end = min(after + _PAGE, self.length)
            rows = self._sql.run(query, [self._number, after, end])
            if len(rows) != end - after:
                raise self._damaged(f"the log, between entries {after + 1} and {end},")
            for seq, (body,) in enumerate(rows, after + 1):
                try:
                    if containing in body:
                        yield decode_commit(body), body
                except _MALFORMED:
                    raise self._damaged(f"entry {seq}") from None

    def documents(self) -> Iterator[tuple[Key, Document]]:
        query = "SELECT kind, id, body FROM documents WHERE campaign = ? ORDER BY kind, id"
        for kind, id, body in self._sql.run(query, [self._number]):
            try:
                yield (kind, id), decode_document(body)
            except _MALFORMED:
                raise self._damaged(f"the document {kind} {id}") from None

    def _damaged(self, what: str) -> StoreError:
        return StoreError(f"{what} in {self._sql.place} is damaged; {RESTORE}")
