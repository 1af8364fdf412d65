"""Write a sample of each current format that has none: `python -m tests.compatibility.make_samples`.

A sample that is there is never written again, since it stands for the files that people already have.
"""

import asyncio
import json
import re
import socket
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from unittest import mock

from tests.compatibility.evening import play
from tests.support import postgres
from tests.support.command import Command
from tests.support.host import Host
from vtt_bridge.host.archive.layout import VERSION
from vtt_bridge.store.sql import FORMAT_VERSION

SAMPLES = Path(__file__).with_name("samples")
FOLDER = "HOST:FOLDER"
"""Stands in a PostgreSQL sample for the computer and the folder that the campaign was served from."""


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        names = ("application_id", "user_version")
        pragmas = [f"PRAGMA {name} = {connection.execute(f'PRAGMA {name}').fetchone()[0]};" for name in names]
        return "\n".join([*pragmas, *map(_readable, connection.iterdump()), ""])


def _readable(statement):
    """JSON as text is half the size of its hex, and can be searched."""
    head, found, body = statement.rpartition(",X'7B")
    if not found or not statement.startswith(('INSERT INTO "entries"', 'INSERT INTO "documents"')):
        return statement
    text = bytes.fromhex("7B" + body.removesuffix("');")).decode().replace("'", "''")
    return f"{head},CAST('{text}' AS BLOB));"


async def play_on_postgresql(data, url):
    """Play the evening, add the tokens `vtt_player`, `vtt_revoked` and `vtt_operator`, and dump the database."""
    async with Host(data, database=url) as host:
        await play(host)
        with mock.patch("secrets.token_urlsafe", side_effect=["player", "revoked", "operator"]):
            host.token("p1", campaign="sample")
            host.store.tokens.revoke(host.store.tokens.find(host.token("p2", campaign="sample")).id)
            host.operator_token("sample")
    text = postgres.dump(url).replace(_served_from(host.folder.campaign("sample")), FOLDER)
    return re.sub(r"(?m)'\\x(7b[0-9a-f]+)'(?=\);$)", _json_as_text, text)


def _json_as_text(found):
    text = bytes.fromhex(found[1]).decode().replace("'", "''")
    return f"convert_to('{text}', 'UTF8')"


def _served_from(folder):
    return f"{socket.gethostname()}:{folder.resolve()}"


def restore_on_postgresql(version, url, folder):
    """Fill an empty database from a sample, as if the campaign had been served from this folder."""
    postgres.execute(url, (SAMPLES / f"postgresql-{version}.sql").read_text(encoding="utf-8"))
    postgres.execute(url, f"UPDATE vtt_bridge.rules SET folders = ARRAY[$${_served_from(folder)}$$]")


def keep(name, content):
    if not (SAMPLES / name).exists():
        (SAMPLES / name).write_bytes(content)
        print(f"Wrote {name}")


async def main(scratch):
    async with Host(scratch / "data") as host:
        characters = await (await play(host)).gm.call("character.export")
    Command(scratch / "data")("campaign", "export", "sample", scratch / "sample.zip")
    keep(f"sqlite-{FORMAT_VERSION}.sql", dump(host.store.path).encode())
    keep(f"archive-{VERSION}.zip", (scratch / "sample.zip").read_bytes())
    keep(f"characters-{characters['version']}.json", f"{json.dumps(characters, ensure_ascii=False)}\n".encode())
    with postgres.Postgres() as server:
        text = await play_on_postgresql(scratch / "shared", server.new_database())
    keep(f"postgresql-{FORMAT_VERSION}.sql", text.encode())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
