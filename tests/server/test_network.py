"""Opening a server to the network. Here 127.0.0.2 stands for that: only a port on every interface answers there."""

import socket
import sys

import pytest

from tests.support.command import Command
from tests.support.peer import Peer
from tests.support.watching import close_code
from vtt_bridge.server import address as addresses

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no 127.0.0.2")


@pytest.fixture
async def operator(host, table, monkeypatch):
    monkeypatch.setattr(addresses, "_interfaces", lambda: [("wlan0", "192.168.1.20")])
    return await (await host.connect()).hello(host.operator_token())


async def from_a_phone(host, token):
    peer = await Peer.connect(f"ws://127.0.0.2:{host.port}/ws", local_addr=("127.0.0.3", 0))
    host.peers.append(peer)
    return await peer.hello(token)


async def test_the_port_opens_and_closes_while_people_play(host, table, operator):
    async def state(**change):
        network = await operator.call("campaign.network", **change)
        return network["reach"], network["page"], network["lan"], network["reached"]

    closed, page = ("computer", f"http://127.0.0.1:{host.port}/", False, False), f"http://192.168.1.20:{host.port}/"
    assert await state() == closed
    for _ in range(2):
        with pytest.raises(ConnectionRefusedError):
            await from_a_phone(host, host.token("p1"))
        assert await state(lan=True) == ("network", page, True, False)
        assert (await table.gm.call("token.create", seat="p1", role="player"))["link"].startswith(f"{page}#token=")
        await host.join("p2")
        assert await state() == ("network", page, True, False)
        phone = await from_a_phone(host, host.operator_token())
        assert await state() == ("network", page, True, True)
        assert await table.gm.entry(await phone.call("ore.roll", pool=2))
        assert "shut this device out" in await phone.fails("refused", "campaign.network", lan=False)
        assert await state(lan=False) == closed
        assert await close_code(phone) == 1001
    assert (await table.p1.call("ore.roll", pool=2))["seq"] == 3
    await host.restart()
    assert await close_code(table.p1) == 1001


@pytest.mark.skipif(sys.platform != "linux", reason="other systems let the two sockets share the port")
async def test_a_port_that_cannot_be_opened_stays_as_it_was(host, operator):
    with socket.create_server(("127.0.0.2", host.port)):
        assert f"cannot listen on port {host.port}" in await operator.fails("refused", "campaign.network", lan=True)
    assert (await (await host.join("gm")).call("campaign.network"))["lan"] is False


async def test_invitations_can_lead_to_a_tunnel(host, table, operator):
    assert "must start with" in await operator.fails("invalid_params", "campaign.network", public_url="table.test")
    assert (await operator.call("campaign.network", public_url=" HTTPS://Table.test/ "))["reach"] == "public"
    assert (await table.gm.call("token.create", seat="p1", role="player"))["link"].startswith("https://table.test/#")
    assert (await operator.call("campaign.network", public_url=""))["reach"] == "computer"


def test_a_host_that_was_given_stays(tmp_path):
    bridge = Command(tmp_path)
    with bridge.serving("--host", "127.0.0.1"):
        assert bridge.json("call", "campaign.network")["lan"] is None
        assert "only a restart" in bridge.fails("call", "campaign.network", "lan=true")
