"""What the examples share: a throwaway server, with a GM, two players and an overlay seated at it."""

import asyncio
import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import NamedTuple

from vtt_protocol import Client, Entry

BRIDGE = [sys.executable, "-m", "vtt_bridge"]
# VTT_BRIDGE_DATABASE would point the example at your real database.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("VTT_BRIDGE_")}
CAMPAIGN = "example"
ROLES = {"gm": "gm", "p1": "player", "p2": "player", "stream": "overlay"}


class Table(NamedTuple):
    gm: Client
    p1: Client
    p2: Client
    overlay: Client


@contextlib.asynccontextmanager
async def local_table() -> AsyncIterator[Table]:
    """Seat everyone, and print what the overlay is told until the block ends."""
    sys.stdout.reconfigure(errors="replace")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        bridge(data, "campaign", "create", CAMPAIGN)
        # The fights type in their dice, so that they go the same way every time.
        Path(data, "campaigns", CAMPAIGN, "campaign.toml").write_text("player_dice = true\n")
        tokens = [bridge(data, "token", "create", CAMPAIGN, "--seat", seat, "--role", ROLES[seat]) for seat in ROLES]
        async with contextlib.AsyncExitStack() as stack:
            url = stack.enter_context(serving(data))
            table = Table(*[Client(url, token) for token in tokens])
            for client in (table.gm, table.p1, table.p2):
                await stack.enter_async_context(client)
            async with table.overlay:
                printing = asyncio.create_task(print_entries(table.overlay))
                yield table
                # A reply comes after every earlier entry, so this waits for the last of them.
                await table.overlay.call("character.list")
            await printing


def bridge(data: str, *words: str) -> str:
    return subprocess.check_output(
        [*BRIDGE, *words, "--data", data], env=ENVIRONMENT, text=True, errors="replace"
    ).strip()


@contextlib.contextmanager
def serving(data: str) -> Iterator[str]:
    command = [*BRIDGE, "serve", "--port", "0", "--data", data]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) as server:
        try:
            address = re.search(rb"ws://\S+/ws", server.stdout.readline())
            if address is None:
                sys.exit("The server did not start.")
            yield address[0].decode()
        finally:
            server.terminate()
            server.communicate()


async def print_entries(overlay: Client) -> None:
    async for entry in overlay.entries():
        if isinstance(entry, Entry):
            for event in entry.events:
                print(f"#{entry.seq:<3}{event.text}")
