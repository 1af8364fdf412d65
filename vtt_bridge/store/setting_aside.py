"""Freeing a campaign's name, by moving what the database has under it to a kept name."""

from collections.abc import Container

from vtt_bridge.store.exporting import StoredCampaign
from vtt_bridge.store.sql import Sql
from vtt_bridge.store.tokens import Tokens


def is_in_use(sql: Sql, name: str) -> bool:
    """Whether the database has entries or tokens under this name."""
    return bool(StoredCampaign(sql, name).length or Tokens(sql).roles(name))


def set_aside(sql: Sql, name: str, kept: str, *, spared: Container[str] = ()) -> None:
    """Rename a log to `kept`, and move its tokens there, revoked. Call it inside a transaction.

    Args:
        spared: the hashes of tokens that stay with `name` as they are.
    """
    tokens = Tokens(sql)
    roles = tokens.roles(name)
    sql.run("UPDATE campaigns SET name = ? WHERE name = ?", [kept, name])
    for hash in tokens.hashes(name):
        if hash not in spared:
            tokens.revoke_and_move(hash, kept)
    tokens.reserve_seats(kept, roles)
