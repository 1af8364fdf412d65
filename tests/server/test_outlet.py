"""The outlet goes below the public API of websockets. These fail if a release changes what it uses."""

import asyncio
import socket

import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.frames import Frame, Opcode

from tests.support.watching import close_code, roll_many, seqs, until
from vtt_bridge.server.outlet import Outlet, frame
from vtt_protocol.codecs import JSON, Codec

SIZES = [0, 1, 125, 126, 127, 65_535, 65_536, 65_537]


def verbatim(text):
    return Codec("verbatim", "verbatim", text, bytes, bytes)


@pytest.fixture
async def pair():
    """The server's and the client's end of one connection."""
    accepted = asyncio.Queue()

    async def handle(connection):
        accepted.put_nowait(connection)
        await connection.wait_closed()

    async with serve(handle, "127.0.0.1", 0, compression=None) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connect(url, max_size=None, proxy=None) as client:
            yield await accepted.get(), client


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("opcode", [Opcode.TEXT, Opcode.BINARY])
def test_a_frame_is_the_one_that_websockets_would_make(opcode, size):
    payload = b"x" * size
    assert frame(verbatim(opcode is Opcode.TEXT), payload) == Frame(opcode, payload).serialize(mask=False)


async def test_frames_keep_their_order_among_those_that_websockets_sends(pair):
    connection, client = pair
    outlet = Outlet(connection, verbatim(False))
    await connection.send(b"first")
    outlet.write(b"".join(frame(outlet.codec, b"x" * size) for size in SIZES))
    await connection.send(b"last")
    expected = [b"first", *(b"x" * size for size in SIZES), b"last"]
    assert [await client.recv() for _ in expected] == expected


async def test_an_outlet_is_backed_up_until_its_reader_catches_up(pair):
    connection, client = pair
    outlet = Outlet(connection, verbatim(False))
    assert not outlet.is_backed_up
    client.transport.pause_reading()
    while connection.transport.get_write_buffer_size() < 2**20:
        outlet.send(b"x" * 2**20)
    draining = asyncio.create_task(outlet.drained())
    await asyncio.sleep(0)
    assert (outlet.is_backed_up, draining.done()) == (True, False)
    client.transport.resume_reading()
    await asyncio.wait_for(draining, 30)
    assert not outlet.is_backed_up


async def test_nothing_is_written_once_a_connection_is_closing(pair, monkeypatch):
    connection, _ = pair
    outlet, written = Outlet(connection, JSON), []
    assert outlet.is_open
    closing = asyncio.create_task(connection.close())
    await asyncio.sleep(0)
    with monkeypatch.context() as patch:
        patch.setattr(connection.transport, "write", written.append)
        outlet.send({})
    await closing
    assert (outlet.is_open, written) == (False, [])


async def test_a_reader_that_stalls_is_dropped_and_can_resume(host, monkeypatch):
    monkeypatch.setattr("vtt_bridge.server.outlet.MOST_UNSENT_BYTES", 100_000)
    host.write_campaign()
    stalled = await host.join("overlay")
    [seated] = host.bridge._seated
    transport = seated._connection.transport
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    stalled.socket.transport.pause_reading()
    roller, last = await host.join("p1"), 0
    while not transport.is_closing():
        assert last < 5000
        last = (await roll_many(roller, 20, label="\N{GAME DIE}" * 500))[-1]["seq"]
    await until(lambda: seated not in host.bridge._seated)
    stalled.socket.transport.resume_reading()
    assert await close_code(stalled) != 4401
    await stalled.close()
    assert len(stalled.entries) < last
    again = await host.join("overlay", since=len(stalled.entries))
    assert seqs(stalled.entries + await again.catch_up()) == list(range(1, last + 1))
