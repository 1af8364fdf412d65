import json

import msgpack

from tests.support.watching import both_formats, close_code, kind_of, seqs

ROLL = {"jsonrpc": "2.0", "id": "x", "method": "ore.roll", "params": {"pool": 2}}
ENCODE = {"json": json.dumps, "msgpack": msgpack.packb}
NOT_REQUESTS = [
    *(None, 7, "roll", True, [], [ROLL], {}),
    *({**ROLL, "id": id} for id in (True, [1], {}, 2**53 + 1, float("nan"))),
    *({**ROLL, "jsonrpc": version} for version in ("1.0", 2.0, None)),
    *({**ROLL, "method": method} for method in (None, 7, ["ore.roll"])),
    {"jsonrpc": "2.0", "id": "x", "result": {}},
]
UNREADABLE = {
    "json": ["", "{", "{}{}", "\0", "{'a': 1}", "[" * 30_000, '"\\ud800"', "1e999", json.dumps(ROLL).encode()],
    "msgpack": [
        *(b"", b"\xc1", b"\x81\xa1", b"\x80\x80", b"\xa1\xff", b"\x91" * 30_000, b"\xdd\xff\xff\xff\xff"),
        *(b"\x81\x01\x01", b"\x81\x90\x01", b"\xd4\xff\x00", b"\xd7\xff" + b"\xff" * 8, b"\xd4\x80\x00"),
        json.dumps(ROLL),
    ],
}


async def answer_to(peer, frame):
    start = len(peer.received)
    await peer.socket.send(frame)
    await peer.catch_up()
    [answer, _] = peer.received[start:]
    return answer


async def assert_play_goes_on(table, peer):
    assert table.p2.received[1:] == []
    assert (await peer.call("ore.roll", pool=2))["seq"] == 1
    assert seqs(await table.p2.catch_up()) == [1]


@both_formats
async def test_a_frame_that_is_no_request_is_a_bad_message(host, table, format):
    peer = await host.join("p1", format=format)
    for frame in [*UNREADABLE[format], *map(ENCODE[format], NOT_REQUESTS)]:
        answer = await answer_to(peer, frame)
        assert kind_of(answer) == "bad_message", frame[:80]
        assert answer["error"]["code"] in (-32700, -32600)
    await assert_play_goes_on(table, peer)


@both_formats
async def test_bad_frames_before_hello_do_not_stop_a_client_from_joining(host, table, format):
    peer = await host.connect(format)
    for frame in UNREADABLE[format]:
        await peer.socket.send(frame)
    await peer.hello(host.token("p1"))
    assert [kind_of(answer) for answer in peer.received] == ["bad_message"] * len(UNREADABLE[format]) + [None]


@both_formats
async def test_params_must_be_by_name_and_hold_only_wire_values(host, table, format):
    values = [2**53 + 1, -(2**53) - 1, json.loads("[" * 200 + "]" * 200)]
    if format == "msgpack":
        values += [b"x", {b"x": 1}, float("nan"), float("inf"), msgpack.ExtType(1, b"x"), msgpack.Timestamp(1)]
    peer = await host.join("p1", format=format)
    # An answer may be any value, so only the wire's own rules can refuse these before `not_found`.
    for params in [["none", 1], "none", 7, *({"choice": "none", "answer": value} for value in values)]:
        answer = await answer_to(peer, ENCODE[format]({**ROLL, "method": "choice.answer", "params": params}))
        assert (answer["id"], kind_of(answer)) == ("x", "invalid_params"), params
    await peer.fails("not_found", "choice.answer", choice="none", answer=[2**53, -(2**53), 0.5, None, {"é": True}])
    await assert_play_goes_on(table, peer)


@both_formats
async def test_any_valid_id_comes_back_and_params_may_be_left_out(host, table, format):
    peer = await host.join("p1", format=format)
    for id in (0, -1, 2**53, 1.5, "", "é", None):
        answer = await answer_to(peer, ENCODE[format]({"jsonrpc": "2.0", "id": id, "method": "state.snapshot"}))
        assert (answer["id"], answer["result"]["seq"]) == (id, 0)


async def test_a_notification_takes_effect_without_a_reply(table):
    notification = {name: value for name, value in ROLL.items() if name != "id"}
    assert (await answer_to(table.p1, json.dumps(notification)))["method"] == "entry"


@both_formats
async def test_a_large_request_is_too_large(host, table, format):
    peer = await host.join("p1", format=format)
    assert kind_of(await answer_to(peer, ENCODE[format]({**ROLL, "padding": "x" * 70_000}))) == "too_large"
    await assert_play_goes_on(table, peer)


async def test_the_size_limit_counts_bytes_up_to_the_last_one(table):
    frame = json.dumps({**ROLL, "method": "state.snapshot", "params": {}, "id": "é" * 100}, ensure_ascii=False)
    frame += " " * (64 * 1024 - len(frame.encode()))
    assert [kind_of(await answer_to(table.p1, each)) for each in (frame, frame + " ")] == [None, "too_large"]


async def test_a_huge_frame_closes_only_its_own_connection(table):
    await table.p1.socket.send("x" * (2**20 + 1))
    assert await close_code(table.p1) in (1009, 1006)
    await assert_play_goes_on(table, table.gm)
