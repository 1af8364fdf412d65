import asyncio
import shutil

import pytest
import segno

from tests.support.watching import close_code
from vtt_bridge.server import address
from vtt_bridge.server.address import Address, best_lan_host


async def test_an_invitation_seats_its_holder_even_after_a_restart(host, table):
    player = await table.gm.call("token.create", seat="Ana María", role="player")
    stream = await table.gm.call("token.create", seat="stream", role="overlay")
    helper = await table.gm.call("token.create", seat="gm", role="gm")
    assert player["link"] == f"http://127.0.0.1:{host.port}/#token={player['token']}"
    assert stream["link"] == f"http://127.0.0.1:{host.port}/overlay#token={stream['token']}"
    assert (player["socket"], player["reach"], player["note"]) == (host.url, "computer", None)
    drawn = segno.make_qr(player["link"]).matrix_iter(border=0)
    assert [[int(cell) for cell in row] for row in player["qr"]] == [list(row) for row in drawn]
    assert await table.gm.catch_up() == []
    await host.restart()
    for each in (player, stream, helper):
        welcome = (await (await host.connect()).hello(each["token"])).welcome
        assert (welcome["seat"], welcome["role"], "operator" in welcome) == (each["seat"], each["role"], False)


async def test_a_bad_invitation_is_explained_in_a_pages_words(table):
    message = await table.gm.fails("conflict", "token.create", seat="p1", role="gm")
    assert "a player" in message
    assert "--" not in message
    assert "cannot be an id" in await table.gm.fails("invalid_params", "token.create", seat="<b>", role="player")


async def test_tokens_are_listed_and_revoked_within_one_campaign(host, table):
    other = await host.table(name="other")
    made = await table.gm.call("token.create", seat="p1", role="player")
    twins = [await (await host.connect()).hello(made["token"]) for _ in range(2)]
    listed = (await table.gm.call("token.list"))["tokens"]
    assert [(each["seat"], each["connections"], each["yours"]) for each in listed] == [
        ("gm", 1, True),
        ("overlay", 1, False),
        ("p1", 1, False),
        ("p1", 2, False),
        ("p2", 1, False),
    ]
    assert made["token"] not in str(listed)
    await other.gm.fails("not_found", "token.revoke", id=made["id"])
    assert "p1" in await table.gm.fails("not_found", "token.revoke", seat="p11")
    for params in ({}, {"id": made["id"], "seat": "p1"}):
        await table.gm.fails("invalid_params", "token.revoke", **params)

    assert await table.gm.call("token.revoke", id=made["id"]) == {"revoked": [made["id"]]}
    assert [await close_code(each) for each in twins] == [4401, 4401]
    assert await table.p1.call("rpc.ping") == {}
    assert await table.gm.call("token.revoke", seat="p1") == {"revoked": [listed[2]["id"]]}
    assert await close_code(table.p1) == 4401
    assert await other.p1.call("rpc.ping") == {}
    assert [each["seat"] for each in (await table.gm.call("token.list"))["tokens"]] == ["gm", "overlay", "p2"]


async def test_a_gm_who_revokes_their_own_token_is_answered_in_order_and_can_do_no_more(host, table):
    requests = [
        ("ore.roll", {"pool": 2}),
        ("token.revoke", {"seat": "gm"}),
        ("token.create", {"seat": "x", "role": "gm"}),
    ]
    replies = [await table.gm.send(method, **params) for method, params in requests]
    roll, revoked, late = await asyncio.gather(*replies, return_exceptions=True)
    assert [each for each in table.gm.received if "id" in each][-2:] == [roll, revoked]
    assert (len(revoked["result"]["revoked"]), "4401" in str(late)) == (1, True)
    assert host.store.tokens.role_of("test", "x") is None


async def test_on_a_network_each_invitation_has_the_address_of_the_moment(host, table, monkeypatch):
    host.bridge.services.listener.address = Address("0.0.0.0", 8765)
    for ip, expected, reach in [
        ("192.168.1.5", "192.168.1.5", "network"),
        ("10.0.0.9", "10.0.0.9", "network"),
        ("169.254.3.3", "127.0.0.1", "computer"),
    ]:
        monkeypatch.setattr(address, "_interfaces", lambda ip=ip: [("wlan0", ip)])
        made = await table.gm.call("token.create", seat="ana", role="player")
        assert made["link"].startswith(f"http://{expected}:8765/#")
        assert (made["socket"], made["reach"]) == (f"ws://{expected}:8765/ws", reach)
        assert ("no network" in str(made["note"])) == (reach == "computer")


@pytest.mark.parametrize(
    ("interfaces", "best"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "br-1f": "192.168.49.1", "wlp3s0": "10.1.2.3"}, "10.1.2.3"),
        ({"utun3": "192.168.8.2", "bridge100": "192.168.64.1", "en0": "172.20.10.2"}, "172.20.10.2"),
        ({"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1", "Intel Wi-Fi 6": "192.168.1.7"}, "192.168.1.7"),
        ({"eth0": "203.0.113.9", "br0": "192.168.0.4"}, "192.168.0.4"),
        ({"tun0": "10.8.0.2", "eth0": "203.0.113.9"}, "203.0.113.9"),
        ({"tailscale0": "100.64.0.7", "docker0": "172.17.0.1"}, "100.64.0.7"),
        ({"lo": "127.0.0.1", "eth0": "169.254.1.1", "eth1": "fd00::5", "docker0": "172.17.0.1"}, None),
    ],
)
def test_the_address_that_a_phone_can_reach_is_preferred(interfaces, best):
    assert best_lan_host(interfaces.items()) == best


def test_a_named_host_is_used_as_it_is():
    assert Address("fd00::5", 80).for_others().socket == "ws://[fd00::5]:80/ws"
    assert Address("::", 80).page == "http://[::1]:80"
    assert [Address(host).is_loopback for host in ("localhost", "::1", "den.local")] == [True, True, False]


async def test_only_an_operator_revokes_an_operators_token(host, table):
    operator = await (await host.connect()).hello(host.operator_token())
    [own] = [each["id"] for each in (await table.gm.call("token.list"))["tokens"] if each["operator"]]
    for params in ({"id": own}, {"seat": "gm"}):
        await table.gm.fails("forbidden", "token.revoke", **params)
    assert await operator.call("token.revoke", id=own) == {"revoked": [own]}


async def test_a_new_campaign_does_not_inherit_a_removed_ones_seats(host, table):
    shutil.rmtree(host.write_campaign("old"))
    host.token("gm", campaign="old")
    operator = await (await host.connect()).hello(host.operator_token())
    assert "removed campaign" in await operator.fails("conflict", "campaign.create", name="old")
    assert host.folder.campaigns() == ["test"]
