"""A request that arrives whole and alone goes round the library. No way of cutting the stream may change the result."""

import asyncio
import json
import random
from unittest import mock

import pytest
from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode

from tests.support.disk import holding, stalled_disk
from tests.support.watching import close_code, until
from vtt_bridge.server.answering import Answering


def request(id, **params):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": "ore.roll", "params": {"pool": 2, **params}}).encode()


def framed(payload, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


def server_side(host, peer):
    [socket] = [
        each._connection for each in host.bridge._seated if each._connection.remote_address == peer.socket.local_address
    ]
    return socket


def replies(peer):
    return [each for each in peer.received[1:] if "id" in each]


async def test_a_lone_request_is_not_given_to_the_library_even_after_others_were(host, table):
    await table.p1.call("state.snapshot")
    await (await table.p1.socket.ping())
    with mock.patch.object(ServerConnection, "data_received", side_effect=AssertionError) as library:
        await table.p1.call("ore.roll", pool=2)
        await table.p1.call("ore.roll", pool=2, label="é" * 200)
    assert not library.called


@pytest.mark.parametrize("seed", range(4))
async def test_any_cuts_give_every_reply_once_and_in_order(host, table, seed):
    chance, pieces = random.Random(seed), []
    for id in range(100, 160):
        payload = request(id, label="x" * chance.choice([0, 300]))
        whole = chance.choice(
            [
                framed(payload),
                framed(payload),
                framed(payload[:9], fin=False) + framed(b"", Opcode.PING) + framed(payload[9:], Opcode.CONT),
            ]
        )
        cut = chance.choice([0, 0, 1, 2, 6, 15, len(whole) - 1])
        pieces += [whole[:cut], whole[cut:]]
    socket = server_side(host, table.p1)
    for piece in filter(None, pieces):
        socket.data_received(piece)
        for _ in range(chance.choice([0, 0, 3])):
            await asyncio.sleep(0)
    await until(lambda: len(replies(table.p1)) >= 60)
    assert [(each["id"], "result" in each) for each in replies(table.p1)] == [(id, True) for id in range(100, 160)]


async def test_the_middle_of_a_frame_is_never_taken_for_a_request(host, table):
    inner = framed(request(100))
    socket = server_side(host, table.p1)
    socket.data_received(bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0]))
    socket.data_received(inner)
    await until(lambda: replies(table.p1))
    assert [each["error"]["data"]["kind"] for each in replies(table.p1)] == ["bad_message"]


async def test_while_the_store_is_busy_a_lone_request_waits_for_the_turn_to_end_and_is_not_overtaken(host, table):
    socket = server_side(host, table.p1)
    with stalled_disk():
        await table.p2.send("ore.roll", pool=2)
        await holding(host, 2)
        for id in range(100, 104):
            socket.data_received(framed(request(id)))
        assert host.bridge.lobby.campaign("test").journal.newest == 1
    await until(lambda: len(replies(table.p1)) == 4)
    assert [(each["id"], each["result"]["seq"]) for each in replies(table.p1)] == [
        (100, 2),
        (101, 3),
        (102, 4),
        (103, 5),
    ]


async def test_nor_is_it_run_if_its_seat_is_dismissed_meanwhile(host, table):
    socket = server_side(host, table.p1)
    with stalled_disk():
        await table.p2.send("ore.roll", pool=2)
        await holding(host, 2)
        socket.data_received(framed(request(100)))
        host.bridge.lobby.dismiss(lambda caller: caller.seat.name == "p1", 4401, "the token was revoked")
    assert await close_code(table.p1) == 4401
    assert (await table.gm.call("state.snapshot"))["seq"] == 1


async def test_a_fault_in_the_server_closes_the_connection_and_does_not_leave_it_waiting(host, table):
    socket = server_side(host, table.p1)
    with stalled_disk():
        await table.p2.send("ore.roll", pool=2)
        await holding(host, 2)
        with mock.patch.object(Answering, "take_at_once", side_effect=RuntimeError):
            socket.data_received(framed(request(100)))
            assert await close_code(table.p1) == 1006
