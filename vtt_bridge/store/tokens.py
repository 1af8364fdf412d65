"""The tokens that let clients in. Only their hashes are stored, so the database cannot give one away."""

import hashlib
import itertools
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from vtt_bridge.kernel.names import check_id
from vtt_bridge.store.sql import Sql, StoreError
from vtt_protocol.messages import Role

_SELECT = "SELECT id, campaign, seat, role, created, revoked, operator FROM tokens"


class Grant(NamedTuple):
    """What a token allows. `id` names it in lists, and is no secret."""

    id: str
    campaign: str
    seat: str
    role: Role
    created: str
    revoked: str | None
    operator: bool
    """Whether the token may manage campaigns and the server, being made for someone who can write the data folder."""


class Tokens:
    """The table of tokens, for every campaign. A hash is SHA-256, passed in hex."""

    def __init__(self, connection: Sql) -> None:
        self._connection = connection

    def create(self, campaign: str, seat: str, role: Role) -> str:
        """Return a new token, which can never be shown again."""
        return self.issue(campaign, seat, role)[1]

    def create_operator(self, campaign: str) -> str:
        """Return a new GM token that may also make campaigns."""
        return self.issue(campaign, self.operator_seat(campaign), "gm", operator=True)[1]

    def operator_seat(self, campaign: str) -> str:
        """The seat for an operator's tokens: `gm`, or `gm-2` and so on if that seat has another role."""
        names = itertools.chain(["gm"], (f"gm-{number}" for number in itertools.count(2)))
        return next(name for name in names if self.role_of(campaign, name) in (None, "gm"))

    def issue(self, campaign: str, seat: str, role: Role, *, operator: bool = False) -> tuple[str, str]:
        """Return a new token's id, and the token."""
        try:
            check_id(seat)
        except ValueError as error:
            raise StoreError(f"the seat {error}") from None
        token = f"vtt_{secrets.token_urlsafe(32)}"
        with self._connection.transaction():
            # Revoked tokens count: the log has already told this seat things in its first role.
            if (held := self.role_of(campaign, seat)) not in (None, role):
                raise StoreError(f"the seat {seat} has the role {held}; use --role {held}, or another seat")
            return self._insert(_hash(token), campaign, seat, role, _now(), operator=operator), token

    def add_link(self, campaign: str, seat: str, role: Role, hash: str, created: str) -> bool:
        """Add a token from an archive, and return whether it was new. A known one stays as it is, even if revoked."""
        if self._connection.run("SELECT 1 FROM tokens WHERE hash = ?", [bytes.fromhex(hash)]):
            return False
        self._insert(bytes.fromhex(hash), campaign, seat, role, created)
        return True

    def reserve_seats(self, campaign: str, roles: Mapping[str, Role]) -> None:
        """Tie each seat that has no token to its role, by adding a revoked token that nobody has ever held."""
        for seat in sorted(roles.keys() - self.roles(campaign).keys()):
            self.revoke(self._insert(secrets.token_bytes(32), campaign, seat, roles[seat], _now()))

    def _insert(self, hash: bytes, campaign: str, seat: str, role: Role, created: str, operator: bool = False) -> str:
        id = secrets.token_hex(5)
        values = [id, hash, campaign, seat, role, created, int(operator)]
        self._connection.run("INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, NULL, ?)", values)
        return id

    def roles(self, campaign: str) -> dict[str, Role]:
        """The role of every seat that has ever had a token."""
        query = "SELECT DISTINCT seat, role FROM tokens WHERE campaign = ? ORDER BY seat"
        return dict(self._connection.run(query, [campaign]))

    def hashes(self, campaign: str) -> list[str]:
        """The hashes of all of a campaign's tokens, revoked or not."""
        return [
            hash.hex() for (hash,) in self._connection.run("SELECT hash FROM tokens WHERE campaign = ?", [campaign])
        ]

    def links(self, campaign: str, seat: str) -> dict[str, str]:
        """The hashes of a seat's working tokens, with when each was made. An operator's are left out."""
        query = "SELECT hash, created FROM tokens WHERE campaign = ? AND seat = ? AND revoked IS NULL AND operator = 0"
        rows = self._connection.run(f"{query} ORDER BY rowid", [campaign, seat])
        return {hash.hex(): created for hash, created in rows}

    def role_of(self, campaign: str, seat: str) -> Role | None:
        found = self._connection.run(f"{_SELECT} WHERE campaign = ? AND seat = ? LIMIT 1", [campaign, seat])
        return _grant(found[0]).role if found else None

    def find(self, token: str) -> Grant | None:
        """The grant behind a token, unless it is unknown or revoked."""
        found = self._connection.run(f"{_SELECT} WHERE hash = ? AND revoked IS NULL", [_hash(token)])
        return _grant(found[0]) if found else None

    def of_campaign(self, campaign: str) -> list[Grant]:
        rows = self._connection.run(f"{_SELECT} WHERE campaign = ? ORDER BY seat, rowid", [campaign])
        return [_grant(row) for row in rows]

    def revoke(self, id: str) -> None:
        self._connection.run("UPDATE tokens SET revoked = ? WHERE id = ? AND revoked IS NULL", [_now(), id])

    def revoke_and_move(self, hash: str, campaign: str) -> None:
        """Revoke a token, and list it under another campaign from now on."""
        statement = "UPDATE tokens SET campaign = ?, revoked = coalesce(revoked, ?) WHERE hash = ?"
        self._connection.run(statement, [campaign, _now(), bytes.fromhex(hash)])

    def move(self, old: str, new: str, *, revoke: bool) -> None:
        """List a campaign's tokens under its new name, and with `revoke`, end them all."""
        statement = "UPDATE tokens SET campaign = ?, revoked = coalesce(revoked, ?) WHERE campaign = ?"
        self._connection.run(statement, [new, _now() if revoke else None, old])

    def revoked_ids(self) -> set[str]:
        return {id for (id,) in self._connection.run("SELECT id FROM tokens WHERE revoked IS NOT NULL")}


def _grant(row: tuple[Any, ...]) -> Grant:
    return Grant._make([*row[:-1], bool(row[-1])])


def _hash(token: str) -> bytes:
    # 256 random bits cannot be guessed, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
