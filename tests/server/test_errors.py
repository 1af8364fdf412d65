import pytest

PLUGIN = """
from vtt_bridge.api import GMS, Kind, Refused, Transaction, Value, command

class Note(Value):
    text: str

NOTE = Kind("note", Note, GMS)

@command("toy.refuse", role="player")
def refuse(tx: Transaction):
    tx.put(NOTE, "n", Note(text="half done"))
    raise Refused("not today")

@command("toy.crash", role="player")
def crash(tx: Transaction):
    tx.put(NOTE, "n", Note(text="half done"))
    raise KeyError("the butler")

@command("toy.unsendable", role="player")
def unsendable(tx: Transaction):
    return {"number": 2**60}
"""


@pytest.mark.parametrize(
    ("seat", "kind", "method", "params", "words"),
    [
        ("p1", "unknown_method", "ore.rol", {}, "ore.roll"),
        ("p1", "invalid_params", "ore.roll", {"pool": 2, "dificulty": 3}, "difficulty"),
        ("p1", "invalid_params", "ore.roll", {"pool": 2, "difficulty": "3"}, "difficulty"),
        ("p2", "invalid_params", "state.snapshot", {"visibility": "public"}, "visibility"),
        ("gm", "invalid_params", "ore.damage", {"target": "ann", "weapon": "rifel", "width": 2, "height": 1}, "rifle"),
        ("gm", "invalid_params", "log.undo", {}, "seq"),
        ("p2", "forbidden", "ore.roll", {"character": "ann", "stat": "body"}, ""),
        ("p1", "forbidden", "clock.advance", {"rounds": 1}, "GM"),
        ("overlay", "forbidden", "ore.roll", {"pool": 2}, "only watching"),
        ("p1", "not_found", "character.get", {"character": "anne"}, "'ann'"),
        ("gm", "conflict", "character.create", {"id": "ann", "name": "Ann", "system": "ore"}, "ann"),
        ("p1", "refused", "toy.refuse", {}, "not today"),
        ("gm", "plugin_failed", "toy.crash", {}, "the butler"),
        ("gm", "plugin_failed", "toy.unsendable", {}, "toy"),
    ],
)
async def test_an_error_names_its_cause_and_changes_nothing(host, seat, kind, method, params, words):
    table = await host.table(plugins={"toy": PLUGIN})
    await table.create("ann", "ore", owner="p1")
    before = await table.gm.call("state.snapshot")
    reply = await (await getattr(table, seat).send(method, **params))
    assert (reply["jsonrpc"], reply["error"]["data"]["kind"], "result" in reply) == ("2.0", kind, False)
    code = reply["error"]["code"]
    standard = {"unknown_method": -32601, "invalid_params": -32602}
    assert code == standard[kind] if kind in standard else -32099 <= code <= -32000
    assert words in reply["error"]["message"]
    assert await table.gm.call("state.snapshot") == before
    assert [len(await peer.catch_up()) for peer in table.everyone] == [1] * 4


async def test_the_details_of_a_plugin_failure_are_kept_from_players(host, caplog):
    table = await host.table(plugins={"toy": PLUGIN})
    assert "butler" not in await table.p1.fails("plugin_failed", "toy.crash")
    assert "butler" in caplog.text


async def test_a_campaign_can_open_a_gm_method_to_players_but_not_overlays(host):
    table = await host.table('open_methods = ["clock.advance"]')
    assert (await table.p1.call("clock.advance", rounds=1))["seq"] == 1
    await table.overlay.fails("forbidden", "clock.advance", rounds=1)
